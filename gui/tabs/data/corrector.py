"""The tables that the Data tab shows, and the one way in which its controls change them."""

from collections.abc import Callable
from dataclasses import replace

from engine.common.progress import Progress
from engine.model.layout import Layout
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from gui.actions.results import READING, Draft, Sources, start_reading
from gui.app.document import Document

Change = Callable[[Source, SkillMap | None, Progress], Source]


class Corrector:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.chosen = 0  # which of the stacked tables is on show
        self._pending: list[tuple[list[Source], Change]] = []

    @property
    def draft(self) -> Draft | None:
        return self.document.draft

    @property
    def sources(self) -> Sources:
        return self.draft.sources if self.draft else self.document.project.assessment.sources

    @property
    def scored(self) -> list[Source]:
        return [source for source in self.sources if not source.is_roster]

    @property
    def source(self) -> Source | None:
        """None for a saved project or an example, which keep no tables."""
        scored = self.scored
        return scored[min(self.chosen, len(scored) - 1)] if scored else None

    def edit(self, label: str, change: Callable[[Layout], Layout], everywhere: bool = False) -> None:
        """Changes the layout of the table on show, or of every table in the stack."""
        self.correct(label, lambda source, *_: replace(source, layout=change(source.layout)), everywhere)

    def correct(self, label: str, change: Change, everywhere: bool = False) -> None:
        # A new job cancels the last, so it takes over the changes that one had not finished.
        if not self.document.jobs.is_running(READING):
            self._pending = []
        self._pending.append(([each for each in self.scored if everywhere or each is self.source], change))
        sources, changes = self.sources, tuple(self._pending)

        def prepare(project: Project, progress: Progress) -> Sources:
            changed = list(sources)
            for meant, change in changes:
                for number, source in enumerate(changed):
                    # A change is void once the table that the user was looking at has been replaced.
                    if any(source.table is seen.table for seen in meant):
                        changed[number] = change(source, project.assessment.skill_map, progress)
            return tuple(changed)

        self._read(label, prepare)

    def remove_chosen(self) -> None:
        kept = tuple(source for source in self.sources if source is not self.source)
        self._read("Remove a file", lambda project, progress: kept)

    def discard_draft(self) -> None:
        self.document.jobs.cancel(READING)
        self.document.set_draft(None)

    def _read(self, label: str, prepare: Callable[[Project, Progress], Sources]) -> None:
        starts_new_work = self.draft is not None and self.draft.edit is None
        start_reading(
            self.document,
            None if starts_new_work else label,
            prepare,
            self.draft.set_up if self.draft else None,
        )
