"""Posteriors at any number of skills, by belief propagation between skills and rows.

Given ability only prerequisites link the skills beforehand, so propagation runs once for each ability on the
grid, and the results are weighed by their likelihoods. Treating ability as one more node is cheaper,
but drifts badly where items share skills. Arrays end in (abilities, students).
"""

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.methods.refinement.dina.ability import ABILITIES, SkillCurves, normalised
from engine.methods.refinement.dina.posterior import Posterior
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites

MOST_ROUNDS = 10
SETTLED = 0.002  # the mean change in the chances over a round
# Both mean certainty, and keep the arithmetic within what float32 can resolve.
EVIDENCE_RANGE = (-12, 20)
LOWEST_LOG_ODDS, SMALLEST_CHANCE, SMALLEST_RATIO = -40, 1e-25, 1e-6


class Propagation:
    def __init__(self, distinct_rows: Bools, prerequisites: Prerequisites = NO_PREREQUISITES) -> None:
        self.gates = gates_of(prerequisites)
        self.single = np.flatnonzero(distinct_rows.sum(axis=1) == 1)
        self.single_skills = distinct_rows[self.single].argmax(axis=1)
        # Each batch's rows, and their skills as (skills in a row, rows).
        self.batches = [
            (batch, np.nonzero(distinct_rows[batch])[1].reshape(len(batch), -1).T)
            for batch in batches(distinct_rows)
        ]
        # With no loop to go round, one sweep back and one on are exact.
        needs_two = (prerequisites.direct.sum(axis=1) > 1).any()
        self.rounds = MOST_ROUNDS if self.batches or needs_two else 1
        self.cells = len(ABILITIES) * int(distinct_rows.sum())

    def skill_chances(self, evidence: Floats, curves: SkillCurves) -> Floats:
        return self.posterior(evidence, curves).skills

    def posterior(self, evidence: Floats, curves: SkillCurves) -> Posterior:
        students, rows = evidence.shape
        ratios = np.exp(np.clip(evidence.T, *EVIDENCE_RANGE), order="C")[:, None]
        beliefs = np.repeat(curves.log_odds.T[..., None].astype(np.float32), students, axis=2)
        beliefs[self.single_skills] += evidence.T[self.single, None]
        messages = [np.zeros((*skills.shape, *beliefs.shape[1:]), np.float32) for _, skills in self.batches]
        gains = [ratios[batch] - 1 for batch, _ in self.batches]
        gates = [Gate(later, firsts, curves, students) for later, firsts in self.gates]

        has, one_ins = chances(beliefs), []
        for _ in range(self.rounds):
            one_ins = [
                send(beliefs, skills, message, gain)
                for (_, skills), message, gain in zip(self.batches, messages, gains, strict=True)
            ]
            for gate in reversed(gates):
                gate.send_back(beliefs)
            for gate in gates:
                gate.send_on(beliefs)
            before, has = has, chances(beliefs)
            before -= has
            if np.abs(before, out=before).mean() < SETTLED:
                break

        # Bethe's approximation to the likelihood at each ability.
        log_likelihood = np.zeros(beliefs.shape[1:]) + curves.log_chance_of_no_skill[:, None]
        able = np.empty((rows, *beliefs.shape[1:]), np.float32)
        for (batch, skills), one_in in zip(self.batches, one_ins, strict=True):
            every = 1 / one_in
            met = every * ratios[batch]
            totals = met + (1 - every)
            able[batch] = met / totals
            log_likelihood -= (len(skills) - 1) * np.log(totals).sum(axis=0)
        log_likelihood += (np.maximum(beliefs, LOWEST_LOG_ODDS) - np.log(has)).sum(axis=0)
        ready = [gate.finish(has, log_likelihood) for gate in gates]
        ability = normalised(log_likelihood, axis=0).astype(np.float32)
        ready_by_ability = np.tile(ability.sum(axis=1), (len(has), 1))
        for gate, chance in zip(gates, ready, strict=True):
            ready_by_ability[gate.later] = np.einsum("gan,an->ga", chance, ability)
        able[self.single] = has[self.single_skills]
        has *= ability
        return Posterior(
            has.sum(axis=1).T,
            np.einsum("dan,an->dn", able, ability).T,
            ready_by_ability.T,
            has.sum(axis=2).T,
        )


class Gate:
    """A factor that rules out each `later` skill without all of its `firsts`."""

    def __init__(self, later: Ints, firsts: Ints, curves: SkillCurves, students: int) -> None:
        self.later, self.firsts = later, firsts  # (gates,) and (skills needed, gates)
        self.lacking = chances(-curves.log_odds.T[later, :, None].astype(np.float32))  # if ready
        self.back = np.zeros((*firsts.shape, len(ABILITIES), students), np.float32)  # messages to `firsts`
        self.on = np.zeros(self.back.shape[1:], np.float32)  # and to `later`
        self.ratios = self.every = self.on

    def send_back(self, beliefs: Floats) -> None:
        """To `firsts` a gate is one more row, which is met if the student is ready."""
        own = np.minimum(beliefs[self.later] - self.on, -LOWEST_LOG_ODDS)
        self.ratios = (1 + np.exp(own)) * self.lacking
        if len(self.firsts) > 1:
            send(beliefs, self.firsts, self.back, np.maximum(self.ratios, SMALLEST_RATIO) - 1)
        else:
            message = np.log(self.ratios)[None]
            beliefs[self.firsts] += message - self.back
            self.back = message

    def send_on(self, beliefs: Floats) -> None:
        self.every = np.maximum(chances(beliefs[self.firsts] - self.back).prod(axis=0), SMALLEST_CHANCE)
        message = -np.log(1 + (1 - self.every) / (self.every * self.lacking))
        beliefs[self.later] += message - self.on
        self.on = message

    def finish(self, has: Floats, log_likelihood: Floats) -> Floats:
        """Adds its part of the likelihood, and gives the chance of being ready, which caps `has`."""
        met = self.every * self.ratios
        totals = met + (1 - self.every)
        log_likelihood += (np.log(self.every) - self.on - len(self.firsts) * np.log(totals)).sum(axis=0)
        ready = np.minimum(met / totals, has[self.firsts].min(axis=0))
        has[self.later] = np.minimum(has[self.later], ready)
        return ready


def gates_of(prerequisites: Prerequisites) -> list[tuple[Ints, Ints]]:
    """Skills with what they directly need, in batches that can go at once, and in teaching order."""
    direct, depths = prerequisites.direct, prerequisites.needs.sum(axis=1)
    found: list[tuple[Ints, Ints]] = []
    for depth in sorted(set(depths.tolist()) - {0}):
        skills = np.flatnonzero(depths == depth)
        for batch in batches(direct[skills], passed_over=0):
            found.append((skills[batch], np.nonzero(direct[skills[batch]])[1].reshape(len(batch), -1).T))
    return found


def send(beliefs: Floats, skills: Ints, messages: Floats, gains: Floats) -> Floats:
    """Renews a batch's `messages` to its skills, and the `beliefs` (log odds) with them.

    `gains` are the rows' likelihood ratios less 1. Returns 1 over the chance that each row is met, by all
    but its own answers.
    """
    against = beliefs.take(skills, axis=0)
    np.subtract(messages, against, out=against)
    each = one_over_chances(against, messages)
    with np.errstate(over="ignore"):  # to a chance of 0, which is near enough
        every = each.prod(axis=0)
    others = np.divide(each, every, out=each)
    others *= gains
    others += 1
    np.log(others, out=messages)
    beliefs[skills] = np.subtract(messages, against, out=against)
    return every


def one_over_chances(against: Floats, out: Floats) -> Floats:
    """From the log odds against. It is never infinite."""
    np.exp(against.clip(-np.inf, -LOWEST_LOG_ODDS, out=out), out=out)
    out += 1
    return out


def chances(log_odds: Floats) -> Floats:
    """The logistic function, never 0, in one array."""
    result = -log_odds
    return np.divide(1, one_over_chances(result, result), out=result)


def batches(distinct_rows: Bools, passed_over: int = 1) -> list[Ints]:
    """The rows, but for one size, in batches of one size that share no skill and so can go at once."""
    sizes = distinct_rows.sum(axis=1)
    found = []
    for size in sorted(set(sizes.tolist()) - {passed_over}):
        chosen = np.flatnonzero(sizes == size)
        batch_of = np.empty_like(chosen)
        taken = np.zeros((distinct_rows.shape[1], len(chosen)), bool)
        for place, skills in enumerate(distinct_rows[chosen]):
            batch_of[place] = taken[skills].any(axis=0).argmin()
            taken[skills, batch_of[place]] = True
        found += [chosen[batch_of == batch] for batch in range(batch_of.max() + 1)]
    return found
