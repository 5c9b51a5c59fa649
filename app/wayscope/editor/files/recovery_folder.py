"""The folder that holds one window's unsaved map. Whoever has its lock owns it, and a lock dies with its process."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import msgspec
from filelock import FileLock

from wayscope.base.files import is_file, write_atomically
from wayscope.editor.document import Document
from wayscope.formats.loading import Keywords, open_map


class Label(msgspec.Struct, frozen=True):
    """What is known of a document besides its map."""

    name: str = "A map"
    source: bytes = b""  # a path need not be valid Unicode
    native: bool = False
    digest: str = ""
    keywords: Keywords = {}

    @classmethod
    def of(cls, document: Document) -> "Label":
        name = document.name.encode(errors="replace").decode()
        source = os.fsencode(document.source or "")
        return cls(name, source, document.native, document.digest, document.keywords)

    @property
    def path(self) -> Path | None:
        return Path(os.fsdecode(self.source)) if self.source else None


class RecoveryFolder:
    def __init__(self, folder: Path) -> None:
        """Takes the lock, or raises OSError."""
        self.folder = folder
        self.file = folder / "map.yaml"
        self._lock = FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)
        self._lock.acquire()

    @classmethod
    def new(cls, home: Path) -> "RecoveryFolder":
        home.mkdir(parents=True, exist_ok=True)
        return cls(home / os.urandom(6).hex())

    @classmethod
    def orphans(cls, home: Path) -> list["RecoveryFolder"]:
        """Those of windows that are gone, the latest first. The caller now owns them."""
        found, names = [], set()
        with contextlib.suppress(OSError):
            names = {one.stem for one in home.glob("[0-9a-f]" * 12 + "*") if one.suffix in ("", ".lock")}
        for name in names:
            with contextlib.suppress(OSError):
                recovery_folder = cls(home / name)
                if "map.yaml" in (os.listdir(recovery_folder.folder) if recovery_folder.folder.exists() else ()):  # noqa: PTH208
                    found.append(recovery_folder)
                else:
                    recovery_folder.remove()
        return sorted(found, key=lambda recovery_folder: -recovery_folder.written_at)

    @property
    def written_at(self) -> float:
        return self.file.stat().st_mtime if is_file(self.file) else 0.0

    def read_label(self) -> Label:
        try:
            return msgspec.convert(json.loads((self.folder / "label.json").read_bytes()), Label)
        except (OSError, ValueError, msgspec.MsgspecError):  # the map is worth having without it
            return Label()

    def write_label(self, label: Label) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self.folder / "label.json", json.dumps(msgspec.to_builtins(label)).encode())

    def read_document(self) -> Document:
        label = self.read_label()
        document = Document(open_map(self.file).world, label.path, label.native)
        document.digest, document.keywords = label.digest, label.keywords
        document.mark_edited()
        return document

    def release(self) -> None:
        self._lock.release()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
        with contextlib.suppress(OSError):
            Path(self._lock.lock_file).unlink()
