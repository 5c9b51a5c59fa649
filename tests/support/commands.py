"""Running the command line: in this process, which is quick, or in a child, as a user does."""

import contextlib
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from wayscope.cli.main import main

REPOSITORY = Path(__file__).resolve().parents[2]
WAYSCOPE = (sys.executable, "-m", "wayscope")
PATIENCE_SECONDS = 600  # only so that a hang ends


@dataclass(frozen=True)
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self) -> dict:
        def refuse(constant: str) -> None:
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.out, parse_constant=refuse)

    @property
    def refusal(self) -> str:
        """The message, having checked that it is the only output and that the status is 2."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


def wayscope(*arguments: object) -> Ran:
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        status = main([str(argument) for argument in arguments])
    return Ran(status, out.getvalue(), err.getvalue())


def in_child(*command: object, cwd: Path | None = None, **variables: str) -> Ran:
    ended = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE_SECONDS,
    )
    return Ran(ended.returncode, ended.stdout, ended.stderr)
