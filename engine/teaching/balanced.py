"""Splitting students into groups of even size that are as alike inside as possible."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.progress import Progress, silent

STEP = "Making teaching groups"
# Swaps cost the square of the students arranged together, so large data sets arrange fewer at a time,
# and from fewer starts.
SWAP_BUDGET, FEWEST_SWAPPED, MOST_SWAPPED = 500_000, 48, 250
RESTART_BUDGET, FEWEST_RESTARTS, MOST_RESTARTS = 500_000, 5, 16
SWAP_CELLS = 14_000  # restarts x students x students, which is what one round of swaps costs
BATCH_CELLS = 1 << 17
MOST_GROUPS_TO_POLISH = 12
ROUNDS = 8
NO_GAIN = -1e-4


def split_evenly(
    points: Floats, classes: Sequence[Ints], counts: Sequence[int], progress: Progress = silent
) -> Ints:
    """Each point's group within its class, which has `counts` groups whose sizes differ by one at most.

    Small classes are arranged by swaps, many at a time. Larger ones are first halved, again and again.
    """
    students = max(sum(map(len, classes)), 1)
    swap_limit = int(np.clip(SWAP_BUDGET // students, FEWEST_SWAPPED, MOST_SWAPPED))
    restarts = int(np.clip(RESTART_BUDGET // students, FEWEST_RESTARTS, MOST_RESTARTS))
    labels, alike = np.zeros(len(points), np.intp), defaultdict(list)
    for members, count in zip(classes, counts, strict=True):
        sizes = (len(members) + np.arange(count)) // count
        for rows, part, first_label in halved(points, members, sizes, swap_limit):
            progress(0, STEP)
            labels[rows] = first_label
            alike[tuple(part.tolist())].append(rows)
    done = 0
    for shape, parts in alike.items():
        tries = int(np.clip(SWAP_CELLS // sum(shape) ** 2, 1, restarts))
        for batch in row_blocks(len(parts) * (len(shape) > 1), tries * sum(shape) ** 2, BATCH_CELLS):
            progress(done / students, STEP)
            rows = np.array(parts[batch])
            labels[rows] += arrange_by_swaps(points[rows], np.array(shape), tries)
            done += rows.size
    for members, count in zip(classes, counts, strict=True):
        if len(members) > swap_limit and 2 < count <= MOST_GROUPS_TO_POLISH:
            labels[members] = polished(points[members], labels[members], count, progress)
    return labels


def halved(
    points: Floats, rows: Ints, sizes: Ints, swap_limit: int, first_label: int = 0
) -> Iterator[tuple[Ints, Ints, int]]:
    """Parts small enough for swaps: the rows of each, its groups' sizes, and the label of the first."""
    if len(sizes) == 1 or len(rows) <= swap_limit:
        yield rows, sizes, first_label
        return
    half, own = len(sizes) // 2, points[rows]
    centred = own - own.mean(axis=0)
    widest = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    first, second = part_in_two(own, int(sizes[:half].sum()), widest)
    yield from halved(points, rows[first], sizes[:half], swap_limit, first_label)
    yield from halved(points, rows[second], sizes[half:], swap_limit, first_label + half)


def part_in_two(points: Floats, first_size: int, direction: Floats) -> tuple[Ints, Ints]:
    """Two-means with fixed sizes: given the centres, the best split is a cut across the line between them."""
    for _ in range(ROUNDS):
        order = np.argsort(points @ direction, kind="stable")
        first, second = np.sort(order[:first_size]), np.sort(order[first_size:])
        previous, direction = direction, points[second].mean(axis=0) - points[first].mean(axis=0)
        if np.array_equal(previous, direction):
            break
    return first, second


def polished(points: Floats, labels: Ints, groups: int, progress: Progress) -> Ints:
    """Halving never revisits a cut, so each pair of groups is parted afresh."""
    for _ in range(2):
        for one, other in combinations(range(groups), 2):
            progress(1, STEP)
            ones, others = np.flatnonzero(labels == one), np.flatnonzero(labels == other)
            both = np.concatenate([ones, others])
            direction = points[others].mean(axis=0) - points[ones].mean(axis=0)
            first, second = part_in_two(points[both], len(ones), direction)
            labels[both[first]], labels[both[second]] = one, other
    return labels


def arrange_by_swaps(points: Floats, sizes: Ints, restarts: int) -> Ints:
    """(classes, students) labels. From several shuffles, swaps the best pair until no swap lowers the spread.

    A group's spread is the sum of the squared distances between its members, over its size. The seats keep
    their groups and the students change seats, so one matrix product serves every class and shuffle.
    """
    classes, count, _ = points.shape
    group_at = np.repeat(np.arange(len(sizes)), sizes)
    together = group_at[:, None] == group_at
    to_groupmates = ((together & ~np.eye(count, dtype=bool)) / sizes[group_at]).astype(np.float32)
    barred = np.where(together, np.float32(np.inf), np.float32(0))
    shuffles = np.random.default_rng(0).permuted(np.tile(np.arange(count), (restarts, 1)), axis=1)
    seated = np.tile(shuffles, (classes, 1))  # (tries, seats): the student in each
    places = points[:, shuffles].reshape(len(seated), count, -1)
    lengths = (places**2).sum(axis=2)
    distances = (lengths[:, :, None] + lengths[:, None] - 2 * places @ places.swapaxes(1, 2)).astype(
        np.float32
    )
    spreads, moving = np.empty(len(seated)), np.arange(len(seated))
    while len(moving):
        # [t, i, j]: what the student in seat i would add to the spread from seat j.
        cost = (distances.reshape(-1, count) @ to_groupmates).reshape(distances.shape)
        own = cost.diagonal(axis1=1, axis2=2).copy()
        spreads[moving] = own.sum(axis=1)
        cost -= own[:, None]
        change = (cost + cost.swapaxes(1, 2) + barred).reshape(len(moving), -1)
        best = change.argmin(axis=1)
        gains = change[np.arange(len(best)), best] < NO_GAIN * np.maximum(1, own.max(axis=1))
        if not gains.all():
            moving, distances, best = moving[gains], distances[gains], best[gains]
        pairs, tries = np.column_stack(np.divmod(best, count)), np.arange(len(moving))[:, None]
        seated[moving[:, None], pairs] = seated[moving[:, None], pairs[:, ::-1]]
        distances[tries, pairs] = distances[tries, pairs[:, ::-1]]
        distances[tries, :, pairs] = distances[tries, :, pairs[:, ::-1]]
    winners = seated.reshape(classes, restarts, count)[
        np.arange(classes), spreads.reshape(classes, -1).argmin(axis=1)
    ]
    return group_at[np.argsort(winners, axis=1)]
