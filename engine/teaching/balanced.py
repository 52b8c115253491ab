"""Splitting students into groups of even size that are as alike inside as possible."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from engine.common.arrays import Floats, Ints

MOST_RESTARTS = 16
SWAP_CELLS = 14_000  # restarts x students x students, which is what one round of swaps costs
MOST_GROUPS_TO_POLISH = 12
ROUNDS = 8
NO_GAIN = -1e-9


def split_evenly(points: Floats, groups: int, swap_limit: int, placed: Callable[[int], None]) -> Ints:
    """A label for each point, with group sizes that differ by one at most.

    Up to `swap_limit` points are arranged by swaps. More are first halved, again and again.
    `placed` hears how many points each step has settled.
    """
    sizes = (len(points) + np.arange(groups)) // groups
    labels = halve_or_swap(points, sizes, swap_limit, placed)
    if len(points) > swap_limit and 2 < groups <= MOST_GROUPS_TO_POLISH:
        polish(points, labels, groups, placed)
    return labels


def halve_or_swap(points: Floats, sizes: Ints, swap_limit: int, placed: Callable[[int], None]) -> Ints:
    if len(sizes) == 1 or len(points) <= swap_limit:
        placed(len(points))
        return arrange_by_swaps(points, sizes) if len(sizes) > 1 else np.zeros(len(points), np.intp)
    placed(0)
    half = len(sizes) // 2
    centred = points - points.mean(axis=0)
    widest = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    first, second = part_in_two(points, int(sizes[:half].sum()), widest)
    labels = np.empty(len(points), np.intp)
    labels[first] = halve_or_swap(points[first], sizes[:half], swap_limit, placed)
    labels[second] = half + halve_or_swap(points[second], sizes[half:], swap_limit, placed)
    return labels


def part_in_two(points: Floats, first_size: int, direction: Floats) -> tuple[Ints, Ints]:
    """Two-means with fixed sizes: given the centres, the best split is a cut across the line between them."""
    for _ in range(ROUNDS):
        order = np.argsort(points @ direction, kind="stable")
        first, second = np.sort(order[:first_size]), np.sort(order[first_size:])
        previous, direction = direction, points[second].mean(axis=0) - points[first].mean(axis=0)
        if np.array_equal(previous, direction):
            break
    return first, second


def polish(points: Floats, labels: Ints, groups: int, placed: Callable[[int], None]) -> None:
    """Halving never revisits a cut, so each pair of groups is parted afresh, in place."""
    for _ in range(2):
        for one, other in combinations(range(groups), 2):
            placed(0)
            ones, others = np.flatnonzero(labels == one), np.flatnonzero(labels == other)
            both = np.concatenate([ones, others])
            direction = points[others].mean(axis=0) - points[ones].mean(axis=0)
            first, second = part_in_two(points[both], len(ones), direction)
            labels[both[first]], labels[both[second]] = one, other


def arrange_by_swaps(points: Floats, sizes: Ints) -> Ints:
    """From several shuffles at once, swaps the best pair of students until no swap lowers the spread.

    A group's spread is the sum of the squared distances between its members, over its size.
    """
    count = len(points)
    restarts = int(np.clip(SWAP_CELLS // count**2, 1, MOST_RESTARTS))
    lengths = (points**2).sum(axis=1)
    distances = lengths[:, None] + lengths - 2 * points @ points.T
    slots = np.repeat(np.arange(len(sizes)), sizes)
    labels = np.random.default_rng(0).permuted(np.tile(slots, (restarts, 1)), axis=1)
    spreads = np.empty(restarts)
    moving = np.arange(restarts)
    while len(moving):
        together = labels[moving, :, None] == labels[moving, None, :]
        weights = 1 / sizes[labels[moving]]
        to_group = distances @ together  # [r, i, j]: from student i to all of student j's group
        to_own = to_group.diagonal(axis1=1, axis2=2)
        spreads[moving] = (to_own * weights).sum(axis=1)
        taking_place = (to_group - to_own[:, None] - distances) * weights[:, None]
        change = np.where(together, 0, taking_place + taking_place.swapaxes(1, 2)).reshape(len(moving), -1)
        gains = change.min(axis=1) < NO_GAIN
        one, other = np.divmod(change.argmin(axis=1)[gains], count)
        moving = moving[gains]
        labels[moving, one], labels[moving, other] = labels[moving, other], labels[moving, one]
    return labels[spreads.argmin()]
