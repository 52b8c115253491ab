"""The background job that reads tables, and the draft that it leaves when one needs the user's help."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.common.progress import Progress, portion
from engine.model.project import Project
from engine.model.source import Source
from engine.pipeline.open_results import add_roster, read_sources
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.redetect import items_in
from engine.reading.skill_maps.open_map import holds_skill_map
from engine.tables.browsing import indexed
from gui.app.document import Document

READING = "reading"
Sources = tuple[Source, ...]
Prepare = Callable[[Project, Progress], Sources]


@dataclass(frozen=True, eq=False)
class Draft:
    sources: Sources
    trouble: AmbiguousLayout
    items: tuple[str, ...]
    edit: str | None  # the undo step that it will make, or None if it will start new work
    set_up: Project | None  # what that new work starts from
    map_path: Path | None  # the troubled file, if it reads as a skill map


def start_reading(
    document: Document, edit: str | None, prepare: Prepare, set_up: Project | None = None
) -> None:
    """With no `set_up`, new work starts clean: another test's Q-matrix could match and still be wrong."""
    before = document.project
    base = before if edit else set_up or Project()

    def work(progress: Progress) -> Project | Draft:
        sources = prepare(base, portion(progress, 0, 0.6))
        try:
            return indexed(read_sources(sources, base, portion(progress, 0.6, 1)), progress)
        except AmbiguousLayout as trouble:
            source = sources[trouble.source]
            map_path = source.path if edit is None and holds_skill_map(source.table) else None
            return Draft(sources, trouble.with_traceback(None), items_in(source), edit, set_up, map_path)

    def done(outcome: Project | Draft) -> None:
        if isinstance(outcome, Draft):
            document.set_draft(outcome)
        elif edit is None and document.project is not before and document.has_unsaved_work:
            document.problem.emit(
                "The new results were not opened, because you have since changed the open work."
            )
        elif edit is None:
            document.start(outcome)
            if set_up and set_up.q and not outcome.q:
                document.problem.emit("The Q-matrix was not kept, because these results have other items.")
        elif document.project is not before:
            # The user made another edit meanwhile, which must not be lost.
            start_reading(document, edit, lambda project, progress: outcome.assessment.sources)
        else:
            document.draft = None
            document.edit(edit, outcome)

    document.jobs.start(READING, "Reading the results", work, done)


def start_adding_roster(document: Document, path: Path) -> None:
    before = document.project

    def done(project: Project) -> None:
        if document.project is before:
            document.draft = None
            document.edit("Add roster", project)
        else:
            start_adding_roster(document, path)

    if before.results is not None:
        document.jobs.start(READING, "Reading the roster", partial(add_roster, path, before), done)
