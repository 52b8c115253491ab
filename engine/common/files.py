"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.common.errors import InputError

CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the folder is read-only",
    errno.ENOENT: "the folder does not exist",
    errno.EISDIR: "a folder has that name",
    errno.EACCES: "it may be open in another program such as Excel, or the file or folder is read-only",
}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path to write, which takes the place of `path` if the block succeeds."""
    target = path.resolve()
    scratch = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        scratch.touch(exist_ok=False)
        if target.is_file():
            # Before any data is written, so that a private file stays private and a read-only one refuses.
            shutil.copymode(target, scratch)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        cause = CAUSES.get(error.errno or 0, error.strerror or str(error))
        raise InputError(f"Could not write {path}: {cause}. Any earlier file is unchanged.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()
