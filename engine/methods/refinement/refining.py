"""Learns how each item behaves, and judges each student by it."""

from engine.common.progress import Progress, portion
from engine.methods.refinement.answers import Answers, gather_answers
from engine.methods.refinement.choosing import fit_model
from engine.methods.refinement.dina import judging as dina
from engine.methods.refinement.dina.fitting import fit_skills_only
from engine.methods.refinement.gradual import judging as gradual
from engine.model.estimate import Estimate
from engine.model.fitted import DinaModel, GradualModel, OwnScoreModel, RefinedModel
from engine.model.scores import Scores
from engine.model.settings import OWN_SCORE

FEWEST_STUDENTS = 10
FEWEST_ITEMS_A_SKILL = 1.5  # on average


def refine(scores: Scores, choice: str, pass_marks: tuple[float, ...], progress: Progress) -> Estimate:
    """`choice` is one of MODELS. The pass marks only help to choose, and the estimate serves any others."""
    if choice == OWN_SCORE:
        return Estimate(OwnScoreModel())
    if reason := obstacle(scores):
        return Estimate(OwnScoreModel(), notes=(f"Levels go by each student's own score: {reason}.",))
    answers = gather_answers(scores, portion(progress, 0, 0.05))
    # The fit passes over its sample about ten times, and then every student is judged once.
    fitted = 0.05 + 0.95 * len(answers.sample) / (len(answers.sample) + len(answers.patterns) / 10)
    model = fit_model(choice, scores, answers, pass_marks, portion(progress, 0.05, fitted))
    return judge(model, scores, answers, portion(progress, fitted, 1))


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


def predict(model: RefinedModel, scores: Scores, progress: Progress) -> Estimate:
    if isinstance(model, OwnScoreModel):
        return Estimate(model)
    answers = gather_answers(scores, portion(progress, 0, 0.1), model.items)
    return judge(model, scores, answers, portion(progress, 0.1, 1))


def on_known_items(known: DinaModel, scores: Scores, progress: Progress) -> Estimate:
    """For a paper that is sat again: its items behave as before, but the students may know more."""
    answers = gather_answers(scores, portion(progress, 0, 0.1), known.items)
    model = fit_skills_only(answers, known, portion(progress, 0.1, 0.8))
    return judge(model, scores, answers, portion(progress, 0.8, 1))


def judge(model: DinaModel | GradualModel, scores: Scores, answers: Answers, progress: Progress) -> Estimate:
    if isinstance(model, DinaModel):
        return dina.judge(model, scores, answers, progress)
    return gradual.judge(model, scores, answers, progress)
