"""Opens, pastes and stacks results as background jobs. The readers are imported on first use."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from gui.app.document import Document


def open_results_files(document: Document, paths: list[Path], set_up: Project | None = None) -> None:
    from engine.pipeline.open_results import load_sources
    from gui.tabs.data.reading import start_reading

    start_reading(document, None, lambda project, progress: load_sources(paths, project, progress), set_up)


def paste_results(document: Document, text: str) -> None:
    from engine.pipeline.open_results import pasted_sources
    from gui.tabs.data.reading import start_reading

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
    from engine.pipeline.open_results import stacked_sources
    from gui.tabs.data.reading import start_reading

    start_reading(
        document, "Add results", lambda project, progress: stacked_sources(paths, project, progress)
    )


def read_draft_with_map(document: Document, path: Path) -> None:
    """A blueprint can supply the key or the points that a draft lacks. It may be among the draft's files."""
    from engine.reading.skill_maps.open_map import read_skill_maps
    from gui.tabs.data.reading import READING, start_reading

    draft = document.draft
    others = tuple(source for source in draft.sources if source.path != path)

    def read_again(maps: Sequence[SkillMap]) -> None:
        set_up = replace(Project.of(skill_map=maps[0]), input_paths=frozenset([path]))
        start_reading(document, None, lambda project, progress: others or draft.sources, set_up)

    reading = partial(read_skill_maps, path, items=() if path == draft.map_path else draft.items)
    document.jobs.start(READING, "Reading the Q-matrix", reading, read_again)


def add_roster_file(document: Document, path: Path) -> None:
    from gui.tabs.data.reading import start_adding_roster

    start_adding_roster(document, path)
