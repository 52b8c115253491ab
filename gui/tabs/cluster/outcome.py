"""What a run found: the heat map of groups, the skills by need, the items, and the chosen students."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QTabWidget

from engine.common.words import counted
from engine.model.grouping import Grouping
from engine.tables.browsing import students_needing
from engine.tables.overview import headline, scattered_note, trust_note
from gui.app.document import Document
from gui.grids.grid import Grid
from gui.grids.groups import GroupGrid
from gui.grids.legend import Legend
from gui.grids.skills import SkillGrid
from gui.grids.students import StudentGrid
from gui.plots.pictures import offer_picture
from gui.tabs.base import View
from gui.tabs.cluster.items import ItemsModel
from gui.tabs.focus import focus_picker
from gui.widgets.basics import STRETCH, button, column, heading, label, panel, row

HINTS = (
    "Figures are mean scores. Click a group or a skill to list its students.",
    "Click a skill to list the students who need it.",
    "",
)


class Outcome(View):
    def __init__(self, document: Document, go_to: Callable[..., None]) -> None:
        super().__init__(document)
        self._go_to = go_to
        self.grouping: Grouping | None = None
        self.headline, self.scattered, self.trust = heading(), label(), label(role="warning")
        self.heat_map = GroupGrid("Heat map of groups and skills", heat_map=True)
        self.skills = SkillGrid("Skills by need", in_full=True)
        self.items = Grid("Items")
        self.views = QTabWidget()
        for view, title in (
            (self.heat_map, "Profile groups"),
            (self.skills, "Skills by need"),
            (self.items, "Items"),
        ):
            self.views.addTab(view, title)
            offer_picture(view)
        self.focus = focus_picker(document)
        self.legend = Legend()
        self.students = StudentGrid("Selected students", document.jobs, with_levels=False)
        self.students.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.students_heading = heading(scale=1, wrap=False)
        inspect = button("See their answers", lambda: self._go_to("Groups"))
        self.chosen = panel(column(row(self.students_heading, STRETCH, inspect), self.students, spacing=4))
        self.chosen.setFixedHeight(200)
        top = row(self.headline, self.focus, button("Teaching groups", self._go_to_teaching))
        top.setStretch(0, 1)
        self.setLayout(
            column(top, self.scattered, self.trust, self.views, self.legend, self.chosen, spacing=6)
        )

        self.views.currentChanged.connect(self.redraw)
        self.heat_map.picked.connect(lambda rows: document.select(self.heat_map.content.lines.students(rows)))
        self.heat_map.header.sectionClicked.connect(self._pick_skill_column)
        self.skills.picked.connect(lambda rows: document.select(self.skills.students_of(rows)))

    def refresh(self) -> None:
        grouping, results = self.document.grouping, self.document.project.results
        if grouping is None or results is None:
            return
        self.legend.describe(grouping, HINTS[self.views.currentIndex()])
        if grouping is self.grouping:
            return
        self.grouping = grouping
        self.headline.setText(headline(grouping))
        was_scattered = bool(self.scattered.text())
        for note, text in (
            (self.scattered, scattered_note(grouping.groups)),
            (self.trust, trust_note(grouping)),
        ):
            note.setText(text)
            note.setVisible(bool(text))
        self.heat_map.show_groups(grouping)
        self.skills.show_skills(grouping, np.arange(len(grouping.levels)))
        self.views.setTabVisible(self.views.indexOf(self.items), grouping.fit is not None)
        if grouping.fit:
            self.items.show_model(ItemsModel(results.items, grouping, grouping.fit))
        if was_scattered != bool(self.scattered.text()):
            self.views.setCurrentWidget(self.heat_map if was_scattered else self.skills)

    def show_selection(self) -> None:
        if self.grouping is None or self.grouping is not self.document.grouping:
            return
        selection = self.document.selection
        self.heat_map.highlight(selection)
        self.skills.highlight(selection)
        self.chosen.setVisible(len(selection) > 0)
        self.students_heading.setText(f"{counted(len(selection), 'student')} selected")
        self.students.show_students(self.grouping, self.document.roster, selection)

    def _pick_skill_column(self, section: int) -> None:
        if self.grouping and section > 0:
            everyone = np.arange(len(self.grouping.levels))
            self.document.select(students_needing(self.grouping, section - 1, everyone))

    def _go_to_teaching(self) -> None:
        self._go_to("Groups", part="Teaching groups")
