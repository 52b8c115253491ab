"""Fits the model by EM."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Floats
from engine.common.progress import Progress, portion
from engine.methods.refinement.answers import Answers
from engine.methods.refinement.dina.ability import (
    LOG_WEIGHTS,
    SkillCurves,
    newton_step,
    starting_curves,
)
from engine.methods.refinement.dina.items import Items, discounted, estimate_items, starting_items, tally
from engine.methods.refinement.dina.model import Dina
from engine.methods.refinement.logistic import logistic, logit
from engine.model.fitted import DinaModel
from engine.model.prerequisites import Prerequisites

MOST_STEPS = 60
SETTLED = 1e-3  # the most that any chance moved in a step
LONGEST_EXTRAPOLATION = 8
LARGEST_JUMP = 1.0  # of any log odds in an extrapolation


def first_guess(answers: Answers, profiles: Bools, prerequisites: Prerequisites) -> DinaModel:
    """From the rough `profiles` of a few students."""
    ready = ~prerequisites.after(~profiles)
    curves = starting_curves((profiles.sum(axis=0) + 1) / (ready.sum(axis=0) + 2))
    return saved(answers, starting_items(len(answers.q)), curves, prerequisites)


def saved(answers: Answers, items: Items, curves: SkillCurves, prerequisites: Prerequisites) -> DinaModel:
    return DinaModel(
        answers.items, items.slip, items.guess, items.worth, curves.intercepts, curves.slopes, prerequisites
    )


def fit_dina(answers: Answers, start: DinaModel, progress: Progress) -> DinaModel:
    model = Dina.of(start, answers.q)
    path: list[Dina] = []
    for step in range(MOST_STEPS):
        if len(path) == 3:
            model, path = squarem_step(*path), []
        # The number of steps is not known, so each covers a tenth of what is left.
        covered = portion(progress, 1 - 0.9**step, 1 - 0.9 ** (step + 1))
        before, model = model, em_step(model, answers, covered)
        if np.abs(chances(model) - chances(before)).max() < SETTLED:
            break
        path.append(model)
    return saved(answers, discounted(model.items, answers.counts), model.curves, start.prerequisites)


def fit_skills_only(answers: Answers, known: DinaModel, progress: Progress) -> DinaModel:
    """How many have each skill, where it is known how the items behave."""
    model = Dina.of(known, answers.q)
    for step in range(MOST_STEPS):
        covered = portion(progress, 1 - 0.9**step, 1 - 0.9 ** (step + 1))
        before, model = model, replace(model, curves=em_step(model, answers, covered).curves)
        if np.abs(chances(model) - chances(before)).max() < SETTLED:
            break
    return replace(known, intercepts=model.curves.intercepts, slopes=model.curves.slopes)


def em_step(model: Dina, answers: Answers, progress: Progress) -> Dina:
    """One step of EM."""
    q_index = model.q_index
    tallies = np.zeros((5, len(answers.q)))
    students, masters = np.zeros((2, *model.curves.log_odds.shape))
    for rows in q_index.blocks(len(answers.sample)):
        progress(rows.start / len(answers.sample), "Learning how each item behaves")
        right, wrong = answers.credit(answers.sample[rows])
        posterior = q_index.inference.posterior(model.evidence(right, wrong), model.curves)
        tallies += tally(right, wrong, posterior.able[:, q_index.row_of])
        students += posterior.ready_by_ability
        masters += posterior.masters_by_ability
    return Dina(q_index, estimate_items(tallies, answers.q), newton_step(model.curves, students, masters))


def chances(model: Dina) -> Floats:
    has = logistic(model.curves.log_odds)
    if prerequisites := model.q_index.prerequisites:
        # A curve settles slowly, and hardly matters, at abilities where few students are ready for its skill.
        has *= np.exp(np.log(has) @ prerequisites.weights.T + (LOG_WEIGHTS - LOG_WEIGHTS.max())[:, None])
    return np.concatenate([model.items.slip, model.items.guess, has.ravel()])


def squarem_step(first: Dina, second: Dina, third: Dina) -> Dina:
    """Carries on along the path of three successive models (SQUAREM), as plain EM crawls on real tests."""
    one, two, three = (
        np.concatenate([logit(m.items.slip), logit(m.items.guess), m.curves.intercepts, m.curves.slopes])
        for m in (first, second, third)
    )
    step, bend = two - one, three - 2 * two + one
    length = np.clip(np.linalg.norm(step) / (np.linalg.norm(bend) + 1e-12), 1, LONGEST_EXTRAPOLATION)
    ahead = np.clip(one + 2 * length * step + length**2 * bend, three - LARGEST_JUMP, three + LARGEST_JUMP)
    rates, curves = np.split(ahead, [2 * len(third.items.slip)])
    slip, guess = logistic(rates).reshape(2, -1)
    return Dina(
        third.q_index, replace(third.items, slip=slip, guess=guess), SkillCurves(*curves.reshape(2, -1))
    )
