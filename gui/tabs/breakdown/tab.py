"""Four pages, over the list of the students that a click on any of them selected."""

from PySide6.QtWidgets import QTabWidget

from engine.tables.items import has_items
from gui.actions.file_actions import FileActions
from gui.app.document import Document
from gui.plots.pictures import picture_button
from gui.tabs.base import View
from gui.tabs.breakdown.comparing_pages import ItemsByClassPage, SubgroupsPage
from gui.tabs.breakdown.items_page import ItemsPage
from gui.tabs.breakdown.skills_page import SkillsPage
from gui.tabs.selected_students import SelectedStudents
from gui.widgets.basics import PAGE_MARGIN, column


class BreakdownTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self.skills, self.items = SkillsPage(document), ItemsPage(document)
        self.items_by_class = ItemsByClassPage(document, files.choose_roster)
        self.subgroups = SubgroupsPage(document, files.choose_roster)
        self.parts: dict[str, SkillsPage | ItemsPage | ItemsByClassPage | SubgroupsPage] = {
            "Skills by need": self.skills,
            "Schools and subgroups": self.subgroups,
            "Items": self.items,
            "Items by class": self.items_by_class,
        }
        self.pages = QTabWidget()
        self.pages.setProperty("role", "spaced")
        for title, part in self.parts.items():
            self.pages.addTab(part, title)
        self.pages.setCornerWidget(
            picture_button(lambda: [*self.parts.values()][self.pages.currentIndex()].grid)
        )
        self.chosen = SelectedStudents(document, files.go_to)
        self.setLayout(column(self.pages, self.chosen, spacing=6))
        self.layout().setContentsMargins(PAGE_MARGIN, 4, PAGE_MARGIN, 8)  # type: ignore[union-attr]
        self.pages.currentChanged.connect(self.redraw)

    def refresh(self) -> None:
        for part in (self.items, self.items_by_class):
            self.pages.setTabVisible(self.pages.indexOf(part), has_items(self.document.project))

    def show_part(self, title: str) -> None:
        self.pages.setCurrentWidget(self.parts[title])

    def show_selection(self) -> None:
        # The page of items needs its height, and has a column for the selection.
        self.chosen.setVisible(
            self.document.selected_count > 0 and self.pages.currentWidget() is not self.items
        )
