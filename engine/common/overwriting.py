"""Keeps an export from taking the place of a project, or of the file that it was made from."""

from collections.abc import Iterable
from pathlib import Path

from engine.common.errors import InputError
from engine.common.paths import PROJECT_SUFFIX, same_file


def is_input(path: Path, inputs: Iterable[Path]) -> bool:
    return any(same_file(path, source) for source in inputs)


def refuse_overwriting(path: Path, inputs: Iterable[Path]) -> None:
    if is_input(path, inputs):
        raise InputError(f"{path} is one of the input files, and would be lost. Choose another name.")


def holds_project(path: Path) -> bool:
    """By its content, whatever it has been renamed to."""
    from zipfile import BadZipFile, ZipFile

    try:
        if not path.is_file():
            return False
        with ZipFile(path) as archive:
            return "project.json" in archive.namelist()
    except (OSError, BadZipFile, ValueError, NotImplementedError):
        return False


def refuse_project(path: Path) -> None:
    """For a table, report or picture. `replacing` always checks this; call it to refuse before long work."""
    if path.suffix.lower() == PROJECT_SUFFIX:
        raise InputError(f"{path} is the name of a project, which only a project may take. Choose another.")
    if holds_project(path):
        raise InputError(f"{path} is a project, and would be lost. Choose another name.")
