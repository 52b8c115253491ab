"""A drop that accepts a move tells the file manager to delete the user's original."""

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QWidget

from tests.gui.driving import LEFT, load, open_tab, settle
from tests.handouts import VERSION_1, school, taught

COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction


def drag_with_shift(window, offered):
    """The action that each stage of the drag agrees to, or None."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(VERSION_1))])
    agreed = []
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(QPoint(300, 300), offered, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
        assert event.proposedAction() == MOVE
        QApplication.sendEvent(window.windowHandle(), event)
        agreed.append(event.dropAction() if event.isAccepted() else None)
    settle(window)
    return agreed


@pytest.mark.filterwarnings("ignore:.*deprecated")  # older PySide only takes a QPoint
@pytest.mark.parametrize(
    ("offered", "agreed", "opened"), [(COPY | MOVE, COPY, VERSION_1), (MOVE, None, None)]
)
def test_a_drop_is_a_copy_or_nothing(window, offered, agreed, opened):
    assert drag_with_shift(window, offered) == [agreed] * 3
    assert window.document.path == opened


def test_nothing_inside_the_window_takes_a_drop_for_itself(window):
    load(window, taught(school()).project)
    for title in window.views:
        open_tab(window, title)
        assert not [each for each in window.findChildren(QWidget) if each.isVisible() and each.acceptDrops()]
