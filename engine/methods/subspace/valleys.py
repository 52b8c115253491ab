"""The scan of a histogram for valleys, after Nugent, Ayers and Dean (2009)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from math import sqrt

from engine.model.levels import ROUNDING

# In standard errors. It is above the usual 2 because the scan picks the highest and lowest bars.
BEYOND_CHANCE = 2.2


@dataclass(frozen=True)
class Valley:
    """Positions are indices into the bars that were scanned."""

    left_peak: int
    first_low: int
    last_low: int  # the same as first_low, unless a run of bars is equally low
    right_peak: int
    may_be_chance: bool

    def among(self, places: Sequence[int]) -> "Valley":
        """The same valley, where each scanned bar stands at its place among other bars."""
        bars = self.left_peak, self.first_low, self.last_low, self.right_peak
        left, first, last, right = (places[bar] for bar in bars)
        return Valley(left, first, last, right, self.may_be_chance)


def scan(counts: Sequence[int], depth: float) -> Iterator[Valley]:
    """The valleys whose fall and rise each exceed `depth`, a share of the students, however narrow."""
    needed = depth * sum(counts) + ROUNDING
    peak = low = 0
    for bar, count in enumerate(counts):
        fallen = counts[peak] - counts[low] > needed
        at_top = bar + 1 == len(counts) or counts[bar + 1] < count
        if fallen and count - counts[low] > needed:
            if at_top:
                yield valley_between(counts, peak, bar)
                peak = low = bar
        elif count > counts[peak] or (count == counts[peak] and bar == peak + 1):
            peak = low = bar
        elif count < counts[low]:
            low = bar


def valley_between(counts: Sequence[int], left_peak: int, right_peak: int) -> Valley:
    lowest = min(counts[left_peak:right_peak])
    runs = groupby(range(left_peak, right_peak), key=counts.__getitem__)
    floor = max((list(bars) for count, bars in runs if count == lowest), key=len)
    lower_peak = min(counts[left_peak], counts[right_peak])
    may_be_chance = lower_peak - lowest < BEYOND_CHANCE * sqrt(lower_peak + lowest)
    return Valley(left_peak, floor[0], floor[-1], right_peak, may_be_chance)


def deepest_dip(counts: Sequence[int]) -> float:
    """The depth threshold, as a share of the students, from which the scan finds nothing."""
    before, after = accumulate(counts, max), reversed(list(accumulate(reversed(counts), max)))
    dips = (min(left, right) - count for left, count, right in zip(before, counts, after, strict=True))
    return max(dips) / max(sum(counts), 1)
