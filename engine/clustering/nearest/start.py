"""The first assignment: each student's nearest starting centre."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Ints, row_blocks
from engine.clustering.centres import MOST_LISTED, from_numbers, profiles_if_few, starting_centres, to_numbers
from engine.clustering.nearest.bounds import Bounds
from engine.clustering.nearest.branching import Search
from engine.clustering.nearest.listed import Assignment, Tick
from engine.clustering.nearest.search import search_nearest
from engine.clustering.nearest.space import Space
from engine.progress import Progress
from engine.scores import Scores

FINDING = "Finding each student's nearest profile"


@dataclass(frozen=True, eq=False)
class Start:
    profiles: Bools  # every distinct profile or, where they are too many, those that have a student
    all_listed: bool
    labels: Ints  # (students,): a row of `profiles`
    unproven: Bools  # (students,): the search reached its work bound


def nearest_profiles(scores: Scores, progress: Progress) -> Bools:
    """(students, skills): the profile of each student's nearest starting centre."""
    if "nearest profiles" not in scores.memo:
        space = Space(scores, False, False, lambda _: progress(0, FINDING))
        start = first_assignment(scores, space, progress)
        profiles = space.for_everyone(start.profiles, start.labels, lambda _: progress(1, FINDING))
        scores.memo["nearest profiles"] = profiles
    return scores.memo["nearest profiles"]


def first_assignment(scores: Scores, space: Space, progress: Progress) -> Start:
    key = f"first assignment {space.name}"
    if key not in scores.memo:
        scores.memo[key] = assign(space, lambda share: progress(share, FINDING))
    return scores.memo[key]


def assign(space: Space, tick: Tick) -> Start:
    points, bounds = space.points, Bounds(space.q, space.scale)
    profiles = profiles_if_few(space.q, MOST_LISTED)
    if profiles is None:
        nearest, unproven = search_nearest(Search(bounds, len(points), tick), points)
        rows: dict[int, int] = {}
        labels = label(nearest, space.q, rows, lambda _: tick(1))
        return Start(from_numbers(list(rows), bounds.skills), False, labels, unproven)

    # Starting from a guess rules out most of the list unseen.
    rows = {number: row for row, number in enumerate(to_numbers(profiles))}
    labels = label(bounds.rounded(points), space.q, rows, tick)
    assignment = Assignment(points, profiles, space.starting_centres(profiles, tick), labels, tick)
    assignment.compare_with_all(np.arange(len(points)), tick)
    return Start(profiles, True, assignment.labels, np.zeros(len(points), bool))


def label(profiles: Bools, q: Bools, rows: dict[int, int], tick: Tick) -> Ints:
    """The row of each profile's centre. `rows`, which goes by profile number, gains any that it lacks."""
    labels = np.empty(len(profiles), np.intp)
    for block in row_blocks(len(profiles), len(q)):
        tick(0)
        useful_skills = starting_centres(profiles[block], q) > 0
        labels[block] = [rows.setdefault(number, len(rows)) for number in to_numbers(useful_skills)]
    return labels
