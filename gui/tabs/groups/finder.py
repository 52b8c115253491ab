"""The search box and the filter by a roster column."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.browsing import find_students
from engine.roster import Roster
from gui.widgets.basics import choice, row


class Finder(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.roster = Roster(())
        self.students = find_students(self.roster)
        self.search = QLineEdit(placeholderText="Search students", clearButtonEnabled=True)
        self.search.setAccessibleName("Search students")
        self.column, self.value = choice("Filter by column"), choice("Value to show")
        self.setLayout(row(self.search, self.column, self.value))
        self.search.textChanged.connect(self._find)
        self.column.activated.connect(self._list_values)
        self.value.activated.connect(self._find)

    def use_roster(self, roster: Roster) -> None:
        if roster is self.roster:
            return
        self.roster, kept = roster, self.column.currentText()
        # What was typed may be a name that is now hidden.
        self.search.blockSignals(True)
        self.search.clear()
        self.search.blockSignals(False)
        self.column.clear()
        self.column.addItems(list(roster.columns))
        self.column.setCurrentText(kept if kept in roster.columns else roster.class_column or "")
        for box in (self.column, self.value):
            box.setVisible(bool(roster.columns))
        self._list_values()

    def _list_values(self) -> None:
        kept = self.value.currentText()
        self.value.clear()
        self.value.addItem("All")
        if self.roster.columns:
            self.value.addItems(self.roster.classes(self.column.currentText())[0])
        self.value.setCurrentText(kept)
        self._find()

    def _find(self) -> None:
        column = self.column.currentText() if self.value.currentIndex() > 0 else None
        self.students = find_students(self.roster, self.search.text(), column, self.value.currentText())
        self.changed.emit()
