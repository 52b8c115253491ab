"""The tables that the Data tab shows, and the one way in which its controls change them."""

from collections.abc import Callable
from dataclasses import replace

from engine.common.errors import InputError
from engine.common.progress import Progress
from engine.model.layout import Layout
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.results import Results
from engine.model.source import Source
from engine.pipeline.build import Inputs, inputs_of
from engine.reading.results.typed_cells import with_typed_cell
from gui.actions.results import READING, Draft, start_reading
from gui.app.document import Document

SourceChange = Callable[[Source, SkillMap | None, Progress], Source]
InputsChange = Callable[[Inputs, Project, Progress], Inputs]


class Corrector:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.chosen = 0  # which of the stacked tables is on show
        self._pending: list[InputsChange] = []
        document.jobs.changed.connect(self._forget_finished)

    @property
    def draft(self) -> Draft | None:
        return self.document.draft

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.draft.inputs.sources if self.draft else self.document.project.assessment.sources

    @property
    def source(self) -> Source | None:
        """None for results that came without a table."""
        sources = self.sources
        return sources[min(self.chosen, len(sources) - 1)] if sources else None

    def edit(self, label: str, change: Callable[[Layout], Layout], everywhere: bool = False) -> None:
        """Changes the layout of the table on show, or of every table in the stack."""
        self.correct(label, lambda source, *_: replace(source, layout=change(source.layout)), everywhere)

    def correct(self, label: str, change: SourceChange, everywhere: bool = False) -> None:
        # A change is void once the table that the user was looking at has been replaced.
        seen = [source.table for source in self.sources if everywhere or source is self.source]

        def change_sources(inputs: Inputs, project: Project, progress: Progress) -> Inputs:
            skill_map = inputs.new_map or (None if inputs.is_later_test else project.assessment.skill_map)
            sources = (
                change(source, skill_map, progress)
                if source.table in seen or (everywhere and not source.detected)
                else source
                for source in inputs.sources
            )
            return replace(inputs, sources=tuple(sources))

        self.change_inputs(label, change_sources)

    def type_cell(self, results: Results, student: int, item: int, typed: str) -> None:
        def change(inputs: Inputs, *_: object) -> Inputs:
            return replace(
                inputs, corrections=with_typed_cell(inputs.corrections, results, student, item, typed)
            )

        try:
            # Refused here, so that it cannot take with it the cells that were typed just before.
            with_typed_cell((), results, student, item, typed)
        except InputError as error:
            self.document.problem.emit(str(error))
        else:
            self.change_inputs("Correct a score", change)

    def remove_chosen(self) -> None:
        gone = self.source

        def change(inputs: Inputs, *_: object) -> Inputs:
            kept = tuple(source for source in inputs.sources if gone and source.id != gone.id)
            return replace(inputs, sources=kept or inputs.sources)

        self.change_inputs("Remove a file", change)

    def discard_draft(self) -> None:
        self.document.jobs.cancel(READING)
        self.document.set_draft(None)

    def _forget_finished(self) -> None:
        if not self.document.jobs.is_running(READING):
            self._pending = []

    def change_inputs(self, label: str, change: InputsChange) -> None:
        # A new job cancels the last, so it takes over the changes that one had not finished.
        self._pending = [*self._pending, change]
        draft, changes = self.draft, self._pending

        def prepare(project: Project, progress: Progress) -> Inputs:
            inputs = draft.inputs if draft else inputs_of(project, progress)
            for each in changes:
                inputs = each(inputs, project, progress)
            return inputs

        starts_new_work = draft is not None and draft.edit is None
        start_reading(
            self.document, None if starts_new_work else label, prepare, draft.set_up if draft else None
        )
