"""Marking again, by a key that the user gives, answers that came with their scores."""

import numpy as np

from engine.common.arrays import Ints
from engine.model.layout import Layout
from engine.model.text_column import TextColumn
from engine.reading.cells import CellKind
from engine.reading.scoring import Scored, mark_answers


def remarked(scored: Scored, layout: Layout, given: TextColumn, keys: TextColumn, items: Ints) -> Scored:
    """Only where there is a key, an answer and a score. A right answer earns what the item's best did."""
    for item in np.unique(items[keys.filled()]) if any(keys.texts) else ():
        is_scored = (items == item) & (scored.kinds == CellKind.SCORE)
        marked, best = mark_answers(layout, given, keys), np.where(is_scored, scored.points, 0).argmax()
        if is_scored[best] and scored.points[best] > 0:
            marked = like_row(scored, int(best)).where(marked.points > 0, marked)
        scored = marked.where(is_scored & (marked.kinds == CellKind.SCORE), scored)
    return scored


def like_row(scored: Scored, row: int) -> Scored:
    rows = np.full(len(scored.kinds), row)
    return Scored(
        scored.kinds[rows], scored.points[rows], None if scored.out_of is None else scored.out_of[rows]
    )
