"""Change on a skill that comes by degrees, between two tests that the gradual model judged.

Those who cross the pass mark are mostly those who stood just under it, so two states would miss half of them.
Here a student's strength is the log odds of their expected share, less the mark's. The later strength is a
line in the earlier one plus normal scatter, and each student is updated as in a Kalman filter.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.methods.refinement.logistic import logistic

PRIOR_STUDENTS = 10  # how many the line's slope and scatter are worth, before the students are seen
PRIOR_SHIFT = 1.0  # likewise, the cohort's shift for a part of it
PRIOR_LAG = 3.0  # likewise, that a part has no lag of its own
LEAST_SCATTER = 0.05  # of the earlier strengths' standard deviation
HIDDEN_SCATTER = 0.6  # likewise: short tests can hide this much
LEAST_INFORMATION = 0.05  # that a test adds, as a share of what the cohort alone says
MODEL_ERROR = 0.05  # in the gain, which no number of students removes
SLOPES = 0.2, 2.0
Z = 1.645  # for a 90% range
NODES = 12


def normal_cdf(z: Floats) -> Floats:
    from scipy.special import ndtr  # a single test is analysed without loading SciPy

    return ndtr(z)


def own_evidence(means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Undoes the pull towards the cohort: what one test alone says of each strength, and its variance."""
    middle, cohort = means.mean(), means.var() + variances.mean()
    noise = 1 / np.maximum(1 / variances - 1 / cohort, LEAST_INFORMATION / cohort)
    return middle + (means - middle) * (1 + noise / cohort), noise


@dataclass(frozen=True, eq=False)
class Growth:
    means: Floats  # (students,): the earlier strength
    variances: Floats
    seen: Floats  # (students,): the later one, by `own_evidence`
    noise: Floats
    scores: Floats  # (students,): on the later test
    mark: float  # the pass mark's log odds
    shift: float = 0.0
    slope: float = 1.0
    scatter: float = 0.0  # a variance

    def fitted(self, shift_worth: float = 0) -> "Growth":
        """The present line is the prior."""
        count, weights = len(self.means), 1 / self._unexplained
        weights = weights / weights.mean()
        apart, off = self.means - weights @ self.means / count, self._residuals
        breadth = weights @ apart**2 + PRIOR_STUDENTS * self._breadth
        slope = float(np.clip(self.slope + weights @ (apart * off) / breadth, *SLOPES))
        turned = (slope - self.slope) * (weights @ self.means) / count
        line = replace(self, slope=slope, shift=self.shift + weights @ off / (count + shift_worth) - turned)
        excess = line._residuals**2 - line._unexplained
        # Less its standard error, since scatter that is only noise would count as gains and losses.
        more = np.average(excess, weights=weights**2) - line._unexplained.mean() * np.sqrt(2 / count)
        scatter = self.scatter + more * count / (count + PRIOR_STUDENTS)
        return replace(line, scatter=max(scatter, LEAST_SCATTER**2 * self._breadth))

    def part(self, entries: Ints) -> "Growth":
        """It is taken to be like the whole until its own answers say otherwise."""
        own = {
            name: getattr(self, name)[entries] for name in ("means", "variances", "seen", "noise", "scores")
        }
        part = replace(self, **own).fitted(PRIOR_SHIFT)
        # The model reads a skill partly from the others, which hides some of the gain of a group that was
        # retaught this one alone. Their mean score does not.
        hidden = (part._lag - self._lag) * len(entries) / (len(entries) + PRIOR_LAG)
        return replace(part, seen=part.seen + hidden, shift=part.shift + hidden)

    def for_individuals(self) -> "Growth":
        """The fitted scatter is too small to judge one student by, since two tests' errors are alike."""
        return replace(self, scatter=max(self.scatter, HIDDEN_SCATTER**2 * self._breadth))

    @cached_property
    def _lag(self) -> float:
        """The further shift at which the line predicts the mean score."""
        damping = 1 / np.sqrt(1 + np.pi / 8 * (self._unexplained - self.noise))
        lag = 0.0
        for _ in range(3):
            shares = logistic((self.shift + lag + self.slope * self.means + self.mark) * damping)
            lag += np.clip((self.scores - shares).sum() / (shares * (1 - shares) * damping).sum(), -1, 1)
        return float(lag)

    @cached_property
    def _breadth(self) -> float:
        return float(self.means.var() + self.variances.mean())

    @cached_property
    def _residuals(self) -> Floats:
        return self.seen - self.shift - self.slope * self.means

    @cached_property
    def _unexplained(self) -> Floats:
        return self.slope**2 * self.variances + self.scatter + self.noise

    @cached_property
    def after(self) -> tuple[Floats, Floats]:
        """The mean and variance of the later strength, given both tests."""
        kept = self.noise / self._unexplained
        return self.seen - kept * self._residuals, self.noise * (1 - kept)

    @cached_property
    def states(self) -> Floats:
        """(4, students) posteriors: still lacks, gained, lost, kept."""
        pull = self.slope * self.variances / self._unexplained
        first = np.sqrt(self.variances * (1 - pull * self.slope))
        second = np.sqrt(self.after[1])
        had, has = (self.means + pull * self._residuals) / first, self.after[0] / second
        both = both_above(had, has, pull * self.noise / (first * second))
        then, now = normal_cdf(had), normal_cdf(has)
        both = np.clip(both, np.maximum(then + now - 1, 0), np.minimum(then, now))
        return np.stack([1 - then - now + both, now - both, then - both, both])

    @property
    def gain(self) -> float:
        lacks, gained, _, _ = self.states.sum(axis=1).tolist()
        return gained / max(lacks + gained, 1e-9)

    def gain_range(self) -> tuple[float, float]:
        """For the error in the line, and in which of the students near the mark crossed it."""
        error = Z / np.sqrt((1 / self._unexplained).sum())
        low = replace(self, shift=self.shift - error).gain
        high = max(replace(each, shift=self.shift + error).gain for each in (self, self.for_individuals()))
        gained, lacked = self.states[1], max(self.states[:2].sum(), 1e-9)
        luck = float(np.hypot(Z * np.sqrt((gained * (1 - gained)).sum()) / lacked, MODEL_ERROR))
        below, above = np.hypot([self.gain - low, high - self.gain], luck).tolist()
        return max(self.gain - below, 0), min(self.gain + above, 1)


def both_above(one: Floats, other: Floats, correlation: Floats) -> Floats:
    """The bivariate normal distribution function, by Sheppard's integral."""
    widest = np.arcsin(np.minimum(correlation, 1 - 1e-6))
    nodes, weights = quadrature()
    sine = np.sin(widest * nodes[:, None])
    total = weights @ np.exp((2 * one * other * sine - (one**2 + other**2)) / (2 - 2 * sine**2))
    return normal_cdf(one) * normal_cdf(other) + total * widest / (4 * np.pi)


@cache
def quadrature() -> tuple[Floats, Floats]:
    """Gauss and Legendre's nodes, moved to lie from 0 to 1, and their weights."""
    nodes, weights = np.polynomial.legendre.leggauss(NODES)
    return (nodes + 1) / 2, weights
