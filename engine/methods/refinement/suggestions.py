"""Items that behave as if they needed one skill more, one fewer, or another than the Q-matrix says."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.progress import Progress, portion
from engine.methods.refinement.answers import Answers, gather_answers
from engine.methods.refinement.dina.model import Dina
from engine.methods.refinement.refining import obstacle, refine
from engine.model.fitted import DinaModel
from engine.model.grouping import Grouping
from engine.model.scores import Scores
from engine.model.settings import ALL_OR_NOTHING

STEP = "Checking each item's skills"
FOLDS = 10
SHORTLIST = 3  # single changes, and swaps, fitted in full for an item
FITTING_STEPS = 15
LEAST_GAIN = 5
SWAP_COST = 3  # a swap changes two ticks, so it must beat a change of one by this much
# Of all that the skills explain in the item's answers. With enough students and a model that fits
# loosely, nearly every item has some change that gains a little.
LEAST_SHARE = 0.15


@dataclass(frozen=True)
class Suggestion:
    item: int
    skills: tuple[int, ...]  # all that it seems to need
    gain: float  # in the log likelihood of the item's answers


def suggest(scores: Scores, progress: Progress, estimate: Grouping | None = None) -> tuple[Suggestion, ...]:
    """At most one change for an item, the best supported first. `estimate` may spare a new fit."""
    if obstacle(scores):
        return ()
    same_test = (
        estimate and estimate.scores.shares is scores.shares and np.array_equal(estimate.scores.q, scores.q)
    )
    saved = estimate.model if estimate and same_test else None
    if not isinstance(saved, DinaModel):
        saved = refine(scores, ALL_OR_NOTHING, (), portion(progress, 0, 0.6)).model
        progress = portion(progress, 0.6, 1)
    assert isinstance(saved, DinaModel)
    answers = gather_answers(scores, lambda _share, _step: progress(0, STEP), saved.items)
    model = Dina.of(saved, answers.q)
    if len(answers.skills) == 1:
        return ()
    # The more changes are tried, the more the luckiest of them gains.
    least_gain = max(LEAST_GAIN, np.log(answers.q.size))

    found = []
    # In this order, items that need the same skills go to different folds.
    folds = [model.q_index.order[first::FOLDS] for first in range(min(FOLDS, len(answers.q)))]
    for number, fold in enumerate(folds):
        covered = portion(progress, number / len(folds), (number + 1) / len(folds))
        chances = chances_without(fold, answers, model, portion(covered, 0, 0.7))
        for place, item in enumerate(fold):
            covered(0.7 + 0.3 * place / len(fold), STEP)
            shares = answers.shares[answers.sample, answers.items[item]]
            seen = ~np.isnan(shares)
            needs, gain = best_change(shares[seen], chances[seen], answers.q[item])
            gain *= float(model.items.worth[item])
            if gain >= least_gain:
                skills = tuple(answers.skills[needs].tolist())
                found.append(Suggestion(int(answers.items[item]), skills, gain))
    return tuple(sorted(found, key=lambda suggestion: -suggestion.gain))


def chances_without(items: Ints, answers: Answers, model: Dina, progress: Progress) -> Floats:
    """(sample, skills) probabilities from the other items, so that no item vouches for its own skills."""
    chances = np.empty((len(answers.sample), len(answers.skills)))
    for rows in model.q_index.blocks(len(chances)):
        progress(rows.start / len(chances), STEP)
        right, wrong = answers.credit(answers.sample[rows])
        right[:, items] = wrong[:, items] = 0
        chances[rows] = model.q_index.inference.posterior(model.evidence(right, wrong), model.curves).skills
    return chances.clip(1e-6, 1 - 1e-6, out=chances)


def best_change(shares: Floats, chances: Floats, needs: Bools) -> tuple[Bools, float]:
    """The skills that best explain one item's `shares` after one change, and the gain if it matters."""
    if not len(shares):
        return needs, 0
    flips = np.eye(len(needs), dtype=bool)
    singles = needs ^ flips[~needs | (needs.sum() > 1)]  # an item keeps at least one skill
    swaps = (needs ^ flips[needs][:, None] ^ flips[~needs]).reshape(-1, len(needs))
    log_chances = np.log(chances.T)
    options = np.vstack([most_promising(changes, shares, log_chances) for changes in (singles, swaps)])

    able = np.exp(np.vstack([needs, options]) @ log_chances)
    fits = log_likelihoods(shares, np.vstack([np.full_like(shares, 0.5), able]))
    without_skills, as_tagged = fits[:2]
    changed = fits[2:] - SWAP_COST * ((options != needs).sum(axis=1) - 1)
    gain = float(changed.max() - as_tagged)
    matters = gain >= LEAST_SHARE * (changed.max() - without_skills)
    return options[changed.argmax()], gain if matters else 0


def most_promising(options: Bools, shares: Floats, log_chances: Floats) -> Bools:
    """The sets of skills whose chance of being met goes most closely with `shares`."""
    promise = np.empty(len(options))
    for rows in row_blocks(len(options), len(shares)):
        able = np.exp(options[rows] @ log_chances)
        able -= able.mean(axis=1, keepdims=True)
        promise[rows] = able @ shares / (np.linalg.norm(able, axis=1) + 1e-9)
    return options[np.argsort(-promise, kind="stable")[:SHORTLIST]]


def log_likelihoods(shares: Floats, able: Floats) -> Floats:
    """For each row of chances of being able, the log likelihood under that row's own slip and guess."""
    right, wrong = shares, 1 - shares
    chance = 0.2 + 0.6 * able
    slip = np.full(len(able), 0.2)
    for _ in range(FITTING_STEPS):
        able_right = (1 - slip) * ((able / chance) @ right)
        able_wrong = slip * ((able / (1 - chance)) @ wrong)
        slip = (able_wrong + 0.5) / (able_right + able_wrong + 2)
        guess = (right.sum() - able_right + 0.5) / (len(shares) - able_right - able_wrong + 2)
        # Skills never make an item harder, or a wrong key would be mended by changing its tags.
        backwards = guess > 1 - slip
        guess[backwards] = (right.sum() + 0.5) / (len(shares) + 1)
        slip[backwards] = 1 - guess[backwards]
        chance = guess[:, None] + able * (1 - slip - guess)[:, None]
    return np.log(chance) @ right + np.log(1 - chance) @ wrong
