"""Naming and comparing files, on any kind of drive."""

import os
from pathlib import Path

PROJECT_SUFFIX = ".skillprofile"


def full_path(path: Path) -> Path:
    """In place of `Path.resolve`, which raises on some of Windows' virtual drives and on a loop of links."""
    try:
        return path.resolve()
    except (OSError, RuntimeError):
        return Path(os.path.normpath(path.absolute()))


def same_file(one: Path, other: Path) -> bool:
    """Sees through links, other spellings of the folder, and letter case where the disk ignores it."""
    if full_path(one) == full_path(other):
        return True
    try:
        first, second = one.stat(), other.stat()
    except OSError:
        return False
    # WebDAV drives number every file 0.
    return first.st_ino != 0 and os.path.samestat(first, second)
