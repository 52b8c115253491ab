"""Empty k-means: a centre for each profile, and a centre that nobody joins stays where it is."""

from dataclasses import replace
from itertools import islice

import numpy as np

from engine.common.arrays import Bools, Ints, means_by_label, row_blocks
from engine.common.progress import Progress, portion
from engine.common.words import counted
from engine.methods.centres import TIE, from_numbers
from engine.methods.nearest.bounds import Bounds
from engine.methods.nearest.branching import Search
from engine.methods.nearest.listed import Assignment, Tick
from engine.methods.nearest.space import Space
from engine.methods.nearest.start import FINDING, Start, first_assignment, label, rows_by_number
from engine.methods.nearest.unused import search_unused
from engine.model.estimate import Estimate
from engine.model.fitted import CentresModel
from engine.model.scores import Scores

MOST_ROUNDS = 1000


def cluster(scores: Scores, progress: Progress, corners: bool = False, sum_scores: bool = False) -> Estimate:
    """The paper's variants start from the hypercube's `corners`, or work on `sum_scores`."""
    space = Space(scores, during(progress, 0, 0), corners, sum_scores)
    start = first_assignment(space, lambda share: progress(0.6 * share, FINDING))
    estimate = run_rounds(space, start, portion(progress, 0.6, 1))
    return replace(estimate, model=None) if corners or sum_scores else estimate


def predict(model: CentresModel, scores: Scores, progress: Progress) -> Estimate:
    """Each student joins the nearest centre, and no centre moves."""
    scores = replace(scores, prerequisites=model.prerequisites)
    space, tick = Space(scores, during(progress, 0, 0)), during(progress, 0.6, 0.6)
    start = first_assignment(space, lambda share: progress(0.6 * share, FINDING))
    rows = rows_by_number(start.profiles, tick)
    moved = label(model.profiles, space, rows, tick)
    start = replace(start, profiles=from_numbers(list(rows), len(space.skills)))
    assignment, unlisted = begin(space, start, tick)
    assignment.centres[moved] = model.centres
    everyone = np.arange(len(space.points))
    assignment.measure(everyone, tick)
    assignment.compare_with_all(everyone, during(progress, 0.6, 0.8))
    if unlisted:
        unlisted.offer(during(progress, 0.8, 1))
    return estimate_of(space, assignment, model, [], during(progress, 1, 1))


def during(progress: Progress, first: float, last: float) -> Tick:
    return lambda share: progress(first + share * (last - first), "Matching students and centres")


def begin(space: Space, start: Start, tick: Tick) -> tuple[Assignment, "Unlisted | None"]:
    centres = space.starting_centres(start.profiles, tick)
    assignment = Assignment(space.points, start.profiles, centres, start.labels.copy(), tick)
    return assignment, None if start.all_listed else Unlisted(space, assignment, start.unproven, tick)


def run_rounds(space: Space, start: Start, progress: Progress) -> Estimate:
    """Lloyd's loop, doing again only what the last round's moves could have changed."""
    assignment, unlisted = begin(space, start, during(progress, 0, 0))
    changed = np.bincount(start.labels, minlength=len(start.profiles)) > 0
    for number in range(MOST_ROUNDS):
        if not changed.any():
            break
        # Nobody knows how many rounds there will be, but each costs less than the last.
        marks = 1 - 1 / (1 + (number + np.array([0, 0.3, 0.8, 1])) / 2)
        previous = assignment.labels.copy()
        exposed = move_centres(assignment, changed, during(progress, marks[0], marks[0]))
        assignment.compare_with_all(np.flatnonzero(exposed), during(progress, marks[0], marks[1]))
        assignment.compare(
            np.flatnonzero(~exposed), np.flatnonzero(changed), during(progress, marks[1], marks[2])
        )
        if unlisted:
            unlisted.offer(during(progress, marks[2], marks[3]))
        movers = assignment.labels != previous
        changed = np.zeros(len(assignment.centres), bool)
        changed[previous[movers]] = changed[assignment.labels[movers]] = True

    notes = []
    if unlisted and unlisted.unproven.any():
        notes.append(
            f"For {counted(int(unlisted.unproven.sum()), 'student')}, too many profiles fitted about equally "
            "well to check them all, so the best one found was kept. More one-skill items would help."
        )
    if changed.any():
        notes.append(f"A few students were still changing group after {MOST_ROUNDS:,} rounds.")
    tick = during(progress, 1, 1)
    moved = (assignment.centres != space.starting_centres(assignment.profiles, tick)).any(axis=1)
    model = CentresModel(assignment.profiles[moved], assignment.centres[moved], space.stated)
    return estimate_of(space, assignment, model, notes, tick)


def estimate_of(
    space: Space, assignment: Assignment, model: CentresModel, notes: list[str], tick: Tick
) -> Estimate:
    labels = np.zeros(space.full_shape[0], np.intp)
    labels[space.students] = assignment.ranks[assignment.labels]
    profiles = space.for_everyone(assignment.profiles, assignment.labels, tick)
    return Estimate(model, labels, profiles, notes=tuple(notes))


def move_centres(assignment: Assignment, changed: Bools, tick: Tick) -> Bools:
    """Moves the centres whose members changed. Says which students may now be nearer to one that stayed."""
    members, moving = np.flatnonzero(changed[assignment.labels]), np.flatnonzero(changed)
    groups: Ints = (np.cumsum(changed) - 1)[assignment.labels[members]]
    for skills in row_blocks(assignment.points.shape[1], len(members)):
        tick(0)
        means = means_by_label(groups, assignment.points[members, skills], len(moving))
        assignment.centres[moving, skills] = np.where(
            np.isnan(means), assignment.centres[moving, skills], means
        )
    before = assignment.distances.copy()
    assignment.measure(members, tick)
    return (assignment.distances > before) & (assignment.distances >= assignment.clearances - 2 * TIE)


class Unlisted:
    """The centres that have never had a student, where there are too many to list."""

    def __init__(self, space: Space, assignment: Assignment, unproven: Bools, tick: Tick) -> None:
        self.space, self.assignment, self.unproven = space, assignment, unproven.copy()
        self.bounds = Bounds(
            space.q, space.scale, space.item_points, space.prerequisites, keeps_local_bests=True
        )
        self.rows = rows_by_number(assignment.profiles, tick)
        # The centre and distance that won each student's last search. No unlisted centre beats them.
        self.winners, self.floors = assignment.labels.copy(), assignment.distances.copy()

    def offer(self, tick: Tick) -> None:
        """Lists each unlisted centre that beats a student's own, and moves the student to it."""
        assignment, space = self.assignment, self.space
        loses_ties = assignment.ranks[assignment.labels] > assignment.ranks[self.winners]
        open_to_offers = assignment.distances > self.floors + np.where(loses_ties, -TIE, TIE)
        who = np.flatnonzero(open_to_offers & ~self.unproven)
        if not len(who):
            return
        own, search = assignment.profiles[assignment.labels[who]], Search(self.bounds, len(who), tick)
        best, self.unproven[who] = search_unused(
            search, space.points[who], own, assignment.distances[who], self.rows
        )

        def finishing(_: float) -> None:
            tick(1)

        labels = label(best, space, self.rows, finishing)
        added = from_numbers(list(islice(self.rows, len(assignment.profiles), None)), self.bounds.skills)
        assignment.add(added, space.starting_centres(added, finishing))
        assignment.labels[who] = labels
        assignment.measure(who, finishing)
        assignment.clearances[who] = np.minimum(assignment.clearances[who], assignment.distances[who])
        self.winners[who], self.floors[who] = labels, assignment.distances[who]
