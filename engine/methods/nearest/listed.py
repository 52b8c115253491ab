"""The nearest of a list of centres, kept up to date as they move."""

from collections.abc import Callable, Iterator

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.methods.centres import TIE, tie_ranks

# Takes the share done. It raises Cancelled to stop the work.
Tick = Callable[[float], None]

# Arrays of this many cells stay in the processor's cache.
CACHE_CELLS = 1 << 17
CENTRES_IN_A_LEAF = 256
# Looking this much further than a student's own centre lets it drift a little before the next full look.
LOOKOUT = 1.2


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """Row by row, over the skills on which the point has evidence."""
    return np.fmax((points - centres) ** 2, 0) @ np.ones(points.shape[1])


class Assignment:
    """Centres, and the one that each student has joined."""

    def __init__(self, points: Floats, profiles: Bools, centres: Floats, labels: Ints, tick: Tick) -> None:
        self.points, self.profiles, self.centres, self.labels = points, profiles, centres, labels
        self.ranks = tie_ranks(profiles)
        self.has_blanks = bool(np.isnan(points).any())
        self.lengths = np.empty(len(points))
        self.rough_points = np.empty((len(points), self.point_terms(points[:0]).shape[1]), np.float32)
        for rows in row_blocks(*points.shape):
            tick(0)
            self.rough_points[rows] = self.point_terms(points[rows])
            self.lengths[rows] = squared_distances(points[rows], np.zeros(1))
        self.distances = np.empty(len(points))  # to the student's own centre
        self.measure(np.arange(len(points)), tick)
        self.clearances = self.distances.copy()  # no other centre is nearer than this

    def point_terms(self, points: Floats) -> Floats:
        """`centre_terms @ point_terms.T + lengths` is every squared distance."""
        known = ~np.isnan(points) if self.has_blanks else np.ones((len(points), 1))
        return np.hstack([np.fmax(points, 0), known])

    def centre_terms(self, centres: Floats) -> Floats:
        squares = centres**2
        return np.hstack([-2 * centres, squares if self.has_blanks else squares.sum(axis=1, keepdims=True)])

    def measure(self, students: Ints, tick: Tick) -> None:
        for rows in row_blocks(len(students), self.points.shape[1], CACHE_CELLS):
            tick(0)
            who = students[rows]
            self.distances[who] = squared_distances(self.points[who], self.centres[self.labels[who]])

    def add(self, profiles: Bools, centres: Floats) -> None:
        self.profiles = np.concatenate([self.profiles, profiles])
        self.centres = np.concatenate([self.centres, centres])
        self.ranks = tie_ranks(self.profiles)

    def compare_with_all(self, students: Ints, tick: Tick) -> None:
        self.clearances[students] = np.inf
        self.compare(students, np.arange(len(self.centres)), tick)

    def compare(self, students: Ints, offered: Ints, tick: Tick) -> None:
        """Moves each of the students to the best of the offered centres, if that beats their own."""
        self.clearances[students] = np.minimum(self.clearances[students], LOOKOUT * self.distances[students])
        column = np.full(len(self.centres), -1)
        for leaf, near, done in self.leaves(students, offered):
            leaf = leaf[np.argsort(self.ranks[leaf])]
            terms = self.centre_terms(self.centres[leaf])
            rough_terms = terms.astype(np.float32)
            # Single precision is quick, and shows for most students that no rival comes near.
            rivals = np.empty(len(near))
            column[leaf] = np.arange(len(leaf))
            for rows in row_blocks(len(near), max(terms.shape), CACHE_CELLS):
                tick(done)
                rough = rough_terms @ self.rough_points.take(near[rows], axis=0).T
                own = column[self.labels[near[rows]]]
                members = np.flatnonzero(own >= 0)
                rough[own[members], members] = np.finfo(np.float32).max
                rivals[rows] = rough.min(axis=0)
            column[leaf] = -1
            lengths = self.lengths[near]
            rivals += lengths - (terms.shape[1] + 2) * np.finfo(np.float32).eps * (5 * lengths + abs(rivals))
            self.clearances[near] = np.minimum(self.clearances[near], rivals)

            challenged = near[rivals <= self.distances[near] + TIE]
            for rows in row_blocks(len(challenged), max(terms.shape), CACHE_CELLS):
                tick(done)
                self.challenge(challenged[rows], leaf, terms)

    def challenge(self, students: Ints, leaf: Ints, terms: Floats) -> None:
        """The exact comparison with a leaf's centres, which are in tie order."""
        points = self.points[students]
        distances = terms @ self.point_terms(points).T
        rival = leaf[(distances <= distances.min(axis=0) + TIE).argmax(axis=0)]
        distance, own = squared_distances(points, self.centres[rival]), self.distances[students]
        wins_tie = self.ranks[rival] < self.ranks[self.labels[students]]
        wins = np.where(wins_tie, distance <= own + TIE, distance < own - TIE)
        self.labels[students[wins]], self.distances[students[wins]] = rival[wins], distance[wins]

    def leaves(self, students: Ints, offered: Ints) -> Iterator[tuple[Ints, Ints, float]]:
        """Small sets of centres, each with the students who may be near one, and the share done.

        This is a k-d tree that cuts each skill once, so that a student's gaps to the cuts add up.
        """
        done = 0
        stack = [(offered, students, np.zeros(len(students)), 0)]
        while stack:
            part, near, gaps, skill = stack.pop()
            within = np.flatnonzero(gaps <= np.maximum(self.distances[near], self.clearances[near]) + TIE)
            near, gaps = near[within], gaps[within]
            small = len(part) <= CENTRES_IN_A_LEAF or len(part) * max(len(near), 64) <= 4 * CACHE_CELLS
            if len(near) and not small and skill < self.points.shape[1]:
                values, own = self.centres[part, skill], self.points[near, skill]
                high = values > values.mean()
                for side in filter(np.any, (high, ~high)):
                    gap = own - np.clip(own, values[side].min(), values[side].max())
                    stack.append((part[side], near, gaps + np.fmax(gap**2, 0), skill + 1))
                continue
            if len(near):
                yield part, near, done / len(offered)
            done += len(part)
