"""Runs long work off the GUI thread, and hands the outcome back on it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.common.errors import InputError
from engine.common.progress import Cancelled, Progress

Outcome = TypeVar("Outcome")

# Saves and exports work on a snapshot. They queue, and only the user's Cancel stops one.
WRITING = "writing"


@dataclass(eq=False)
class Job:
    kind: str
    step: str
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    share: float = 0
    cancelled: bool = False

    def report(self, share: float, step: str) -> None:
        if self.cancelled:
            raise Cancelled
        self.share, self.step = share, step or self.step


class JobRunner(QObject):
    """One worker for each kind of job. A new job cancels the earlier one of its kind."""

    changed = Signal()  # a job began or ended
    problem = Signal(str)
    stopped_by_user = Signal()
    _ended = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.active: list[Job] = []
        self._workers: dict[str, ThreadPoolExecutor] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        kind: str,
        step: str,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Runs `work`, which must not touch widgets or the document, then `done` on the GUI thread.

        An InputError's message goes to `failed`, or else to the banner. A cancelled job calls neither.
        """
        if kind != WRITING:
            self._drop(kind)
        job = Job(kind, step, done, failed or self.problem.emit)
        self.active.append(job)
        if kind not in self._workers:
            self._workers[kind] = ThreadPoolExecutor(1, kind)

        def work_unless_cancelled() -> Outcome:
            job.report(0, step)
            return work(job.report)

        future = self._workers[kind].submit(work_unless_cancelled)
        future.add_done_callback(lambda ended: self._ended.emit(job, ended))
        self.changed.emit()

    def is_running(self, kind: str) -> bool:
        return any(job.kind == kind for job in self.active)

    def cancel(self, kind: str) -> None:
        if self.is_running(kind):
            self._drop(kind)
            self.changed.emit()

    def cancel_all_but_writing(self) -> None:
        for kind in {job.kind for job in self.active} - {WRITING}:
            self.cancel(kind)

    def stop(self) -> None:
        """The user's Cancel. A write stays active until it really ends, since it may yet succeed."""
        for job in self.active:
            job.cancelled = True
        self.active = [job for job in self.active if job.kind == WRITING]
        self.stopped_by_user.emit()
        self.changed.emit()

    def shut_down(self) -> None:
        self.cancel_all_but_writing()
        while self._workers:
            self._workers.popitem()[1].shutdown()

    def _drop(self, kind: str) -> None:
        for job in self.active:
            job.cancelled |= job.kind == kind
        self.active = [job for job in self.active if job.kind != kind]

    def _deliver(self, job: Job, ended: Future) -> None:
        if job not in self.active:
            return
        self.active.remove(job)
        error = ended.exception()
        try:
            if error is None:
                job.done(ended.result())
            elif isinstance(error, InputError):
                job.failed(str(error))
            elif isinstance(error, MemoryError):
                job.failed("This PC does not have enough free memory for that. Nothing was changed.")
            elif not isinstance(error, Cancelled):
                job.failed("Something unexpected went wrong. Your work is unchanged, and can be saved.")
                raise error
        finally:
            self.changed.emit()
