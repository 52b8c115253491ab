"""Bringing a skill map into the document."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from engine.common.errors import InputError
from engine.common.progress import Progress
from engine.common.words import counted, listed
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.pipeline.build import Inputs, inputs_of
from engine.reading.skill_maps.open_map import pasted_skill_maps, read_skill_maps
from gui.actions.match_dialog import MatchDialog
from gui.actions.results import start_reading
from gui.app.document import Document
from gui.widgets.basics import label
from gui.widgets.question import Question

READING_Q = "reading the Q-matrix"
STEP = "Reading the Q-matrix"


def open_q_file(window: QWidget, document: Document, path: Path) -> None:
    items = items_of(document.project)

    def read(progress: Progress) -> Sequence[SkillMap]:
        return read_skill_maps(path, progress, items)

    document.jobs.start(READING_Q, STEP, read, partial(offer, window, document, paths=frozenset([path])))


def open_pasted_map(window: QWidget, document: Document, text: str) -> None:
    items = items_of(document.project)

    def read(progress: Progress) -> Sequence[SkillMap]:
        return pasted_skill_maps(text, items, progress)

    document.jobs.start(READING_Q, STEP, read, partial(offer, window, document))


def items_of(project: Project) -> tuple[str, ...]:
    return project.results.items if project.results else ()


def offer(
    window: QWidget, document: Document, candidates: Sequence[SkillMap], paths: frozenset[Path] = frozenset()
) -> None:
    """Asks only what the file leaves open: which reading is meant, and how its items match."""

    def use(skill_map: SkillMap, matches: Mapping[str, str] | None = None) -> None:
        def prepare(project: Project, progress: Progress) -> Inputs:
            return replace(inputs_of(project, progress).with_map(skill_map, progress, matches), paths=paths)

        def match_by_hand(problem: str) -> None:
            items = items_of(document.project)
            MatchDialog(window, items, skill_map, {}, partial(use, skill_map), problem).open()

        start_reading(document, "Choose the Q-matrix", prepare, kind=READING_Q, failed=match_by_hand)

    if len(candidates) == 1:
        use(candidates[0])
    else:
        ChoiceDialog(window, candidates, use).open()


def mend_matches(window: QWidget, document: Document) -> None:
    project = document.project
    assert project.assessment.skill_map is not None
    if project.q is None:
        offer(window, document, [project.assessment.skill_map])
        return

    def use(matches: Mapping[str, str]) -> None:
        def prepare(latest: Project, progress: Progress) -> Inputs:
            if latest.q is None or latest.assessment.skill_map is not project.assessment.skill_map:
                raise InputError("The Q-matrix changed while it was being matched. Please try again.")
            return replace(inputs_of(latest, progress), matches=matches)

        if project.q and matches != project.q.matches:
            # The scores are read again, since they may not suit the points that the map now gives them.
            start_reading(document, "Match items", prepare, kind=READING_Q)

    MatchDialog(window, project.q.items, project.assessment.skill_map, project.q.matches, use).open()


class ChoiceDialog(Question):
    def __init__(
        self, parent: QWidget | None, candidates: Sequence[SkillMap], use: Callable[[SkillMap], object]
    ) -> None:
        super().__init__(
            parent, "Choose the skills", "Use these", lambda: use(candidates[self.list.currentRow()])
        )
        self.list = QListWidget()
        self.list.setAccessibleName("Ways to read the skills")
        self.list.setSpacing(4)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for candidate in candidates:
            size = f"{counted(len(candidate.items), 'item')}, {counted(len(candidate.skills), 'skill')}"
            self.list.addItem(f"{candidate.source}\n{size}: {listed(candidate.skills, 4)}")
        self.list.setCurrentRow(0)
        self.list.itemDoubleClicked.connect(self.accept)
        self.fill(label("The skills can be read in more than one way. Which do you want?"), self.list)
        self.resize(680, 300)
        self.list.setFocus()
