"""Changes to one class's groups that disturb them as little as possible."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from engine.common.arrays import NOBODY, Floats, Ints, row_blocks, rows_by_label
from engine.common.words import natural_order
from engine.teaching.balanced import MOST_SWAPPED

ClassGroups = dict[str, Ints]  # label -> students

# A move must lower the spread by this much. One whole skill's difference from a group's centre is 1.
WORTH_A_MOVE = 0.15
MOST_ROUNDS = 20


def centres_of(points: Floats, groups: Sequence[Ints]) -> Floats:
    """An empty group has the centre of them all."""
    everyone = np.concatenate(groups)
    return np.array([points[members if len(members) else everyone].mean(axis=0) for members in groups])


def distances(points: Floats, centres: Floats) -> Floats:
    return (points**2).sum(axis=1)[:, None] - 2 * points @ centres.T + (centres**2).sum(axis=1)


def free_labels(taken: Mapping[str, object]) -> Iterator[str]:
    return (label for number in count(1) if (label := f"Group {number}") not in taken)


def in_order(groups: ClassGroups) -> ClassGroups:
    return {label: groups[label] for label in sorted(groups, key=natural_order)}


def with_newcomers(
    points: Floats, groups: ClassGroups, newcomers: Ints, room: int, moved_in: Mapping[str, int]
) -> ClassGroups:
    """Each joins the nearest group that has under `room` students. Where none has, a new group opens."""
    if not len(newcomers):
        return groups
    labels, joined = list(groups), [members.tolist() for members in groups.values()]
    sizes = np.array([len(members) + moved_in.get(label, 0) for label, members in groups.items()])
    centres = centres_of(points, [*groups.values(), newcomers])[:-1]
    for student in newcomers.tolist():
        gaps = np.where(sizes < room, ((centres - points[student]) ** 2).sum(axis=1), np.inf)
        if np.isinf(gaps).all():
            labels.append(next(free_labels(dict.fromkeys(labels))))
            joined.append([])
            sizes, centres, gaps = (
                np.append(sizes, 0),
                np.vstack([centres, points[student]]),
                np.append(gaps, 0),
            )
        joined[gaps.argmin()].append(student)
        sizes[gaps.argmin()] += 1
    return in_order(
        {label: np.sort(np.array(own, np.intp)) for label, own in zip(labels, joined, strict=True)}
    )


def misplaced(points: Floats, groups: Sequence[Ints]) -> Ints:
    """The students who are clearly nearer to another group than to their own."""
    students, labels = flattened(groups)
    if not len(students):
        return NOBODY
    _, gains = best_moves(points[students], centres_of(points, groups), labels, labels)
    return students[gains > 0]


def flattened(groups: Sequence[Ints]) -> tuple[Ints, Ints]:
    return np.concatenate(groups), np.repeat(np.arange(len(groups)), list(map(len, groups)))


def costs(points: Floats, centres: Floats, homes: Ints, groups: Ints) -> Floats:
    """(points, groups): how ill each would fit, with the price of leaving home."""
    return distances(points, centres[groups]) + WORTH_A_MOVE * (homes[:, None] != groups)


def best_moves(points: Floats, centres: Floats, homes: Ints, labels: Ints) -> tuple[Ints, Floats]:
    """Each point's cheapest group, and how much cheaper that is than its present one."""
    best, gains = np.empty(len(points), np.intp), np.empty(len(points))
    for rows in row_blocks(len(points), len(centres)):
        cost = costs(points[rows], centres, homes[rows], np.arange(len(centres)))
        best[rows] = cost.argmin(axis=1)
        gains[rows] = cost[np.arange(len(cost)), labels[rows]] - cost.min(axis=1)
    return best, gains


def with_fewest_moves(points: Floats, groups: ClassGroups, alive: Callable[[], None]) -> ClassGroups:
    """Evens the sizes, then swaps students while that gains more than the moves are worth."""
    students, homes = flattened(list(groups.values()))
    own, labels = points[students], homes.copy()
    even_out(own, centres_of(points, list(groups.values())), homes, labels, alive)
    if len(students) <= MOST_SWAPPED:
        swap_best_pairs(own, homes, labels, len(groups))
    else:
        exchange_in_bulk(own, homes, labels, len(groups), alive)
    members = rows_by_label(labels, len(groups))
    return {label: np.sort(students[rows]) for label, rows in zip(groups, members, strict=True)}


def swap_best_pairs(points: Floats, homes: Ints, labels: Ints, count: int) -> None:
    """One swap at a time, in place, allowing for how it shifts the two small groups' centres."""
    apart = distances(points, points)
    while True:
        members = rows_by_label(labels, count)
        cost = costs(points, centres_of(points, members), homes, np.arange(count))[:, labels]
        cost -= cost.diagonal()[:, None].copy()
        weights = 1 / np.bincount(labels)[labels]
        change = np.where(labels[:, None] == labels, 0, cost + cost.T - apart * (weights[:, None] + weights))
        if change.min() > -1e-9:
            return
        one, other = np.unravel_index(change.argmin(), change.shape)
        labels[one], labels[other] = labels[other], labels[one]


def exchange_in_bulk(
    points: Floats, homes: Ints, labels: Ints, count: int, alive: Callable[[], None]
) -> None:
    """Parts each pair of groups afresh, in place, where someone in one would rather be in the other."""
    for _ in range(MOST_ROUNDS):
        members, before = rows_by_label(labels, count), labels.copy()
        centres = centres_of(points, members)
        best, gains = best_moves(points, centres, homes, labels)
        for pair in np.unique(np.sort(np.column_stack([labels, best])[gains > 1e-9]), axis=0):
            alive()
            both = np.concatenate([members[group] for group in pair])
            cost = costs(points[both], centres, homes[both], pair)
            keenest = both[np.argsort(cost[:, 0] - cost[:, 1], kind="stable")]
            first, second = np.split(keenest, [len(members[pair[0]])])
            members[pair[0]], members[pair[1]] = first, second
            labels[first], labels[second] = pair
        if np.array_equal(before, labels):
            return


def even_out(points: Floats, centres: Floats, homes: Ints, labels: Ints, alive: Callable[[], None]) -> None:
    """Makes the cheapest moves from the largest group to the smallest, in place."""
    sizes = np.bincount(labels, minlength=len(centres))
    while sizes.max() - sizes.min() > 1:
        alive()
        pair, mean = np.array([sizes.argmax(), sizes.argmin()]), len(labels) // len(sizes)
        moving = max(1, min(sizes[pair[0]] - mean - 1, mean - sizes[pair[1]]))
        rows = np.flatnonzero(labels == pair[0])
        cost = costs(points[rows], centres, homes[rows], pair)
        labels[rows[np.argsort(cost[:, 1] - cost[:, 0], kind="stable")[:moving]]] = pair[1]
        sizes[pair] += -moving, moving


def labelled_like(earlier: ClassGroups, groups: Sequence[Ints]) -> ClassGroups:
    """Each earlier label goes to the group that shares most of its students. The others take free numbers."""
    label_of = {student: label for label, members in earlier.items() for student in members.tolist()}
    shared = Counter(
        (label_of[student], place)
        for place, members in enumerate(groups)
        for student in members.tolist()
        if student in label_of
    )
    labelled: ClassGroups = {}
    left = dict(enumerate(groups))
    for (label, place), _ in shared.most_common():
        if label not in labelled and place in left:
            labelled[label] = left.pop(place)
    return in_order(labelled | dict(zip(free_labels(labelled | earlier), left.values(), strict=False)))
