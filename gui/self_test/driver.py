"""Uses the window as a person does, finding things by their visible names."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QTabBar, QWidget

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
        self._answers: list[str | None] = []  # the button to press in each dialog that is expected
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

    def open_file(self, path: Path) -> None:
        self.close_work()
        self.window.files.open_paths([path])
        self.settle()

    def click(self, name: str, wait: bool = True) -> None:
        press(self.window, name)
        if wait:
            self.settle()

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

    def type_into(self, box: QLineEdit, text: str) -> None:
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def drag(self, widget: QWidget, start: QPoint, end: QPoint) -> None:
        QTest.mousePress(widget, LEFT, pos=start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, pos=end)
        self.settle()

    def answer_dialog(self, open_dialog: Callable[[], object], button: str | None = None) -> None:
        """With no `button`, it is cancelled."""
        self._answers = [button]
        try:
            open_dialog()
            self.settle()
            self._dismiss_dialog()
            require(not self._answers, "No dialog opened.")
        finally:
            self._answers = []
        self.settle()

    def _dismiss_dialog(self) -> None:
        """Nobody is there to answer one, so none may stay open."""
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QDialog):
            return
        dialog.grab()
        try:
            require(self._answers, f"A dialog opened unasked: {dialog.windowTitle()}")
            if button := self._answers.pop():
                press(dialog, button)
                return
        except Failure as failure:
            self.problems.append(str(failure))
        dialog.reject()


def press(parent: QWidget, name: str) -> None:
    """Of the buttons that begin with `name`, the shortest."""
    for button in sorted(parent.findChildren(QAbstractButton), key=lambda each: len(each.text())):
        if button.isVisible() and matches(button.text() or button.accessibleName(), name):
            require(button.isEnabled(), f"The button {name!r} is disabled.")
            # Near the left edge, where a tick box has its box.
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
            return
    raise Failure(f"There is no button {name!r}.")


def tab_bars(parent: QWidget) -> list[QTabBar]:
    return [bar for bar in parent.findChildren(QTabBar) if bar.isVisible()]
