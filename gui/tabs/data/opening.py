"""Opens, pastes and stacks results as background jobs. The readers are imported on first use."""

from pathlib import Path

from gui.document import Document


def open_results_files(document: Document, paths: list[Path]) -> None:
    from engine.reading.open_results import load_sources
    from gui.tabs.data.reading import start_reading

    start_reading(document, None, lambda project, progress: load_sources(paths, project.skill_map, progress))


def paste_results(document: Document, text: str) -> None:
    from engine.reading.open_results import pasted_sources
    from gui.tabs.data.reading import start_reading

    if text.strip():
        start_reading(
            document, None, lambda project, progress: pasted_sources(text, project.skill_map, progress)
        )
    else:
        document.problem.emit(
            "There is nothing to paste. Copy the cells in your spreadsheet, headings included."
        )


def stack_results_files(document: Document, paths: list[Path]) -> None:
    from engine.reading.open_results import stacked_sources
    from gui.tabs.data.reading import start_reading

    start_reading(
        document, "Add results", lambda project, progress: stacked_sources(paths, project, progress)
    )


def add_roster_file(document: Document, path: Path) -> None:
    from gui.tabs.data.reading import start_adding_roster

    start_adding_roster(document, path)
