"""How far two ways of grouping the same students agree."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Ints
from engine.model.levels import Level, is_needed

SETTLING_PASSES = 20


@dataclass(frozen=True, eq=False)
class Overlap:
    """The cells of a cross-table that hold someone, so that thousands of groups cost little."""

    rows: Ints
    columns: Ints
    counts: Ints


def overlap(first: Ints, second: Ints) -> Overlap:
    """Labels count from 0. There is at least one student."""
    width = int(second.max()) + 1
    cells, counts = np.unique(first.astype(np.int64) * width + second, return_counts=True)
    return Overlap(cells // width, cells % width, counts)


def adjusted_rand(first: Ints, second: Ints) -> float:
    """1 for the same groups, and near 0 for groups that agree only by chance (Hubert and Arabie, 1985)."""
    in_both = pairs(overlap(first, second).counts)
    in_first, in_second = pairs(np.bincount(first)), pairs(np.bincount(second))
    if in_both == in_first == in_second:
        return 1.0
    by_chance = in_first * in_second / pairs(np.array([len(first)]))
    return (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance)


def pairs(sizes: Ints) -> int:
    """How many pairs of students share a group."""
    return int((sizes.astype(np.int64) * (sizes - 1)).sum()) // 2


def percent_correct(clusters: Ints, profiles: Ints) -> float:
    """The percentage of students placed rightly under the best one-to-one match of clusters to profiles."""
    cells, placed = overlap(clusters, profiles), 0
    # With many skills most groups are tiny. Settling those first spares the solver nearly all of its work.
    for _ in range(SETTLING_PASSES):
        cells, settled = settle_lone_rows(Overlap(cells.columns, cells.rows, cells.counts))
        placed += settled
    return 100 * (placed + best_match(cells)) / len(clusters)


def settle_lone_rows(cells: Overlap) -> tuple[Overlap, int]:
    """A cell that is alone in its row and largest in its column is part of some best match.

    Returns the cells left once those are matched, and how many students the matched ones hold.
    """
    largest = np.zeros(cells.columns.max(initial=0) + 1, np.int64)
    np.maximum.at(largest, cells.columns, cells.counts)
    sure = (np.bincount(cells.rows)[cells.rows] == 1) & (cells.counts == largest[cells.columns])
    taken = np.unique(cells.columns[sure])
    left = ~np.isin(cells.columns, taken)
    return Overlap(cells.rows[left], cells.columns[left], cells.counts[left]), int(largest[taken].sum())


def best_match(cells: Overlap) -> int:
    """The most students that cells with no row or column in common can hold."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not len(cells.counts):
        return 0
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (cells.rows, cells.columns))
    # The solver must match every row, so each also gets a spare column of its own, worth nothing.
    # It reads a weight of 0 as "no edge", hence the 1 added to all.
    spare = np.arange(rows.max() + 1)
    places = np.array([np.append(rows, spare), np.append(columns, columns.max() + 1 + spare)], np.int32)
    weights = csr_array((np.append(cells.counts, np.zeros(len(spare))) + 1, places))
    return int(weights[min_weight_full_bipartite_matching(weights, maximize=True)].sum()) - len(spare)


def tally(levels: Ints, profiles: Bools) -> Ints:
    """(5, skills): students with evidence; called rightly; lacking it; found to lack it; false alarms."""
    judged, marked = levels != Level.NO_EVIDENCE, is_needed(levels)
    right = marked & ~profiles | (levels == Level.MASTERED) & profiles
    return np.array([judged, right, judged & ~profiles, marked & ~profiles, marked & profiles]).sum(axis=1)
