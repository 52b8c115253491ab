"""The first assignment: each student's nearest starting centre."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Ints, row_blocks
from engine.common.progress import Progress
from engine.methods.centres import (
    FEW_SKILLS,
    MOST_LISTED,
    count_distinct_profiles,
    distinct_profiles,
    from_numbers,
    profiles_if_few,
    to_numbers,
)
from engine.methods.nearest.bounds import Bounds
from engine.methods.nearest.branching import Search
from engine.methods.nearest.listed import Assignment, Tick
from engine.methods.nearest.search import guess, search_nearest
from engine.methods.nearest.space import Space
from engine.model.scores import Scores

FINDING = "Finding each student's nearest profile"


@dataclass(frozen=True, eq=False)
class Start:
    profiles: Bools  # every distinct profile or, where they are too many, those that have a student
    all_listed: bool
    labels: Ints  # (students,): a row of `profiles`
    unproven: Bools  # (students,): the search reached its work bound


def nearest_profiles(scores: Scores, progress: Progress, roughly: bool = False) -> Bools:
    """(students, skills): the profile of each student's nearest starting centre.

    `roughly` makes do with a near one where they are too many to list.
    """
    space = Space(scores, lambda _: progress(0, FINDING))
    start = first_assignment(space, lambda share: progress(share, FINDING), roughly)
    return space.for_everyone(start.profiles, start.labels, lambda _: progress(1, FINDING))


def first_assignment(space: Space, tick: Tick, roughly: bool = False) -> Start:
    bounds = Bounds(space.q, space.scale, space.item_points, space.prerequisites)
    # The allowed profiles that the test tells apart are the unions of these rows.
    needs = space.prerequisites.completed(space.q)
    at_least = count_distinct_profiles(needs[space.q.sum(axis=1) == 1]) if space.prerequisites else 0
    may_be_few = at_least is not None and at_least <= MOST_LISTED
    if may_be_few and (profiles := profiles_if_few(needs, MOST_LISTED)) is not None:
        return from_list(space, bounds, profiles, tick)
    if roughly:
        near, _ = guess(Search(bounds, len(space.points), tick), space.points)
        return start_from(space, near, np.ones(len(near), bool), tick)
    if bounds.skills > FEW_SKILLS:
        return by_search(space, bounds, tick)
    # A list this long is the slow way, but it is exact where the search reaches its bound.
    start = by_search(space, bounds, lambda share: tick(0.8 * share))
    if start.unproven.any():
        return from_list(space, bounds, distinct_profiles(needs), lambda share: tick(0.8 + 0.2 * share))
    return start


def by_search(space: Space, bounds: Bounds, tick: Tick) -> Start:
    nearest, unproven = search_nearest(Search(bounds, len(space.points), tick), space.points)
    return start_from(space, nearest, unproven, tick)


def start_from(space: Space, nearest: Bools, unproven: Bools, tick: Tick) -> Start:
    rows: dict[int, int] = {}
    labels = label(nearest, space, rows, lambda _: tick(1))
    return Start(from_numbers(list(rows), len(space.skills)), False, labels, unproven)


def from_list(space: Space, bounds: Bounds, profiles: Bools, tick: Tick) -> Start:
    # Starting from a guess rules out most of the list unseen.
    points = space.points
    labels = label(bounds.rounded(points), space, rows_by_number(profiles, tick), tick)
    assignment = Assignment(points, profiles, space.starting_centres(profiles, tick), labels, tick)
    assignment.compare_with_all(np.arange(len(points)), tick)
    return Start(profiles, True, assignment.labels, np.zeros(len(points), bool))


def rows_by_number(profiles: Bools, tick: Tick) -> dict[int, int]:
    rows: dict[int, int] = {}
    for block in row_blocks(*profiles.shape):
        tick(0)
        rows.update(zip(to_numbers(profiles[block]), range(block.start, block.stop), strict=True))
    return rows


def label(profiles: Bools, space: Space, rows: dict[int, int], tick: Tick) -> Ints:
    """The row of each profile's centre. `rows`, which goes by profile number, gains any that it lacks."""
    labels = np.empty(len(profiles), np.intp)
    for block in row_blocks(len(profiles), len(space.q)):
        tick(0)
        numbers = to_numbers(space.simplest(profiles[block]))
        labels[block] = [rows.setdefault(number, len(rows)) for number in numbers]
    return labels
