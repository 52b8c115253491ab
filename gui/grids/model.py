"""A table model that describes each cell in one call."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from engine.model.levels import Level
from engine.qmatrix.descriptions import in_full, in_short
from gui.grids.cells import Cell
from gui.widgets import theme
from gui.widgets.basics import tooltip
from gui.widgets.slides import Key

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class Inks:
    """The colours that most cells need, looked up once for each repaint."""

    def __init__(self) -> None:
        self.text, self.selected = theme.text(), theme.selected()
        self.levels = [theme.level_colour(level) for level in Level]
        self.all_selected = theme.blend(theme.paper(), self.selected, 0.22)
        self.some_selected = theme.blend(theme.paper(), self.selected, 0.08)


class GridModel(QAbstractTableModel):
    """A snapshot: a new result gets a new model."""

    title = ""  # for a slide, where the grid's name does not serve

    def __init__(self, rows: int, headers: Sequence[str], widths: Sequence[int]) -> None:
        """`widths` are for the first columns, and any others are skills. A negative width is a least one."""
        super().__init__()
        self.rows, self.headers, self.widths = rows, headers, widths
        self.inks = Inks()
        self.descriptions: Mapping[str, str] = {}  # by skill
        self.reworded: Callable[[str], str] = str  # puts descriptions for the codes in a list of skills

    def cell(self, row: int, column: int) -> Cell:
        raise NotImplementedError

    def explain(self, row: int, column: int) -> str:
        """The cell in full, for its tooltip and for screen readers."""
        cell = self.cell(row, column)
        return f"{cell.text} {cell.aside}".strip()

    def selected_share(self, row: int) -> float:
        """How much of the row is in the shared selection."""
        return 0

    def row_title(self, row: int) -> str:
        """For a grid whose rows are named in the vertical header."""
        return ""

    def key(self) -> Key:
        return []

    def header(self, column: int) -> str:
        name = self.headers[column]
        return name if column < len(self.widths) else self.in_short(name)

    def in_short(self, skill: str) -> str:
        return in_short(skill, self.descriptions)

    def in_full(self, skill: str) -> str:
        return in_full(skill, self.descriptions)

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
        if orientation == Qt.Orientation.Vertical:
            is_title = role == Qt.ItemDataRole.DisplayRole and section < self.rows
            return self.row_title(section) if is_title else None
        if section >= len(self.headers):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.in_full(self.headers[section]))
        return self.header(section) if role == Qt.ItemDataRole.DisplayRole else None
