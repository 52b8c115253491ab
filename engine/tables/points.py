"""Students' totals as the gradebook has them, and the items on which a group lost most."""

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.model.levels import ROUNDING, is_needed
from engine.model.results import points_text
from engine.pipeline.analysis import Analysis

MOST_MISSED = 4
LONGEST_ITEM = 28


class Points:
    def __init__(self, analysis: Analysis) -> None:
        self.results, self.grouping = analysis.results, analysis.grouping
        left_out = analysis.project.q.left_out if analysis.project.q else ()
        self.worth = np.where([item in left_out for item in self.results.items], 0, self.results.maxima)
        self.q = self.grouping.scores.q.astype(np.float32)
        self.has_skill = self.q.any(axis=1)

    def totals(self, students: Ints) -> tuple[Floats, Floats]:
        """The points earned, and those on offer in the items that each student has a score for."""
        shares = self.results.shares[students]
        known = ~np.isnan(shares)
        return np.where(known, shares, 0) @ self.worth, known @ self.worth

    def totals_in_words(self, students: Ints, joint: str = "/") -> list[str]:
        if self.grouping.is_standing:  # its items come from several tests, and nobody sat them as one
            return [""] * len(students)
        earned, offered = (points.tolist() for points in self.totals(students))
        return [
            f"{points_text(some)}{joint}{points_text(most)}" if most else ""
            for some, most in zip(earned, offered, strict=True)
        ]

    def missed_most(self, students: Ints) -> str:
        """The items that at least half of those who met them lost points on. Needed skills break ties."""
        shares = self.results.shares[students]
        missed, met = (shares < 1 - ROUNDING).sum(axis=0), (shares >= 0).sum(axis=0)
        needing = self.q @ is_needed(self.grouping.levels[students]).sum(axis=0)
        ranked = np.lexsort((-needing, -missed))
        shown = ranked[((2 * missed >= met) & (missed > 0) & self.has_skill)[ranked]][:MOST_MISSED].tolist()
        return ", ".join(f"{item_label(self.results.items[n])} ({missed[n]:,} of {met[n]:,})" for n in shown)


def item_label(item: str) -> str:
    """A quiz tool heads a column with the whole question, and the current standing puts the test first."""
    return item if len(item) <= LONGEST_ITEM else f"{item[: LONGEST_ITEM - 9]}…{item[-8:]}"


def percents(shares: Floats) -> Ints:
    """Halves round up. NaN gives -1."""
    return np.where(np.isnan(shares), -1, shares * 100 + (0.5 + ROUNDING)).astype(np.intp)
