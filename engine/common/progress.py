"""How long work reports its progress and is cancelled."""

from collections.abc import Callable

# Takes the share done (0 to 1) and the step in plain words. It raises Cancelled to stop the work.
Progress = Callable[[float, str], None]


class Cancelled(Exception):
    pass


def silent(share: float, step: str) -> None:
    """The progress callback for when nobody is watching."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that covers `start` to `end` of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)
