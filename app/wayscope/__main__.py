"""`python -m wayscope` is the `wayscope` command."""

import sys

from wayscope.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
