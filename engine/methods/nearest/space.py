"""The students and skills that take part in empty k-means, as points and centres."""

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Bools, Floats, row_blocks
from engine.methods.centres import starting_centres
from engine.methods.nearest.listed import Tick
from engine.model.scores import Scores


class Space:
    """A row for each tested student, and a column for each skill that has an item."""

    def __init__(self, scores: Scores, tick: Tick, corners: bool = False, sum_scores: bool = False) -> None:
        self.full_shape = scores.capability.shape
        self.students, self.skills = np.flatnonzero(scores.tested), np.flatnonzero(scores.q.any(axis=0))
        q = scores.q[:, self.skills]
        self.scale = scores.points @ q if sum_scores else np.ones(len(self.skills))
        # With one item for each skill, the starting centres are the corners.
        self.q = np.eye(len(self.skills), dtype=bool) if corners else q
        self.item_points = np.ones(len(self.q)) if corners else scores.points
        self.stated = scores.prerequisites
        self.prerequisites = self.stated.on(self.skills)
        self.points = np.empty((len(self.students), len(self.skills)))
        for rows in row_blocks(*self.points.shape):
            tick(0)
            self.points[rows] = scores.capability[np.ix_(self.students[rows], self.skills)] * self.scale

    def starting_centres(self, profiles: Bools, tick: Tick) -> Floats:
        centres = np.empty(profiles.shape)
        for rows in row_blocks(len(profiles), len(self.q)):
            tick(0)
            centres[rows] = starting_centres(profiles[rows], self.q, self.item_points) * self.scale
        return centres

    def simplest(self, profiles: Bools) -> Bools:
        """For allowed profiles: the allowed one with the fewest skills that answers the same items."""
        return self.prerequisites.completed(starting_centres(profiles, self.q) > 0)

    def for_everyone(self, by_centre: NDArray, labels: NDArray, tick: Tick) -> NDArray:
        """Each student's centre's row, on every skill. Those who took no part have zeros."""
        full = np.zeros(self.full_shape, by_centre.dtype)
        for rows in row_blocks(*self.points.shape):
            tick(1)
            full[np.ix_(self.students[rows], self.skills)] = by_centre[labels[rows]]
        return full
