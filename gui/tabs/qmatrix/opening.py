"""Bringing a skill map into the document. The readers are imported on first use, to keep start-up short."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from engine.common.progress import Progress
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.qmatrix.matching import with_matches, with_skill_map
from gui.app.document import Document
from gui.tabs.qmatrix.match_dialog import MatchDialog
from gui.tabs.qmatrix.questions import ChoiceDialog

READING_Q = "reading the Q-matrix"
STEP = "Reading the Q-matrix"


def open_q_file(document: Document, path: Path) -> None:
    items = items_of(document.project)

    def read(progress: Progress) -> Sequence[SkillMap]:
        from engine.reading.skill_maps.open_map import read_skill_maps

        return read_skill_maps(path, progress, items)

    document.jobs.start(READING_Q, STEP, read, partial(offer, document, paths=frozenset([path])))


def open_pasted_map(document: Document, text: str) -> None:
    items = items_of(document.project)

    def read(progress: Progress) -> Sequence[SkillMap]:
        from engine.reading.skill_maps.open_map import pasted_skill_maps

        return pasted_skill_maps(text, items, progress)

    document.jobs.start(READING_Q, STEP, read, partial(offer, document))


def items_of(project: Project) -> tuple[str, ...]:
    return project.results.items if project.results else ()


def offer(document: Document, candidates: Sequence[SkillMap], paths: frozenset[Path] = frozenset()) -> None:
    """Asks only what the file leaves open: which reading is meant, and how its items match."""

    def use(skill_map: SkillMap, matches: Mapping[str, str] | None = None) -> None:
        def change(project: Project) -> Project:
            return with_skill_map(
                replace(project, input_paths=project.input_paths | paths), skill_map, matches
            )

        def match_by_hand(problem: str) -> None:
            items = items_of(document.project)
            MatchDialog(window(document), items, skill_map, {}, partial(use, skill_map), problem).open()

        edit_in_background(document, "Choose the Q-matrix", change, match_by_hand)

    if len(candidates) == 1:
        use(candidates[0])
    else:
        ChoiceDialog(window(document), candidates, use).open()


def mend_matches(document: Document) -> None:
    project = document.project
    assert project.assessment.skill_map is not None
    if project.q is None:
        offer(document, [project.assessment.skill_map])
        return

    def use(matches: Mapping[str, str]) -> None:
        if project.q and matches != project.q.matches:
            edit_in_background(document, "Match items", partial(with_matches, matches=matches))

    MatchDialog(
        window(document), project.q.items, project.assessment.skill_map, project.q.matches, use
    ).open()


def edit_in_background(
    document: Document,
    label: str,
    change: Callable[[Project], Project],
    failed: Callable[[str], None] | None = None,
) -> None:
    """A map's points can rescale every answer. If the user edits meanwhile, the change is made afresh."""
    before = document.project

    def done(after: Project) -> None:
        if document.project is before:
            document.edit(label, after)
        elif (
            document.project.results is before.results
            and document.project.assessment.skill_map is before.assessment.skill_map
        ):
            edit_in_background(document, label, change, failed)
        else:
            document.problem.emit("The data changed while the Q-matrix was being matched. Please try again.")

    document.jobs.start(READING_Q, "Matching the items", lambda progress: change(before), done, failed)


def window(document: Document) -> QWidget | None:
    owner = document.parent()
    return owner if isinstance(owner, QWidget) else QApplication.activeWindow()
