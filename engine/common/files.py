"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from engine.common.errors import InputError
from engine.common.leftovers import Replacement, scratch_folder
from engine.common.overwriting import holds_project, refuse_project
from engine.common.paths import full_path
from engine.common.windows_files import HELD, replace_patiently, windows_code

ON_WINDOWS = os.name == "nt"
CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the folder is read-only",
    errno.ENOENT: "the folder does not exist",
    errno.EISDIR: "a folder has that name",
    errno.EACCES: "it may be open in another program such as Excel, or the file or folder is read-only",
}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path to write, which takes the place of `path` if the block succeeds.

    Nothing but a project is ever put in the place of a project.
    """
    files = Replacement(full_path(path))
    try:
        refuse_unwritable(files.target)
        with cleared_afterwards(files):
            files.scratch.touch(exist_ok=False)
            if files.target.is_file():
                # Before any data is written, so that a private file stays private.
                shutil.copymode(files.target, files.scratch)
            yield files.scratch
            if not holds_project(files.scratch):
                refuse_project(path)
            put_in_place(files)
    except OSError as error:
        code = errno.EACCES if windows_code(error) in HELD else error.errno or 0
        cause = CAUSES.get(code, error.strerror or str(error))
        raise InputError(f"Could not write {path}: {cause}. Any earlier file is unchanged.") from error


def refuse_unwritable(target: Path) -> None:
    """Before the scratch file takes on a read-only mode, with which Windows would not delete it."""
    if target.is_dir():
        raise OSError(errno.EISDIR, "")
    if target.exists() and not target.stat().st_mode & 0o222:
        raise OSError("the file is read-only")


@contextmanager
def cleared_afterwards(files: Replacement) -> Iterator[None]:
    with ExitStack() as stack:
        # A full temporary folder must not stop a save to another drive.
        with suppress(OSError):
            stack.enter_context(scratch_folder(files))
        try:
            yield
        finally:
            with suppress(OSError):
                files.clear()


def put_in_place(files: Replacement) -> None:
    with files.scratch.open("rb+") as written:
        os.fsync(written.fileno())
    if ON_WINDOWS:
        replace_patiently(files)
    else:
        files.scratch.replace(files.target)
