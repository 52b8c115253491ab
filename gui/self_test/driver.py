"""Uses the window as a person does, finding things by their visible names."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QTabBar, QWidget

from engine.model.project import Project
from engine.pipeline.analysis import Analysis
from gui.main_window import MainWindow

PATIENCE_SECONDS = 300
LEFT = Qt.MouseButton.LeftButton


class Failure(Exception):
    """A step did not give what it should."""


def require(holds: object, failure: str) -> None:
    if not holds:
        raise Failure(failure)


def matches(shown: str, name: str) -> bool:
    return shown.replace("&", "").startswith(name)


class Driver:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self.window, self.document, self.folder = window, window.document, folder
        self.problems: list[str] = []  # whatever went wrong out of a step's own sight
        self._expects_dialog = False
        self._dialog_seen = False
        self.document.problem.connect(lambda text: self.problems.append(f"The window said: {text}"))
        self._doorman = QTimer(window, interval=20)
        self._doorman.timeout.connect(self._dismiss_dialog)
        self._doorman.start()

    def wait_until(self, holds: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        QApplication.processEvents()
        while not holds():
            require(time.monotonic() < deadline, f"Gave up waiting for {what}.")
            time.sleep(0.005)
            QApplication.processEvents()
        QApplication.processEvents()

    def settle(self) -> None:
        """Lets the background work end, then paints the window even if it is covered."""
        self.wait_until(lambda: not self.document.jobs.active, "the background work")
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.window.grab()

    def analysis(self) -> Analysis:
        self.settle()
        if self.document.analysis is None:
            raise Failure(f"There are no current groups. {self.document.failure}")
        return self.document.analysis

    def close_work(self) -> None:
        """So that opening other work asks no question."""
        self.document.start(Project())
        self.window.go_to("Data")
        self.settle()

    def click(self, name: str, wait: bool = True) -> None:
        """Of those that begin with `name`, the shortest."""
        for button in sorted(self.window.findChildren(QAbstractButton), key=lambda each: len(each.text())):
            if button.isVisible() and matches(button.text() or button.accessibleName(), name):
                require(button.isEnabled(), f"The button {name!r} is disabled.")
                # Near the left edge, where a tick box has its box.
                QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
                if wait:
                    self.settle()
                return
        raise Failure(f"There is no button {name!r}.")

    def turn_to(self, *titles: str) -> None:
        """Clicks a tab, then any tabs within it."""
        for title in titles:
            places = [
                (bar, place)
                for bar in tab_bars(self.window)
                for place in range(bar.count())
                if matches(bar.tabText(place), title)
            ]
            require(places, f"There is no tab {title!r}.")
            self.click_tab(*places[0])

    def click_tab(self, bar: QTabBar, place: int) -> None:
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        require(bar.currentIndex() == place, f"The tab {bar.tabText(place)!r} did not open.")
        self.settle()

    def drag(self, widget: QWidget, start: QPoint, end: QPoint) -> None:
        QTest.mousePress(widget, LEFT, pos=start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, pos=end)
        self.settle()

    def open_and_cancel(self, open_dialog: Callable[[], object]) -> None:
        self._expects_dialog, self._dialog_seen = True, False
        try:
            open_dialog()
            self._dismiss_dialog()
        finally:
            self._expects_dialog = False
        require(self._dialog_seen, "No dialog opened.")
        self.settle()

    def _dismiss_dialog(self) -> None:
        """Nobody is there to answer one, so none may stay open."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QDialog):
            self._dialog_seen = True
            if not self._expects_dialog:
                self.problems.append(f"A dialog opened unasked: {dialog.windowTitle()}")
            dialog.grab()
            dialog.reject()


def tab_bars(parent: QWidget) -> list[QTabBar]:
    return [bar for bar in parent.findChildren(QTabBar) if bar.isVisible()]
