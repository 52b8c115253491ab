"""The nearest starting centre that has had no student yet, where there are too many to list.

Either no change of one skill improves on that profile, and branch and bound finds it, or some change does,
and the better profile must be unavailable. So walk outwards from what branch and bound finds, nearest
first, through the unavailable profiles.
"""

from collections.abc import Container
from heapq import heappop, heappush

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.methods.centres import TIE, from_numbers, to_numbers
from engine.methods.nearest.bounds import in_ties
from engine.methods.nearest.branching import Search

STEPS_PER_WIDTH, MOST_STEPS = 4, 1024

# The distance in ties, the count of skills and the profile's number: the smaller place wins.
Place = tuple[float, int, int]


def place(distance: float, number: int) -> Place:
    return distance, number.bit_count(), number


class Walk:
    """One student's best available profile so far, and the profiles that might beat it."""

    def __init__(self, distance: float, number: int) -> None:
        self.best = place(distance, number)
        self.queue: list[Place] = []
        self.seen: set[int] = set()

    def offer(self, at_least: float, number: int) -> None:
        if number not in self.seen and (entry := place(at_least, number)) < self.best:
            self.seen.add(number)
            heappush(self.queue, entry)

    def is_over(self) -> bool:
        return not self.queue or self.queue[0] >= self.best


def search_unused(
    search: Search, points: Floats, own: Bools, distances: Floats, used: Container[int]
) -> tuple[Bools, Bools]:
    """Each point's nearest unused profile, or its `own` where that wins; and which are unproven."""
    best, roots = own.copy(), search.decide_forced(points, distances)

    def improve(chosen: Ints, width: int) -> Bools:
        scores, ceilings = points[chosen], distances[chosen]
        found, cut_short = search.descend(scores, roots.on_their_own(chosen), ceilings, width)
        walks = list(map(Walk, in_ties(ceilings).tolist(), to_numbers(own[chosen])))
        starts = in_ties(found.distances).tolist(), to_numbers(found.profiles)
        for owner, distance, number in zip(found.owners.tolist(), *starts, strict=True):
            walks[owner].offer(distance, number)

        active = list(range(len(walks)))
        for _ in range(min(width * STEPS_PER_WIDTH, MOST_STEPS)):
            if not (active := [owner for owner in active if not walks[owner].is_over()]):
                break
            for rows in search.blocks(len(active)):
                owners = active[rows]
                step(search, [walks[owner] for owner in owners], scores[owners], ceilings[owners], used)
        best[chosen] = from_numbers([walk.best[-1] for walk in walks], points.shape[1])
        return cut_short | [not walk.is_over() for walk in walks]

    return best, search.widen(roots.undecided.sum(axis=1) + STEPS_PER_WIDTH, improve)


def step(search: Search, walks: list[Walk], points: Floats, ceilings: Floats, used: Container[int]) -> None:
    """Each walk visits its next profile: takes it if it is available, or else queues its neighbours."""
    numbers = [heappop(walk.queue)[-1] for walk in walks]
    flips = search.flips(points, from_numbers(numbers, points.shape[1]))
    distances, onward = in_ties(flips.distances).tolist(), in_ties(flips.flipped)
    within = flips.flipped <= ceilings[:, None] + TIE
    for row, (walk, number) in enumerate(zip(walks, numbers, strict=True)):
        if (here := place(distances[row], number)) >= walk.best:
            continue
        if flips.distinct[row] and number not in used:
            walk.best = here
            continue
        skills = np.flatnonzero(within[row])
        for skill, at_least in zip(skills.tolist(), onward[row, skills].tolist(), strict=True):
            walk.offer(at_least, number ^ (1 << skill))
