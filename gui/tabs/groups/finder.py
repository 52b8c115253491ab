"""The search box and the filter by a roster column."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit

from engine.common.arrays import NOBODY, Ints
from engine.model.roster import Roster
from engine.tables.browsing import find_students
from gui.app.document import Document
from gui.tabs.base import View
from gui.widgets.basics import choice, row


class Finder(View):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._roster: Roster | None = None
        self._students = NOBODY
        self.search = QLineEdit(placeholderText="Search students", clearButtonEnabled=True)
        self.search.setMinimumWidth(190)
        self.search.setAccessibleName("Search students")
        self.column, self.value = choice("Filter by column"), choice("Value to show")
        self.setLayout(row(self.search, self.column, self.value))
        self.search.textChanged.connect(self._find)
        self.column.activated.connect(self._list_values)
        self.value.activated.connect(self._find)
        document.started.connect(self._show_everyone)

    @property
    def students(self) -> Ints:
        """Those that pass. Other views may ask before this one has been refreshed."""
        self.refresh()
        return self._students

    def refresh(self) -> None:
        roster = self.document.roster
        if roster is self._roster:
            return
        self._roster, kept, columns = roster, self.column.currentText(), roster.filter_columns
        with QSignalBlocker(self):
            # What was typed may be a name that is now hidden.
            self.search.clear()
            self.column.clear()
            self.column.addItems(columns)
            self.column.setCurrentText(kept if kept in columns else roster.class_column or "")
            for box in (self.column, self.value):
                box.setVisible(bool(columns))
            self._list_values()

    def _show_everyone(self) -> None:
        self.value.setCurrentIndex(0)
        self._roster = None

    def _list_values(self) -> None:
        kept = self.value.currentText()
        self.value.clear()
        self.value.addItem("All")
        if self.column.count():
            self.value.addItems(self.document.roster.classes(self.column.currentText())[0])
        self.value.setCurrentText(kept)
        self._find()

    def _find(self) -> None:
        column = self.column.currentText() if self.value.currentIndex() > 0 else None
        self._students = find_students(
            self.document.roster, self.search.text(), column, self.value.currentText()
        )
        self.changed.emit()
