"""Lists of groups and skills on the left, students in the middle, and one student's card on the right."""

from PySide6.QtWidgets import QTabBar, QWidget

from engine.qmatrix.descriptions import descriptions_of
from engine.tables.skill_labels import SkillLabels
from engine.tables.year_tables import skills_over_time
from gui.actions.file_actions import FileActions
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.groups.finder import Finder
from gui.tabs.groups.overview_pane import OverviewPane
from gui.tabs.groups.student_card import StudentCard
from gui.tabs.groups.students_page import StudentsPage
from gui.tabs.groups.teaching_page import TeachingPage
from gui.tabs.lazy_view import LazyView, Pages, Requirement
from gui.widgets.basics import PAGE_MARGIN, STRETCH, column, row


class GroupsTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self.finder = Finder(document)
        self.finder.setMaximumWidth(300)
        self.overview, self.card = OverviewPane(document, self.finder), StudentCard()
        self.students, self.teaching = StudentsPage(document, self.finder), TeachingPage(document)
        self.overview.skill_picked.connect(self.students.lead_with)
        self.scatter = LazyView(document, files, Requirement.GROUPS, self._build_scatter)
        self.parts = {
            "Students": self.students,
            "Teaching groups": self.teaching,
            "Scatter plot": self.scatter,
        }
        middle = QWidget()
        self.bar, self._pages = QTabBar(drawBase=False, expanding=False), Pages(middle)
        self.bar.setAccessibleName("Views of the groups")
        for title, part in self.parts.items():
            self.bar.addTab(title)
            self._pages.addWidget(part)
        self.bar.currentChanged.connect(self._turn_to)
        body = row(self.overview, middle, self.card, spacing=PAGE_MARGIN)
        layout = column(row(self.bar, STRETCH, self.finder), body)
        layout.setContentsMargins(PAGE_MARGIN, 4, PAGE_MARGIN, 8)
        self.setLayout(layout)

    def show_part(self, title: str) -> None:
        self.bar.setCurrentIndex(list(self.parts).index(title))

    def show_selection(self) -> None:
        document, results = self.document, self.document.project.results
        if document.grouping is None or results is None:
            return
        self.card.setVisible(len(document.selection) == 1)
        self.students.grid.stand_beside_card(len(document.selection) == 1)
        if len(document.selection) == 1:
            student, project = int(document.selection[0]), document.project
            year = document.year.get() if len(project.assessments) > 1 else None
            self.card.show_student(
                document.grouping,
                document.roster,
                results.items,
                student,
                descriptions_of(project),
                SkillLabels(project, document.grouping.skills).reworded,
                skills_over_time(project, year, student) if year else {},
            )

    def _turn_to(self, place: int) -> None:
        self._pages.setCurrentIndex(place)
        for browsing_only in (self.overview, self.finder):
            browsing_only.setVisible(self._pages.currentWidget() is not self.teaching)

    def _build_scatter(self) -> QWidget:
        from gui.tabs.groups.scatter_page import ScatterPage

        return ScatterPage(self.document, self.finder)
