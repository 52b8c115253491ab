"""What can be said of a student's distance to starting centres without visiting each one."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.methods.centres import TIE, from_numbers, to_numbers, whole_units
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites

# Far below a tie, and far above the error of double precision.
NOISE = 1e-12
FAR = 1e30  # beyond any distance


class Verdict(NamedTuple):
    """On partly decided profiles, one a row."""

    bound: Floats  # no way of deciding the rest comes nearer; exact once every skill is decided
    take: Bools  # undecided skills that must be "yes"
    drop: Bools  # undecided skills that must be "no"
    pivot: Ints  # the undecided skill on which most hangs


class Flips(NamedTuple):
    """On whole profiles, one a row."""

    distances: Floats
    flipped: Floats  # (rows, skills): at most the distance with that one skill changed, if it may be
    distinct: Bools  # each of the profile's skills helps to answer an item, or is needed by one that does


def in_ties(distances: Floats) -> Floats:
    """Distances in whole ties, so that rounding error cannot reorder equal ones."""
    # The offset keeps simple fractions away from the edge between two whole numbers.
    return np.floor(distances / TIE + 0.381966)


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
        self.cells = max(self.needs.shape)  # in the widest array, for one row
        self.work = self.cells * (0.5 + self.skills / 100)  # of judging one row; products grow faster
        # Sums in single precision are quick. Lowering each term by this share keeps them lower bounds.
        self.rounding = (sum(self.needs.shape) + 2) * 2.0**-23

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

    def judge(self, points: Floats, yes: Bools, undecided: Bools, ceilings: Floats) -> Verdict:
        """A skill is forced if the other choice would pass the ceiling, or is worse whatever the rest."""
        weight, target = self.in_items(points)
        allowed = yes | undecided
        lacking = (undecided + np.float32(2 * self.skills) * ~allowed) @ self.needs
        # A ready item waits for one undecided skill, and an unsure item for several.
        ready = (lacking == 1).astype(np.float32)
        unsure = ((lacking > 1) & (lacking <= self.skills)).astype(np.float32)
        sure_items = (lacking == 0) @ self.items + self.own_items * allowed
        ready_items, unsure_items = ready @ self.items, unsure @ self.items

        # With "yes", the answerable items overshoot the target by between these two.
        least = sure_items + ready_items * undecided - target
        most = sure_items + ready_items + unsure_items - target
        as_no = weight * target**2
        best_as_yes = weight * np.minimum(np.maximum(least, 0), most) ** 2
        worst_as_yes = weight * np.maximum(-least, most) ** 2
        lean = as_no - best_as_yes
        bound = (best_as_yes + np.minimum(lean, 0) * undecided) @ np.ones(self.skills)

        def least_on_partners(cost: Floats) -> Floats:
            """The least that a skill's "yes" adds through its partners, at their `cost` an item."""
            if_ready = (cost - self.rounding * abs(cost)).astype(np.float32)
            by_kind = ready * (if_ready @ self.needs) + unsure * (np.minimum(if_ready, 0) @ self.needs)
            return by_kind @ self.items - cost * ready_items - np.minimum(cost, 0) * unsure_items

        # What changing a skill from "no" to "yes" does to the distance lies between these two.
        least_change = least_on_partners(weight * (2 * least + 1)) - lean
        most_change = worst_as_yes - as_no - least_on_partners(weight * (1 - 2 * most))
        room = (ceilings + TIE - bound)[:, None]
        never_helps, always_helps = self.sure_changes(least_change, most_change, undecided)
        take, drop = self.implied(always_helps | (lean > room), never_helps | (-lean > room), undecided)
        # Forking on a skill that both leans one way and sways its partners prunes soonest.
        stake = (np.abs(lean) + 0.01) * (most_change - least_change)
        return Verdict(bound, take, drop, (in_ties(stake + 1) * undecided).argmax(axis=1))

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
