"""Fits the model that the user asked for, or the one that better predicts answers that it has not seen."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress, portion
from engine.methods.nearest import nearest_profiles
from engine.methods.refinement.answers import Answers
from engine.methods.refinement.dina import judging as dina
from engine.methods.refinement.dina.fitting import first_guess, fit_dina
from engine.methods.refinement.gradual import judging as gradual
from engine.methods.refinement.gradual.fitting import fit_gradual
from engine.methods.scoring import score
from engine.model.fitted import DinaModel, GradualModel
from engine.model.scores import Scores
from engine.model.settings import ALL_OR_NOTHING, GRADUAL

STARTING_STUDENTS = 64
TRIAL_ANSWERS_AN_ITEM = 600
TRIAL_STEPS = 10  # the gradual model needs more only where it fits badly
# With rates this far apart the test was built to diagnose, and any lead will do. One class seldom shows more.
SHARP_GAP = 0.7
FLATTERY = 0.5  # in log likelihood, for each skill


def fit_model(
    choice: str, scores: Scores, answers: Answers, pass_marks: tuple[float, ...], progress: Progress
) -> DinaModel | GradualModel:
    if choice == GRADUAL:
        return fit_gradual(answers, progress)
    trial = replace(answers, enough=min(answers.enough, TRIAL_ANSWERS_AN_ITEM))
    start = from_empty_kmeans(scores, trial, portion(progress, 0, 0.1))
    model, rest = fit_dina(trial, start, portion(progress, 0.1, 0.3)), portion(progress, 0.4, 1)
    if choice != ALL_OR_NOTHING and not suits(model, scores, trial, pass_marks, portion(progress, 0.3, 0.4)):
        return fit_gradual(answers, rest)
    return model if len(trial.sample) == len(answers.sample) else fit_dina(answers, model, rest)


def from_empty_kmeans(scores: Scores, answers: Answers, progress: Progress) -> DinaModel:
    """A start needs only the share with each skill, which the nearest centres of a few students give."""
    few = answers.sample[:: -(-len(answers.sample) // STARTING_STUDENTS)]
    profiles = nearest_profiles(
        score(
            scores.shares[few],
            scores.q,
            scores.skills,
            points=scores.points,
            prerequisites=scores.prerequisites,
        ),
        progress,
        roughly=True,
    )
    return first_guess(answers, profiles[:, answers.skills], scores.prerequisites.on(answers.skills))


def suits(
    model: DinaModel, scores: Scores, answers: Answers, pass_marks: tuple[float, ...], progress: Progress
) -> bool:
    """Whether all-or-nothing is the better model of this test."""
    rates = dina.success_rates(model, scores) - pass_marks
    without, with_it = np.median(rates[:, answers.skills], axis=1)
    if not without < 0 <= with_it:
        return False  # "has it" would only mean "is in the stronger half"
    leads = leads_over_gradual(model, answers, progress)
    if with_it - without >= SHARP_GAP:
        return bool(leads.sum() > 0)
    # Its curves for each skill were fitted to these very students, which flatters it.
    return bool(leads.sum() - FLATTERY * len(answers.skills) > leads.std() * np.sqrt(len(leads)))


def leads_over_gradual(model: DinaModel, answers: Answers, progress: Progress) -> Floats:
    """(sample,): in log likelihood, when each answer is left out and predicted from the student's others."""
    rival, progress = fit_gradual(answers, progress, TRIAL_STEPS), portion(progress, 1, 1)
    students, shares = answers.sample, answers.of(answers.sample)
    lead = log_loss(shares, predicted_answers(rival, answers, students, progress))
    lead -= log_loss(shares, predicted_answers(model, answers, students, progress))
    return np.nansum(lead, axis=1)


def predicted_answers(
    model: DinaModel | GradualModel, answers: Answers, students: Ints, progress: Progress
) -> Floats:
    """(students, items): the share to expect on each item, given the student's other answers."""
    if isinstance(model, DinaModel):
        return dina.predicted_answers(model, answers, students, progress)
    return gradual.predicted_answers(model, answers, students, progress)


def log_loss(shares: Floats, predicted: Floats) -> Floats:
    return -(shares * np.log(predicted) + (1 - shares) * np.log(1 - predicted))
