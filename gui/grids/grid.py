"""A read-only table whose model describes each cell in one call."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from engine.common.arrays import Floats, Ints
from engine.model.project import Project
from engine.qmatrix.descriptions import descriptions_of
from engine.tables.browsing import in_order
from engine.tables.skill_labels import SkillLabels
from gui.grids.cells import Cell, paint_cell
from gui.grids.model import GridModel, Index, Inks
from gui.grids.slide import draw_grid
from gui.widgets import theme
from gui.widgets.skill_header import SkillHeader
from gui.widgets.slides import Slide

__all__ = ["Cell", "Grid", "GridModel"]


class Grid(QTableView):
    """Highlights follow the shared selection, through the model. Qt's own selection only gathers input."""

    picked = Signal(object)  # the rows that the user chose, by mouse or keys

    def __init__(self, name: str, header: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.content = GridModel(0, (), ())
        self.title_width = 0  # of the vertical header, where that always shows
        self._fitted_width = 0
        self._descriptions: dict[str, str] = {}
        self._reworded: Callable[[str], str] = str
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
        model.descriptions, model.reworded = self._descriptions, self._reworded
        model.setParent(self)
        self.setModel(model)
        for replaced in (old, old_selection, old_header_selection):
            replaced.deleteLater()
        self._fit_columns()
        self.horizontalScrollBar().setValue(across if same_columns else 0)

    def clear(self) -> None:
        self.show_model(GridModel(0, (), ()))

    def describe_skills(self, project: Project) -> None:
        """From now on, a skill's code has its description beside it."""
        descriptions = descriptions_of(project)
        if descriptions != self._descriptions:
            self.content.descriptions = self._descriptions = descriptions
            self.content.reworded = self._reworded = SkillLabels(project, tuple(descriptions)).reworded
            self._fit_columns()
            self.header.viewport().update()
            self.viewport().update()

    def make_sortable(self, sort: Callable[[], object]) -> None:
        """A click on a header goes through ascending, descending and unsorted."""
        self.header.setSortIndicatorClearable(True)
        self.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.header.setSortIndicatorShown(True)
        self.header.sortIndicatorChanged.connect(sort)

    def in_sorted_order(self, keys: Floats | Ints) -> Ints:
        """The places in `keys`, as the header says to list them. The rows are about to change."""
        self.clearSelection()
        self.viewport().update()
        places, descending = (
            np.arange(len(keys)),
            self.header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        return places if self.header.sortIndicatorSection() < 0 else in_order(places, keys, descending)

    def slide(self) -> Slide:
        model = self.content
        return Slide(model.title or self.accessibleName(), model.key(), partial(draw_grid, model))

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

    def make_room(self, lacking: int) -> int:
        """A grid may hide columns where the skills lack that much width. Returns the width freed."""
        return 0

    def _fit_columns(self) -> None:
        self._fitted_width = self.width()
        widths = self.content.widths
        skills = range(len(widths), len(self.content.headers))
        # The scroll bar's room is always set aside: the header's height depends on it, and it on that height.
        room = self.contentsRect().width() - self.verticalScrollBar().sizeHint().width() - self.title_width
        room -= sum(map(abs, widths))
        room += self.make_room(len(skills) * self.header.narrowest - room)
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
        paint_cell(painter, area, cell, inks.text)
        if (row, column) == self.grid.focused_cell:
            painter.setPen(theme.accent())
            painter.drawRect(area.adjusted(0, 0, -1, -1))
