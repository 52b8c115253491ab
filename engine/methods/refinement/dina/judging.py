"""What a fitted all-or-nothing model says of students."""

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress
from engine.methods.refinement.answers import Answers
from engine.methods.refinement.dina.model import Dina
from engine.methods.refinement.logistic import logistic, logit
from engine.model.estimate import Estimate
from engine.model.fitted import DinaModel
from engine.model.scores import Scores

SUREST = 1e-6


def judge(saved: DinaModel, scores: Scores, answers: Answers, progress: Progress) -> Estimate:
    model, shape = Dina.of(saved, answers.q), (len(answers.patterns), len(answers.skills))
    chances, profiles = np.empty(shape, np.float32), np.empty(shape, bool)
    for rows in model.q_index.blocks(len(chances)):
        progress(rows.start / len(chances), "Weighing each student's answers")
        evidence = model.evidence(*answers.credit(answers.patterns[rows]))
        chances[rows] = model.q_index.inference.skill_chances(evidence, model.curves).clip(0, 1)
        profiles[rows] = model.most_likely(evidence, chances[rows])
    skills = len(scores.skills)
    has = answers.for_everyone(chances, skills, 0.5)
    without, with_it = success_rates(saved, scores).astype(np.float32)
    expected = without + has * (with_it - without)
    return Estimate(saved, None, answers.for_everyone(profiles, skills, False), has, expected)


def success_rates(model: DinaModel, scores: Scores) -> Floats:
    """(2, skills): the share earned without the skill, and with it where the other skills are in place."""
    on_offer = scores.q[model.items] * scores.points[model.items, None]
    total = on_offer.sum(axis=0)
    return np.array([model.guess, 1 - model.slip]) @ on_offer / np.where(total > 0, total, np.nan)


def predicted_answers(saved: DinaModel, answers: Answers, students: Ints, progress: Progress) -> Floats:
    """(students, items): the share to expect on each item, given the student's other answers."""
    model, able = Dina.of(saved, answers.q), np.empty((len(students), len(answers.q)))
    for rows in model.q_index.blocks(len(students)):
        progress(rows.start / len(students), "Comparing the models")
        credit = answers.credit(students[rows])
        by_row = model.q_index.inference.posterior(model.evidence(*credit), model.curves).able
        log_odds = logit(by_row.clip(SUREST, 1 - SUREST))[:, model.q_index.row_of]
        able[rows] = logistic(log_odds - model.items.evidence(*credit))
    return saved.guess + able * (1 - saved.slip - saved.guess)
