"""The students whose answers do not fit, for the teacher to look into."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtWidgets import QTableView, QWidget

from engine.common.arrays import NOBODY, Ints
from engine.common.words import counted
from gui.app.document import Document
from gui.tabs.qmatrix.grid_model import Index
from gui.widgets.basics import STRETCH, button, column, heading, row, tooltip


class Lines(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.students = NOBODY
        self.line: Callable[[int], str] = str

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.students)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        line = self.line(int(self.students[index.row()]))
        return line if role == Qt.ItemDataRole.DisplayRole else tooltip(line)


class StudentList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.lines, self.title = document, Lines(), heading(scale=1, wrap=False)
        self.view = QTableView(showGrid=False, wordWrap=False)  # quick at any length
        self.view.setTabKeyNavigation(False)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for header in (self.view.horizontalHeader(), self.view.verticalHeader()):
            header.hide()
        self.view.setAccessibleName("Students who do not fit")
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setModel(self.lines)
        select = button("Select them", self._select, tip="They stay selected on the other tabs")
        self.setLayout(column(row(self.title, STRETCH, select), self.view, spacing=6))

    def show_students(self, students: Ints, what: str = "", detail: Callable[[int], str] = str) -> None:
        roster = self.document.roster
        self.lines.beginResetModel()
        self.lines.students = roster.in_order(students) if len(students) else NOBODY
        self.lines.line = lambda student: f"{roster.name(student)}: {detail(student)}"
        self.lines.endResetModel()
        self.title.setText(f"{counted(len(students), 'student')} {what}")
        self.setVisible(len(students) > 0)

    def _select(self) -> None:
        self.document.select(self.lines.students)
