"""What a run found: the heat map of groups, and the chosen students."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget

from engine.common.arrays import Ints
from engine.model.grouping import Grouping
from engine.tables.browsing import students_needing
from engine.tables.overview import are_many, headline, scattered_note, trust_note
from gui.app.document import Document
from gui.grids.groups import GroupGrid
from gui.grids.legend import Legend
from gui.plots.pictures import offer_picture
from gui.tabs.base import View
from gui.tabs.breakdown.skills_page import SkillsPage
from gui.tabs.focus import focus_picker
from gui.tabs.selected_students import SelectedStudents
from gui.widgets.basics import column, heading, label, panel, row

HINT = "Figures are mean scores. Click a group or a skill to list its students."


class Outcome(View):
    def __init__(self, document: Document, go_to: Callable[..., None]) -> None:
        super().__init__(document)
        self.grouping: Grouping | None = None
        self._among: Ints | None = None
        self.headline, self.scattered, self.trust = heading(), label(), label(role="warning")
        self.heat_map, self.legend = GroupGrid("Heat map of groups and skills", heat_map=True), Legend()
        offer_picture(self.heat_map)
        self.focus, self.chosen = focus_picker(document), SelectedStudents(document, go_to)
        self.skills, self.groups = SkillsPage(document), panel(column(self.heat_map, self.legend, spacing=6))
        self.pages = QTabWidget()
        self.pages.setAccessibleName("Views of the result")
        self.pages.setProperty("role", "spaced")
        self.pages.addTab(self.skills, "Skills by need")
        self.pages.addTab(self.groups, "Profile groups")
        self._led_for: object = None
        top = row(self.headline, self.focus)
        top.setStretch(0, 1)
        layout = column(top, self.scattered, self.trust, self.pages, self.chosen, spacing=6)
        self.setLayout(layout)
        self.heat_map.picked.connect(lambda rows: document.select(self.heat_map.content.lines.students(rows)))
        self.heat_map.header.sectionClicked.connect(self._pick_skill_column)

    def refresh(self) -> None:
        grouping, among = self.document.grouping, self.document.students
        if grouping is None:
            return
        self.legend.describe(grouping, HINT)
        self.heat_map.describe_skills(self.document.project)
        if grouping is self.grouping and among is self._among:
            return
        self.grouping, self._among = grouping, among
        self._lead(grouping)
        self.heat_map.show_groups(grouping, among)
        is_filtered = self.document.filter is not None
        self.headline.setText(self.heat_map.content.lines.in_words if is_filtered else headline(grouping))
        for note, text in (
            (self.scattered, "" if is_filtered else scattered_note(grouping.groups)),
            (self.trust, trust_note(grouping)),
        ):
            note.setText(text)
            note.setVisible(bool(text))

    def _lead(self, grouping: Grouping) -> None:
        """Many profile groups say less than the skills do. A page stays while the same result is adjusted."""
        project = self.document.project
        subject = self.document.serial, project.chosen, project.settings.method, project.assessment.focus
        if subject != self._led_for:
            self._led_for = subject
            self.pages.setCurrentWidget(self.skills if are_many(grouping.groups) else self.groups)

    def show_selection(self) -> None:
        if self.grouping is not None and self.grouping is self.document.grouping:
            self.heat_map.highlight(self.document.selection)
            self.chosen.setVisible(self.document.selected_count > 0)

    def _pick_skill_column(self, section: int) -> None:
        if self.grouping and section > 0:
            self.document.select(students_needing(self.grouping, section - 1, self.document.students))
