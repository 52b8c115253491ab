"""Names for the kinds of array that the engine passes around, and work in blocks of rows."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]

BLOCK_CELLS = 1 << 20
NOBODY: Ints = np.zeros(0, np.intp)


def row_blocks(rows: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices over `rows` rows, each small enough that rows x `width` stays within `cells`."""
    step = max(1, cells // max(width, 1))
    for start in range(0, rows, step):
        yield slice(start, min(start + step, rows))


def ratio(above: NDArray, below: NDArray) -> Floats:
    """NaN where `below` is not positive."""
    return above / np.where(below > 1e-12, below, np.nan)


def column_sums_by_label(labels: Ints, values: NDArray, count: int) -> Floats:
    """(count, columns) sums of the rows of `values` that share each label."""
    sums = np.empty((count, values.shape[1]))
    for column in range(values.shape[1]):
        sums[:, column] = np.bincount(labels, values[:, column], minlength=count)
    return sums


def means_by_label(labels: Ints, values: Floats, count: int) -> Floats:
    """(count, columns) means that pass over NaN, and are NaN where a label has no value."""
    means = np.empty((count, values.shape[1]))
    for place, column in enumerate(map(np.ascontiguousarray, values.T)):
        known = ~np.isnan(column)
        means[:, place] = ratio(
            *(np.bincount(labels, part, count) for part in (np.where(known, column, 0), known))
        )
    return means


def rows_by_label(labels: Ints, count: int) -> list[Ints]:
    """For each label from 0 to `count` - 1, the rows that have it, ascending."""
    ends = np.cumsum(np.bincount(labels, minlength=count))
    return np.split(np.argsort(labels, kind="stable"), ends[:-1])


def distinct_rows(rows: Ints | Sequence[int], count: int) -> Ints:
    """Each of `rows` once, ascending, without the cost of sorting."""
    chosen = np.zeros(count, bool)
    chosen[np.asarray(rows, np.intp)] = True
    return np.flatnonzero(chosen)


def label_rows(rows: Ints | Bools) -> Ints:
    """Equal rows get equal labels, which rise with the row's sum, then with its last column that differs.

    For 0/1 profiles that is the order that wins ties: fewer skills, then the smaller binary number.
    """
    order = np.lexsort((*rows.T, rows.sum(axis=1)))
    ranked = rows[order]
    labels = np.zeros(len(rows), np.intp)
    labels[order[1:]] = np.cumsum((ranked[1:] != ranked[:-1]).any(axis=1))
    return labels


def same_values(one: NDArray, other: NDArray) -> bool:
    """Up to rounding, with NaN equal to NaN. It stops at the first block that differs."""
    blocks = row_blocks(len(one), one[:1].size)
    return one.shape == other.shape and all(
        np.allclose(one[rows], other[rows], rtol=0, atol=1e-12, equal_nan=True) for rows in blocks
    )
