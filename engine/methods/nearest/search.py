"""The nearest starting centre, where there are too many to list."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.methods.centres import TIE, tie_ranks
from engine.methods.nearest.bounds import in_ties
from engine.methods.nearest.branching import Branches, Found, Search, joined

PREPARING = 0.4  # its share of the progress


class Parts(NamedTuple):
    """Sets of a student's undecided skills that affect no score in common, and do not need each other.

    Searched together, their choices would multiply. Searched apart, they add.
    """

    students: Ints
    skills: Bools
    affected: Bools  # the scores whose distance depends on these skills


def search_nearest(search: Search, points: Floats) -> tuple[Bools, Bools]:
    """Each point's nearest profile, and whether the work bound left that unproven."""
    guesses, settled = np.zeros(points.shape, bool), np.zeros(points.shape, bool)
    pieces = [Parts(np.zeros(0, np.intp), settled[:0], settled[:0])]
    for rows in row_blocks(len(points), search.bounds.cells):
        guesses[rows], ceilings = guess(search, points[rows])
        branches = search.decide_forced(points[rows], ceilings)
        settled[rows] = branches.yes
        pieces += split(search, points[rows], branches, rows.start)
        search.done = PREPARING * rows.stop / len(points)
    parts = joined(pieces)
    roots = Branches(parts.students, settled[parts.students], parts.skills)
    best = roots.yes | (guesses[parts.students] & parts.skills)

    def improve(chosen: Ints, width: int) -> Bools:
        scores = np.where(parts.affected[chosen], points[parts.students[chosen]], np.nan)
        known = Found(np.arange(len(chosen)), best[chosen], search.flips(scores, best[chosen]).distances)
        found, cut_short = search.descend(scores, roots.on_their_own(chosen), known.distances, width)
        best[chosen] = winners(joined([known, found]), len(chosen))
        return cut_short

    unfinished = search.widen(parts.skills.sum(axis=1), improve)
    part, skill = np.nonzero(best & parts.skills)
    settled[parts.students[part], skill] = True
    return settled, np.bincount(parts.students[unfinished], minlength=len(points)) > 0


def guess(search: Search, points: Floats) -> tuple[Bools, Floats]:
    """A near profile and its distance: round the scores, then change one skill at a time while it helps."""
    trials = search.bounds.rounded(points)
    profiles, distances = trials.copy(), np.full(len(points), np.inf)
    active = np.arange(len(points))
    while len(active):
        flips = search.flips(points[active], trials)
        better = flips.distances < distances[active] - TIE
        profiles[active[better]], distances[active[better]] = trials[better], flips.distances[better]
        rows, skill = np.arange(len(active)), in_ties(flips.flipped).argmin(axis=1)
        trials[rows, skill] ^= True
        hopeful = better & (flips.flipped[rows, skill] < flips.distances - TIE)
        active, trials = active[hopeful], trials[hopeful]
    return profiles, distances


def split(search: Search, points: Floats, branches: Branches, first_student: int) -> Iterator[Parts]:
    """Everyone's first part, then their second, and so on. Each grows from one skill."""
    bounds, left = search.bounds, branches.undecided.copy()
    kinds, known = bounds.possible_kinds(branches.yes | left), ~np.isnan(points)
    while len(students := np.flatnonzero(left.any(axis=1))):
        skills = np.arange(bounds.skills) == left[students].argmax(axis=1)[:, None]
        affected = np.zeros_like(skills)
        growing = np.arange(len(students))
        while len(growing):
            search.tick(search.done)
            who = students[growing]
            affected[growing] = bounds.with_partners(skills[growing], kinds[who]) & known[who]
            added = bounds.with_partners(affected[growing], kinds[who])
            added |= bounds.prerequisites.before(skills[growing]) | bounds.prerequisites.after(
                skills[growing]
            )
            added &= left[who] & ~skills[growing]
            skills[growing] |= added
            growing = growing[added.any(axis=1)]
        left[students] &= ~skills
        yield Parts(first_student + students, skills, affected)


def winners(found: Found, owners: int) -> Bools:
    """Each owner's nearest profile, by the tie rule."""
    least = np.full(owners, np.inf)
    np.minimum.at(least, found.owners, found.distances)
    beaten = found.distances > least[found.owners] + TIE
    order = np.lexsort((tie_ranks(found.profiles), beaten, found.owners))
    return found.profiles[order[np.searchsorted(found.owners[order], np.arange(owners))]]
