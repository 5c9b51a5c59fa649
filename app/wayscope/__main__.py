"""The `wayscope` command, which is also `python -m wayscope`."""

import sys

from wayscope.cli.interrupts import exiting_on_ctrl_c


def start() -> int:
    with exiting_on_ctrl_c():
        from wayscope.cli.main import main
    return main()


if __name__ == "__main__":
    sys.exit(start())
