"""A normal posterior for each student's strengths, by expectation propagation.

A student's strength on a skill is their general ability plus a part of the skill's own, and their strength
on an item is the mean over its skills. Each answer is summed up by a normal *site* on that strength. The
*cavity* is the posterior without that site: what all the other answers say. Everything is float32.
"""

from typing import NamedTuple

import numpy as np

from engine.common.arrays import Bools, Floats
from engine.methods.refinement.logistic import logistic
from engine.model.fitted import GradualModel

# The mean of a logistic curve over a normal is nearly a flatter curve (MacKay, 1992).
FLATTENING = 0.35
SUREST = 1e-4
ROUNDS = 4
CACHE_CELLS = 1 << 15  # blocks of this size stay in the processor's cache
LARGEST_OWN_SHARE = 0.8  # of what is known of a strength, that one answer is taken to supply


class Normal(NamedTuple):
    mean: Floats
    variance: Floats


class Response(NamedTuple):
    """What to expect of answers, given a normal belief about the strengths behind them."""

    share: Floats
    rise: Floats  # of the share, with the log odds
    known: Floats  # the chance of a right answer without guessing
    flattening: Floats


def skill_weights(q: Bools) -> Floats:
    """(items, skills): each row takes the mean over the item's skills."""
    return (q / q.sum(axis=1, keepdims=True)).astype(np.float32)


def response(model: GradualModel, strength: Normal) -> Response:
    flattening = 1 / np.sqrt(1 + FLATTENING * model.slopes**2 * strength.variance)
    known = logistic((model.slopes * strength.mean + model.intercepts) * flattening)
    earned = (1 - model.floors) * known
    share = (model.floors + earned).clip(SUREST, 1 - SUREST)
    return Response(share, earned * (1 - known) * flattening, known, flattening)


class Posterior:
    """For a block of students. It starts at the prior, and each `absorb` brings it nearer."""

    def __init__(self, shares: Floats, weights: Floats, own_variance: float) -> None:
        self.answered = (~np.isnan(shares)).astype(np.float32)
        self.shares, self.weights = np.fmax(shares, 0), weights
        by_skill = len(shares), weights.shape[1]
        self.general = Normal(np.zeros((len(shares), 1), np.float32), np.ones((len(shares), 1), np.float32))
        # The variance of an own part is that given the general ability, with which it falls by `coupling`.
        self.own = Normal(np.zeros(by_skill, np.float32), np.full(by_skill, own_variance, np.float32))
        self.coupling = np.zeros(by_skill, np.float32)
        self.site_precision, self.site_shift = np.zeros((2, *shares.shape), np.float32)
        self.on_items = self.strengths(weights)

    def strengths(self, weights: Floats) -> Normal:
        """(students, rows of `weights`): for each row, the weighted mean of the strengths on the skills."""
        general = (1 - self.coupling @ weights.T) ** 2 * self.general.variance
        return Normal(
            self.general.mean + self.own.mean @ weights.T, general + self.own.variance @ weights.T**2
        )

    def cavity(self) -> Normal:
        mean, variance = self.on_items
        wider = variance / np.maximum(1 - self.site_precision * variance, 1 - LARGEST_OWN_SHARE)
        return Normal(mean - wider * (self.site_shift - self.site_precision * mean), wider)

    def absorb(self, model: GradualModel, cavity: Normal, expected: Response) -> None:
        """Renews every site from the straight line that best fits its item over the cavity."""
        rise, spread = expected.rise * model.slopes, expected.share * (1 - expected.share)
        noise = np.maximum(spread - rise * rise * cavity.variance, (1 - LARGEST_OWN_SHARE) * spread)
        gain = rise * (self.answered * model.worth) / noise
        self.site_precision = gain * rise
        self.site_shift = self.site_precision * cavity.mean + gain * (self.shares - expected.share)
        self.newton_step(model.own_variance)

    def newton_step(self, own_variance: float) -> None:
        """With each shared item split among its skills the precision is an arrowhead, solved at once."""
        pull = (self.site_shift - self.site_precision * self.on_items.mean) @ self.weights
        precision = self.site_precision @ self.weights
        own_pull, diagonal = pull - self.own.mean / own_variance, precision + 1 / own_variance
        self.coupling = precision / diagonal
        variance = 1 / (1 + self.coupling.sum(axis=1, keepdims=True) / own_variance)
        step = variance * ((pull - self.coupling * own_pull).sum(axis=1, keepdims=True) - self.general.mean)
        self.general = Normal(self.general.mean + step, variance)
        self.own = Normal(
            self.own.mean + own_pull / diagonal - self.coupling * step,
            1 / (self.site_precision @ self.weights**2 + 1 / own_variance),
        )
        self.on_items = self.strengths(self.weights)


def posterior_of(model: GradualModel, shares: Floats, weights: Floats) -> Posterior:
    """Always the same rounds, so that no student's result depends on who else is in the block."""
    posterior = Posterior(shares, weights, model.own_variance)
    for _ in range(ROUNDS):
        cavity = posterior.cavity()
        posterior.absorb(model, cavity, response(model, cavity))
    return posterior
