"""Items that behave as if they needed one skill more, one fewer, or another than the Q-matrix says."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, label_rows, row_blocks
from engine.common.progress import Progress, portion
from engine.methods.refinement.answers import gather_answers
from engine.methods.refinement.choosing import fit_model, log_loss
from engine.methods.refinement.dina.tagging import DinaTagging
from engine.methods.refinement.gradual.tagging import GradualTagging
from engine.methods.refinement.refining import obstacle
from engine.model.fitted import DinaModel, GradualModel
from engine.model.grouping import Grouping
from engine.model.prerequisites import NO_PREREQUISITES
from engine.model.scores import Scores
from engine.model.settings import AUTO, PASS_MARK

STEP = "Checking each item's skills"
FOLDS = 10
SHORTLIST = 3  # single changes, and swaps, fitted in full for an item
LEAST_GAIN = 5
SWAP_COST = 3  # a swap changes two ticks, so it must beat a change of one by this much


@dataclass(frozen=True)
class Suggestion:
    item: int
    skills: tuple[int, ...]  # all that it seems to need
    gain: float  # in the log likelihood of the item's answers


class Tagging(Protocol):
    """A model's view of its sample. `options` are sets of skills, and `seen` picks who answered an item."""

    # Of all that the skills explain in an item's answers, what a change must add. With enough students
    # and a model that fits loosely, nearly every item has some change that gains a little.
    least_share: float

    def leave_out(self, items: Ints, progress: Progress) -> None:
        """Judges the students by the other items, so that no item vouches for its own skills."""

    def readiness(self, options: Bools, seen: Bools) -> Floats:
        """(options, students): rises with the chance of answering an item that needs those skills."""

    def log_likelihoods(self, item: int, options: Bools, seen: Bools, shares: Floats) -> Floats: ...


def suggest(scores: Scores, progress: Progress, estimate: Grouping | None = None) -> tuple[Suggestion, ...]:
    """At most one change for an item, the best supported first. `estimate` may spare a new fit."""
    if obstacle(scores):
        return ()
    model = model_at_hand(scores, estimate)
    # A wrong prerequisite must not pass for a wrong tick.
    scores = replace(scores, prerequisites=NO_PREREQUISITES)
    if isinstance(model, DinaModel) and model.prerequisites:
        model = None
    answers = gather_answers(scores, lambda _share, _step: progress(0, STEP), model.items if model else None)
    if len(answers.skills) == 1:
        return ()
    if model is None:
        model = fit_model(AUTO, scores, answers, (PASS_MARK,) * len(scores.skills), portion(progress, 0, 0.6))
        progress = portion(progress, 0.6, 1)
    tagging = DinaTagging(model, answers) if isinstance(model, DinaModel) else GradualTagging(model, answers)
    # The more changes are tried, the more the luckiest of them gains.
    least_gain = max(LEAST_GAIN, np.log(answers.q.size))

    # In this order, items that need the same skills go to different folds.
    order, folds = np.argsort(label_rows(answers.q), kind="stable"), min(FOLDS, len(answers.q))
    found = []
    for number in range(folds):
        fold, covered = order[number::folds], portion(progress, number / folds, (number + 1) / folds)
        tagging.leave_out(fold, portion(covered, 0, 0.7))
        for place, item in enumerate(fold):
            covered(0.7 + 0.3 * place / len(fold), STEP)
            shares = answers.shares[answers.sample, answers.items[item]]
            needs, gain = best_change(tagging, item, shares, answers.q[item])
            gain *= float(model.worth[item])
            if gain >= least_gain:
                skills = tuple(answers.skills[needs].tolist())
                found.append(Suggestion(int(answers.items[item]), skills, gain))
    return tuple(sorted(found, key=lambda suggestion: -suggestion.gain))


def model_at_hand(scores: Scores, estimate: Grouping | None) -> DinaModel | GradualModel | None:
    if estimate and estimate.scores.shares is scores.shares and np.array_equal(estimate.scores.q, scores.q):
        return estimate.model if isinstance(estimate.model, DinaModel | GradualModel) else None
    return None


def best_change(tagging: Tagging, item: int, shares: Floats, needs: Bools) -> tuple[Bools, float]:
    """The skills that best explain one item's `shares` after one change, and the gain if it matters."""
    seen = ~np.isnan(shares)
    if not seen.any():
        return needs, 0
    shares, flips = shares[seen], np.eye(len(needs), dtype=bool)
    singles = needs ^ flips[~needs | (needs.sum() > 1)]  # an item keeps at least one skill
    swaps = (needs ^ flips[needs][:, None] ^ flips[~needs]).reshape(-1, len(needs))
    options = np.vstack([most_promising(tagging, changes, seen, shares) for changes in (singles, swaps)])

    fits = tagging.log_likelihoods(item, np.vstack([needs, options]), seen, shares)
    without_skills = -log_loss(shares, (shares.sum() + 0.5) / (len(shares) + 1)).sum()
    changed = fits[1:] - SWAP_COST * ((options != needs).sum(axis=1) - 1)
    gain = float(changed.max() - fits[0])
    matters = gain >= tagging.least_share * (changed.max() - without_skills)
    return options[changed.argmax()], gain if matters else 0


def most_promising(tagging: Tagging, options: Bools, seen: Bools, shares: Floats) -> Bools:
    """The sets of skills for which readiness goes most closely with `shares`."""
    promise = np.empty(len(options))
    for rows in row_blocks(len(options), len(shares)):
        ready = tagging.readiness(options[rows], seen)
        ready -= ready.mean(axis=1, keepdims=True)
        promise[rows] = ready @ shares / (np.linalg.norm(ready, axis=1) + 1e-9)
    return options[np.argsort(-promise, kind="stable")[:SHORTLIST]]
