"""Each skill's scores as the bars that are scanned and drawn."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.common.progress import Progress, portion, silent
from engine.methods.subspace.marks import ScoreSteps, usual_marks
from engine.methods.subspace.points import DECIMALS
from engine.methods.subspace.valleys import Valley, deepest_dip
from engine.model.levels import ROUNDING
from engine.model.scores import Scores

FEW_OFF_STEPS = 0.05
EVENED_SHARE = 0.5  # of the depth threshold: what must be left of a valley once its bars are evened out


@dataclass(frozen=True, eq=False)
class Distribution:
    """One skill's scores in order, so that counting a band needs no pass over the students."""

    values: Floats  # the different scores, rising
    below: Ints  # (values + 1,): the students under each value, then all who have a score
    without_score: int
    marks: ScoreSteps
    in_marks: bool  # everyone had as many points on offer, and every score is a multiple of 1 / marks.steps

    @property
    def students(self) -> int:
        return int(self.below[-1])

    @property
    def share_off_steps(self) -> float:
        is_off = ~is_on_steps(self.values, self.marks)
        return float(np.diff(self.below)[is_off].sum() / max(self.students, 1))

    def mean_between(self, low: float, high: float | None) -> float | None:
        first, last = np.searchsorted(self.values, np.array([low, high or 2]) - ROUNDING)
        students = np.diff(self.below[first : last + 1])
        return float(np.average(self.values[first:last], weights=students)) if last > first else None

    def counts_between(self, cuts: Floats) -> Ints:
        """The students under the first cut, between each two, and from the last on."""
        passed = self.below[np.searchsorted(self.values, cuts - ROUNDING)]
        return np.diff(passed, prepend=0, append=self.students)


@dataclass(frozen=True, eq=False)
class Histogram:
    """A bar for each bin in which a possible score falls."""

    distribution: Distribution
    bin_width: float
    bins: tuple[int, ...]  # each bar's bin, counted from 0
    starts: Floats  # (bars - 1,): the score at which each bar after the first begins
    # (bars, 2): each bar's lowest and highest possible score, in steps. None where scores fall anywhere.
    steps: Ints | None

    @cached_property
    def counts(self) -> tuple[int, ...]:
        return tuple(self.distribution.counts_between(self.starts).tolist())

    @cached_property
    def deepest_dip(self) -> float:
        return deepest_dip(self.counts)

    @cached_property
    def as_drawn(self) -> "Histogram":
        """Rounding serves the scan. Where it moves more than a few students, the eye gets true scores."""
        if self.steps is None or self.distribution.share_off_steps <= FEW_OFF_STEPS:
            return self
        return plain_histogram(self.distribution, self.bin_width)

    def dips(self, valley: Valley, depth: float) -> bool:
        """Thirteen items put two scores in some bins and one in others, which alone is no valley."""
        if self.steps is None:
            return True
        held = self.steps[:, 1] - self.steps[:, 0] + 1
        evened = self.counts / held * held.mean()
        lower_peak = min(evened[valley.left_peak], evened[valley.right_peak])
        floor = evened[valley.left_peak : valley.right_peak].min()
        return bool(lower_peak - floor > EVENED_SHARE * depth * self.distribution.students)

    def counts_among(self, capability: Floats) -> Ints:
        """The bars for only some of the students."""
        return np.bincount(band_of(capability, self.starts) + 1, minlength=len(self.bins) + 1)[1:]


def band_of(capability: Floats, cuts: Floats | tuple[float, ...]) -> Ints:
    """0 for the lowest band, and -1 with no evidence. A score at a cut belongs above it."""
    bands = np.searchsorted(np.subtract(cuts, ROUNDING), capability.round(DECIMALS), side="right")
    return np.where(np.isnan(capability), -1, bands)


def students_between(capability: Floats, cuts: Floats | tuple[float, ...], index: int) -> Ints:
    """The students in one band, given the cutpoints, or in one bar, given a histogram's starts."""
    return np.flatnonzero(band_of(capability, cuts) == index)


def distributions(scores: Scores, progress: Progress = silent) -> tuple[Distribution, ...]:
    found = []
    for skill, marks in enumerate(usual_marks(scores, portion(progress, 0, 0.5))):
        progress(0.5 + 0.5 * skill / len(scores.skills), "Counting the scores")
        found.append(distribution_of(scores.capability[:, skill], scores.offered[:, skill], marks))
    return tuple(found)


def distributions_among(
    students: Ints, scores: Scores, whole: tuple[Distribution, ...], progress: Progress
) -> tuple[Distribution, ...]:
    """Of some students, on the same steps as everyone's."""
    if len(students) == len(scores.tested):
        return whole
    found = []
    for skill, marks in enumerate(each.marks for each in whole):
        progress(skill / len(whole), "Counting the scores")
        found.append(
            distribution_of(scores.capability[students, skill], scores.offered[students, skill], marks)
        )
    return tuple(found)


def distribution_of(capability: Floats, offered: Floats, marks: ScoreSteps) -> Distribution:
    known = offered > 0
    values, counts = np.unique(capability[known].round(DECIMALS), return_counts=True)
    in_marks = bool(
        known.any() and np.allclose(offered[known], marks.points) and is_on_steps(values, marks).all()
    )
    return Distribution(values, np.concatenate([[0], counts.cumsum()]), int((~known).sum()), marks, in_marks)


def is_on_steps(values: Floats, marks: ScoreSteps) -> Bools:
    return np.abs(values - np.rint(values * marks.steps) / marks.steps) <= ROUNDING


def plain_histogram(distribution: Distribution, bin_width: float) -> Histogram:
    bins = range(ceil(1 / bin_width - ROUNDING))
    return Histogram(distribution, bin_width, tuple(bins), np.array(bins[1:]) * bin_width, None)


def histogram_of(distribution: Distribution, bin_width: float) -> Histogram:
    steps, bin_count = distribution.marks.steps, ceil(1 / bin_width - ROUNDING)
    short_test = steps * bin_width < 1 - ROUNDING
    if not (short_test or distribution.in_marks):
        return plain_histogram(distribution, bin_width)
    # Each score counts as the nearest possible one, so a few odd scores cannot open a valley.
    possible = np.arange(steps + 1)
    bin_of = np.minimum((possible / steps / bin_width + ROUNDING).astype(int), bin_count - 1)
    bins, first, held = np.unique(bin_of, return_index=True, return_counts=True)
    spans = np.column_stack([first, first + held - 1])
    return Histogram(distribution, bin_width, tuple(bins.tolist()), (first[1:] - 0.5) / steps, spans)
