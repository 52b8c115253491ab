"""Gaussian mixtures by EM, for a stack of cells at once: one at a time, small cells cost too much.

Arrays are indexed by cell first. A cell's fit never depends on the others in its stack.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats, Ints

MOST_ROUNDS = 40
# EM stops when the log-likelihood gains less than this for each student.
TOLERANCE = 3e-3
TINY = 1e-6
LOG_2PI = float(np.log(2 * np.pi))


@dataclass(frozen=True, eq=False)
class Stack:
    """Cells padded to one length. Each log density is a weighted sum of a student's terms."""

    terms: Floats  # (cells, 3 x skills, length): 1, x and x squared; all 0 without evidence
    present: Floats  # (cells, length): 1 for a student, 0 for padding
    products: Floats  # (cells, skills, skills): sums of x x'
    floor: Floats  # (skills,): the least variance

    def only(self, cells: Bools) -> "Stack":
        if cells.all():
            return self
        return Stack(self.terms[cells], self.present[cells], self.products[cells], self.floor)

    @property
    def sizes(self) -> Floats:
        return self.present.sum(axis=1)


def terms_of(points: Floats) -> Floats:
    """(3 x skills, students). Scores are centred so that single precision is enough."""
    known = ~np.isnan(points.T)
    x = np.where(known, points.T - 0.5, 0)
    return np.vstack([known, x, x * x], dtype=np.float32)


def stack_cells(cells: Sequence[Floats], length: int, floor: Floats) -> Stack:
    terms = np.zeros((len(cells), 3 * len(floor), length), np.float32)
    present = np.zeros((len(cells), length), np.float32)
    for cell, points in enumerate(cells):
        terms[cell, :, : len(points)] = terms_of(points)
        present[cell, : len(points)] = 1
    x = np.split(terms, 3, axis=1)[1]
    return Stack(terms, present, x @ x.mT, floor.astype(np.float32))


@dataclass(frozen=True, eq=False)
class Moments:
    """Each is (cells, components, skills)."""

    counts: Floats
    means: Floats
    scatter: Floats  # sums of squares about the means


def moments_of(stack: Stack, membership: Floats) -> Moments:
    sums, skills = membership @ stack.terms.mT, len(stack.floor)
    counts, firsts, seconds = sums[..., :skills] + TINY, sums[..., skills:-skills], sums[..., -skills:]
    means = firsts / counts
    return Moments(counts, means, seconds - firsts * means)


# A shape gives the weights of the terms, (cells, components, 3 x skills), and the part of each cell's
# log-likelihood that all components share.
Density = tuple[Floats, Floats | float]


def uncorrelated(stack: Stack, moments: Moments, pooled_over: tuple[int, ...]) -> Density:
    scatter = moments.scatter.sum(axis=pooled_over, keepdims=True)
    variances = np.maximum(scatter / moments.counts.sum(axis=pooled_over, keepdims=True), stack.floor)
    slopes = moments.means / variances
    constants = -0.5 * (LOG_2PI + np.log(variances) + moments.means * slopes)
    return np.concatenate([constants, slopes, np.broadcast_to(-0.5 / variances, slopes.shape)], axis=2), 0.0


def correlated(stack: Stack, moments: Moments) -> Density:
    """One full covariance for all components. The floor holds in every direction."""
    means, skills = moments.means, len(stack.floor)
    covariance = (stack.products - (means * moments.counts).mT @ means) / stack.sizes[:, None, None]
    unit = np.sqrt(np.outer(stack.floor, stack.floor))
    spreads, axes = np.linalg.eigh(covariance / unit)
    spreads = np.maximum(spreads, 1)
    precision = (axes / spreads[:, None]) @ axes.mT / unit
    slopes = means @ precision
    log_volume = skills * LOG_2PI + np.log(spreads * stack.floor).sum(axis=1)
    shared = -0.5 * (stack.sizes * log_volume + (precision * stack.products).sum(axis=(1, 2)))
    return np.concatenate([-0.5 * means * slopes, slopes, np.zeros_like(slopes)], axis=2), shared


@dataclass(frozen=True)
class CovarianceShape:
    density: Callable[[Stack, Moments], Density]
    parameters: Callable[[int, int], int]  # in the covariances, for so many components and skills
    allows_gaps: bool = True


# Named as in R's mclust.
SHAPES = {
    "EII": CovarianceShape(lambda stack, moments: uncorrelated(stack, moments, (1, 2)), lambda _, skills: 1),
    "EEI": CovarianceShape(
        lambda stack, moments: uncorrelated(stack, moments, (1,)), lambda _, skills: skills
    ),
    "VVI": CovarianceShape(
        lambda stack, moments: uncorrelated(stack, moments, ()), lambda count, skills: count * skills
    ),
    "EEE": CovarianceShape(correlated, lambda _, skills: skills * (skills + 1) // 2, allows_gaps=False),
}


@dataclass(frozen=True, eq=False)
class Fits:
    weights: Floats  # (cells, components, 3 x skills)
    log_shares: Floats  # (cells, components, 1)
    membership: Floats  # (cells, components, length)
    log_likelihood: Floats  # (cells,)


def em_round(stack: Stack, shape: CovarianceShape, membership: Floats) -> Fits:
    weights, shared = shape.density(stack, moments_of(stack, membership))
    log_shares = np.log((membership.sum(axis=2, keepdims=True) + TINY) / stack.sizes[:, None, None])
    joint = weights @ stack.terms
    joint += log_shares
    top = joint.max(axis=1)
    joint -= top[:, None]
    # Smaller chances would be subnormal numbers, which are slow.
    np.exp(np.maximum(joint, -30, out=joint), out=joint)
    total = joint.sum(axis=1)
    joint *= (stack.present / total)[:, None]
    return Fits(weights, log_shares, joint, ((top + np.log(total)) * stack.present).sum(axis=1) + shared)


def fit(stack: Stack, shape: CovarianceShape, membership: Floats) -> Fits:
    """Runs EM from the given memberships until each cell has settled."""
    fits = em_round(stack, shape, membership)
    moving = np.arange(len(membership))
    membership = fits.membership
    for _ in range(MOST_ROUNDS):
        latest = em_round(stack, shape, membership)
        gaining = latest.log_likelihood - fits.log_likelihood[moving] > TOLERANCE * stack.sizes
        for name, values in vars(latest).items():
            getattr(fits, name)[moving] = values
        if not gaining.any():
            break
        stack, membership, moving = stack.only(gaining), latest.membership[gaining], moving[gaining]
    return fits


def split_widest(stack: Stack, membership: Floats, splits: int) -> Floats:
    """More components: the most scattered are each halved along their most scattered skill."""
    moments, skills = moments_of(stack, membership), len(stack.floor)
    cell = np.arange(len(membership))[:, None]
    component = np.argsort(-moments.scatter.max(axis=2), axis=1, kind="stable")[:, :splits]
    skill = moments.scatter[cell, component].argmax(axis=2)
    above = stack.terms[cell, skills + skill] > moments.means[cell, component, skill][..., None]
    upper, kept = membership[cell, component] * above, membership.copy()
    kept[cell, component] -= upper
    return np.concatenate([kept, upper], axis=1)


@dataclass(frozen=True, eq=False)
class Mixture:
    bic: float  # lower is better
    weights: Floats  # (components, 3 x skills)
    log_shares: Floats  # (components, 1)

    def labels(self, points: Floats) -> Ints:
        return (self.weights @ terms_of(points) + self.log_shares).argmax(axis=0)


COMPONENTS = (1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 24, 32, 48, 64)
PATIENCE = 2


def best_mixtures(stack: Stack, most: Ints, tick: Callable[[], None]) -> list[Mixture]:
    """For each cell, the mixture of at most `most` components with the best BIC."""
    skills = len(stack.floor)
    best = [Mixture(np.inf, np.zeros((1, 3 * skills)), np.zeros((1, 1)))] * len(most)
    complete = stack.terms[:, :skills].sum(axis=(1, 2)) == stack.sizes * skills
    for shape in SHAPES.values():
        going = complete | shape.allows_gaps
        cells, active, membership = np.arange(len(most)), stack, stack.present[:, None]
        lowest, misses = np.full(len(most), np.inf), np.zeros(len(most), int)
        for count in COMPONENTS:
            going &= most[cells] >= count
            if not going.any():
                break
            tick()
            cells, active = cells[going], active.only(going)
            try:
                fits = fit(
                    active, shape, split_widest(active, membership[going], count - membership.shape[1])
                )
            except np.linalg.LinAlgError:
                break
            parameters = count * (skills + 1) - 1 + shape.parameters(count, skills)
            bic = parameters * np.log(active.sizes) - 2 * fits.log_likelihood
            # A failed fit has a BIC of NaN, which loses every comparison.
            for row, cell in enumerate(cells.tolist()):
                if bic[row] < best[cell].bic:
                    best[cell] = Mixture(bic[row], fits.weights[row], fits.log_shares[row])
            misses[cells] = np.where(bic < lowest[cells], 0, misses[cells] + 1)
            lowest[cells] = np.fmin(lowest[cells], bic)
            membership, going = fits.membership, misses[cells] < PATIENCE
    return best
