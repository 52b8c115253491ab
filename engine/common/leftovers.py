"""Temporary files hold students' names, so those of a killed process are cleared away by a later one.

Each write has a private folder in the system's temporary folder, with a lock that dies with the process
and a note of any files that it keeps elsewhere.
"""

import json
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

PREFIX = "skillprofiler-writing-"
LOCK, NOTE = "lock", "note.json"


@dataclass(frozen=True)
class Replacement:
    """The files that stand beside `target` while it is being replaced."""

    target: Path
    token: str = field(default_factory=lambda: secrets.token_hex(6))

    @property
    def scratch(self) -> Path:
        return self.target.with_name(f".{self.token}.part")

    @property
    def backup(self) -> Path:
        """Windows moves the old file here for a moment."""
        return self.target.with_name(f".{self.token}.old")

    def restore_target(self) -> None:
        if self.backup.exists() and not self.target.exists():
            self.backup.rename(self.target)

    def clear(self) -> None:
        self.restore_target()
        self.backup.unlink(missing_ok=True)
        self.scratch.unlink(missing_ok=True)


@contextmanager
def scratch_folder(replacement: Replacement | None = None) -> Iterator[Path]:
    """The folder and the replacement's files go when the block ends, or else at `clear_leftovers`."""
    folder = Path(tempfile.mkdtemp(prefix=PREFIX))
    try:
        with (folder / LOCK).open("wb") as lock:
            take_lock(lock)
            # Only after the lock, since a folder without a note is left alone.
            note = [str(replacement.target), replacement.token] if replacement else []
            (folder / NOTE).write_text(json.dumps(note), encoding="ascii")
            yield folder
    finally:
        with suppress(OSError):
            if replacement:
                replacement.clear()
            shutil.rmtree(folder)


def clear_leftovers() -> None:
    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
            # What is in use, or out of reach for now, waits for another time.
            with suppress(OSError, ValueError, TypeError):
                clear_if_abandoned(folder)


def clear_if_abandoned(folder: Path) -> None:
    # Windows gives each user a temporary folder; elsewhere it is shared.
    if sys.platform != "win32" and folder.lstat().st_uid != os.getuid():
        return
    note = json.loads((folder / NOTE).read_text(encoding="ascii"))
    with (folder / LOCK).open("ab") as lock:
        take_lock(lock)
    if note:
        target, token = note
        if not Path(target).parent.is_dir():
            return  # its drive may be unplugged
        Replacement(Path(target), token).clear()
    shutil.rmtree(folder)


def take_lock(file: BinaryIO) -> None:
    """Raises OSError if it is held. Closing the file releases it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
