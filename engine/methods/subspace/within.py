"""The ways of clustering the students of one cell. None depends on the order of the rows.

`points` are (students, skills) scores, NaN where a student has no evidence.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from engine.common.arrays import Floats, Ints, means_by_label, row_blocks
from engine.common.errors import InputError
from engine.common.progress import Progress, silent
from engine.methods.lloyd import lloyd
from engine.methods.subspace.linkage import link
from engine.methods.subspace.mixture import best_mixtures, stack_cells
from engine.methods.subspace.points import distinct_points, even_sample, mean_square_gaps, nearest_centre

STUDENTS_PER_CLUSTER = 5
MOST_CLUSTERS = 256
# A larger cell's clusters are found on this many of its students, and the others join the nearest.
SAMPLE = 2048
# Complete linkage keeps the distance between every two different rows of scores.
MOST_LINKED = 5000
STACK_CELLS = 1 << 18
KMEANS_STARTS = 3
STEP = "Clustering within the bands"


def supported_clusters(students: int, skills: int) -> int:
    """One cluster for each pattern of the skills, or fewer if there are too few students."""
    return max(1, min(2**skills, students // STUDENTS_PER_CLUSTER, MOST_CLUSTERS))


def mixture_labels(points: Floats, spacing: Floats, progress: Progress = silent) -> Ints:
    """Gaussian mixtures chosen by BIC. No variance falls below half of a skill's `spacing`, squared."""
    return dict(mixture_labels_by_cell([points], spacing, progress))[0]


def mixture_labels_by_cell(
    cells: Sequence[Floats], spacing: Floats, progress: Progress
) -> Iterator[tuple[int, Ints]]:
    """Each cell's index and labels, as they are found. Cells of like size are fitted together."""
    by_length = defaultdict(list)
    for cell, points in enumerate(cells):
        by_length[padded_length(min(len(points), SAMPLE))].append(cell)
    done, work = 0, sum(length * len(alike) for length, alike in by_length.items())
    for length, alike in by_length.items():
        for block in row_blocks(len(alike), length * (3 * len(spacing) + 16), STACK_CELLS):
            tick = partial(progress, done / work, STEP)
            found = [distinct_points(cells[cell]) for cell in alike[block]]
            samples = [distinct[even_sample(index, SAMPLE)] for distinct, index in found]
            most = np.array([supported_clusters(*sample.shape) for sample in samples])
            mixtures = best_mixtures(stack_cells(samples, length, (spacing / 2) ** 2), most, tick)
            for cell, (distinct, index), mixture in zip(alike[block], found, mixtures, strict=True):
                blocks = row_blocks(len(distinct), 3 * len(spacing))
                yield cell, np.concatenate([mixture.labels(distinct[rows]) for rows in blocks])[index]
            done += length * len(found)


def padded_length(students: int) -> int:
    """The next of 8, 12, 16, 24, 32, 48 and so on."""
    step = 1 << max(students.bit_length() - 2, 2)
    return -(-students // step) * step


def linkage_labels(points: Floats, clusters: int, progress: Progress = silent) -> Ints:
    """Complete linkage into `clusters`, or fewer if there are fewer different rows."""
    distinct, index = distinct_points(points)
    if len(distinct) > MOST_LINKED:
        raise InputError(
            f"Complete linkage compares every two students, and can take {MOST_LINKED:,} different rows "
            f"of scores. These results have {len(distinct):,}."
        )
    return link(distinct, clusters, progress)[index]


def sampled_linkage_labels(points: Floats, clusters: int, progress: Progress) -> Ints:
    """Complete linkage at any size: past SAMPLE different rows, only a sample is linked."""
    distinct, index = distinct_points(points)
    if len(distinct) <= SAMPLE:
        return link(distinct, clusters, progress)[index]
    sample = distinct[np.unique(even_sample(index, SAMPLE))]
    labels = link(sample, clusters, progress)
    return nearest_centre(distinct, means_by_label(labels, sample, labels.max() + 1), progress)[index]


def kmeans_labels(points: Floats, clusters: int, progress: Progress = silent) -> Ints:
    """Ordinary k-means: the best of a few seeded k-means++ starts."""
    distinct, index = distinct_points(points)
    if len(distinct) <= clusters:
        return index
    sample, random = distinct[even_sample(index, SAMPLE)], np.random.default_rng(0)
    tries = []
    for start in range(KMEANS_STARTS):
        progress(start / KMEANS_STARTS, STEP)
        first = spread_centres(sample, clusters, random)
        tries.append(lloyd(sample, first, lambda at, _: mean_square_gaps(sample, at).argmin(axis=1))[1])
    centres = min(tries, key=lambda tried: mean_square_gaps(sample, tried).min(axis=1).sum())
    return nearest_centre(distinct, centres, lambda _, step: progress(1, step))[index]


def spread_centres(points: Floats, clusters: int, random: "np.random.Generator") -> Floats:
    """Picks rows as centres, each with a chance that grows with its distance from those picked."""
    known = ~np.isnan(points)
    filled = np.where(known, points, np.nansum(points, axis=0) / np.maximum(known.sum(axis=0), 1))
    squares, chosen = (filled * filled).sum(axis=1), []
    gaps = np.full(len(points), float(squares.max()) * 4 + 1)
    for draw in random.random(min(clusters, len(points))):
        reach = gaps.cumsum()
        chosen.append(row := reach.searchsorted(draw * reach[-1]))
        gaps = np.minimum(gaps, np.abs(squares - 2 * (filled @ filled[row]) + squares[row]))
    return filled[chosen]
