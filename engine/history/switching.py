"""Change on a skill that students have or lack: how many gained or lost it, allowing for chance.

Each student has a probability of having had the skill, and a likelihood ratio from the later test: their
odds on it over the cohort's. Both come from any model's probabilities. Taking the first as the student's own
prior keeps the estimate fair for a group that was picked for its low scores.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Floats, Ints

SUREST = 0.999  # no model is trusted further
LOG_ODDS_STEP = 0.2  # students this close are counted together
PRIOR_GAINERS, PRIOR_KEEPERS = 2.0, 6.0  # how many students the priors are worth
LEAST_PRIOR = 0.03
MOST_ROUNDS, SETTLED = 500, 1e-4
RANGE = (0.05, 0.95)
# The items' behaviour was estimated too, which the likelihood ignores. Tempering it allows for that.
TEMPER = 0.5


@dataclass(frozen=True)
class Rates:
    gain: float  # of those who lacked the skill
    loss: float  # of those who had it

    def states(self, before: Floats, ratio: Floats) -> Floats:
        """(4, students) posteriors: still lacks, gained, lost, kept."""
        weights = np.array(joint(before, ratio, self.gain, self.loss))
        return weights / weights.sum(axis=0)


@dataclass(frozen=True, eq=False)
class Switching:
    before: Floats  # (students,): the probability of having had the skill
    ratios: Floats
    prior: Rates

    @cached_property
    def _bins(self) -> "Bins":
        return binned(self.before, self.ratios)

    @cached_property
    def rates(self) -> Rates:
        return fit_rates(self._bins, self.prior)

    def part(self, entries: Ints) -> "Switching":
        """It is taken to be like the whole until its own answers say otherwise."""
        return Switching(self.before[entries], self.ratios[entries], self._as_prior)

    @cached_property
    def _as_prior(self) -> Rates:
        return Rates(*np.clip([self.rates.gain, self.rates.loss], LEAST_PRIOR, 1 - LEAST_PRIOR).tolist())

    def for_individuals(self) -> "Switching":
        return self

    @cached_property
    def states(self) -> Floats:
        return self.rates.states(clipped(self.before), self.ratios)

    @property
    def gain(self) -> float:
        return self.rates.gain

    def gain_range(self) -> tuple[float, float]:
        return gain_range(self.before, self._bins, self.rates, self.prior)


class Bins(NamedTuple):
    """The distinct pairs, after rounding, and how many students have each."""

    before: Floats
    ratio: Floats
    counts: Floats


def joint(before: Floats, ratio: Floats, gain: Floats | float, loss: Floats | float) -> list[Floats]:
    lacked = 1 - before
    return [lacked * (1 - gain), lacked * gain * ratio, before * loss, before * (1 - loss) * ratio]


def clipped(probabilities: Floats) -> Floats:
    return probabilities.astype(float).clip(1 - SUREST, SUREST)


def likelihood_ratios(probabilities: Floats) -> Floats:
    """`probabilities` are those of everyone who has evidence on the skill in one test."""
    own = clipped(probabilities)
    return own / (1 - own) * (1 - own.mean()) / own.mean()


def least_movement(before: Floats, after: Floats) -> Rates:
    """The fewest gains or losses that explain the change in the cohort's share.

    As a prior it says that skills are seldom lost, and decides where a test puts everyone on one side.
    """
    had, has = float(clipped(before).mean()), float(clipped(after).mean())
    gain, loss = np.clip([(has - had) / (1 - had), (had - has) / had], LEAST_PRIOR, 1 - LEAST_PRIOR)
    return Rates(float(gain), float(loss))


def binned(before: Floats, ratio: Floats) -> Bins:
    before = clipped(before)
    first, second = (np.rint(np.log(odds) / LOG_ODDS_STEP) for odds in (before / (1 - before), ratio))
    _, pairs, counts = np.unique(first * 1000 + second, return_inverse=True, return_counts=True)
    return Bins(np.bincount(pairs, before) / counts, np.bincount(pairs, ratio) / counts, counts.astype(float))


def fit_rates(bins: Bins, prior: Rates) -> Rates:
    """The posterior mode, by EM."""
    rates = prior
    for _ in range(MOST_ROUNDS):
        lacks, gained, lost, kept = (rates.states(bins.before, bins.ratio) @ bins.counts).tolist()
        last, rates = (
            rates,
            Rates(
                (gained + PRIOR_GAINERS * prior.gain) / (lacks + gained + PRIOR_GAINERS),
                (lost + PRIOR_KEEPERS * prior.loss) / (lost + kept + PRIOR_KEEPERS),
            ),
        )
        if abs(rates.gain - last.gain) + abs(rates.loss - last.loss) < SETTLED:
            break
    return rates


def gain_range(before: Floats, bins: Bins, rates: Rates, prior: Rates) -> tuple[float, float]:
    """The middle 90% of the gain's posterior, on a grid around the fitted `rates`."""
    lacked, had = float((1 - before).sum()), float(before.sum())
    gains, losses = around(rates.gain, lacked, 60), around(rates.loss, had, 16)
    lacks, gained, lost, kept = joint(bins.before, bins.ratio, gains[:, None, None], losses[:, None])
    likelihood = (lacks + gained) + (lost + kept)  # so that only one sum spans the whole grid
    log = TEMPER * (np.log(likelihood, out=likelihood).reshape(-1, len(bins.counts)) @ bins.counts)
    log = log.reshape(len(gains), len(losses))
    log += log_prior(gains, prior.gain, PRIOR_GAINERS)[:, None] + log_prior(losses, prior.loss, PRIOR_KEEPERS)
    density = np.exp(log - log.max()).sum(axis=1)
    low, high = np.interp(RANGE, (density.cumsum() - density / 2) / density.sum(), gains).tolist()
    # A share at the very end of the scale is always outside the middle of a posterior.
    near_end = (high - low) / 3
    low, high = min(low, rates.gain), max(high, rates.gain)
    return (0.0 if low < near_end else low), (1.0 if 1 - high < near_end else high)


def around(rate: float, students: float, points: int) -> Floats:
    reach = 8 / np.sqrt(students + 1)
    low, high = max(rate - reach, 0), min(rate + reach, 1)
    return low + np.arange(0.5, points) * ((high - low) / points)


def log_prior(rates: Floats, mode: float, worth: float) -> Floats:
    return worth * (mode * np.log(rates) + (1 - mode) * np.log1p(-rates))
