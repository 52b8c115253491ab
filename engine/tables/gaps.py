"""Whether a group differs from everyone else by more than the luck of who is in it."""

from statistics import NormalDist

import numpy as np

from engine.common.arrays import Floats, Ints, ratio

FALSE_ALARMS = 0.05  # the chance of marking any gap at all, in a table that has none
TINY = 1e-12


def clear_gaps(counts: Ints, sums: Floats, squares: Floats) -> Ints:
    """1 above, -1 below or 0, for (groups, columns) of values from 0 to 1. `squares` is by column.

    A quasi-binomial likelihood ratio sets each group against the rest, with Bonferroni's allowance. Unlike
    a t test it stays honest for small groups on a skill that nearly all, or hardly any, have.
    """
    everyone, total = counts.sum(axis=0), sums.sum(axis=0)
    mean, rest = ratio(total, everyone), everyone - counts
    dispersion = ratio(ratio(squares, everyone - 1) - ratio(total * mean, everyone - 1), mean * (1 - mean))
    is_compared = (counts > 0) & (rest > 0) & (dispersion > TINY)
    excess = sums - counts * mean
    # Scores move in steps, of a whole student where they are all 0 or 1.
    corrected = np.sign(excess) * np.maximum(np.abs(excess) - dispersion / 2, 0)
    inside = counts * divergence(mean + ratio(corrected, counts), mean)
    outside = rest * divergence(mean - ratio(corrected, rest), mean)
    # Of two groups, each is the other's rest.
    groups = is_compared.sum(axis=0)
    comparisons = max(int(np.where(groups == 2, 1, groups).sum()), 1)
    limit = NormalDist().inv_cdf(FALSE_ALARMS / 2 / comparisons) ** 2
    is_clear = is_compared & (2 * (inside + outside) > limit * dispersion)
    return np.where(is_clear, np.sign(excess), 0).astype(np.int8)


def divergence(share: Floats, expected: Floats) -> Floats:
    share, expected = (np.clip(each, TINY, 1 - TINY) for each in (share, expected))
    return share * np.log(share / expected) + (1 - share) * np.log((1 - share) / (1 - expected))
