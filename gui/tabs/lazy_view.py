"""Shows a view only while the document has what it needs, and otherwise says what is missing."""

import weakref
from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QStackedLayout, QWidget

from gui.actions.file_actions import FileActions
from gui.app.document import ANALYSING, INDEXING, SCORING, Document
from gui.app.jobs import WRITING
from gui.tabs.base import View
from gui.widgets import theme
from gui.widgets.basics import column, embolden, scrolling
from gui.widgets.empty_state import EmptyState

VEIL_DELAY_MS = 150
MOST_STALE_CELLS = 2_000_000
# No view waits for the outcome of these.
DOCUMENTS_JOBS = {INDEXING, SCORING, ANALYSING, WRITING}


class Requirement(Enum):
    NOTHING = auto()
    TABLE = auto()  # results, or a draft of them
    RESULTS = auto()
    Q_MATRIX = auto()
    SCORES = auto()
    GROUPS = auto()


class LazyView(View):
    """Builds its view on first use, which keeps heavy imports out of start-up.

    While a result is brought up to date the old one stays under a veil, so that the page does not flash.
    """

    def __init__(
        self,
        document: Document,
        files: FileActions,
        need: Requirement,
        build: Callable[[], QWidget],
        instead: QWidget | None = None,
        of_one_test: bool = False,
    ) -> None:
        super().__init__(document)
        self.files, self.need, self._build = files, need, build
        self._of_one_test = of_one_test  # so it has nothing to show of the current standing
        self.view: QWidget | None = None
        self._shown_for: tuple[str, ...] = ()
        self._large_tables: list[weakref.ref] = []  # that the view last showed
        self.empty = EmptyState()
        self._instead = instead or self.empty
        holder = QWidget()
        self._pages = Pages(holder)
        # On a small screen the view scrolls, rather than pushing the window past the screen's edge.
        area = scrolling(holder)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setLayout(column(area))
        self._pages.addWidget(self.empty)
        if instead:
            self._pages.addWidget(instead)
            self._pages.setCurrentWidget(instead)
        self._veil = Veil(self)
        self._veil_timer = QTimer(self, singleShot=True, interval=VEIL_DELAY_MS)
        self._veil_timer.timeout.connect(self._veil.draw_over)
        # Connected before the view exists, so the gate closes before the view hears of a change.
        document.changed.connect(self._close_if_hidden)
        document.jobs.changed.connect(self._drop_if_stale, Qt.ConnectionType.QueuedConnection)

    @property
    def is_open(self) -> bool:
        document = self.document
        if self._is_beside_the_point:
            return False
        if document.project.results is None:
            return self.need is Requirement.NOTHING or (
                self.need is Requirement.TABLE and document.draft is not None
            )
        return {
            Requirement.Q_MATRIX: document.project.can_run,
            Requirement.SCORES: document.scores is not None,
            Requirement.GROUPS: document.grouping is not None,
        }.get(self.need, True)

    @property
    def _is_beside_the_point(self) -> bool:
        is_asking = self.need is Requirement.TABLE and self.document.draft is not None
        return self._of_one_test and self.document.project.shows_standing and not is_asking

    def refresh(self) -> None:
        if self.is_open:
            self._lift_veil()
            self._shown_for = self.document.roster.ids
            self._large_tables = list(map(weakref.ref, self._large_tables_now())) or self._large_tables
            if self.view is None:
                self.view = self._build()
                self._pages.addWidget(self.view)
            self._pages.setCurrentWidget(self.view)
        elif (
            self.need is Requirement.GROUPS
            and self.document.is_updating
            and self._pages.currentWidget() is self.view
            # A click on the old view must not select rows of other students.
            and self._shown_for == self.document.roster.ids
        ):
            if not self._veil_timer.isActive():
                self._veil_timer.start()
        else:
            self._close()
            self._say_what_is_missing()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.setGeometry(self.rect())

    def _close_if_hidden(self) -> None:
        if not self.isVisible() and not self.is_open:
            self._close()

    def _drop_if_stale(self) -> None:
        """A view out of sight holds all that it last showed. Where that is much, it is built anew instead."""
        if self.view is None or not self._large_tables or self.isVisible():
            return
        current = set(map(id, self._large_tables_now()))
        is_awaited = any(job.kind not in DOCUMENTS_JOBS for job in self.document.jobs.active)
        is_stale = any(id(table()) not in current for table in self._large_tables)
        if is_stale and not is_awaited and not QApplication.activeModalWidget():
            self._close()
            self._pages.removeWidget(self.view)
            self.view.deleteLater()
            self.view, self._large_tables = None, []

    def _large_tables_now(self) -> list[object]:
        results, last = self.document.project.results, self.document.last_analysis
        scores = [results.shares] if results else []
        levels = [last.estimate.levels] if last and self.need is not Requirement.TABLE else []
        return [table for table in (*scores, *levels) if table.size > MOST_STALE_CELLS]

    def _close(self) -> None:
        self._lift_veil()
        self._pages.setCurrentWidget(self.empty if self._is_beside_the_point else self._instead)

    def _lift_veil(self) -> None:
        self._veil_timer.stop()
        self._veil.hide()

    def _say_what_is_missing(self) -> None:
        document, files = self.document, self.files
        if self._is_beside_the_point:
            explanation = (
                "The current standing draws on every test. See it under Groups, Breakdown or Progress."
            )
            latest = partial(document.choose, document.project.assessments[-1].id)
            self.empty.say("This tab is about one test", explanation, "Show the latest test", latest)
        elif document.project.results is None:
            explanation = "Open a file of test results, or try an example on the Data tab."
            self.empty.say("No results yet", explanation, "Open results…", files.choose_results)
        elif not document.project.can_run:
            explanation = "The Q-matrix says which skills each item tests. Open one, or tick it by hand."
            self.empty.say(
                "No skills yet", explanation, "Set up the Q-matrix", lambda: files.go_to("Q-matrix")
            )
        elif document.failure:
            self.empty.say("No groups could be found", document.failure, "Try again", document.run)
        elif document.is_updating or document.jobs.is_running(SCORING):
            self.empty.say("Working…")
        else:
            explanation = (
                "The run was cancelled, so there are no groups for the data and settings as they are."
            )
            self.empty.say("No current groups", explanation, "Run", document.run)


class Pages(QStackedLayout):
    """Asks for only the least room that its current page needs."""

    def minimumSize(self) -> QSize:
        page = self.currentWidget()
        return page.minimumSizeHint() if page else QSize()

    def hasHeightForWidth(self) -> bool:
        return False


class Veil(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        embolden(self, 1.4)
        self.hide()

    def draw_over(self) -> None:
        self.show()
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        mist = theme.paper()
        mist.setAlpha(215)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), mist)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Updating…")
