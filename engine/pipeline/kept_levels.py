"""Tells late and corrected students from a change that concerns everyone."""

import numpy as np

from engine.common.arrays import Ints, row_blocks
from engine.model.assessment import Assessment
from engine.model.results import Results
from engine.pipeline.remap_hand_edits import earlier_rows


def unchanged_rows(before: Assessment, after: Assessment) -> Ints | None:
    """Each student's row `before`, or -1 if they are new or their answers differ.

    None where the test itself has changed: its items, their points, their skills or how they are marked.
    """
    old, new = before.results, after.results
    if not (old and new and before.q and after.q and np.array_equal(old.maxima, new.maxima)):
        return None
    had, has = ({source.id for source in each.sources} for each in (before, after))
    if (had and had.isdisjoint(has)) or not np.array_equal(before.q.used_ticks, after.q.used_ticks):
        return None
    rows = earlier_rows(old, new, after.sources)
    is_typed = np.zeros(len(rows), bool)
    is_typed[[student for student, _ in new.corrected]] = True
    is_typed |= np.isin(rows, [student for student, _ in old.corrected])
    differs, is_marked_again = compare(old, new, rows)
    # Another file can bring a second attempt. With the same files, other marks mean another key or rule.
    if (had == has or not had) and (is_marked_again & ~is_typed & (rows >= 0)).any():
        return None
    return np.where(differs, -1, rows)


def compare(old: Results, new: Results, rows: Ints) -> tuple[np.ndarray, np.ndarray]:
    """For each student: whether any score differs, and whether any that was known does."""
    differs, was_known = np.empty((2, len(rows)), bool)
    for block in row_blocks(*new.shares.shape):
        before = old.shares[rows[block]]
        unlike = ~np.isclose(before, new.shares[block], rtol=0, atol=1e-6, equal_nan=True)
        differs[block], was_known[block] = unlike.any(axis=1), (unlike & ~np.isnan(before)).any(axis=1)
    return differs, was_known
