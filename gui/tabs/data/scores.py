"""The scores as they were read: a row for each student. Any of them can be typed over."""

from math import isnan

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QTableView, QWidget

from engine.common.arrays import Ints
from engine.model.levels import Level
from engine.model.results import Results, points_text
from engine.model.roster import Roster
from gui.tabs.data.corrector import Corrector
from gui.tabs.data.tables import Index, Item, plain_table, selected_rows
from gui.widgets import theme
from gui.widgets.basics import column, label, tooltip

ROWS_MEASURED, ITEMS_MEASURED = 30, 300
ROWS_ABOVE, NAMES_WIDTH = 3, 130
NARROWEST, WIDEST = 72, 220
LONGEST_HEADING, LONGEST_ANSWER = 25, 4


def shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_HEADING else f"{name[: LONGEST_HEADING - 9]}…{name[-8:]}"


def score_text(results: Results, student: int, item: int) -> str:
    """The points, after the answer where that is short."""
    points = points_text(results.shares[student, item] * results.maxima[item])
    answers = results.answers.get(results.items[item])
    answer = answers.given[student].strip() if answers else ""
    return f"{answer}: {points}" if answer and points and len(answer) <= LONGEST_ANSWER else points


class ScoresModel(QAbstractTableModel):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.corrector = corrector
        self.results: Results | None = None
        self.roster = Roster(())
        self.students: Ints = np.zeros(0, np.intp)  # of each row
        self.among: Ints = self.students
        self.details: list[tuple[str, tuple[str, ...]]] = []
        self.highlighted = np.zeros(0, bool)

    def show(self, results: Results, roster: Roster, among: Ints) -> bool:
        """Whether the model was reset. A corrected score keeps the place, and any cell being typed."""
        had = self.results and (self.results.items, self.roster.ids, list(self.roster.columns))
        is_new = had != (results.items, roster.ids, list(roster.columns)) or not np.array_equal(
            among, self.among
        )
        if is_new:
            self.beginResetModel()
            self.highlighted = np.zeros(len(roster), bool)
            self.students = roster.in_order(among)
        self.results, self.roster, self.among = results, roster, among
        self.details = [("Student", roster.ids), *roster.columns.items()]
        if is_new:
            self.endResetModel()
        else:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        return is_new

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() >= len(self.details) else flags

    def setData(self, index: Index, value: object, role: int = Item.EditRole) -> bool:
        if self.results and value != self.data(index, Item.EditRole):
            self.corrector.type_cell(
                self.results, int(self.students[index.row()]), index.column() - len(self.details), str(value)
            )
        return False

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.students)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.details) + len(self.results.items) if self.results else 0

    def data(self, index: Index, role: int = Item.DisplayRole) -> object:
        assert self.results is not None
        student, item = int(self.students[index.row()]), index.column() - len(self.details)
        if item < 0:
            text = self.details[index.column()][1][student]
            if role == Item.BackgroundRole and self.highlighted[student]:
                return theme.blend(theme.paper(), theme.selected(), 0.25)
            return text if role == Item.DisplayRole else tooltip(text) if role == Item.ToolTipRole else None
        return self._score_data(self.results, student, item, role)

    def _score_data(self, results: Results, student: int, item: int, role: int) -> object:
        share, as_read = float(results.shares[student, item]), results.corrected.get((student, item))
        if role == Item.DisplayRole:
            return score_text(results, student, item) + " *" * (as_read is not None)
        if role == Item.EditRole:
            return results.cell(student, item)
        if role == Item.ToolTipRole and as_read is not None:
            return tooltip(f"Typed by you. The file has {as_read or 'nothing'}.")
        if role == Item.FontRole and as_read is not None:
            font = QFont()
            font.setBold(True)
            return font
        if role == Item.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Item.BackgroundRole and not isnan(share):
            level = Level.MASTERED if share == 1 else Level.PARTLY if share else Level.NOT_YET
            return theme.blend(theme.paper(), theme.level_colour(level), 0.45)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Item.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical or self.results is None:
            is_name = role == Item.DisplayRole and section < len(self.students)
            return self.roster.name(int(self.students[section])) if is_name else None
        item = section - len(self.details)
        name = self.details[section][0] if item < 0 else self.results.items[item]
        if role == Item.DisplayRole:
            name = shortened(name)
            return name if item < 0 else f"{name}\nout of {self.results.maxima[item]:g}"
        return tooltip(name) if role == Item.ToolTipRole else None


class ScoresPage(QWidget):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.document, self.model = corrector.document, ScoresModel(corrector)
        self.table = plain_table(self.model, "Scores as read")
        names = self.table.verticalHeader()
        names.hide()
        names.setFixedWidth(NAMES_WIDTH)
        names.setHighlightSections(False)
        names.setSelectionModel(QItemSelectionModel(self.model, self))
        names.setSectionsClickable(False)
        # Once the ids have scrolled away, a typed correction could go to the wrong child.
        self.table.horizontalScrollBar().valueChanged.connect(lambda scrolled: names.setVisible(scrolled > 0))
        self.table.horizontalHeader().setSectionsClickable(False)
        # Sharing the table's selection, the header would ask of every row whether its column is selected.
        self.table.horizontalHeader().setSelectionModel(QItemSelectionModel(self.model, self))
        self.table.horizontalHeader().setDefaultSectionSize(NARROWEST)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.selectionModel().selectionChanged.connect(self._share_selection)
        self._is_sharing = False
        self._brought: Ints | None = None
        hint = label(
            "Points on each item; an empty cell is unknown. Type over a score or answer to correct it (*).",
            "muted",
        )
        self.setLayout(column(self.table, hint))

    def show_results(self, results: Results, roster: Roster) -> None:
        among = self.document.students
        if results is self.model.results and roster is self.model.roster and among is self.model.among:
            return
        self.table.viewport().update()
        if not self.model.show(results, roster, among):
            return
        measure = self.fontMetrics().horizontalAdvance
        texts = [(shortened(header), *cells[:ROWS_MEASURED]) for header, cells in self.model.details]
        for item, maximum in zip(results.items[:ITEMS_MEASURED], results.maxima, strict=False):
            texts.append((shortened(item), f"out of {maximum:g}"))
        for place, group in enumerate(texts):
            least = NARROWEST * (place >= len(self.model.details))
            self.table.setColumnWidth(place, max(least, min(WIDEST, max(map(measure, group)) + 20)))

    def show_selection(self) -> None:
        """Other tabs select thousands of scattered students, which are quicker to tint than to select."""
        if self.model.results and self.model.roster is self.document.roster:
            self.show_results(self.model.results, self.model.roster)  # the filter may have changed
        self.model.highlighted[:] = False
        if not self._is_sharing and len(self.model.roster) == len(self.document.roster):
            self.model.highlighted[self.document.selection] = True
            if not np.array_equal(self._chosen_students(), self.document.selection):
                self.table.selectionModel().reset()
                self._bring_into_view(self.document.selection)
        self.table.viewport().update()

    def _bring_into_view(self, selection: Ints) -> None:
        """One student's answers, as when a level is disputed. It leaves the user's own scrolling alone."""
        if len(selection) == 1 and selection is not self._brought:
            for row in np.flatnonzero(self.model.students == selection[0]).tolist():
                self.table.verticalScrollBar().setValue(row - ROWS_ABOVE)
        self._brought = selection

    def _chosen_students(self) -> Ints:
        return np.sort(self.model.students[selected_rows(self.table)])

    def _share_selection(self) -> None:
        self._is_sharing = True
        self.document.select(self._chosen_students())
        self._is_sharing = False
