"""Opens, pastes and stacks results in the background. A table that needs the user's help leaves a draft."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.common.progress import Progress, portion
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.pipeline.open_results import (
    add_roster,
    load_sources,
    pasted_sources,
    read_sources,
    stacked_sources,
)
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.redetect import items_in
from engine.reading.skill_maps.open_map import holds_skill_map, read_skill_maps
from engine.tables.browsing import indexed
from gui.app.background import edit_in_background, open_in_background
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

    def work(base: Project, progress: Progress) -> Project | Draft:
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
        elif edit:
            document.draft = None
            document.edit(edit, outcome)
        else:
            document.start(outcome)
            if set_up and set_up.q and not outcome.q:
                document.problem.emit("The Q-matrix was not kept, because these results have other items.")

    if edit:
        edit_in_background(document, READING, "Reading the results", work, done)
    else:
        open_in_background(document, READING, "Reading the results", partial(work, set_up or Project()), done)


def open_results_files(document: Document, paths: list[Path], set_up: Project | None = None) -> None:
    start_reading(document, None, partial(load_sources, paths), set_up)


def paste_results(document: Document, text: str) -> None:
    if text.strip():
        start_reading(
            document,
            None,
            lambda project, progress: pasted_sources(text, project.assessment.skill_map, progress),
        )
    else:
        document.problem.emit(
            "There is nothing to paste. Copy the cells in your spreadsheet, headings included."
        )


def stack_results_files(document: Document, paths: list[Path]) -> None:
    start_reading(document, "Add results", partial(stacked_sources, paths))


def read_draft_with_map(document: Document, path: Path) -> None:
    """A blueprint can supply the key or the points that a draft lacks. It may be among the draft's files."""
    draft = document.draft
    others = tuple(source for source in draft.sources if source.path != path)

    def read_again(maps: Sequence[SkillMap]) -> None:
        set_up = replace(Project.of(skill_map=maps[0]), input_paths=frozenset([path]))
        start_reading(document, None, lambda project, progress: others or draft.sources, set_up)

    reading = partial(read_skill_maps, path, items=() if path == draft.map_path else draft.items)
    document.jobs.start(READING, "Reading the Q-matrix", reading, read_again)


def add_roster_file(document: Document, path: Path) -> None:
    def done(project: Project) -> None:
        document.draft = None
        document.edit("Add roster", project)

    if document.project.results is not None:
        edit_in_background(document, READING, "Reading the roster", partial(add_roster, path), done)
