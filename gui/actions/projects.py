"""Saving and opening project files from the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.common.progress import Progress
from engine.export.file_names import source_stem
from engine.model.project import Project
from engine.pipeline.analysis import Analysis
from engine.project_file import load_project, save_project
from engine.tables.browsing import indexed
from gui.actions.file_dialogs import PROJECT_FILES, PROJECT_SUFFIX
from gui.actions.questions import Button, ask, choose_file
from gui.app.background import open_in_background
from gui.app.document import Document
from gui.app.jobs import WRITING

OPENING = "opening"


def save(
    window: QWidget, document: Document, choose_path: bool = False, then: Callable[[], None] | None = None
) -> None:
    """`then` is called only once all of the work is safely in the file."""
    path = document.path
    if path is None or choose_path:
        path = choose_file(
            window, "Save the project", f"{work_name(document)}{PROJECT_SUFFIX}", PROJECT_FILES
        )
    if path is None:
        return
    project, serial = document.project, document.serial

    def saved(_: None) -> None:
        document.notice.emit(f"Saved {path.name}")
        # Other work, opened during the save, must not take on the saved file's path.
        if document.serial == serial:
            document.mark_saved(project, path)
            if then:
                # An edit made while the file was being written is not in it.
                after_saving_work(window, document, then)

    writing = partial(save_project, path, project, tuple(document.analyses.values()))
    document.jobs.start(WRITING, "Saving", writing, saved)


def open_project(document: Document, path: Path) -> None:
    """A file that cannot be opened leaves the open work as it is."""

    def load(progress: Progress) -> tuple[Project, tuple[Analysis, ...]]:
        project, analyses = load_project(path, progress)
        return indexed(project, progress), analyses

    open_in_background(
        document,
        OPENING,
        "Opening the project",
        load,
        lambda loaded: document.start(loaded[0], path, loaded[1]),
    )


def after_saving_work(window: QWidget, document: Document, then: Callable[[], None]) -> None:
    """Calls `then` unless the user cancels or the save fails."""
    answer: int = Button.Discard
    if document.has_unsaved_work:
        answer = ask(
            window,
            "Unsaved work",
            f'Save your work on "{work_name(document)}"?',
            "A project file keeps the results, Q-matrix, settings and groups for next time.",
            {Button.Save: "&Save", Button.Discard: "&Discard"},
            usual=Button.Save,
        )
    if answer == Button.Save:
        save(window, document, then=then)
    elif answer == Button.Discard:
        then()


def work_name(document: Document) -> str:
    if document.path:
        return document.path.stem
    return source_stem(document.project.results) if document.project.results else "project"
