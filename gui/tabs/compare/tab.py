"""The Compare tab's three pages."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from gui.actions.file_actions import FileActions
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.compare.check_page import CheckPage
from gui.tabs.compare.methods_page import MethodsPage
from gui.tabs.compare.studies_page import StudiesPage
from gui.tabs.lazy_view import LazyView, Requirement
from gui.widgets.basics import column


class CompareTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self.pages = QTabWidget()
        self.pages.tabBar().setAccessibleName("Ways to check the groups")
        for title, need, page in (
            ("Other methods", Requirement.Q_MATRIX, MethodsPage),
            ("Your test", Requirement.Q_MATRIX, CheckPage),
            ("The papers’ studies", Requirement.NOTHING, partial(StudiesPage, files=files)),
        ):
            self.pages.addTab(LazyView(document, files, need, partial(page, document)), title)
        self.pages.setProperty("role", "inset")
        layout = column(self.pages)
        layout.setContentsMargins(0, 4, 0, 0)
        self.setLayout(layout)
