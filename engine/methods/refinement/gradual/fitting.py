"""Fits the gradual model, so that each answer is predicted as well as can be from the student's others."""

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.progress import Progress
from engine.methods.refinement.answers import Answers
from engine.methods.refinement.gradual.posterior import CACHE_CELLS, Posterior, response, skill_weights
from engine.methods.refinement.logistic import logistic, logit
from engine.model.fitted import GradualModel

MOST_STEPS = 40
SETTLED = 0.01  # the root mean square move of the items' parameters in a step
LONGEST_STEP = 0.7
DAMPING = 0.7
# Normal priors, so that one class is enough. Each is for the intercept, log slope and log odds of the floor.
USUAL = np.array([0.0, 0.2, -2.3])  # for the mean over the test's items
TEST_SD = np.array([3.0, 0.6, 0.4])  # of that mean
ITEM_SD = np.array([1.4, 0.3, 1.0])  # of one item about that mean
USUAL_OWN_VARIANCE, OWN_VARIANCE_WEIGHT = 0.35, 3
OWN_VARIANCES = (0.01, 4.0)
LARGEST_WORTH = 8
FULL_PRECISION_WORK = 5_000_000


def fit_gradual(answers: Answers, progress: Progress, most_steps: int = MOST_STEPS) -> GradualModel:
    shares, items, q = answers.of(answers.sample), answers.items, answers.q
    weights = skill_weights(q)
    parameters = np.tile(USUAL, (len(q), 1))
    mean = (np.nansum(shares, axis=0) + 1) / ((~np.isnan(shares)).sum(axis=0) + 2)
    parameters[:, 0] = 1.25 * logit(((mean - 0.1) / 0.9).clip(0.03, 0.97))
    model = model_of(items, parameters, np.ones(len(q)), np.zeros(len(q)), USUAL_OWN_VARIANCE)
    blocks = [
        Posterior(shares[rows], weights, model.own_variance)
        for rows in row_blocks(len(shares), len(q), CACHE_CELLS)
    ]
    partial = np.nansum(shares * (1 - shares), axis=0)
    for step in range(most_steps):
        tally = Tally(len(q))
        for block in blocks:
            progress(1 - 0.9**step, "Learning how each item behaves")
            tally.add(model, block)
        if step < 2:
            continue  # the posteriors need a start
        move, doubt = scoring_step(parameters, tally)
        parameters += DAMPING * move
        noise = tally.noise + 1
        worth = noise / np.maximum(noise - partial, noise / LARGEST_WORTH)
        before, model = (
            model,
            model_of(items, parameters, worth, doubt, own_variance(blocks, model.own_variance)),
        )
        if max(np.sqrt((move**2).mean()), abs(model.own_variance - before.own_variance)) < SETTLED:
            break
    return model


def model_of(items: Ints, parameters: Floats, worth: Floats, doubt: Floats, own: float) -> GradualModel:
    intercepts, log_slopes, floors, worth, doubt = np.vstack([parameters.T, worth, doubt]).astype(np.float32)
    return GradualModel(items, intercepts, np.exp(log_slopes), logistic(floors), worth, doubt, own)


class Tally:
    """Each item's gradient and Fisher information, summed over the blocks."""

    def __init__(self, items: int) -> None:
        self.gradient, self.information = np.zeros((items, 3)), np.zeros((items, 3, 3))
        self.noise = np.zeros(items)  # the variance of right-or-wrong answers, given the strengths

    def add(self, model: GradualModel, block: Posterior) -> None:
        """Also moves the block's posterior on by a round."""
        cavity = block.cavity()
        expected = response(model, cavity)
        scaled = model.slopes * cavity.mean
        # A steeper item also spreads the cavity wider, which flattens its curve.
        by_slope = scaled - (scaled + model.intercepts) * (1 - expected.flattening**2)
        by_floor = (1 - expected.known) * (model.floors * (1 - model.floors))
        terms = expected.rise, expected.rise * by_slope, by_floor
        spread = expected.share * (1 - expected.share)
        weight, surprise = block.answered * model.worth / spread, block.shares - expected.share
        for one, term in enumerate(terms):
            weighted = term * weight
            self.gradient[:, one] += np.einsum("ij,ij->j", weighted, surprise)
            for other in range(one + 1):
                self.information[:, one, other] += np.einsum("ij,ij->j", weighted, terms[other])
                self.information[:, other, one] = self.information[:, one, other]
        explained = (expected.rise * model.slopes) ** 2 * cavity.variance
        self.noise += np.einsum("ij,ij->j", block.answered, spread - explained)
        block.absorb(model, cavity, expected)


def scoring_step(parameters: Floats, tally: Tally) -> tuple[Floats, Floats]:
    """Fisher scoring for every item and their mean at once. Also each item's doubt about its log odds."""
    item_precision, test_precision = np.diag(ITEM_SD**-2), np.diag(TEST_SD**-2)
    inverse = np.linalg.inv(tally.information + item_precision)
    evidence = (tally.gradient + np.einsum("jab,jb->ja", tally.information, parameters))[..., None]
    passed = item_precision @ inverse  # how much of an item's evidence reaches the mean
    mean = np.linalg.solve(
        test_precision + (passed @ tally.information).sum(axis=0),
        test_precision @ USUAL + (passed @ evidence).sum(axis=0)[:, 0],
    )
    move = (inverse @ (evidence + (item_precision @ mean)[:, None]))[..., 0] - parameters
    move /= np.maximum(1, np.abs(move).max(axis=1, keepdims=True) / LONGEST_STEP)
    return move, 1 / (tally.information[:, 0, 0] + item_precision[0, 0])


def own_variance(blocks: list[Posterior], current: float) -> float:
    """MacKay's update, which is far quicker than EM where each student's answers say little."""
    squares = sum(float((block.own.mean**2).sum()) for block in blocks)
    learnt = sum(float(parts_learnt(block, current).sum()) for block in blocks) * overlap(blocks[0], current)
    prior = OWN_VARIANCE_WEIGHT
    return float(np.clip((squares + prior * USUAL_OWN_VARIANCE) / (max(learnt, 0) + prior), *OWN_VARIANCES))


def parts_learnt(block: Posterior, prior_variance: float) -> Floats:
    """(students,): how many own parts the answers amount to knowing."""
    variance = block.own.variance + block.coupling**2 * block.general.variance
    return (1 - variance / prior_variance).sum(axis=1)


def overlap(block: Posterior, prior_variance: float) -> float:
    """Shared items tell less than the arrowhead supposes. A few students' full precisions say by how much."""
    weights, (items, skills) = block.weights, block.weights.shape
    if weights.max(axis=1).min() == 1:
        return 1
    few = int(np.clip(FULL_PRECISION_WORK // (skills**2 * items), 2, 32))
    sites = block.site_precision[:few]
    with_general = (sites @ weights)[..., None]
    precision = (weights.T * sites[:, None]) @ weights + np.eye(skills) / prior_variance
    precision -= with_general * with_general.swapaxes(1, 2) / (1 + sites.sum(axis=1)[:, None, None])
    learnt = (skills - np.linalg.inv(precision).trace(axis1=1, axis2=2) / prior_variance).sum()
    return float(learnt / max(parts_learnt(block, prior_variance)[:few].sum(), learnt, 1e-6))
