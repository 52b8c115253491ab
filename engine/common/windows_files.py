"""Putting a finished file in place on Windows, where `os.replace` would drop the old one's permissions."""

import sys
import time

from engine.common.leftovers import Replacement

# A virus scanner or OneDrive holds a file for a moment. About three seconds in all.
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
# Access denied, a sharing or lock violation, and ReplaceFileW's three ways of stopping part of the way.
HELD = {5, 32, 33, 1175, 1176, 1177}
# Invalid function, not supported, invalid parameter, not implemented: some network and virtual drives.
UNSUPPORTED = {1, 50, 87, 120}
# Without it, a user who may change the file but not its permissions could not save.
REPLACEFILE_IGNORE_MERGE_ERRORS = 2


def windows_code(error: OSError) -> int | None:
    return getattr(error, "winerror", None)


def replace_patiently(files: Replacement) -> None:
    for pause in PAUSES:
        try:
            replace_once(files)
            return
        except OSError as error:
            if windows_code(error) not in HELD:
                raise
        time.sleep(pause)
    replace_once(files)


def replace_once(files: Replacement) -> None:
    files.restore_target()
    if files.target.is_file():
        try:
            replace_file_w(files)
            return
        except OSError as error:
            if windows_code(error) not in UNSUPPORTED:
                raise
    files.scratch.replace(files.target)


def replace_file_w(files: Replacement) -> None:
    """With no backup named, a failure part of the way through would delete the old file."""
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import DWORD, LPCWSTR, LPVOID

        call = ctypes.WinDLL("kernel32", use_last_error=True).ReplaceFileW
        call.argtypes = [LPCWSTR, LPCWSTR, LPCWSTR, DWORD, LPVOID, LPVOID]
        names = map(str, (files.target, files.scratch, files.backup))
        if not call(*names, REPLACEFILE_IGNORE_MERGE_ERRORS, None, None):
            raise ctypes.WinError(ctypes.get_last_error())
