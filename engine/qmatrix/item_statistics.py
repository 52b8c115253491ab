"""Classical item analysis: how hard each item was, and how well it goes with the rest of the test."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, ratio, row_blocks
from engine.common.progress import Progress, silent
from engine.model.qmatrix import QMatrix
from engine.model.results import Results

STEP = "Checking the items"
NO_SPREAD = 1e-12
CACHE_CELLS = 1 << 15


@dataclass(frozen=True, eq=False)
class ItemStatistics:
    """Points are measured from each item's mean, so that an easy booklet makes nobody look strong."""

    results: Results
    students: Ints
    is_used: Bools  # (items,): part of the test's total
    scored: Ints  # (items,): the students with a score
    means: Floats  # (items,): the mean share, NaN with no score
    discrimination: Floats  # (items,): the correlation with the points on the other items, or NaN
    reliability: float  # Cronbach's alpha, or NaN
    surplus: Floats  # (students,): points above the means of the items that each has a score on
    on_offer: Floats  # (students,): the points that those items are worth

    def strength_without(self, item: int) -> Floats:
        """Each student's surplus on the other items, for each point on offer. NaN with no score on `item`."""
        own = self.results.shares[self.students, item] - self.means[item]
        worth = self.results.maxima[item] * self.is_used[item]
        return ratio(self.surplus - own * worth, self.on_offer - worth)


def item_statistics(
    results: Results, q: QMatrix | None, students: Ints | None = None, progress: Progress = silent
) -> ItemStatistics:
    """An item that is left out gets figures of its own, and counts towards no other's."""
    students = np.arange(len(results.shares)) if students is None else students
    is_used = np.array([q is None or item not in q.left_out for item in results.items], bool)
    worth, width = results.maxima * is_used, len(is_used)
    blocks = list(row_blocks(len(students), width, CACHE_CELLS))
    scored, earned = np.zeros(width, np.int64), np.zeros(width)
    for rows in blocks:
        progress(0.2 * rows.start / len(students), STEP)
        shares = results.shares[students[rows]]
        scored += len(shares) - np.isnan(shares).sum(axis=0, dtype=np.int32)
        earned += np.fmax(shares, 0).sum(axis=0, dtype=float)
    means = ratio(earned, scored)

    surplus, on_offer = np.zeros((2, len(students)))
    moments, common = np.zeros((6, width)), np.zeros(2)
    for rows in blocks:
        progress(0.2 + 0.8 * rows.start / len(students), STEP)
        shares = results.shares[students[rows]]
        known = (~np.isnan(shares)).astype(float)
        own = (np.fmax(shares, 0) - np.nan_to_num(means)) * known
        surplus[rows], on_offer[rows] = own @ worth, known @ worth
        common += alpha_terms(surplus[rows], own**2 @ worth**2, known @ is_used)
        others = on_offer[rows, None] - worth
        if (alone := others <= NO_SPREAD).any():
            known[alone], own[alone], others[alone] = 0, 0, 1
        rest = known * (surplus[rows, None] - own * worth) / others
        pairs = ((known, known), (own, known), (rest, known), (own, own), (rest, rest), (own, rest))
        moments += [np.einsum("ij,ij->j", *pair) for pair in pairs]
    reliability = float(ratio(common[:1], common[1:])[0])
    return ItemStatistics(
        results, students, is_used, scored, means, correlations(moments), reliability, surplus, on_offer
    )


def alpha_terms(totals: Floats, squares: Floats, lengths: Floats) -> tuple[float, float]:
    """Alpha's numerator and denominator, student by student, since their tests may differ in length."""
    long_enough = lengths > 1
    totals, squares, lengths = totals[long_enough], squares[long_enough], lengths[long_enough]
    return float(((totals**2 - squares) * lengths / (lengths - 1)).sum()), float((totals**2).sum())


def correlations(moments: Floats) -> Floats:
    """From rows that hold the count and the sums of x, y, xx, yy and xy. NaN where either is constant."""
    x, y, xx, yy, xy = moments[1:] / np.maximum(moments[0], 1)
    spread = (xx - x**2) * (yy - y**2)
    return np.where(spread > NO_SPREAD, (xy - x * y) / np.sqrt(np.maximum(spread, NO_SPREAD)), np.nan)
