"""Reading and writing whole files, with one plain message for each way it can fail."""

import contextlib
import os
import stat
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NoReturn

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_FILE_BYTES, MEGABYTE

FilePath = str | os.PathLike[str]

FILE_LIMIT = f"the limit of {MAX_FILE_BYTES // MEGABYTE} MB"

# On Windows a sync tool or a virus scanner holds a file for a moment after it changes.
RETRY_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)

DRAFTS = f".wayscope-{'[0-9a-f]' * 12}.tmp"  # matches the names that `_draft_of` gives
LONGEST_SAVE_SECONDS = 60

_drafts: dict[Path, BinaryIO | None] = {}  # those that may be on disk, each with its file once that is open
_drafts_lock = threading.RLock()


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, but a name that is too long or out of reach is simply not a file."""
    try:
        return path.is_file()
    except OSError:
        return False


def read_bytes(path: FilePath, *, may_be_empty: bool = False) -> bytes:
    path = Path(path)
    try:
        status = path.stat()
        _require_regular_file(status)
        if status.st_size > MAX_FILE_BYTES:
            raise WayscopeError(f"its {status.st_size / MEGABYTE:,.1f} MB are past {FILE_LIMIT}")
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise WayscopeError(f"cannot read {path}: there is no such file") from None
    except (OSError, ValueError) as error:
        raise WayscopeError(f"cannot read {path}: {_cause(error)}") from None
    if not data and not may_be_empty:
        raise WayscopeError(f"cannot read {path}: the file is empty")
    return data


def write_atomically(path: FilePath, data: bytes) -> None:
    with drafting(path) as file:
        file.write(data)


@contextlib.contextmanager
def drafting(path: FilePath) -> Iterator[BinaryIO]:
    """Write to a temporary file, the draft, which replaces `path` once it is whole. A symlink is followed."""
    with writing_to(path, ValueError):  # such as a name with a NUL in it
        target = Path(os.path.realpath(path))
        mode = _mode_to_keep(target)
    with writing_to(path), _draft_of(target, mode) as file:
        yield file


@contextlib.contextmanager
def writing_to(path: FilePath, fault: type[Exception] = OSError) -> Iterator[None]:
    """Turn an error from the system into a message that names `path`."""
    try:
        yield
    except FileNotFoundError:
        raise WayscopeError(f"cannot write {path}: its folder does not exist") from None
    except (OSError, fault) as error:
        raise WayscopeError(f"cannot write {path}: {_cause(error)}") from None


def sweep_drafts(folder: Path, older_than: float = LONGEST_SAVE_SECONDS) -> None:
    """Remove the temporary files of saves that were killed halfway."""
    with contextlib.suppress(OSError):
        for draft in folder.glob(DRAFTS):
            if time.time() - draft.stat().st_mtime >= older_than:
                draft.unlink()


def exit_at_once(status: int) -> NoReturn:
    """End the process without waiting for its threads, and remove the drafts that any of them is writing."""
    with _drafts_lock:  # held to the end, so that no thread starts another
        try:
            for draft in list(_drafts):
                _discard(draft)
        finally:
            os._exit(status)


def _discard(draft: Path) -> None:
    with _drafts_lock:
        if file := _drafts.get(draft):
            with contextlib.suppress(OSError):
                file.close()  # Windows removes no file that is open
        with contextlib.suppress(OSError):
            draft.unlink()
        _drafts.pop(draft, None)


@contextlib.contextmanager
def _draft_of(target: Path, mode: int | None) -> Iterator[BinaryIO]:
    draft = target.with_name(f".wayscope-{os.urandom(6).hex()}.tmp")
    try:
        with _drafts_lock:
            _drafts[draft] = None  # first, as Ctrl+C may come between any two steps
            _drafts[draft] = file = draft.open("xb")
        with file:
            if mode is not None:
                with contextlib.suppress(OSError):  # a memory stick or a network share may have no modes
                    draft.chmod(mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace_with_retries(draft, target)
    finally:
        _discard(draft)


def _mode_to_keep(target: Path) -> int | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    _require_regular_file(status)
    if not os.access(target, os.W_OK):  # a rename would go through regardless
        raise WayscopeError("the file is read-only")
    return stat.S_IMODE(status.st_mode)


def _replace_with_retries(draft: Path, target: Path) -> None:
    for pause in RETRY_PAUSES_SECONDS:
        try:
            draft.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    draft.replace(target)


def _require_regular_file(status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise WayscopeError("it is a folder" if stat.S_ISDIR(status.st_mode) else "it is not an ordinary file")


def _cause(error: Exception) -> str:
    text = (error.strerror if isinstance(error, OSError) else None) or str(error)
    return text[:1].lower() + text[1:]
