"""Branch and bound over profiles, for many students at once, with a bound on the work."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.methods.centres import TIE
from engine.methods.nearest.bounds import Aims, Bounds, Flips, Verdict, in_ties
from engine.methods.nearest.listed import CACHE_CELLS, Tick

# A search keeps only so many branches open at once. One that had to drop some is tried at the next width.
WIDTHS, NARROWEST = (16, 128, 1024, 8192), 2
# The work allowed at each width, in array cells. It is counted and not timed, so every computer agrees.
WORK, WORK_PER_STUDENT = 150_000_000, 50_000

Table = TypeVar("Table", bound=tuple[Any, ...])


class Branches(NamedTuple):
    """Partly decided profiles. A skill that is neither `yes` nor `undecided` is "no"."""

    owners: Ints  # the row of points that the branch is for
    yes: Bools
    undecided: Bools

    def pick(self, rows: Ints | slice) -> "Branches":
        return Branches(self.owners[rows], self.yes[rows], self.undecided[rows])

    def on_their_own(self, rows: Ints) -> "Branches":
        """These branches, each as the root of a search of its own."""
        return Branches(np.arange(len(rows)), self.yes[rows], self.undecided[rows])


class Found(NamedTuple):
    """Whole profiles."""

    owners: Ints
    profiles: Bools
    distances: Floats


def joined(tables: Sequence[Table]) -> Table:
    """Named tuples of arrays, end to end."""
    return tables[0] if len(tables) == 1 else type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


class Search:
    """Applies the bounds in blocks, reporting `done` between them."""

    def __init__(self, bounds: Bounds, students: int, tick: Tick) -> None:
        self.bounds, self.tick = bounds, tick
        self.allowance = WORK + WORK_PER_STUDENT * students
        self.done = 0.0

    def blocks(self, rows: int) -> Iterator[slice]:
        for block in row_blocks(rows, self.bounds.cells, 3 * CACHE_CELLS // 4):
            self.tick(self.done)
            yield block

    def judge(self, aims: Aims, branches: Branches) -> Verdict:
        blocks = map(branches.pick, self.blocks(len(branches.owners)))
        return joined([self.bounds.judge(aims.pick(b.owners), b.yes, b.undecided) for b in blocks])

    def flips(self, points: Floats, profiles: Bools) -> Flips:
        return joined([self.bounds.flips(points[rows], profiles[rows]) for rows in self.blocks(len(points))])

    def decide_forced(self, points: Floats, ceilings: Floats) -> Branches:
        """A branch for each point, with every skill decided that needs no fork."""
        active = np.arange(len(points))
        branches = Branches(active, np.zeros(points.shape, bool), np.ones(points.shape, bool))
        aims = self.bounds.aims(points, ceilings)
        while len(active):
            verdict = self.judge(aims, branches.pick(active))
            forced = verdict.take | verdict.drop
            branches.yes[active] |= verdict.take
            branches.undecided[active] &= ~forced
            active = active[forced.any(axis=1) & branches.undecided[active].any(axis=1)]
        return branches

    def descend(
        self, points: Floats, branches: Branches, ceilings: Floats, width: int
    ) -> tuple[Found, Bools]:
        """Profiles within the ceilings, among them all that no change of one skill improves.

        Also says which points needed more than `width` open branches, and so may have missed some.
        """
        found, cut_short = [], np.zeros(len(points), bool)
        aims = self.bounds.aims(points, ceilings)
        while len(branches.owners):
            verdict = self.judge(aims, branches)
            within = verdict.bound <= ceilings[branches.owners] + TIE
            whole = ~branches.undecided.any(axis=1)
            done = np.flatnonzero(within & whole)
            found.append(Found(branches.owners[done], branches.yes[done], verdict.bound[done]))

            kept = np.flatnonzero(within & ~whole)
            # By owner and then bound. As one key it is nearly in order already, unlike lexsort's first.
            kept = kept[np.argsort(branches.owners[kept] + 1j * in_ties(verdict.bound[kept]), kind="stable")]
            owners = branches.owners[kept]
            fits = np.ones(len(kept), bool)
            fits[width:] = owners[width:] != owners[:-width]
            cut_short[owners[~fits]] = True
            branches = advance(self.bounds, branches, verdict, kept[fits])
        return joined(found), cut_short

    def widen(self, depths: Ints, attempt: Callable[[Ints, int], Bools]) -> Bools:
        """Calls `attempt(searches, width)`, which says which it cut short. Says which were never finished."""
        unfinished = np.ones(len(depths), bool)
        # Where the first width is too dear for everyone, a narrow search still improves on a guess.
        affordable = self.allowance // (depths.sum() * self.bounds.work + 1)
        for width in (min(WIDTHS[0], max(NARROWEST, int(affordable))), *WIDTHS[1:]):
            # The shallowest first. Those of one depth go together, or the order of the rows would matter.
            needed = np.cumsum(np.bincount(depths, depths * unfinished)) * width * self.bounds.work
            searches = np.flatnonzero(unfinished & (needed[depths] <= self.allowance))
            start, end = self.done, (self.done + 2) / 3
            for rows in row_blocks(len(searches), width * self.bounds.skills):
                unfinished[searches[rows]] = attempt(searches[rows], width)
                self.done = start + (end - start) * rows.stop / len(searches)
        return unfinished


def advance(bounds: Bounds, branches: Branches, verdict: Verdict, kept: Ints) -> Branches:
    """Decides the forced skills of the kept branches. One with none forks on its pivot."""
    owners, yes, undecided = branches.pick(kept)
    take = verdict.take.take(kept, axis=0)
    forced = take | verdict.drop.take(kept, axis=0)
    yes |= take
    undecided &= ~forced
    stuck = np.flatnonzero(~forced.any(axis=1))
    pivot = verdict.pivot[kept[stuck], None] == np.arange(bounds.skills)
    taken = bounds.prerequisites.completed(pivot)
    with_pivot = Branches(owners[stuck], yes[stuck] | taken, undecided[stuck] & ~taken)
    undecided[stuck] &= ~(pivot | bounds.prerequisites.after(pivot))
    return joined([Branches(owners, yes, undecided), with_pivot])
