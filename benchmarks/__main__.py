"""`python -m benchmarks [NAME]`: run one benchmark, or all of them."""

import argparse
import importlib
import os
import platform
from pathlib import Path

BENCHMARKS = (
    "search",
    "guidance",
    "engine",
    "hierarchy",
    "replanning",
    "resources",
    "agents",
    "plans",
    "cbs",
    "crowd",
    "levels",
    "graphs",
    "cold_start",
    "window",
    "editing",
    "studies",
)  # modules beside this one, each with a `run(data)`
DEFAULT_DATA = Path(__file__).resolve().parent.parent.parent / "shared" / "data"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure Wayscope's speed.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(BENCHMARKS)} (default: all)")
    data_help = "holds movingai/ and mapf/, with maps and scenarios from movingai.com (default: ../shared/data)"
    parser.add_argument("--data", metavar="FOLDER", type=Path, default=DEFAULT_DATA, help=data_help)
    flags = parser.parse_args()
    for name in set(flags.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark called {name}: use {', '.join(BENCHMARKS)}")
    if not any((flags.data / "movingai").glob("*.map.scen")):
        parser.error(f"there are no Moving AI scenarios in {flags.data / 'movingai'}: name another folder with --data")

    os.environ["WAYSCOPE_KERNELS"] = "compiled"  # read when the engine is imported, here and in every child
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    for name in flags.names or BENCHMARKS:
        print()
        importlib.import_module(f"benchmarks.{name}").run(flags.data)


if __name__ == "__main__":
    main()
