"""The lists of profile groups and of skills. One click on either selects its students."""

from PySide6.QtWidgets import QSizePolicy

from engine.arrays import Ints
from engine.grouping import Grouping
from engine.overview import groups_worth_listing
from gui.document import Document
from gui.grids.groups import GroupGrid
from gui.grids.skills import SkillGrid
from gui.tabs.base import View
from gui.tabs.focus import focus_picker
from gui.tabs.groups.finder import Finder
from gui.widgets.basics import STRETCH, column, heading, panel, row

PANE_WIDTH = 300


class OverviewPane(View):
    def __init__(self, document: Document, finder: Finder) -> None:
        super().__init__(document)
        self.finder = finder
        self.grouping: Grouping | None = None
        self._among: Ints | None = None
        self.groups = GroupGrid("Profile groups", heat_map=False)
        self.skills = SkillGrid("Skills by need", in_full=False)
        self.focus = focus_picker(document)
        self._groups_box = panel(
            column(row(heading("Profile groups", 1, False), STRETCH, self.focus), self.groups, spacing=4)
        )
        self._skills_box = panel(column(heading("Who needs this skill?", 1), self.skills, spacing=4))
        self._boxes = column(self._groups_box, self._skills_box, spacing=10)
        for box in (self._groups_box, self._skills_box):
            box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setLayout(self._boxes)
        self.setFixedWidth(PANE_WIDTH)
        self.groups.picked.connect(lambda rows: document.select(self.groups.content.lines.students(rows)))
        self.skills.picked.connect(lambda rows: document.select(self.skills.students_of(rows)))
        finder.changed.connect(self.redraw)

    def refresh(self) -> None:
        grouping, among = self.document.grouping, self.finder.students
        if grouping is None or (grouping is self.grouping and among is self._among):
            return
        if grouping is not self.grouping:
            self.groups.show_groups(grouping)
            scattered = groups_worth_listing(grouping.groups) < len(grouping.groups)
            self._boxes.insertWidget(0, self._skills_box if scattered else self._groups_box)
            # Each list gets room for its rows, within reason.
            self._boxes.setStretchFactor(self._groups_box, 2 + min(self.groups.content.rows, 12))
            self._boxes.setStretchFactor(self._skills_box, 2 + min(len(grouping.skills), 14))
        self.grouping, self._among = grouping, among
        self.skills.show_skills(grouping, among)

    def show_selection(self) -> None:
        if self.grouping is not None and self.grouping is self.document.grouping:
            self.groups.highlight(self.document.selection)
            self.skills.highlight(self.document.selection)
