"""All of the assessments together, worked out only when a view asks, and then kept."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.common.progress import Progress
from engine.model.project import Project
from gui.app.jobs import JobRunner

if TYPE_CHECKING:
    from engine.history.track import Year
    from engine.pipeline.analysis import Analysis

FOLLOWING = "following the year"


class YearKeeper:
    def __init__(
        self,
        jobs: JobRunner,
        shown: Callable[[], Analysis | None],
        arrived: Callable[[list[Analysis]], None],
    ) -> None:
        """`arrived` is given the analyses that the year rests on, or none if it could not be made."""
        self.jobs, self._shown, self._arrived = jobs, shown, arrived
        self.failure = ""
        self._made: tuple[Year, list[Analysis]] | None = None
        self._asked: Project | None = None
        jobs.stopped_by_user.connect(lambda: self._asked and self._fail("The comparison was cancelled."))

    def get(self) -> Year | None:
        """None until it is ready for the project as it is now. The document then says that it has changed."""
        from engine.pipeline.analysis import analyse_each, year_of
        from engine.pipeline.year import year_holds_for

        shown = self._shown()
        if shown is None:
            return None
        project = shown.project
        if self._made and year_holds_for(project, *self._made, shown):
            return self._made[0]

        def work(progress: Progress) -> tuple[Year, list[Analysis]]:
            analyses = analyse_each(project, [shown, *shown.others], progress)
            return year_of(project, analyses), analyses

        if self._asked is not project or not (self.failure or self.jobs.is_running(FOLLOWING)):
            self._asked, self.failure = project, ""
            self.jobs.start(FOLLOWING, "Following the students", work, self._take, self._fail)
        return None

    def try_again(self) -> None:
        self._asked, self.failure = None, ""
        self._arrived([])

    def forget(self) -> None:
        self._made = self._asked = None

    def _take(self, made: tuple[Year, list[Analysis]]) -> None:
        shown = self._shown()
        is_current = shown is not None and shown.project is self._asked
        self._made, self._asked = made if is_current else None, None
        self._arrived(made[1] if is_current else [])

    def _fail(self, message: str) -> None:
        self.failure = message
        self._arrived([])
