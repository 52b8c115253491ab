"""Opening, saving and exporting, however the user asks: by menu, button, drop or start-up argument.

The modules that do the work are imported on first use, to keep start-up short.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

from engine.common.paths import PROJECT_SUFFIX, full_path
from engine.common.seen_files import SeenFiles
from engine.model.project import Project
from engine.study.examples import Example
from gui.actions.file_dialogs import PROJECT_FILES, ask_open_paths, remember_folder
from gui.app.background import open_in_background
from gui.app.document import Document

MOST_RECENT = 8
WAITING_MS = 20


def recent_files() -> list[Path]:
    names = QSettings().value("recent", [], list)
    assert isinstance(names, list)
    return [Path(name) for name in names]


def add_recent(path: Path) -> None:
    paths = dict.fromkeys([full_path(path), *recent_files()])
    QSettings().setValue("recent", [str(recent) for recent in paths][:MOST_RECENT])
    remember_folder(path)


class FileActions:
    def __init__(self, window: QWidget, document: Document, go_to: Callable[..., None]) -> None:
        """`go_to` takes a tab's title and, optionally, one of its parts."""
        self.window, self.document, self.go_to = window, document, go_to
        self.seen_files = SeenFiles()  # of the open work
        self._draft_shown: object = None
        document.changed.connect(self._show_question)

    def _show_question(self) -> None:
        """A skill map or a roster can raise one while another tab is open."""
        draft, shown = self.document.draft, self._draft_shown
        self._draft_shown = draft
        if draft is not None and draft is not shown:
            self.go_to("Data")

    def _finish_typing(self) -> None:
        """A box takes what was typed when the keyboard leaves it, which a shortcut does not make it do."""
        if isinstance(box := self.window.focusWidget(), QLineEdit | QAbstractSpinBox):
            box.clearFocus()
            box.setFocus()

    def _when_up_to_date(self, then: Callable[[], None]) -> None:
        self._finish_typing()
        if self.document.is_updating:
            QTimer.singleShot(WAITING_MS, self.window, partial(self._when_up_to_date, then))
        else:
            self.document.keep_levels()
            then()

    def after_saving_work(self, then: Callable[[], None]) -> None:
        self._finish_typing()
        if not self.document.has_unsaved_work:
            then()
            return
        from gui.actions.projects import after_saving_work

        after_saving_work(self.window, self.document, self.seen_files, then)

    def choose_results(self) -> None:
        self.open_paths(ask_open_paths(self.window, "Open results", several=True))

    def choose_project(self) -> None:
        self.open_paths(ask_open_paths(self.window, "Open a project", PROJECT_FILES))

    def reuse_set_up(self) -> None:
        paths = ask_open_paths(self.window, "Use this set-up on new results", several=True)
        self.open_paths(paths, self.document.project.set_up())

    def open_paths(self, paths: list[Path], set_up: Project | None = None) -> None:
        """Opens a project, or one or more files of results for the same test."""
        if paths:
            self.after_saving_work(partial(self._open, paths, set_up))

    def _open(self, paths: list[Path], set_up: Project | None) -> None:
        from gui.actions.projects import open_project
        from gui.actions.results import open_results_files

        if len(paths) == 1:
            add_recent(paths[0])
        if paths[0].suffix.lower() == PROJECT_SUFFIX:
            open_project(self.document, paths[0], self._take_seen_files)
        else:
            open_results_files(self.document, paths, set_up)
            self.go_to("Data")

    def _take_seen_files(self, seen_files: SeenFiles) -> None:
        self.seen_files = seen_files

    def paste_results(self) -> None:
        from gui.actions.results import paste_results

        self.after_saving_work(partial(paste_results, self.document, QGuiApplication.clipboard().text()))
        self.go_to("Data")

    def open_simulated(self, make: Callable[[], Project]) -> None:
        def start() -> None:
            self.go_to("Cluster")
            self.document.start(make())

        self.after_saving_work(start)

    def open_example(self, example: Example, at_re_test: bool = False) -> None:
        def start(project: Project) -> None:
            self.go_to("Progress" if at_re_test else "Cluster")
            self.document.start(project.choosing(project.assessments[1].id) if at_re_test else project)

        make = partial(example.project, tests=len(example.sittings))
        self.after_saving_work(
            partial(open_in_background, self.document, "opening", "Simulating", make, start)
        )

    def choose_more_results(self) -> None:
        from gui.actions.results import stack_results_files

        if paths := ask_open_paths(self.window, "Add results of the same test", several=True):
            stack_results_files(self.document, paths)
            self.go_to("Data")

    def choose_roster(self) -> None:
        from gui.actions.results import add_roster_file

        for path in ask_open_paths(self.window, "Add names and classes from a roster"):
            add_roster_file(self.document, path)
            self.go_to("Data")

    def choose_q(self) -> None:
        for path in ask_open_paths(self.window, "Open a Q-matrix or list of standards"):
            self.open_q(path)

    def open_q(self, path: Path) -> None:
        from gui.actions.results import read_draft_with_map
        from gui.actions.skill_maps import open_q_file

        if (draft := self.document.draft) and draft.takes_a_map:
            read_draft_with_map(self.document, path)
            self.go_to("Data")
        else:
            open_q_file(self.window, self.document, path)
            self.go_to("Q-matrix")

    def save(self, choose_path: bool = False) -> None:
        from gui.actions.projects import save

        self._finish_typing()
        save(self.window, self.document, self.seen_files, choose_path)

    def export(self) -> None:
        from gui.actions.export_dialog import export

        self._when_up_to_date(partial(export, self.window, self.document))

    def print_report(self) -> None:
        from gui.actions.printing import print_report

        self._when_up_to_date(partial(print_report, self.window, self.document))

    def copy_students(self) -> None:
        from gui.actions.clipboard import copy_students

        self._when_up_to_date(partial(copy_students, self.document))
