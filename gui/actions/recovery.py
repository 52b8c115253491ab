"""Keeps a copy of unsaved work in the background, and offers it after a crash."""

import weakref
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from engine.model.project import Project
from gui.actions.file_actions import FileActions
from gui.actions.questions import Button, ask
from gui.app.background import open_in_background
from gui.app.jobs import WRITING, JobRunner
from gui.app.recovery_copies import RecoveryCopy, Work, abandoned_copies

DELAY_MS = 2000
COPYING = "copying"
Trace = tuple[Path | None, list[weakref.ref]]  # tells work again without keeping it in memory


def trace_of(work: Work) -> Trace:
    return work.path, [weakref.ref(part) for part in (work.project, *work.analyses)]


def is_trace_of(trace: Trace, work: Work) -> bool:
    parts = [id(part) for part in (work.project, *work.analyses)]
    return trace[0] == work.path and [id(part()) for part in trace[1]] == parts


class Recovery(QObject):
    def __init__(self, files: FileActions, root: Path) -> None:
        super().__init__(files.window)
        self.files, self.window, self.document, self.root = files, files.window, files.document, root
        self.copy = RecoveryCopy.new(root)
        # A runner of its own: the status bar does not show it, and the user's save never waits for it.
        self.jobs = JobRunner(self)
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self._write)
        self._kept: Trace | None = None
        self._has_warned = False
        self.document.changed.connect(self._follow)

    def offer(self) -> bool:
        """Whether the user chose to recover something. Any further copies wait for the next start."""
        for copy in abandoned_copies(self.root):
            answer = self._ask_about(copy)
            if answer == Button.Open:
                open_in_background(
                    self.document, "opening", "Recovering your work", copy.read, partial(self._resume, copy)
                )
                return True
            if answer == Button.Discard:
                copy.remove()
            else:
                copy.release()
        return False

    def finish(self) -> None:
        """A window that is still showing was never asked about its work, so its copy stays."""
        self.timer.stop()
        self.jobs.shut_down()
        if not self.window.isVisible():
            self.copy.remove()

    def _ask_about(self, copy: RecoveryCopy) -> int:
        assert copy.latest
        try:
            name, when = copy.details()["name"], datetime.fromtimestamp(copy.latest.stat().st_mtime)
        except (OSError, ValueError):
            return Button.Cancel
        return ask(
            self.window,
            "Recover unsaved work",
            f'Recover your unsaved work on "{name}"?',
            f"Skill Profiler did not close properly. It kept a copy at {when:%H:%M} on {when.day} {when:%B}. "
            "If you cancel, it will ask again next time.",
            {Button.Open: "&Recover", Button.Discard: "&Discard"},
            usual=Button.Open,
        )

    def _resume(self, copy: RecoveryCopy, work: Work) -> None:
        """The recovered copy becomes this window's own, so the work is never without one."""
        self.jobs.shut_down()
        self.copy.remove()
        self._kept = None
        self.files.seen_files = work.seen_files
        # As an edit of nothing, it counts as unsaved whatever is undone later.
        self.document.start(Project(), work.path, work.analyses)
        self.document.edit("Recover", work.project)
        self.document.undo_stack.clear()
        self.copy, self._kept = copy, trace_of(work)
        self.files.go_to("Groups" if work.project.can_run else "Data")

    def _follow(self) -> None:
        if self.document.has_unsaved_work:
            if not self.timer.isActive():
                self.timer.start()
        elif self._kept:
            self._kept, copy = None, self.copy
            self.jobs.start(COPYING, "", lambda _: copy.remove(), lambda _: None)

    def _write(self) -> None:
        from gui.actions.projects import work_name

        document = self.document
        if not document.has_unsaved_work:
            return
        analyses = tuple(document.analyses.values())
        work = Work(work_name(document), document.project, analyses, document.path, self.files.seen_files)
        if self._kept and is_trace_of(self._kept, work):
            return
        if self.jobs.active or document.jobs.is_running(WRITING):
            self.timer.start()
            return
        self._kept = trace_of(work)
        self.jobs.start(COPYING, "", partial(self.copy.write, work), lambda _: None, self._warn)

    def _warn(self, problem: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            self.document.problem.emit(f"No recovery copy could be kept, so save your work often. {problem}")
