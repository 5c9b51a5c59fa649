"""A study rewrites its files each time it runs. This keeps it from destroying a user's edits to them."""

import hashlib
import logging
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import drafting, is_file, read_bytes, write_atomically
from wayscope.base.spreadsheets import inert
from wayscope.lab.run.results import EARLIER, RESULTS, in_the_way, was_edited
from wayscope.lab.spec.measures import RESERVED
from wayscope.lab.spec.reading import load_study
from wayscope.lab.spec.study import Study
from wayscope.lab.spec.vocabulary import readers
from wayscope.lab.spec.writing import study_to_text

AS_RUN, REPORT = "as-run.yaml", "report.html"
REPORT_MARK = " · Wayscope"  # ends the title of every report


def refuse_others_files(folder: Path, study: Study) -> None:
    page = _content(folder / REPORT)
    if page and f"{REPORT_MARK}</title>".encode() not in page:
        raise in_the_way(folder / REPORT)
    if _was_edited(folder / AS_RUN):
        theirs = _study_in(folder)
        if not theirs or study_to_text(theirs) != study_to_text(study):
            raise in_the_way(folder / AS_RUN)


def write_as_run(folder: Path, study: Study) -> None:
    """Write as-run.yaml, unless the user edited it and then ran it: that one is up to date, and has their comments."""
    if not _was_edited(folder / AS_RUN):
        write_atomically(folder / AS_RUN, _with_checksum(study_to_text(study, folder).encode(errors="replace")))


def copy_edited_rows(folder: Path, study: Study) -> None:
    studies = filter(None, (study, _study_in(folder)))
    own_columns = {*RESERVED, *readers(), *(inert(name) for one in studies for name in one.axis_names)}
    for path, columns in ((folder / RESULTS, own_columns), (folder / EARLIER, None)):
        if was_edited(path, columns):
            names = (
                path.with_stem(f"{path.stem}-edited" + (f"-{number}" if number > 1 else "")) for number in count(1)
            )
            copy = next(name for name in names if not name.exists())
            with drafting(copy) as file, path.open("rb") as edited:
                shutil.copyfileobj(edited, file)
            logging.getLogger("wayscope").warning("%s was edited, and is being rewritten: yours is now %s", path, copy)


def _was_edited(as_run: Path) -> bool:
    text = _content(as_run).replace(b"\r\n", b"\n")
    return bool(text) and text != _with_checksum(text.partition(b"\n")[2])


def _with_checksum(text: bytes) -> bytes:
    return f"# Written by Wayscope, with checksum {hashlib.sha256(text).hexdigest()[:12]}\n".encode() + text


def _study_in(folder: Path) -> Study | None:
    with suppress(WayscopeError):
        return load_study(folder / AS_RUN)
    return None


def _content(path: Path) -> bytes:
    return read_bytes(path, may_be_empty=True) if is_file(path) else b""
