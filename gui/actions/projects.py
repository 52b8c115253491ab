"""Saving and opening project files from the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.common.paths import PROJECT_SUFFIX
from engine.common.progress import Progress
from engine.common.seen_files import ChangedOnDisk, SeenFiles
from engine.export.file_names import file_stem
from engine.model.project import Project
from engine.pipeline.analysis import Analysis
from engine.project_file import load_project, save_project
from engine.tables.browsing import indexed
from gui.actions.file_dialogs import PROJECT_FILES
from gui.actions.questions import Button, ask, choose_file
from gui.app.background import open_in_background
from gui.app.document import Document
from gui.app.jobs import WRITING

OPENING = "opening"


def save(
    window: QWidget,
    document: Document,
    seen_files: SeenFiles,
    choose_path: bool = False,
    then: Callable[[], None] | None = None,
) -> None:
    """`then` is called only once all of the work is safely in the file."""
    path = document.path
    if path is None or choose_path:
        path = choose_file(
            window, "Save the project", f"{work_name(document)}{PROJECT_SUFFIX}", PROJECT_FILES
        )
    if path is None:
        return
    project, analyses, serial = document.project, tuple(document.analyses.values()), document.serial

    def write(even_if_changed: bool, progress: Progress) -> bool:
        try:
            seen_files.save(path, partial(save_project, path, project, analyses, progress), even_if_changed)
        except ChangedOnDisk:
            return False
        return True

    def start(even_if_changed: bool) -> None:
        document.jobs.start(
            WRITING, "Saving", partial(write, even_if_changed), lambda done: saved() if done else refused()
        )

    def refused() -> None:
        # A problem also keeps the window open, if it was waiting for this save in order to close.
        document.problem.emit(f"{path.name} was not saved, because it has changed since you opened it.")
        answer = ask_about_change(window, path, can_save_as=document.serial == serial)
        if answer == Button.Yes:
            start(even_if_changed=True)
        elif answer == Button.Save:
            save(window, document, seen_files, True, then)

    def saved() -> None:
        document.notice.emit(f"Saved {path.name}")
        # Other work, opened during the save, must not take on the saved file's path.
        if document.serial == serial:
            document.mark_saved(project, path)
            if then:
                # An edit made while the file was being written is not in it.
                after_saving_work(window, document, seen_files, then)

    start(even_if_changed=False)


def ask_about_change(window: QWidget, path: Path, can_save_as: bool) -> int:
    save_as = {Button.Save: "Save &as…"} if can_save_as else {}
    return ask(
        window,
        "Changed on disk",
        f"{path.name} has changed since you opened or last saved it.",
        "Another window or person may have saved it. If you replace it, their changes will be lost.",
        {**save_as, Button.Yes: "&Replace"},
        usual=Button.Save if can_save_as else Button.Cancel,
    )


def open_project(document: Document, path: Path, opened: Callable[[SeenFiles], None]) -> None:
    """A file that cannot be opened leaves the open work as it is."""
    seen_files = SeenFiles()

    def load(progress: Progress) -> tuple[Project, tuple[Analysis, ...]]:
        seen_files.note(path)
        project, analyses = load_project(path, progress)
        return indexed(project, progress), analyses

    def start(loaded: tuple[Project, tuple[Analysis, ...]]) -> None:
        opened(seen_files)
        document.start(loaded[0], path, loaded[1])

    open_in_background(document, OPENING, "Opening the project", load, start)


def after_saving_work(
    window: QWidget, document: Document, seen_files: SeenFiles, then: Callable[[], None]
) -> None:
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
        save(window, document, seen_files, then=then)
    elif answer == Button.Discard:
        then()


def work_name(document: Document) -> str:
    if document.path:
        return document.path.stem
    project = document.project
    test = project.assessments[0] if project.shows_standing else project.assessment
    return file_stem(test.title) if test.results else "project"
