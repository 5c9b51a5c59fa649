"""Starts Wayscope from a checkout, or prints the command that mends what is in the way.

This file keeps to syntax that very old Pythons can read, so that they too get the advice.
"""

import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
OLDEST_PYTHON = (3, 11)
INTERRUPTED, CANNOT_START = 130, 2


def too_old():
    # type: () -> str
    """What to do about this Python, or "" if it is new enough."""
    if sys.version_info[:2] >= OLDEST_PYTHON:
        return ""
    if sys.platform == "win32":
        commands = ["winget install Python.Python.3.13", "py -3.13 -m pip install -r requirements.txt"]
        commands.append("py -3.13 main.py")
    else:
        install = "brew install python@3.13" if sys.platform == "darwin" else "sudo apt install python3.11-venv"
        commands = [install, "make run"]
    return advice(
        "Python %d.%d or newer is needed, and this is %d.%d. " % (OLDEST_PYTHON + sys.version_info[:2])
        + "Get one from https://www.python.org/downloads/ or your package manager, for example",
        commands,
    )


def missing_packages():
    # type: () -> str
    """What to do about the dependencies in pyproject.toml that are not installed, or "" if all are."""
    import re
    import tomllib
    from importlib.metadata import Distribution

    with open(os.path.join(HERE, "pyproject.toml"), "rb") as file:
        requirements = tomllib.load(file)["project"]["dependencies"]
    names = sorted({re.split(r"[^\w.-]", requirement)[0] for requirement in requirements})
    missing = [name for name in names if not any(Distribution.discover(name=name))]
    if not missing:
        return ""
    pip = quoted(sys.executable) + " -m pip "
    commands = [pip + "install -r requirements.txt"]
    if os.path.realpath(os.getcwd()) != os.path.realpath(HERE):
        commands.insert(0, "cd " + quoted(HERE))
    problem = "these packages are missing: " + ", ".join(missing) + "."
    if any(Distribution.discover(name="pygame")):  # it shares its folder with pygame-ce, so both must go first
        problem += " The old pygame is in the way of pygame-ce."
        commands.insert(-1, pip + "uninstall -y pygame pygame-ce")
    return advice(problem + " Use 'make run', which sets up everything by itself, or", commands)


def advice(problem, commands):
    # type: (str, list[str]) -> str
    return "wayscope: " + problem + ":\n" + "".join("    " + command + "\n" for command in commands)


def quoted(path):
    # type: (str) -> str
    return '"' + path + '"' if " " in path else path


def start():
    # type: () -> int
    try:
        obstacle = too_old() or missing_packages()
        if obstacle:
            sys.stderr.write(obstacle)
            return CANNOT_START
        sys.path.insert(0, os.path.join(HERE, "app"))
        from wayscope.__main__ import start as start_command
    except KeyboardInterrupt:
        return INTERRUPTED
    return start_command()


if __name__ == "__main__":
    sys.exit(start())
