"""An unexpected exception is logged and shown, and the work stays open so that it can be saved."""

import platform
import sys
import threading
import traceback
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, QSysInfo, Qt, QTimer, Signal, qVersion
from PySide6.QtWidgets import QMessageBox

from engine import __version__
from gui.main_window import APPLICATION, MainWindow

LARGEST_LOG = 200_000  # bytes; past it the log starts again and the old one is kept beside it
DEEPEST_TRACE = 60
AGAIN = "That went wrong again. Your work is still open, and can be saved from the File menu."


class _NoFault(Exception):
    pass


def surviving_faults(run: Callable[[], int]) -> int:
    """Runs an event loop so that an exception in an event handler cannot take the process down.

    Python 3.11 puts off building exceptions that C code raises, such as a list's IndexError, and PySide
    crashes on one that is not built. While another exception is being handled, all are built at once.
    """
    try:
        raise _NoFault
    except _NoFault:
        return run()


def log_path() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(folder) / "errors.log"


def describe(error: BaseException) -> str:
    """Where in the code it happened. Messages, values and paths are left out: any may name a student."""
    lines: list[str] = []
    seen: set[int] = set()
    cause: BaseException | None = error
    while cause is not None and id(cause) not in seen and not isinstance(cause, _NoFault):
        lines.append(f"{'after ' if seen else ''}{type(cause).__module__}.{type(cause).__qualname__}")
        seen.add(id(cause))
        for frame, line in list(traceback.walk_tb(cause.__traceback__))[-DEEPEST_TRACE:]:
            lines.append(f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_qualname}")
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


def versions() -> str:
    parts = f"Python {platform.python_version()}, Qt {qVersion()}, {QSysInfo.prettyProductName()}"
    return f"{APPLICATION} {__version__} ({parts})"


def append_to_log(path: Path, entry: str) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > LARGEST_LOG:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8") as log:
            log.write(entry)
    except OSError:
        return False
    return True


class CrashReporter(QObject):
    """Each fault gets one dialog, since one in painting would come back whenever the dialog closed."""

    _caught = Signal(str)

    def __init__(self, window: MainWindow, log: Path) -> None:
        super().__init__(window)
        self.window, self.log = window, log
        self.dialog: QMessageBox | None = None
        self._known: set[str] = set()
        # Queued, because the exception may come from another thread or from the middle of a repaint.
        self._caught.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self.catch(error.with_traceback(trace))
        threading.excepthook = lambda caught: self.catch(caught.exc_value or caught.exc_type())

    def catch(self, error: BaseException) -> None:
        # Only a terminal gets the message: a desktop may keep a program's other output in a system log.
        if sys.stderr and sys.stderr.isatty():
            traceback.print_exception(error)
        self._caught.emit(describe(error))

    def _report(self, description: str) -> None:
        if description in self._known:
            if self.dialog is None:
                self.window.document.problem.emit(AGAIN)
            return
        self._known.add(description)
        entry = f"{datetime.now():%Y-%m-%d %H:%M:%S}  {versions()}\n{description}\n\n"
        logged = append_to_log(self.log, entry)
        if self.dialog is None:
            self._show_dialog(entry, logged)

    def _show_dialog(self, entry: str, logged: bool) -> None:
        can_save = self.window.document.project.results is not None
        advice = "Your work is still open. Save it under a new name, then start the program again."
        where = f"They were written to {self.log}" if logged else "They could not be written to the log."
        self.dialog = dialog = QMessageBox(self.window)
        dialog.setIcon(QMessageBox.Icon.Warning)
        dialog.setWindowTitle(APPLICATION)
        dialog.setTextFormat(Qt.TextFormat.PlainText)
        dialog.setText(f"Something went wrong in {APPLICATION}.")
        dialog.setInformativeText(
            f"{advice if can_save else 'None of your files was changed.'}\n\n"
            f"The details hold no student data, so you can pass them on. {where}"
        )
        dialog.setDetailedText(entry)
        dialog.setEscapeButton(dialog.addButton("&Carry on", QMessageBox.ButtonRole.RejectRole))
        if can_save:
            dialog.setDefaultButton(dialog.addButton("&Save project as…", QMessageBox.ButtonRole.AcceptRole))
        dialog.finished.connect(lambda: self._close_dialog(dialog))
        dialog.show()

    def _close_dialog(self, dialog: QMessageBox) -> None:
        self.dialog = None
        dialog.deleteLater()
        if dialog.buttonRole(dialog.clickedButton()) == QMessageBox.ButtonRole.AcceptRole:
            # Not at once: the file dialog would let this one be deleted in the middle of its own click.
            QTimer.singleShot(0, self, lambda: self.window.files.save(choose_path=True))
