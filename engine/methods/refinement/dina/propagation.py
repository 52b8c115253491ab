"""Posteriors at any number of skills, by belief propagation between skills and rows.

Given ability the skills are independent beforehand, so propagation runs once for each ability on the
grid, and the results are weighed by their likelihoods. Treating ability as one more node is cheaper,
but drifts badly where items share skills. Arrays end in (abilities, students).
"""

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.methods.refinement.dina.ability import ABILITIES, SkillCurves, normalised
from engine.methods.refinement.dina.posterior import Posterior

MOST_ROUNDS = 10
SETTLED = 0.002  # the mean change in the chances over a round
# Both mean certainty, and keep the arithmetic within what float32 can resolve.
EVIDENCE_RANGE = (-12, 20)
LOWEST_LOG_ODDS = -40


class Propagation:
    def __init__(self, distinct_rows: Bools) -> None:
        self.single = np.flatnonzero(distinct_rows.sum(axis=1) == 1)
        self.single_skills = distinct_rows[self.single].argmax(axis=1)
        # Each batch's rows, and their skills as (skills in a row, rows).
        self.batches = [
            (batch, np.nonzero(distinct_rows[batch])[1].reshape(len(batch), -1).T)
            for batch in batches(distinct_rows)
        ]
        self.cells = len(ABILITIES) * int(distinct_rows.sum())

    def posterior(self, evidence: Floats, curves: SkillCurves) -> Posterior:
        students, rows = evidence.shape
        ratios = np.exp(np.clip(evidence.T, *EVIDENCE_RANGE), order="C")[:, None]
        beliefs = np.repeat(curves.log_odds.T[..., None].astype(np.float32), students, axis=2)
        beliefs[self.single_skills] += evidence.T[self.single, None]
        messages = [np.zeros((*skills.shape, *beliefs.shape[1:]), np.float32) for _, skills in self.batches]
        able = np.empty((rows, *beliefs.shape[1:]), np.float32)

        has = chances(beliefs)
        for _ in range(MOST_ROUNDS):
            # Bethe's approximation to the likelihood at each ability.
            log_likelihood = np.zeros(beliefs.shape[1:]) + curves.log_chance_of_no_skill[:, None]
            for (batch, skills), message in zip(self.batches, messages, strict=True):
                able[batch], totals = send(beliefs, skills, message, ratios[batch])
                log_likelihood -= (len(skills) - 1) * np.log(totals).sum(axis=0)
            before, has = has, chances(beliefs)
            if np.abs(has - before).mean() < SETTLED:
                break

        log_likelihood += (np.maximum(beliefs, LOWEST_LOG_ODDS) - np.log(has)).sum(axis=0)
        ability = normalised(log_likelihood, axis=0).astype(np.float32)
        able[self.single] = has[self.single_skills]
        has *= ability
        return Posterior(
            has.sum(axis=1).T,
            np.einsum("dan,an->dn", able, ability).T,
            ability.sum(axis=1),
            has.sum(axis=2).T,
        )


def send(beliefs: Floats, skills: Ints, messages: Floats, ratios: Floats) -> tuple[Floats, Floats]:
    """Renews a batch's `messages` to its skills, and the `beliefs` (log odds) with them.

    Returns the chance that each row is met, and the likelihood of its answers against "not met".
    """
    without = beliefs[skills] - messages
    each = chances(without)
    every = each.prod(axis=0)
    others = np.divide(every, each, out=each)
    np.log(others * ratios + (1 - others), out=messages)
    beliefs[skills] = without + messages
    met = every * ratios
    totals = met + (1 - every)
    return met / totals, totals


def chances(log_odds: Floats) -> Floats:
    """The logistic function, never 0, in one array."""
    result = np.maximum(log_odds, LOWEST_LOG_ODDS)
    np.exp(np.negative(result, out=result), out=result)
    result += 1
    return np.divide(1, result, out=result)


def batches(distinct_rows: Bools) -> list[Ints]:
    """The rows of several skills, in batches of one size that share no skill and so can go at once."""
    sizes = distinct_rows.sum(axis=1)
    found = []
    for size in sorted(set(sizes.tolist()) - {1}):
        chosen = np.flatnonzero(sizes == size)
        batch_of = np.empty_like(chosen)
        taken = np.zeros((distinct_rows.shape[1], len(chosen)), bool)
        for place, skills in enumerate(distinct_rows[chosen]):
            batch_of[place] = taken[skills].any(axis=0).argmin()
            taken[skills, batch_of[place]] = True
        found += [chosen[batch_of == batch] for batch in range(batch_of.max() + 1)]
    return found
