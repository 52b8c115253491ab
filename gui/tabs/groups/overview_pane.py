"""The lists of profile groups and of skills. One click on either selects its students."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from engine.common.arrays import Ints
from engine.model.grouping import Grouping
from engine.tables.overview import are_many, groups_worth_listing
from gui.app.document import Document
from gui.grids.groups import GroupGrid
from gui.grids.skills import SkillGrid
from gui.tabs.base import View
from gui.tabs.focus import focus_picker
from gui.tabs.groups.finder import Finder
from gui.widgets.basics import STRETCH, column, heading, panel, row

PANE_WIDTH = 300
MOST_SKILLS_IN_SIGHT = 14


class OverviewPane(View):
    skill_picked = Signal(int)  # once those who need it are the selection

    def __init__(self, document: Document, finder: Finder) -> None:
        super().__init__(document)
        self.finder = finder
        self.grouping: Grouping | None = None
        self._among: Ints | None = None
        self.groups = GroupGrid("Profile groups", heat_map=False)
        self.skills = SkillGrid("Skills by need", in_full=False)
        self.skill_search = QLineEdit(placeholderText="Find a skill", clearButtonEnabled=True)
        self.skill_search.setAccessibleName("Find a skill")
        self.skill_search.textChanged.connect(self.skills.list_only)
        self.focus = focus_picker(document)
        self._groups_box = panel(
            column(row(heading("Profile groups", 1, False), STRETCH, self.focus), self.groups, spacing=4)
        )
        self._skills_box = panel(
            column(row(heading("Who needs this skill?", 1, False), self.skill_search), self.skills, spacing=4)
        )
        self._boxes = column(self._groups_box, self._skills_box, spacing=10)
        for box in (self._groups_box, self._skills_box):
            box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setLayout(self._boxes)
        self.setFixedWidth(PANE_WIDTH)
        self.groups.picked.connect(self._pick_groups)
        self.skills.picked.connect(self._pick_skill)
        finder.changed.connect(self.redraw)

    def refresh(self) -> None:
        grouping, among = self.document.grouping, self.finder.students
        for grid in (self.skills, self.groups):
            grid.describe_skills(self.document.project)
        if grouping is None or (grouping is self.grouping and among is self._among):
            return
        if grouping is not self.grouping:
            self._boxes.insertWidget(0, self._skills_box if are_many(grouping.groups) else self._groups_box)
            # Each list gets room for its rows, within reason.
            self._boxes.setStretchFactor(
                self._groups_box, 2 + min(groups_worth_listing(grouping.groups) + 1, 12)
            )
            self._boxes.setStretchFactor(
                self._skills_box, 2 + min(len(grouping.skills), MOST_SKILLS_IN_SIGHT)
            )
            self.skill_search.setVisible(len(grouping.skills) > MOST_SKILLS_IN_SIGHT)
        self.grouping, self._among = grouping, among
        self.groups.show_groups(grouping, among)
        self.skills.show_skills(grouping, among)
        self.skills.list_only("" if self.skill_search.isHidden() else self.skill_search.text())

    def _pick_groups(self, rows: Ints) -> None:
        self.document.select(self.groups.content.lines.students(rows))

    def _pick_skill(self, rows: Ints) -> None:
        self.document.select(self.skills.students_of(rows))
        if len(rows):
            self.skill_picked.emit(self.skills.skill_at(rows[0]))

    def show_selection(self) -> None:
        if self.grouping is not None and self.grouping is self.document.grouping:
            self.groups.highlight(self.document.selection)
            self.skills.highlight(self.document.selection)
