"""What the ways of clustering share: an order that ignores the file's, and distances over gaps.

`points` are (students, skills) scores, NaN where a student has no evidence.
"""

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.progress import Progress

DECIMALS = 9


def distinct_points(points: Floats) -> tuple[Floats, Ints]:
    """The different rows, in an order set by their values alone, and each student's index among them."""
    # Sorting one 64-bit hash a row is far quicker than sorting the rows.
    mixers = np.random.default_rng(0).integers(2**64, size=points.shape[1], dtype=np.uint64)
    hashes = np.empty(len(points), np.uint64)
    for rows in row_blocks(*points.shape):
        whole = np.rint(np.nan_to_num(points[rows], nan=-1) * 10**DECIMALS).astype(np.int64)
        hashes[rows] = whole.view(np.uint64) @ mixers
    _, first, index = np.unique(hashes, return_index=True, return_inverse=True)
    distinct = points[first]
    return distinct.round(DECIMALS, out=distinct), index


def even_sample(index: Ints, most: int) -> Ints:
    """Up to `most` of the values, evenly spread through their sorted order."""
    size = min(len(index), most)
    return np.sort(index)[(2 * np.arange(size) + 1) * len(index) // (2 * size)]


def mean_square_gaps(points: Floats, others: Floats) -> Floats:
    """(points, others) mean squared differences on the skills known for both; 1 if there are none."""
    known, others_known = ~np.isnan(points), ~np.isnan(others)
    x, y = np.where(known, points, 0), np.where(others_known, others, 0)
    if known.all() and others_known.all():
        sums = (x * x).sum(axis=1)[:, None] - 2 * x @ y.T + (y * y).sum(axis=1)
        return np.maximum(sums, 0) / points.shape[1]
    sums = np.hstack([x * x, -2 * x, known]) @ np.hstack([others_known, y, y * y]).T
    shared = known.astype(float) @ others_known.T
    return np.divide(np.maximum(sums, 0), shared, out=np.ones_like(sums), where=shared > 0)


def nearest_centre(points: Floats, centres: Floats, progress: Progress) -> Ints:
    labels = np.empty(len(points), np.intp)
    for rows in row_blocks(len(points), len(centres)):
        progress(rows.start / len(points), "Placing students in groups")
        labels[rows] = mean_square_gaps(points[rows], centres).argmin(axis=1)
    return labels
