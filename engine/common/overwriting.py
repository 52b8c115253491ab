"""Keeps an export from taking the place of the file that it was made from."""

from collections.abc import Iterable
from pathlib import Path

from engine.common.errors import InputError


def is_input(path: Path, inputs: Iterable[Path]) -> bool:
    """Sees through links, other spellings of the folder, and letter case where the disk ignores it."""
    for source in inputs:
        try:
            if path.samefile(source):
                return True
        except OSError:
            continue  # one of them is not there, so nothing can be lost
    return False


def refuse_overwriting(path: Path, inputs: Iterable[Path]) -> None:
    if is_input(path, inputs):
        raise InputError(f"{path} is one of the input files, and would be lost. Choose another name.")
