"""Jobs that change or replace the open work, which the user may have edited by the time they end."""

from collections.abc import Callable
from functools import partial

from engine.common.progress import Progress
from engine.model.project import Project
from gui.app.document import Document
from gui.app.jobs import Outcome


def edit_in_background(
    document: Document,
    kind: str,
    step: str,
    work: Callable[[Project, Progress], Outcome],
    done: Callable[[Outcome], object],
    failed: Callable[[str], object] | None = None,
) -> None:
    """`done` only gets what `work` made of the project as it is now: after an edit, `work` runs again.

    It is never applied to another assessment. If the user has turned to one, the window turns back.
    """
    before = document.project

    def finish(outcome: Outcome) -> None:
        if document.project is before:
            done(outcome)
        elif before.shows_standing or before.chosen in document.project.ids:
            if not before.shows_standing:
                document.choose(before.chosen)
            edit_in_background(document, kind, step, work, done, failed)

    document.jobs.start(kind, step, partial(work, before), finish, failed)


def open_in_background(
    document: Document,
    kind: str,
    step: str,
    work: Callable[[Progress], Outcome],
    done: Callable[[Outcome], object],
) -> None:
    """`done` replaces the open work, so it is not called if that would lose an edit made meanwhile."""
    before = document.project

    def finish(outcome: Outcome) -> None:
        if document.project is before or not document.has_unsaved_work:
            done(outcome)
        else:
            document.problem.emit("Nothing was opened, because you have since changed the open work.")

    document.jobs.start(kind, step, work, finish)
