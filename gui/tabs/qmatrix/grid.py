"""The grid of tick boxes. It says what the user asks for, and changes nothing itself."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QPointF,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.common.arrays import Bools
from engine.model.qmatrix import QMatrix
from engine.qmatrix.checks import Finding
from gui.tabs.qmatrix.grid_header import GridHeader
from gui.tabs.qmatrix.grid_model import FIRST_SKILL, WARNING_SIGN, GridModel, Index
from gui.widgets import theme

BOX = 16
BOX_REACH = 16  # a click this near a cell's middle ticks it; further out, it only selects
TICK = (QPointF(3.5, 8.5), QPointF(6.5, 11.5), QPointF(12.5, 4.5))
WIDEST_ITEM = 240
TICK_KEYS = {Qt.Key.Key_1, Qt.Key.Key_X}
CLEAR_KEYS = {Qt.Key.Key_0, Qt.Key.Key_Delete, Qt.Key.Key_Backspace}


class TickDelegate(QStyledItemDelegate):
    """Paints straight from the array, since a screen can hold a thousand boxes."""

    def __init__(self, model: GridModel) -> None:
        super().__init__(model)
        self.model = model
        self.take_colours()

    def take_colours(self) -> None:
        self.paper, self.accent, self.muted = theme.paper(), theme.accent(), theme.muted()
        self.edge = theme.blend(self.paper, self.muted, 0.55)
        self.selection = theme.blend(self.paper, self.accent, 0.22)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, skill, area = index.row(), index.column() - FIRST_SKILL, option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, self.selection)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(self.accent)
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        if skill < 0:
            painter.setPen(index.data(Qt.ItemDataRole.ForegroundRole))
            room = area.adjusted(6, 0, -2, 0)
            text = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
            return
        box = QRect(area.center().x() - BOX // 2 + 1, area.center().y() - BOX // 2 + 1, BOX, BOX)
        if not self.model.q.ticks[item, skill]:
            painter.setPen(self.edge)
            painter.drawRect(box.adjusted(0, 0, -1, -1))
            return
        painter.fillRect(box, self.edge if self.model.is_left_out(item) else self.accent)
        painter.save()
        painter.translate(box.topLeft())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(self.paper, 2))
        painter.drawPolyline(TICK)
        painter.restore()


class TickGrid(QTableView):
    toggle_asked = Signal()  # each of these is about the selected cells
    set_asked = Signal(bool)
    copy_asked = Signal()
    paste_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Q-matrix: a tick where an item needs a skill")
        self.ticks = GridModel()
        self.header = GridHeader(self, self.ticks)
        self.setModel(self.ticks)
        self.header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.delegate = TickDelegate(self.ticks)
        self.setItemDelegate(self.delegate)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        items = self.verticalHeader()
        items.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        items.setDefaultSectionSize(max(BOX, self.fontMetrics().height()) + 9)
        items.setTextElideMode(Qt.TextElideMode.ElideRight)
        items.setHighlightSections(False)
        self._pressed: Index | None = None

    def show_q(self, q: QMatrix) -> None:
        old = self.ticks.q
        scrolled = [(bar, bar.value()) for bar in (self.horizontalScrollBar(), self.verticalScrollBar())]
        self.ticks.show_q(q)
        if q.items != old.items:
            longest = sorted(q.items, key=len)[-20:]
            widest = max(self.fontMetrics().horizontalAdvance(item) for item in longest)
            self.verticalHeader().setFixedWidth(min(max(widest + 20, 48), WIDEST_ITEM))
        if (q.items, q.skills) != (old.items, old.skills):
            self.setColumnWidth(0, self.fontMetrics().horizontalAdvance(f"{WARNING_SIGN} Wrong key?") + 20)
            self._share_out()
            for bar, place in scrolled:
                bar.setValue(place if q.items == old.items else 0)

    def describe_skills(self, descriptions: dict[str, str]) -> None:
        self.ticks.descriptions = descriptions
        self._share_out()
        self.header.viewport().update()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        self.ticks.show_findings(findings)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_out()

    def _share_out(self) -> None:
        # Room is kept for the scroll bar, so that its coming and going does not change the header.
        taken = self.verticalHeader().maximumWidth() + self.columnWidth(0)
        self.header.share_out(
            self.contentsRect().width() - taken - self.verticalScrollBar().sizeHint().width()
        )

    def _areas(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(number) for number in range(selection.count())]

    def selected_cells(self) -> Bools:
        cells = np.zeros((self.ticks.rowCount(), self.ticks.columnCount()), bool)
        for area in self._areas():
            cells[area.top() : area.bottom() + 1, area.left() : area.right() + 1] = True
        return cells[:, FIRST_SKILL:]

    def selected_skills(self) -> list[int]:
        """None where whole rows are selected, which is a choice of items."""
        areas = [area for area in self._areas() if area.left() >= FIRST_SKILL]
        return sorted(
            {column - FIRST_SKILL for area in areas for column in range(area.left(), area.right() + 1)}
        )

    def selected_items(self) -> list[int]:
        """None where whole columns are selected, which is a choice of skills."""
        rows = self.ticks.rowCount()
        areas = [a for a in self._areas() if a.left() == 0 or rows == 1 or a.height() < rows]
        return sorted({row for area in areas for row in range(area.top(), area.bottom() + 1)})

    def point_at(self, items: Sequence[int], skills: Sequence[int]) -> None:
        """Selects whole items or whole skills, or the one cell where both are given."""
        model, selection = self.ticks, QItemSelection()
        columns = [FIRST_SKILL + skill for skill in skills]
        corner = model.index(items[0] if items else max(self.rowAt(0), 0), columns[0] if columns else 0)
        if items and skills:
            selection.select(corner, corner)
        else:
            for first, last in runs(items):
                selection.select(model.index(first, 0), model.index(last, model.columnCount() - 1))
            for first, last in runs(columns):
                selection.select(model.index(0, first), model.index(model.rowCount() - 1, last))
        self.selectionModel().setCurrentIndex(corner, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(corner)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = self._box_under(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Those who double-click everything still get one tick."""
        self._pressed = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed = self._pressed, None
        if pressed is not None and pressed == self._box_under(event):
            self.toggle_asked.emit()

    def _box_under(self, event: QMouseEvent) -> Index | None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        is_plain = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        is_near = abs(point.x() - self.visualRect(index).center().x()) <= BOX_REACH
        return index if is_plain and is_near and index.column() >= FIRST_SKILL else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_command = event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        )
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_asked.emit()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste_asked.emit()
        elif event.key() == Qt.Key.Key_Space and not is_command:
            if not self.selectionModel().hasSelection():
                self.setCurrentIndex(self.currentIndex())
            self.toggle_asked.emit()
        elif event.key() in TICK_KEYS | CLEAR_KEYS and not is_command:
            self.set_asked.emit(event.key() in TICK_KEYS)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """The cells hold no text to search."""


def runs(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    present = set(numbers)
    firsts = [number for number in numbers if number - 1 not in present]
    return list(zip(firsts, (number for number in numbers if number + 1 not in present), strict=True))
