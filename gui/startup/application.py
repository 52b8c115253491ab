"""Sets up Qt and shows the window."""

import gc
import sys
import threading
import time
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from engine import __version__
from gui.actions.recovery import Recovery
from gui.app.bundled import ICON
from gui.app.recovery_copies import recovery_folder
from gui.help.menu import add_help_menu
from gui.main_window import APPLICATION, MainWindow
from gui.startup.allocator import share_one_heap
from gui.startup.crash import CrashReporter, log_path, surviving_faults
from gui.startup.warm_up import warm_up
from gui.widgets import theme

COLLECT_INTERVAL_MS = 500
IDLE_SECONDS = 0.03  # of the processor's, in that interval


def prepare(application: QApplication) -> None:
    application.setOrganizationName("SkillProfiler")
    application.setApplicationName(APPLICATION)
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(ICON)))
    application.setStyle("Fusion")

    def restyle() -> None:
        application.setStyleSheet(theme.style_sheet())

    restyle()
    # The new palette is only in place once the signal has been handled.
    application.styleHints().colorSchemeChanged.connect(lambda: QTimer.singleShot(0, restyle))
    # A repaint takes the interpreter's lock many times, and each would wait 5 ms for a busy worker.
    sys.setswitchinterval(0.0002)
    collect_on_gui_thread(application)
    share_one_heap()


def collect_on_gui_thread(application: QApplication) -> None:
    """Python's collector runs in whichever thread trips it, and freeing a widget in a worker crashes Qt."""

    worked = 0.0

    def collect() -> None:
        nonlocal worked
        earlier, worked = worked, time.process_time()
        # A full collection waits for a lull, when nobody feels it and no save has filled memory with lists.
        counts = gc.get_count() if worked - earlier < IDLE_SECONDS else gc.get_count()[:-1]
        due = [age for age, count in enumerate(counts) if count > gc.get_threshold()[age]]
        if due:
            gc.collect(due[-1])

    gc.disable()
    timer = QTimer(application, interval=COLLECT_INTERVAL_MS)
    timer.timeout.connect(collect)
    timer.start()


def open_window() -> MainWindow:
    window = MainWindow()
    add_help_menu(window)
    if window.screen().availableGeometry().width() <= 1440:
        window.showMaximized()
    else:
        window.show()
    return window


def run_window(arguments: list[str]) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = open_window()
    CrashReporter(window, log_path()).install()
    recovery = Recovery(window.files, recovery_folder())

    def begin() -> None:
        if not recovery.offer():
            window.files.open_paths([Path(name) for name in arguments])

    QTimer.singleShot(0, begin)
    # A leftover may be on a network drive that is slow to answer.
    threading.Thread(target=tidy_up, name="tidy-up", daemon=True).start()
    warm_up(window)
    code = surviving_faults(application.exec)
    window.document.jobs.shut_down()
    recovery.finish()
    return code


def tidy_up() -> None:
    from engine.common.leftovers import clear_leftovers

    clear_leftovers()
