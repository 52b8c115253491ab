"""The scores as they were read: a row for each student."""

from math import isnan

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt
from PySide6.QtWidgets import QTableView, QWidget

from engine.model.levels import Level
from engine.model.results import Results
from engine.model.roster import Roster
from gui.app.document import Document
from gui.tabs.data.tables import Index, Item, plain_table, selected_rows
from gui.widgets import theme
from gui.widgets.basics import column, label, tooltip

ROWS_MEASURED, ITEMS_MEASURED = 30, 300
NARROWEST, WIDEST = 72, 220
LONGEST_HEADING = 25


def shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_HEADING else f"{name[: LONGEST_HEADING - 9]}…{name[-8:]}"


class ScoresModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.results: Results | None = None
        self.roster = Roster(())
        self.details: list[tuple[str, tuple[str, ...]]] = []
        self.highlighted = np.zeros(0, bool)

    def show(self, results: Results, roster: Roster) -> None:
        self.beginResetModel()
        self.results, self.roster = results, roster
        self.details = [("Student", roster.ids), *roster.columns.items()]
        self.highlighted = np.zeros(len(roster), bool)
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.roster)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.details) + len(self.results.items) if self.results else 0

    def data(self, index: Index, role: int = Item.DisplayRole) -> object:
        assert self.results is not None
        student, item = index.row(), index.column() - len(self.details)
        if item < 0:
            text = self.details[index.column()][1][student]
            if role == Item.BackgroundRole and self.highlighted[student]:
                return theme.blend(theme.paper(), theme.selected(), 0.25)
            return text if role == Item.DisplayRole else tooltip(text) if role == Item.ToolTipRole else None
        share = float(self.results.shares[student, item])
        if role == Item.DisplayRole:
            return "" if isnan(share) else f"{round(share * self.results.maxima[item], 2):g}"
        if role == Item.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Item.BackgroundRole and not isnan(share):
            level = Level.MASTERED if share == 1 else Level.PARTLY if share else Level.NOT_YET
            return theme.blend(theme.paper(), theme.level_colour(level), 0.45)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Item.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical or self.results is None:
            return None
        item = section - len(self.details)
        name = self.details[section][0] if item < 0 else self.results.items[item]
        if role == Item.DisplayRole:
            name = shortened(name)
            return name if item < 0 else f"{name}\nout of {self.results.maxima[item]:g}"
        return tooltip(name) if role == Item.ToolTipRole else None


class ScoresPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.model = document, ScoresModel()
        self.table = plain_table(self.model, "Scores as read")
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionsClickable(False)
        # Sharing the table's selection, the header would ask of every row whether its column is selected.
        self.table.horizontalHeader().setSelectionModel(QItemSelectionModel(self.model, self))
        self.table.horizontalHeader().setDefaultSectionSize(NARROWEST)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        self._is_sharing = False
        hint = label("Points scored on each item. An empty cell is unknown, and counts neither way.", "muted")
        self.setLayout(column(self.table, hint))

    def show_results(self, results: Results, roster: Roster) -> None:
        if results is self.model.results and roster is self.model.roster:
            return
        self.model.show(results, roster)
        measure = self.fontMetrics().horizontalAdvance
        texts = [(shortened(header), *cells[:ROWS_MEASURED]) for header, cells in self.model.details]
        for item, maximum in zip(results.items[:ITEMS_MEASURED], results.maxima, strict=False):
            texts.append((shortened(item), f"out of {maximum:g}"))
        for place, group in enumerate(texts):
            self.table.setColumnWidth(place, max(NARROWEST, min(WIDEST, max(map(measure, group)) + 20)))

    def show_selection(self) -> None:
        """Other tabs select thousands of scattered students, which are quicker to tint than to select."""
        self.model.highlighted[:] = False
        if not self._is_sharing and len(self.model.roster) == len(self.document.roster):
            self.model.highlighted[self.document.selection] = True
            if not np.array_equal(selected_rows(self.table), self.document.selection):
                self.table.selectionModel().reset()
        self.table.viewport().update()

    def _share_selection(self) -> None:
        self._is_sharing = True
        self.document.select(selected_rows(self.table))
        self._is_sharing = False
