"""The Help menu. Its windows are imported on first use, to keep start-up short."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMainWindow


def add_help_menu(window: QMainWindow) -> None:
    menu = window.menuBar().addMenu("&Help")
    menu.addAction("&Manual", QKeySequence("F1"), lambda: show_manual(window))
    menu.addAction("&About Skill Profiler", lambda: show_about(window))


def show_manual(window: QMainWindow) -> None:
    from gui.help.manual import Manual

    manual = window.findChild(Manual) or Manual(window)
    if manual.isMinimized():
        manual.showNormal()
    manual.show()
    manual.raise_()
    manual.activateWindow()


def show_about(window: QMainWindow) -> None:
    from gui.help.about import About

    (window.findChild(About) or About(window)).open()
