"""Where students and centres stand on a plot of two skills."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.model.grouping import Grouping

JITTER = 0.022
MOST_DRAWN = 2000


@dataclass(frozen=True, eq=False)
class Scatter:
    students: Ints  # those with evidence on both skills
    points: Floats  # (students, 2), shaken a little so that equal scores do not hide each other
    drawn: Ints  # the rows of `points` to draw: an even sample where there are too many to see

    def sample_of(self, students: Ints) -> Ints:
        """The rows of `points` for these students, thinned likewise."""
        return thinned(np.flatnonzero(np.isin(self.students, students)))


def thinned(rows: Ints) -> Ints:
    return rows[np.linspace(0, len(rows), min(len(rows), MOST_DRAWN), endpoint=False).astype(np.intp)]


def scatter(grouping: Grouping, across: int, up: int, among: Ints) -> Scatter:
    scores = grouping.scores.capability[:, [across, up]]
    shaken = scores + np.random.default_rng(0).uniform(-JITTER, JITTER, scores.shape)
    students = among[~np.isnan(scores[among]).any(axis=1)]
    return Scatter(students, shaken[students], thinned(np.arange(len(students))))


def nearest_point(points: Floats, place: tuple[float, float], reach: tuple[float, float]) -> int | None:
    """The point nearest to `place`, if one lies within `reach` across and up."""
    distances = (((points - place) / reach) ** 2).sum(axis=1)
    return int(distances.argmin()) if (distances <= 1).any() else None


def inside_outline(points: Floats, outline: Floats) -> Bools:
    """The even-odd rule: a ray from a point inside crosses the outline an odd number of times."""
    order = np.argsort(points[:, 1])
    x, y = points[order].T
    inside = np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        beside = slice(*np.searchsorted(y, sorted((y0, y1))))
        inside[order[beside]] ^= x[beside] < x0 + (y[beside] - y0) * (x1 - x0) / ((y1 - y0) or 1)
    return inside
