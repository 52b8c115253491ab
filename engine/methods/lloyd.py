"""Lloyd's loop, for every use of ordinary k-means."""

from collections.abc import Callable

import numpy as np

from engine.common.arrays import Floats, Ints, means_by_label

MOST_ROUNDS = 100


def lloyd(points: Floats, centres: Floats, assign: Callable[[Floats, float], Ints]) -> tuple[Ints, Floats]:
    """The last labels and centres. `assign` takes the centres and the share of the rounds that is spent.

    A centre stays wherever no member has evidence. scikit-learn would move an empty one elsewhere.
    """
    labels: Ints = np.full(len(points), -1)
    for number in range(MOST_ROUNDS):
        previous, labels = labels, assign(centres, number / MOST_ROUNDS)
        if (previous == labels).all():
            break
        means = means_by_label(labels, points, len(centres))
        centres = np.where(np.isnan(means), centres, means)
    return labels, centres
