"""Using the window as a person does, with real mouse and key events."""

import time
import warnings
from contextlib import contextmanager

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QMenu

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def settle(window, seconds=120):
    """Waits until no background job is left."""
    deadline = time.monotonic() + seconds
    QApplication.processEvents()
    while window.document.jobs.active:
        assert time.monotonic() < deadline, "a job did not end"
        time.sleep(0.002)
        QApplication.processEvents()
    QApplication.processEvents()


def load(window, project, run=True):
    window.document.start(project)
    if not run:
        window.document._following = False
    settle(window)


def open_tab(window, title):
    """Clicks the tab and returns its view, which is None until it has had what it needs."""
    bar = window.tabs.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(list(window.views).index(title)).center())
    settle(window)
    return window.views[title].view


def click(widget):
    """Clicks near the left edge, where a tick box or radio button has its indicator."""
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))


def click_button(parent, text):
    buttons = [button for button in parent.findChildren(QAbstractButton) if button.isVisible()]
    matching = [button for button in buttons if button.text().replace("&", "").startswith(text)]
    assert matching, f"no button {text!r} among {[button.text() for button in buttons]}"
    click(matching[0])


def click_cell(view, row, column=0, modifier=PLAIN):
    index = view.model().index(row, column)
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(index).center())


def shortcut(window, keys):
    """With no window manager, nothing gives the keyboard back after a menu or dialog."""
    window.activateWindow()
    QApplication.processEvents()
    QTest.keySequence(window, QKeySequence(keys))


def choose_from_menu(window, text):
    """Not through QAction.menu, whose result PySide 6.9 takes to be deleted with the action's wrapper."""
    for menu in window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        for action in menu.actions():
            if action.text().replace("&", "").startswith(text):
                menu.popup(QPoint(0, 0))
                QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
                return
    raise AssertionError(f"no menu entry {text!r}")


def visible_text(parent):
    return "\n".join(label.text() for label in parent.findChildren(QLabel) if label.isVisible())


def drop_files(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        entering = QDragEnterEvent(QPoint(300, 300), *how)  # older PySide takes no QPointF
    QApplication.sendEvent(window, entering)
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))


def type_path(path):
    """An answer to a file dialog."""

    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)

    return answer


def press(text):
    """An answer to a dialog with buttons."""
    return lambda dialog: click_button(dialog, text)


@contextmanager
def answering(*answers):
    """Gives each modal dialog that opens inside the block to the next of `answers`."""
    waiting, answered, failures = list(answers), [], []

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog in answered:
            return
        answered.append(dialog)
        # A timer does not fire again while its own slot waits in a further dialog.
        QTimer.singleShot(0, lambda: give_answer(dialog))

    def give_answer(dialog):
        try:
            assert waiting, f"an unexpected dialog: {dialog.windowTitle()}"
            waiting.pop(0)(dialog)
        except Exception as failure:
            failures.append(failure)
            dialog.reject()

    timer = QTimer(interval=5)
    timer.timeout.connect(look)
    timer.start()
    try:
        yield
        deadline = time.monotonic() + 10
        while waiting and not failures and time.monotonic() < deadline:
            QApplication.processEvents()
    finally:
        timer.stop()
    assert not failures, failures
    assert not waiting, "a dialog never opened"
