"""The colour grid of students and skills."""

import numpy as np

from engine.common.arrays import NOBODY, Ints
from engine.common.words import counted
from gui.app.document import Document
from gui.grids.legend import Legend
from gui.grids.students import StudentGrid
from gui.tabs.base import View
from gui.tabs.groups.finder import Finder
from gui.widgets.basics import ElidedLabel, button, column, row


class StudentsPage(View):
    """A selection made elsewhere narrows the list. One made in the list itself only highlights."""

    def __init__(self, document: Document, finder: Finder) -> None:
        super().__init__(document)
        self.finder = finder
        self.grid = StudentGrid("Students and their levels", document.jobs, with_levels=True)
        self.count, self.legend = ElidedLabel(), Legend()
        self.show_all = button("Show all", document.select)
        room_kept = self.show_all.sizePolicy()
        room_kept.setRetainSizeWhenHidden(True)
        self.show_all.setSizePolicy(room_kept)
        top = row(self.count, self.show_all)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.grid, self.legend, spacing=6))
        self._narrowed_to: Ints = NOBODY
        self._seen_selection: Ints = NOBODY
        self._picking = False
        self._listed: tuple[object, ...] = ()
        self.grid.picked.connect(self._pick)
        finder.changed.connect(self.redraw)

    def show_selection(self) -> None:
        document, grouping = self.document, self.document.grouping
        if grouping is None:
            return
        if document.selection is not self._seen_selection and not self._picking:
            self._narrowed_to = document.selection
        self._seen_selection = document.selection
        self.grid.describe_skills(document.project)
        wanted = (grouping, document.roster, self.finder.students, self._narrowed_to)
        if list(map(id, wanted)) != list(map(id, self._listed)):
            self._listed, students = wanted, self.finder.students
            if len(self._narrowed_to):
                students = students[np.isin(students, self._narrowed_to)]
            self.grid.show_students(grouping, document.roster, students)
            everyone = counted(len(document.roster), "student")
            self.count.setText(
                everyone if len(students) == len(document.roster) else f"{len(students):,} of {everyone}"
            )
            self.show_all.setVisible(len(self._narrowed_to) > 0)
        self.grid.highlight(document.selection)
        self.legend.describe(
            grouping, *["✓?&nbsp;✗?&nbsp;near&nbsp;the&nbsp;line"] * (grouping.probabilities is not None)
        )

    def lead_with(self, skill: int) -> None:
        """Says whom the list holds, and brings that skill beside the names, until the list next changes."""
        if self.isVisible() and (grouping := self.document.grouping):
            name, chosen = grouping.skills[skill], len(self.document.selection)
            who = counted(chosen, "student") if chosen else "nobody, so everyone is listed"
            self.count.setText(f"Who needs {name}: {who}")
            self.grid.bring_forward(skill)

    def _pick(self, rows: Ints) -> None:
        self._picking = True
        self.document.select(self.grid.content.students[rows])
        self._picking = False
