"""Both pages, and the way back to the ticks."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from gui.app.document import Document
from gui.tabs.qmatrix.theory.prerequisites import PrerequisitesPage
from gui.tabs.qmatrix.theory.profiles import ProfilesPage
from gui.widgets.basics import PAGE_MARGIN, button, column


class TheoryPages(QWidget):
    def __init__(self, document: Document, go_back: Callable[[], object]) -> None:
        super().__init__()
        self.prerequisites, self.profiles = PrerequisitesPage(document), ProfilesPage(document)
        self.tabs = QTabWidget()
        self.tabs.setProperty("role", "spaced")
        self.tabs.addTab(self.prerequisites, "Prerequisites")
        self.tabs.addTab(self.profiles, "Expected profiles")
        self.tabs.setCornerWidget(button("&Back to the ticks", go_back))
        self.setLayout(column(self.tabs, margin=PAGE_MARGIN))
