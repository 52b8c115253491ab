"""The tab itself: pass marks, or under subspace clustering its cutpoints, above the groups that they give."""

from PySide6.QtWidgets import QStackedWidget

from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.cutpoints.bands_page import BandsPage
from gui.tabs.cutpoints.outcome import Outcome
from gui.tabs.cutpoints.page import HistogramsPage
from gui.tabs.cutpoints.pass_marks_page import PassMarksPage
from gui.widgets.basics import PAGE_MARGIN, column


class CutpointsTab(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._made: dict[type[HistogramsPage], HistogramsPage] = {}
        self._pages, self.outcome = QStackedWidget(), Outcome(document)
        layout = column(self._pages, self.outcome, margin=PAGE_MARGIN, spacing=10)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)

    @property
    def page(self) -> HistogramsPage:
        """The one for the current method, made when it is first wanted."""
        kind = BandsPage if self.document.project.settings.method == "subspace" else PassMarksPage
        if kind not in self._made:
            self._made[kind] = kind(self.document)
            self._pages.addWidget(self._made[kind])
        return self._made[kind]

    def refresh(self) -> None:
        self._pages.setCurrentWidget(self.page)
