"""Makes printing safe and visible, however the program was started.

A windowed executable on Windows has no console of its own, and no sys.stdout unless it is redirected.
"""

import ctypes
import io
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

MESSAGE_SECONDS = 60  # so that a scheduled job with nobody at the screen still ends
LONGEST_MESSAGE = 2000


def prepare_streams(console: bool = False) -> None:
    """Afterwards both streams exist and take any character. `console` is whether we joined one."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or Path("CONOUT$" if console else os.devnull).open("w", 1, "utf-8")  # noqa: SIM115
        # A pipe or file has the PC's code page, which lacks most of the world's letters.
        stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)


def run_visibly(command: Callable[[], int]) -> int:
    """Runs `command`. If it fails with nowhere to print, its complaint is shown in a message box."""
    console = (sys.stdout is None or sys.stderr is None) and attach_to_console()
    errors_unseen = sys.stderr is None and not console
    prepare_streams(console)
    complaint = io.StringIO()
    if errors_unseen:
        sys.stderr = complaint
    try:
        code = command()
    except SystemExit as leaving:  # how argparse ends
        code = int(leaving.code or 0)
    except Exception:
        # Left to itself, a windowed executable would wait for a click for ever.
        traceback.print_exc()
        code = 1
    if code and complaint.getvalue():
        show_message(complaint.getvalue()[-LONGEST_MESSAGE:])
    return code


if sys.platform == "win32":

    def attach_to_console() -> bool:
        """Joins the console that started us. A single-file build has its own launcher in between."""
        attach = ctypes.windll.kernel32.AttachConsole
        is_single_file = Path(getattr(sys, "_MEIPASS", "")).name.startswith("_MEI")
        return bool(attach(parent_of(os.getppid()) if is_single_file else os.getppid()))

    def parent_of(process_id: int) -> int:
        query_limited_information = 0x1000
        kernel = ctypes.windll.kernel32
        process = ctypes.c_void_p(kernel.OpenProcess(query_limited_information, False, process_id))
        basics = (ctypes.c_size_t * 6)()  # PROCESS_BASIC_INFORMATION, which ends with the parent's id
        ctypes.windll.ntdll.NtQueryInformationProcess(process, 0, basics, ctypes.sizeof(basics), None)
        kernel.CloseHandle(process)
        return basics[-1]

    def show_message(text: str) -> None:
        error_icon = 0x10
        show = ctypes.windll.user32.MessageBoxTimeoutW
        show(None, text, "Skill Profiler", error_icon, 0, MESSAGE_SECONDS * 1000)

else:

    def attach_to_console() -> bool:
        return False

    def show_message(text: str) -> None:
        """Elsewhere a program lacks its streams only if the caller closed them on purpose."""
