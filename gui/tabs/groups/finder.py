"""The search box, which looks among the students who pass the filter."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit

from engine.common.arrays import NOBODY, Ints
from engine.model.roster import Roster
from engine.tables.browsing import find_students
from gui.app.document import Document
from gui.tabs.base import View
from gui.widgets.basics import row


class Finder(View):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._roster: Roster | None = None
        self._among = self._students = NOBODY
        self.search = QLineEdit(placeholderText="Search students", clearButtonEnabled=True)
        self.search.setMinimumWidth(190)
        self.search.setAccessibleName("Search students")
        self.setLayout(row(self.search))
        self.search.textChanged.connect(self._find)
        document.started.connect(self.search.clear)

    @property
    def students(self) -> Ints:
        """Those that pass. Other views may ask before this one has been refreshed."""
        self.refresh()
        return self._students

    def refresh(self) -> None:
        roster = self.document.roster
        if roster is not self._roster or self.document.students is not self._among:
            with QSignalBlocker(self):
                if roster is not self._roster:
                    # What was typed may be a name that is now hidden.
                    self.search.clear()
                self._roster = roster
                self._find()

    def _find(self) -> None:
        self._among = self.document.students
        self._students = find_students(self.document.roster, self.search.text(), self._among)
        self.changed.emit()
