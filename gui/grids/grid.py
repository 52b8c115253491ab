"""A read-only table whose model describes each cell in one call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.common.arrays import Ints
from engine.model.levels import Level
from gui.widgets import theme
from gui.widgets.basics import tooltip
from gui.widgets.skill_header import SkillHeader

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
CENTRE = int(Qt.AlignmentFlag.AlignCenter)
INSET = 6
THIN_BAR = 5


@dataclass(slots=True)
class Cell:
    text: str = ""
    aside: str = ""  # at the right edge, and never cut short
    fill: QColor | None = None  # makes the cell a tile with centred text
    bar: Sequence[tuple[float, QColor]] = ()  # shares of the cell's width, under the text
    ink: QColor | None = None


class Inks:
    """The colours that most cells need, looked up once for each repaint."""

    def __init__(self) -> None:
        self.text, self.selected = theme.text(), theme.selected()
        self.levels = [theme.level_colour(level) for level in Level]
        self.all_selected = theme.blend(theme.paper(), self.selected, 0.22)
        self.some_selected = theme.blend(theme.paper(), self.selected, 0.08)


class GridModel(QAbstractTableModel):
    """A snapshot: a new result gets a new model."""

    def __init__(self, rows: int, headers: Sequence[str], widths: Sequence[int]) -> None:
        """`widths` are for the first columns, and any others are skills. A negative width is a least one."""
        super().__init__()
        self.rows, self.headers, self.widths = rows, headers, widths
        self.inks = Inks()

    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def explain(self, row: int, column: int) -> str:
        """The cell in full, for its tooltip and for screen readers."""
        cell = self.cell(row, column)
        return f"{cell.text} {cell.aside}".strip()

    def selected_share(self, row: int) -> float:
        """How much of the row is in the shared selection."""
        return 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell(index.row(), index.column()).text
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.explain(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.explain(index.row(), index.column()))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headers):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.headers[section])
        return self.headers[section] if role == Qt.ItemDataRole.DisplayRole else None


class Grid(QTableView):
    """Highlights follow the shared selection, through the model. Qt's own selection only gathers input."""

    picked = Signal(object)  # the rows that the user chose, by mouse or keys

    def __init__(self, name: str, header: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.content = GridModel(0, (), ())
        self._fitted_width = 0
        self.focused_cell: tuple[int, int] | None = None
        self.header = SkillHeader(self)
        self.header.setVisible(header)
        self.header.setHighlightSections(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.set_row_padding(8)
        self.setItemDelegate(CellPainter(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        # A click on a header sorts or picks a skill; it must not select every row.
        self.header.sectionPressed.disconnect()
        self.header.sectionEntered.disconnect()
        self.setModel(self.content)

    def set_row_padding(self, padding: int) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + padding)

    def show_model(self, model: GridModel) -> None:
        same_columns, across = model.headers == self.content.headers, self.horizontalScrollBar().value()
        old_selection, old_header_selection = self.selectionModel(), self.header.selectionModel()
        old, self.content = self.content, model
        model.setParent(self)
        self.setModel(model)
        for replaced in (old, old_selection, old_header_selection):
            replaced.deleteLater()
        self._fit_columns()
        self.horizontalScrollBar().setValue(across if same_columns else 0)

    def chosen_rows(self) -> Ints:
        selection = self.selectionModel().selection()
        spans = [
            np.arange(selection.at(n).top(), selection.at(n).bottom() + 1) for n in range(selection.count())
        ]
        return np.concatenate([np.zeros(0, np.intp), *spans])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self.chosen_rows())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.selectionModel().selection()
        super().keyPressEvent(event)
        if self.selectionModel().selection() != before:
            self.picked.emit(self.chosen_rows())

    def keyboardSearch(self, search: str) -> None:
        """Qt's would ask the model for every row."""

    def paintEvent(self, event: QPaintEvent) -> None:
        current = self.currentIndex()
        self.focused_cell = (current.row(), current.column()) if self.hasFocus() else None
        self.content.inks = Inks()
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.width() != self._fitted_width:
            self._fit_columns()

    def _fit_columns(self) -> None:
        self._fitted_width = self.width()
        widths = self.content.widths
        skills = range(len(widths), len(self.content.headers))
        # The scroll bar's room is always set aside: the header's height depends on it, and it on that height.
        room = (
            self.contentsRect().width() - self.verticalScrollBar().sizeHint().width() - sum(map(abs, widths))
        )
        self.header.setStretchLastSection(not skills)
        self.header.first_skill = len(widths)
        self.header.share_out(room)
        spare = max(0, room - sum(map(self.columnWidth, skills)))
        growing = sum(width < 0 for width in widths)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width if width > 0 else spare // growing - width)


class CellPainter(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self.grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, row, column, area = self.grid.content, index.row(), index.column(), option.rect
        cell, inks = model.cell(row, column), model.inks
        if share := model.selected_share(row):
            painter.fillRect(area, inks.all_selected if share == 1 else inks.some_selected)
            if column == 0:
                painter.fillRect(area.x(), area.y(), 3, area.height(), inks.selected)
        painter.setPen(inks.text if cell.ink is None else cell.ink)
        if cell.fill is None:
            paint_words(painter, area.adjusted(INSET, 0, -INSET, 0), cell)
        else:
            painter.fillRect(area.adjusted(1, 1, -1, -1), cell.fill)
            roomy = cell.aside and area.width() > 4 * option.fontMetrics.height() - INSET
            painter.drawText(area, CENTRE, f"{cell.text} {cell.aside}" if roomy else cell.text)
        if (row, column) == self.grid.focused_cell:
            painter.setPen(theme.accent())
            painter.drawRect(area.adjusted(0, 0, -1, -1))


def paint_words(painter: QPainter, area: QRect, cell: Cell) -> None:
    if cell.bar:
        has_words = bool(cell.text or cell.aside)
        top, height = (
            (area.bottom() - THIN_BAR - 1, THIN_BAR) if has_words else (area.top() + 5, area.height() - 10)
        )
        start = 0.0
        for share, colour in cell.bar:
            left, right = round(start * area.width()), round((start + share) * area.width())
            painter.fillRect(area.x() + left, top, max(right - left, int(share > 0)), height, colour)
            start += share
        area.setBottom(top)
    metrics = painter.fontMetrics()
    room = area.width() - (metrics.horizontalAdvance(cell.aside) + INSET if cell.aside else 0)
    painter.drawText(
        area, LEFT, metrics.elidedText(" ".join(cell.text.split()), Qt.TextElideMode.ElideRight, room)
    )
    if cell.aside:
        painter.drawText(area, RIGHT, cell.aside)
