"""A page whose figures are counted in the background, for the students who pass the filter."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QHideEvent

from engine.common.progress import Progress
from engine.tables.breakdown import Audience
from engine.tables.filters import subgroup_roster
from gui.app.document import Document
from gui.tabs.base import View
from gui.widgets.basics import ElidedLabel


class CountedPage(View):
    def __init__(self, document: Document, step: str) -> None:
        super().__init__(document)
        self.step, self.summary = step, ElidedLabel()
        self._audience: Audience | None = None
        self._asked: object = None
        self._is_waiting = False
        document.jobs.stopped_by_user.connect(self._say_cancelled)

    def clear(self) -> None:
        """Takes away figures that are of other students, or that show names now hidden."""

    @property
    def audience(self) -> Audience:
        document, known = self.document, self._audience
        roster = subgroup_roster(document.project, document.names_hidden)
        if known is None or known.roster is not roster or known.students is not document.students:
            columns = document.filter.columns if document.filter else ()
            known = self._audience = Audience(roster, document.students, document.names_hidden, columns)
            self.clear()
        return known

    def count(self, inputs: object, work: Callable[[Progress], Any], show: Callable[[Any], object]) -> None:
        """Does nothing while `inputs` stay the same."""

        def done(figures: object) -> None:
            self._is_waiting = False
            show(figures)
            self.redraw()

        if inputs != self._asked:
            self._asked, self._is_waiting = inputs, True
            self.summary.setText(f"{self.step}…")
            self.document.jobs.start(self.step, self.step, work, done)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._is_waiting:
            self._asked = None
            self.document.jobs.cancel(self.step)

    def _say_cancelled(self) -> None:
        if self._is_waiting:
            self.clear()
            self.summary.setText("Cancelled. Leave this page and come back to count again.")
