"""A background job whose results are shown as they come."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer

from engine.common.progress import Progress
from gui.app.jobs import JobRunner

Snapshot = TypeVar("Snapshot")
LOOK_EVERY_MS = 200


class LiveJob(Generic[Snapshot]):
    """Runs a generator, and calls `show` when `latest` changes and when the job starts or ends."""

    def __init__(self, jobs: JobRunner, kind: str, show: Callable[[], None]) -> None:
        self.latest: Snapshot | None = None
        self.complete = False  # stays False if the job is cancelled or fails
        self._jobs, self._kind, self._show = jobs, kind, show
        self._newest: deque[Snapshot] = deque()
        self._timer = QTimer(jobs, interval=LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)
        jobs.changed.connect(self._notice_end)

    @property
    def is_running(self) -> bool:
        return self._jobs.is_running(self._kind)

    def start(self, step: str, work: Callable[[Progress], Iterator[Snapshot]]) -> None:
        self.clear()
        newest = self._newest
        self._jobs.start(self._kind, step, lambda progress: newest.extend(work(progress)), self._finish)
        self._timer.start()
        self._show()

    def clear(self) -> None:
        """A cancelled worker may yield once more, so each run has a queue of its own."""
        self._timer.stop()
        self.latest, self.complete, self._newest = None, False, deque(maxlen=1)
        self._jobs.cancel(self._kind)

    def _finish(self, _: None) -> None:
        self.complete = True

    def _notice_end(self) -> None:
        if self._timer.isActive() and not self.is_running:
            self._timer.stop()
            self._look()

    def _look(self) -> None:
        if self._newest:
            self.latest = self._newest.pop()
        elif self.is_running:
            return
        self._show()
