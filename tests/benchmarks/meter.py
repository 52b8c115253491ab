"""Times what the window does, and how long its event loop is kept waiting."""

import resource
import time
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QEventLoop, Qt, QTimer

TICK_MS = 2


@dataclass
class Figure:
    action: str
    seconds: float
    peak_mb: float  # of the process so far
    stall_ms: float | None = None
    cancel_seconds: float | None = None  # set where the action was cancelled; `seconds` is then projected


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def run_until(act, is_over):
    """Does `act` inside the event loop. Returns the seconds until `is_over`, and the longest stall in ms."""
    loop, timer = QEventLoop(), QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    ticks, quiet = [time.perf_counter()], []

    def tick():
        ticks.append(time.perf_counter())
        # The last repaint comes a tick or two after the last job.
        quiet.append(is_over())
        if quiet[-3:] == [True] * 3:
            loop.quit()

    timer.timeout.connect(tick)
    QTimer.singleShot(0, lambda: (act(), timer.start()))
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def measure(window, action, act, patience):
    """Work that outlasts `patience` seconds is cancelled, which times Cancel too."""
    jobs, deadline = window.document.jobs, time.perf_counter() + patience
    seconds, stall = run_until(act, lambda: not jobs.active or time.perf_counter() > deadline)
    if not jobs.active:
        return Figure(action, seconds, peak_mb(), stall)
    share, kinds = jobs.active[0].share, {job.kind for job in jobs.active}

    def cancel():
        jobs.stop()
        # A worker takes the next job only once it has really let go of the last.
        for kind in kinds:
            jobs.start(kind, "", lambda progress: None, lambda _: None)

    cancelling, last_stall = run_until(cancel, lambda: not jobs.active)
    return Figure(action, seconds / max(share, 0.001), peak_mb(), max(stall, last_stall), cancelling)
