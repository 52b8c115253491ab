"""What can be said of a student's distance to starting centres without visiting each one."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Bools, Floats, Ints
from engine.methods.centres import TIE, from_numbers, to_numbers, whole_units
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites

# Far below a tie, and far above the error of double precision.
NOISE = 1e-12
FAR = 1e30  # beyond any distance
MOST_DENSE_CELLS = 2500  # past this, skipping a matrix's zeros repays the loading of SciPy

Product = Callable[[NDArray], NDArray]


class Verdict(NamedTuple):
    """On partly decided profiles, one a row."""

    bound: Floats  # no way of deciding the rest comes nearer; exact once every skill is decided
    take: Bools  # undecided skills that must be "yes"
    drop: Bools  # undecided skills that must be "no"
    pivot: Ints  # the undecided skill on which most hangs


class Aims(NamedTuple):
    """What is searched for, one a row."""

    weight: Floats  # (rows, skills) in column order, as is `target`
    target: Floats
    ceilings: Floats

    def pick(self, rows: Ints) -> "Aims":
        return Aims(
            self.weight.T.take(rows, axis=1).T, self.target.T.take(rows, axis=1).T, self.ceilings[rows]
        )


class Answerable(NamedTuple):
    """A ready item waits for one undecided skill, and an unsure item for several."""

    is_ready: Floats  # (rows, kinds): 0 or 1
    is_unsure: Floats
    sure: Ints  # (rows, skills): a count of items
    ready: Ints
    unsure: Ints


class Flips(NamedTuple):
    """On whole profiles, one a row."""

    distances: Floats
    flipped: Floats  # (rows, skills): at most the distance with that one skill changed, if it may be
    distinct: Bools  # each of the profile's skills helps to answer an item, or is needed by one that does


def in_ties(distances: Floats) -> Floats:
    """Distances in whole ties, so that rounding error cannot reorder equal ones."""
    # The offset keeps simple fractions away from the edge between two whole numbers.
    ties = distances / TIE
    ties += 0.381966
    return np.floor(ties, out=ties)


def weighted_square(gaps: Floats, weight: Floats) -> Floats:
    """In place."""
    gaps *= gaps
    gaps *= weight
    return gaps


def one_more(gaps: Floats, twice: int, weight: Floats) -> Floats:
    """In place: the rise in the weighted square with an item more (`twice` is 2) or fewer (-2)."""
    gaps *= twice
    gaps += 1
    gaps *= weight
    return gaps


def product_with(matrix: NDArray) -> Product:
    """`rows @ matrix` in the matrix's type. Quickest on rows in column order."""
    if matrix.size <= MOST_DENSE_CELLS:
        dense = matrix.T.astype(np.float32)
        return lambda rows: (dense @ rows.T).T.astype(matrix.dtype, copy=False)
    from scipy.sparse import csr_array

    sparse = csr_array(matrix.T)
    return lambda rows: (sparse @ rows.T).T


class Bounds:
    """Works in items: a skill adds `weight * (answerable items - target) ** 2` to the squared distance.

    An item of several points counts as that many items. Every profile given, whole or partly decided,
    must keep to the prerequisites.
    """

    def __init__(
        self,
        q: Bools,
        scale: Floats,
        points: Floats,
        prerequisites: Prerequisites = NO_PREREQUISITES,
        keeps_local_bests: bool = False,
    ) -> None:
        """`keeps_local_bests` spares every profile that no change of one skill improves."""
        self.prerequisites, self.keeps_local_bests = prerequisites, keeps_local_bests
        self.skills, units, shared = q.shape[1], whole_units(points), q.sum(axis=1) > 1
        self.step = scale / np.maximum(units @ q, 1)  # how far one item moves a centre
        self.own_items = (units[~shared] @ q[~shared]).astype(np.float32)
        # Shared items that need the same skills are one kind.
        kinds = Counter[int]()
        for kind, count in zip(to_numbers(q[shared]), units[shared].tolist(), strict=True):
            kinds[kind] += count
        needs = from_numbers(list(kinds), self.skills)
        self.needs = needs.T.astype(np.float32, order="C")  # (skills, kinds)
        self.items = needs * np.array(list(kinds.values()), np.float32)[:, None]  # (kinds, skills)
        # A "no" counts as this many undecided skills, which is more than any item needs.
        widest = int(needs.sum(axis=1).max(initial=0))
        self.ruled_out = np.min_scalar_type((widest + 1) ** 2).type(widest + 1)
        self.cells = max(self.needs.shape)  # in the widest array, for one row
        self.work = self.cells * (0.5 + self.skills / 100)  # of judging one row; products grow faster
        # Sums in single precision are quick. Lowering each term by this share keeps them lower bounds.
        self.rounding = (sum(self.needs.shape) + 2) * 2.0**-23

    @cached_property
    def summing(self) -> tuple[Product, Product]:
        """Over each kind's skills, and over each skill's shared items."""
        return product_with(self.needs), product_with(self.items)

    @cached_property
    def counting(self) -> tuple[Product, Product]:
        """The same, in the narrowest whole numbers that will do."""
        most_items = int((self.own_items + self.items.sum(axis=0, dtype=float)).max(initial=0))
        items = self.items.astype(np.min_scalar_type(most_items))
        return product_with(self.needs.astype(self.ruled_out.dtype)), product_with(items)

    def aims(self, points: Floats, ceilings: Floats) -> Aims:
        weight, target = self.in_items(np.asfortranarray(points))
        return Aims(weight, target, ceilings)

    def in_items(self, points: Floats) -> tuple[Floats, Floats]:
        """Each skill's weight and target. Both are 0 without evidence."""
        return ~np.isnan(points) * self.step**2, np.fmax(points, 0) / self.step

    def rounded(self, points: Floats) -> Bools:
        """A first guess. A skill without evidence is "yes", since its partners may need it."""
        with_half_the_shared_items = (self.own_items + self.items.sum(axis=0) / 2) * self.step
        yes = np.isnan(points) | (points > with_half_the_shared_items / 2 + TIE)
        if not self.prerequisites:
            return yes
        # Each "yes" votes for all that its skill needs, and each "no" against all that need its skill.
        needs = self.prerequisites.weights
        return yes + yes @ needs > ~yes + ~yes @ needs.T

    def judge(self, aims: Aims, yes: Bools, undecided: Bools) -> Verdict:
        """A skill is forced if the other choice would pass the ceiling, or is worse whatever the rest.

        A search spends its time here, so arrays are in column order, and are reused to stay in the cache.
        """
        weight, target, ceilings = aims
        allowed, undecided = np.asfortranarray(yes | undecided), np.asfortranarray(undecided)
        items, zero = self.answerable(allowed, undecided), np.zeros_like(weight)

        # With "yes", the answerable items overshoot the target by between these two.
        least = items.sure + items.ready * undecided - target
        most = items.sure + items.ready + items.unsure - target
        as_no = target**2 * weight
        best_as_yes = weighted_square(np.minimum(np.maximum(least, zero), most), weight)
        lean = as_no - best_as_yes
        best_as_yes += np.minimum(lean, zero) * undecided
        bound = best_as_yes.sum(axis=1)

        # What changing a skill from "no" to "yes" does to the distance lies between these two.
        most_change = weighted_square(np.maximum(-least, most), weight)
        most_change -= as_no
        most_change -= self.least_on_partners(one_more(most, -2, weight), items, zero)
        least_change = self.least_on_partners(one_more(least, 2, weight), items, zero)
        least_change -= lean
        room = (ceilings + TIE - bound)[:, None]
        never_helps, always_helps = self.sure_changes(least_change, most_change, undecided)
        take, drop = self.implied(always_helps | (lean > room), never_helps | (lean < -room), undecided)

        # Forking on a skill that both leans one way and sways its partners prunes soonest.
        stake = np.subtract(most_change, least_change, out=most_change)
        stake *= np.abs(lean, out=lean) + 0.01
        pivot = (in_ties(stake + 1) * undecided).argmax(axis=1)
        return Verdict(bound, np.ascontiguousarray(take), np.ascontiguousarray(drop), pivot)

    def answerable(self, allowed: Bools, undecided: Bools) -> Answerable:
        by_kind, by_skill = self.counting
        lacking = by_kind(undecided + self.ruled_out * ~allowed)
        is_ready, is_unsure = lacking == 1, (lacking > 1) & (lacking < self.ruled_out)
        sure, ready, unsure = (
            by_skill(kinds.view(np.uint8)) for kinds in (lacking == 0, is_ready, is_unsure)
        )
        sure += self.own_items.astype(sure.dtype) * allowed
        return Answerable(is_ready.astype(np.float32), is_unsure.astype(np.float32), sure, ready, unsure)

    def least_on_partners(self, cost: Floats, items: Answerable, zero: Floats) -> Floats:
        """The least that a skill's "yes" adds through its partners, at their `cost` an item. In place."""
        by_kind, by_skill = self.summing
        spare = abs(cost)
        spare *= self.rounding
        lowered = np.subtract(cost, spare, out=spare).astype(np.float32)
        on_ready, on_unsure = by_kind(lowered), by_kind(np.minimum(lowered, np.zeros_like(lowered)))
        on_ready *= items.is_ready
        on_unsure *= items.is_unsure
        on_ready += on_unsure
        # That has each skill as its own partner.
        np.minimum(cost, zero, out=spare)
        spare *= items.unsure
        cost *= items.ready
        return np.subtract(np.subtract(by_skill(on_ready), cost, out=cost), spare, out=cost)

    def sure_changes(self, least: Floats, most: Floats, undecided: Bools) -> tuple[Bools, Bools]:
        """The skills whose "yes" never helps and always helps, given the `least` and `most` that it adds.

        A "yes" opens the way to the skills that need it, and takes with it those that it needs.
        """
        if self.prerequisites:
            opened, taken = np.minimum(least + NOISE, 0), np.maximum(most + 2 * TIE, 0)
            if self.keeps_local_bests:
                opened, taken = np.sign(opened) * FAR, np.sign(taken) * FAR
            needs = self.prerequisites.needs.astype(float)
            least, most = least + (opened * undecided) @ needs, most + (taken * undecided) @ needs.T
        return least > -NOISE, most < -TIE - NOISE

    def implied(self, take: Bools, drop: Bools, undecided: Bools) -> tuple[Bools, Bools]:
        """A "no" spreads to the skills that need it, and a "yes" to those that it needs. "No" prevails."""
        take, drop = take & undecided, drop & undecided
        if not self.prerequisites:
            return take & ~drop, drop
        drop |= self.prerequisites.after(drop) & undecided
        return self.prerequisites.completed(take & ~drop) & undecided, drop

    def flips(self, points: Floats, profiles: Bools) -> Flips:
        weight, target = self.in_items(points)
        lacking = ~profiles @ self.needs
        answerable, ready = (lacking == 0).astype(np.float32), (lacking == 1).astype(np.float32)
        items = answerable @ self.items + self.own_items * profiles
        distances = (weight * (items - target) ** 2) @ np.ones(self.skills)
        slope = 2 * weight * (items - target)
        # Exact, except that two items which move one partner are counted as if they moved two.
        lost = (answerable * ((weight - slope) @ self.needs)) @ self.items + (weight - slope) * self.own_items
        gained = (ready * ((weight + slope) @ self.needs)) @ self.items + (weight + slope) * self.own_items
        moved = np.where(profiles, items, ready @ self.items + self.own_items)
        change = np.where(profiles, lost, gained) + weight * moved * (moved - 1)
        if self.prerequisites:
            change[~self.prerequisites.changeable(profiles)] = np.inf
        distinct = (self.prerequisites.completed(items > 0) == profiles).all(axis=1)
        return Flips(distances, distances[:, None] + change, distinct)

    def possible_kinds(self, allowed: Bools) -> Bools:
        return ~allowed @ self.needs == 0

    def with_partners(self, chosen: Bools, kinds: Bools) -> Bools:
        """The chosen skills, and those that share an item of these kinds with one."""
        return chosen | (((chosen @ self.needs) * kinds) @ self.items > 0)
