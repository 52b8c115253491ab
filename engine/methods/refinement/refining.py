"""From the fitted model to each student's profile, and how far to trust it."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Floats, label_rows
from engine.common.progress import Progress, portion
from engine.common.words import counted
from engine.methods.centres import starting_centres
from engine.methods.levels import calls_from_profiles
from engine.methods.refinement.answers import Answers, gather_answers
from engine.methods.refinement.dina.fitting import fit_dina
from engine.methods.refinement.dina.model import Dina
from engine.model.fitted import DinaModel
from engine.model.levels import Level
from engine.model.partition import Fit, Partition
from engine.model.scores import Scores

FEWEST_STUDENTS = 10
FEWEST_ITEMS_A_SKILL = 1.5  # on average
# A skill that misses either of these has too few items to be judged.
FEWEST_ANSWERS_TO_JUDGE, LEAST_OFTEN_RIGHT = 3, 0.8


def refine(scores: Scores, published: Partition, progress: Progress) -> Partition:
    """`published` is the result of empty k-means, which stands where there is too little to work on."""
    if reason := obstacle(scores):
        return replace(published, notes=(*published.notes, f"The groups were not refined: {reason}."))
    answers = gather_answers(scores, portion(progress, 0, 0.05))
    start = published.calls == Level.MASTERED
    mastery = (start[scores.tested].sum(axis=0) + 1) / (scores.tested.sum() + 2)
    # The fit passes over its sample about ten times, and then every student is judged once.
    fitted = 0.05 + 0.9 * len(answers.sample) / (len(answers.sample) + len(answers.patterns) / 10)
    model = fit_dina(answers, mastery[answers.skills], portion(progress, 0.05, fitted))
    judged = judge(scores, answers, model, portion(progress, fitted, 0.95))
    assert judged.probabilities is not None
    profiles = judged.calls == Level.MASTERED
    right, too_few = trust(scores, judged.probabilities, profiles, portion(progress, 0.95, 0.98))
    slip, guess = np.full((2, len(scores.q)), np.nan)
    slip[model.items], guess[model.items] = model.slip, model.guess
    moved = int(((profiles != start) & (scores.answered > 0)).any(axis=1).sum())
    students = counted(int(scores.tested.sum()), "student")
    note = f"Refinement moved {moved:,} of {students} to a different pattern of skills."
    return replace(judged, notes=(*published.notes, note), fit=Fit(slip, guess, right, too_few, moved))


def obstacle(scores: Scores) -> str:
    """Why refinement cannot run, or nothing if it can."""
    tested = int(scores.tested.sum())
    if tested < FEWEST_STUDENTS:
        return (
            f"learning how each item behaves takes the answers of at least {FEWEST_STUDENTS} students, "
            f"and this test has {tested}"
        )
    most_answers = scores.answered.max(axis=0)
    if most_answers[most_answers > 0].mean() < FEWEST_ITEMS_A_SKILL:
        return "most skills have only one score for each student, so a slip cannot be told from a gap"
    return ""


def predict(model: DinaModel, scores: Scores, progress: Progress) -> Partition:
    answers = gather_answers(scores, portion(progress, 0, 0.1), model.items)
    return judge(scores, answers, model, portion(progress, 0.1, 1))


def judge(scores: Scores, answers: Answers, saved: DinaModel, progress: Progress) -> Partition:
    """Equal answers are judged once."""
    model = Dina.of(saved, answers.q)
    shape = scores.capability.shape
    # Nothing is known of a skill that nobody was tested on.
    probabilities, profiles, centres = np.full(shape, 0.5), np.zeros(shape, bool), np.empty(shape)
    for rows in model.q_index.blocks(len(answers.patterns)):
        progress(rows.start / len(answers.patterns), "Weighing each student's answers")
        students = answers.patterns[rows]
        evidence = model.evidence(*answers.credit(students))
        chances = model.q_index.inference.posterior(evidence, model.curves).skills.astype(float).clip(0, 1)
        probabilities[students[:, None], answers.skills] = chances
        profiles[students[:, None], answers.skills] = model.most_likely(evidence, chances)
        centres[students] = starting_centres(profiles[students], scores.q)
    twins = answers.patterns[answers.pattern_of]
    repeats = np.flatnonzero(twins != np.arange(len(twins)))
    for result in (probabilities, profiles, centres):
        result[repeats] = result[twins[repeats]]
    return Partition(
        label_rows(profiles), calls_from_profiles(profiles), (), probabilities, centres, model=saved
    )


def trust(scores: Scores, probabilities: Floats, profiles: Bools, progress: Progress) -> tuple[Floats, Bools]:
    """For each skill, how often the calls that are shown should be right, and whether items are too few."""
    right, usual_answers = np.full(len(scores.skills), np.nan), np.zeros(len(scores.skills))
    for skill in range(len(scores.skills)):
        progress(skill / len(scores.skills), "Judging how far to trust each skill")
        shown = scores.answered[:, skill] > 0
        if shown.any():
            has = probabilities[shown, skill]
            # Sorted, so that not even the rounding depends on the order of the rows.
            right[skill] = np.sort(np.where(profiles[shown, skill], has, 1 - has)).mean()
            usual_answers[skill] = np.median(scores.answered[shown, skill])
    return right, (usual_answers < FEWEST_ANSWERS_TO_JUDGE) | (right < LEAST_OFTEN_RIGHT)
