"""Which groups' figures are withheld while names are hidden.

A group of under ten shows none. Nor may they follow by subtraction, so wherever a total could be shown, the
parts of it that are withheld are at least two and hold at least ten students.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from engine.common.arrays import Bools, Ints

SMALLEST_SHOWN = 10
WITHHELD_NOTE = "Withheld, to protect a small group"
WHY_WITHHELD = (
    f"With names hidden, a group of under {SMALLEST_SHOWN} shows no figures, "
    "and nor does a group from which they could be worked out."
)


def crossed(partitions: Sequence[Ints], count: int) -> Ints:
    """A label for each combination that occurs, in the order of the first partition, then the second."""
    labels = np.zeros(count, np.intp)
    for places in partitions:
        labels = np.unique(labels * (places.max(initial=0) + 1) + places, return_inverse=True)[1]
    return labels


def is_within(labels: Ints, wider: Ints) -> bool:
    """Whether the students who share a label always share the wider one."""
    return bool((label_of_each(labels, wider)[labels] == wider).all())


def label_of_each(labels: Ints, values: Ints) -> Ints:
    """For each label, the value of one of the rows that have it."""
    found = np.zeros(labels.max(initial=-1) + 1, np.intp)
    found[labels] = values
    return found


class Cells:
    """The groups that roster columns cut the students into, and the totals that those add up to."""

    def __init__(self, partitions: Sequence[Ints], others: Sequence[Ints], students: int) -> None:
        """`others` are the roster's other columns. A class lies within a school, whose total is known."""
        self.of_student = labels = crossed(partitions, students)
        self.count = int(labels.max(initial=-1)) + 1
        within = [*partitions, *(other for other in others if is_within(labels, other))]
        axes = [label_of_each(labels, places) for places in within]
        own = axes[: len(partitions)]
        margins = [(), *combinations(axes, 1), *combinations(axes, 2)]
        margins += combinations(own, max(len(own) - 1, 0))
        totals = {each.tobytes(): each for each in (crossed(margin, self.count) for margin in margins)}
        # For each kind of total, the one that each cell is part of.
        self.totals = [each for each in totals.values() if each.max(initial=0) + 1 < self.count]
        # Such a cell is a total itself, so withholding it would hide nothing.
        self.is_total = np.zeros(self.count, bool)
        for total in self.totals:
            self.is_total |= np.bincount(total)[total] == 1
        # Ties go by the first member, so that the same groups under other columns are treated alike.
        self.first_member = np.unique(labels, return_index=True)[1]

    def withheld(self, has_figure: Bools) -> Bools:
        """For each cell. `has_figure` is for each student."""
        sizes = np.bincount(self.of_student[has_figure], minlength=self.count)
        hidden = (sizes > 0) & (sizes < SMALLEST_SHOWN)
        order = np.lexsort((self.first_member, sizes, self.is_total))
        order = order[sizes[order] > 0]
        while hidden.any() and (
            self._cover(hidden, sizes, order, np.zeros(self.count, bool))
            or self._cover(hidden, sizes, order, self._solvable(hidden))
        ):
            pass
        return hidden

    def _cover(self, hidden: Bools, sizes: Ints, order: Ints, solvable: Bools) -> bool:
        """Adds to `hidden` the smallest further part of each total that gives too much away, if any does."""
        before = hidden.sum()
        for total in sorted(self.totals, key=lambda total: -total.max()):
            secret = hidden & ~(self.is_total & (sizes >= SMALLEST_SHOWN))
            parts, students = np.bincount(total, secret), np.bincount(total, secret * sizes)
            gives_away = (parts == 1) | ((parts > 0) & (students < SMALLEST_SHOWN))
            gives_away[total[solvable]] = True
            spare = order[~hidden[order] & gives_away[total[order]]]
            hidden[spare[np.unique(total[spare], return_index=True)[1]]] = True
        return bool(hidden.sum() > before)

    def _solvable(self, hidden: Bools) -> Bools:
        """The withheld cells that several totals together determine: no change to one leaves all as is."""
        solvable, cells = np.zeros(self.count, bool), np.flatnonzero(hidden & ~self.is_total)
        if len(self.totals) < 3 or len(cells) == 0:
            return solvable
        from scipy.sparse import csr_array, hstack
        from scipy.sparse.linalg import lsqr

        rows = np.arange(len(cells))
        sums = hstack([csr_array((np.ones(len(cells)), (rows, total[cells]))) for total in self.totals])
        change = np.random.default_rng(0).normal(size=len(cells))
        unseen = change - sums @ lsqr(sums, change, atol=1e-12, btol=1e-12)[0]
        solvable[cells] = np.abs(unseen) < 1e-7
        return solvable
