"""Opens, pastes and stacks results in the background. A table that needs the user's help leaves a draft."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.common.progress import Progress, portion
from engine.model.layout import Role
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.pipeline.assessments import with_empty_assessment
from engine.pipeline.build import Inputs, build
from engine.pipeline.mixed_files import mixed_files
from engine.pipeline.open_results import another_roster, more_results, pasted_results
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.redetect import items_in
from engine.reading.skill_maps.open_map import holds_skill_map, read_skill_maps
from engine.tables.browsing import indexed
from gui.app.background import edit_in_background, open_in_background
from gui.app.document import Document

READING = "reading"
Prepare = Callable[[Project, Progress], Inputs]


@dataclass(frozen=True, eq=False)
class Draft:
    inputs: Inputs
    trouble: AmbiguousLayout
    items: tuple[str, ...]
    edit: str | None  # the undo step that it will make, or None if it will start new work
    set_up: Project | None  # what that new work starts from
    map_path: Path | None  # the troubled file, if it reads as a skill map

    @property
    def troubled(self) -> Source:
        return self.inputs.sources[self.trouble.source]

    @property
    def needs_key(self) -> bool:
        cell = self.trouble.cell
        return bool(cell and self.troubled.layout.uses[cell[1]].role is Role.ANSWER and not self.trouble.rows)

    @property
    def takes_a_map(self) -> bool:
        return self.edit is None or self.inputs.is_later_test


def start_reading(
    document: Document,
    edit: str | None,
    prepare: Prepare,
    set_up: Project | None = None,
    kind: str = READING,
    failed: Callable[[str], object] | None = None,
) -> None:
    """With no `set_up`, new work starts clean: another test's Q-matrix could match and still be wrong."""

    def work(base: Project, progress: Progress) -> Project | Draft:
        inputs = prepare(base, portion(progress, 0, 0.6))
        try:
            return indexed(build(inputs, base, portion(progress, 0.6, 1)), progress)
        except AmbiguousLayout as trouble:
            source = inputs.sources[trouble.source]
            map_path = source.path if edit is None and holds_skill_map(source.table) else None
            return Draft(inputs, trouble.with_traceback(None), items_in(source), edit, set_up, map_path)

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
        edit_in_background(document, kind, "Reading the results", work, done, failed)
    else:
        open_in_background(document, kind, "Reading the results", partial(work, set_up or Project()), done)


def open_results_files(document: Document, paths: list[Path], set_up: Project | None = None) -> None:
    start_reading(document, None, partial(mixed_files, paths), set_up)


def paste_results(document: Document, text: str, is_later_test: bool = False) -> None:
    if text.strip() and is_later_test:
        add_later_test(document, partial(pasted_results, text))
    elif text.strip():
        start_reading(document, None, partial(pasted_results, text))
    else:
        document.problem.emit(
            "There is nothing to paste. Copy the cells in your spreadsheet, headings included."
        )


def stack_results_files(document: Document, paths: list[Path]) -> None:
    start_reading(document, "Add results", partial(more_results, paths))


def add_later_test(document: Document, prepare: Prepare) -> None:
    """`prepare` sees an empty assessment, so nothing about another test's items guides the reading."""

    def later(project: Project, progress: Progress) -> Inputs:
        return replace(prepare(with_empty_assessment(project), progress), is_later_test=True)

    start_reading(document, "Add a later test", later)


def add_later_files(document: Document, paths: list[Path]) -> None:
    add_later_test(document, partial(mixed_files, paths))


def read_draft_with_map(document: Document, path: Path) -> None:
    """A blueprint can supply the key or the points that a draft lacks. It may be among the draft's files."""
    draft: Draft = document.draft
    others = tuple(source for source in draft.inputs.sources if source.path != path)
    inputs = replace(draft.inputs, sources=others or draft.inputs.sources)

    def read_again(maps: Sequence[SkillMap]) -> None:
        if inputs.is_later_test:
            later = replace(inputs, paths=frozenset([path]))
            start_reading(document, draft.edit, lambda _, progress: later.with_map(maps[0], progress))
            return
        set_up = (draft.set_up or Project()).edited(skill_map=maps[0], q=None)
        set_up = replace(set_up, input_paths=set_up.input_paths | {path})
        # Not as a new map, which would have to fit: its items can be matched by hand later.
        start_reading(
            document,
            None,
            lambda _, progress: replace(inputs.with_map(maps[0], progress), new_map=None),
            set_up,
        )

    reading = partial(read_skill_maps, path, items=() if path == draft.map_path else draft.items)
    document.jobs.start(READING, "Reading the Q-matrix", reading, read_again)


def add_roster_file(document: Document, path: Path) -> None:
    if document.project.results is not None:
        start_reading(document, "Add roster", partial(another_roster, path))
