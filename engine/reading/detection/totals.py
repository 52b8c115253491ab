"""Rules for columns that are only arithmetic on other columns, whatever their headings say."""

from collections import defaultdict

import numpy as np

from engine.common.arrays import Floats
from engine.common.names import item_key
from engine.model.layout import Role
from engine.reading.detection.evidence import Column, Columns
from engine.reading.detection.rules import Finding, Findings
from engine.reading.vocabulary import ALSO_SUBJECTS, HeaderKind

MOST_SUSPECTS = 50
SPARE_STUDENTS = 5  # with fewer students than this beyond the items, anything is some blend of them


def sums_of_items(columns: Columns) -> Findings:
    """Those that are the sum of other columns, or in proportion to it."""
    items = [column for column in columns.items if column.is_scores or column.key or column.right_letters]
    unknown = [
        c for c in columns.open if c.word is HeaderKind.NONE or c.heading.item.casefold() in ALSO_SUBJECTS
    ]
    numeric = [c for c in unknown if c.is_scores and c.scores and not c.is_all(r"\d{4,}")]
    # A total stands at one end, or among numbered items.
    suspects = numeric if items else list(dict.fromkeys(numeric[:2] + numeric[-3:]))
    points = {column.place: _points(column) for column in (*items, *numeric) if suspects}
    of_items, last = [points[column.place] for column in items if suspects], -1
    for place in (column.place for column in suspects[:MOST_SUSPECTS]):
        before, after = ([p for p in sorted(points) if p * side > place * side] for side in (-1, 1))
        runs = (
            [points[p] for p in run] for run in (before, [p for p in before if p > last], after, after[1:])
        )
        if any(_follows(points[place], run) for run in (*runs, of_items)) or _is_blend(
            points[place], of_items
        ):
            yield Finding(place, Role.IGNORE, "It only adds up other columns.")
            last = place
            del points[place]


def numbered_total(columns: Columns) -> Findings:
    """The last of a series, such as V21 after V1 to V20, may be their sum."""
    *others, last = [c for c in columns.open if c.heading.is_numbered and c.is_scores] or columns.all[:1]
    is_high = len(others) > 2 and not last.is_mapped and last.highest > 2 * max(c.highest for c in others)
    if is_high and _follows(_points(last), list(map(_points, others))):
        yield Finding(last.place, Role.IGNORE, "It only adds up other columns.")


def sums_of_parts(columns: Columns) -> Findings:
    """Those such as "3" or "Q3 total" that only add up 3a and 3b."""
    scores = (
        c for c in columns.open if c.scores and c.is_scores and c.heading.part in (None, HeaderKind.SCORE)
    )
    keys = {column: tuple(t for t in item_key(column.heading.item) if t != "total") for column in scores}
    parts = defaultdict(list)
    for column, key in keys.items():
        parts[key[:-1]].append(column)
    for column, key in keys.items():
        is_whole = key and len(parts[key]) > 1 and not column.is_mapped
        if is_whole and np.allclose(_points(column), sum(map(_points, parts[key])), atol=0.02):
            yield Finding(column.place, Role.IGNORE, "It only adds up its question's parts.")


def _points(column: Column) -> Floats:
    return np.nan_to_num(column.points)


def _follows(values: Floats, parts: list[Floats]) -> bool:
    total = np.sum(parts, axis=0)
    if len(parts) < 2 or len(np.unique(total)) < 2 or len(values) < 3:
        return False
    if np.allclose(values, total, atol=0.02) and total.max() > 1:
        return True
    if min(len(np.unique(values)), len(values) / 2) > 5:  # a rank or a grade keeps the order of the totals
        in_order = (signed[np.lexsort((signed, total))] for signed in (values, -values))
        if any((np.diff(each) >= 0).all() for each in in_order) and len(np.unique(total)) > 5:
            return True
    # A grade may start from 1, and not from 0.
    slope, start = np.polyfit(total, values, 1)
    return (len(np.unique(values)) > 3 or values.min() > 5 < len(values)) and np.allclose(
        values, start + slope * total, atol=0.011 * values.max()
    )


def _is_blend(values: Floats, items: list[Floats]) -> bool:
    """As a strand's score is, whose items lie all over the test."""
    if not 1 < len(items) <= len(values) - SPARE_STUDENTS or len(np.unique(values)) < 3:
        return False
    points = np.column_stack(items)
    weights, _, rank, _ = np.linalg.lstsq(points, values)
    has_evidence = len(np.unique(points, axis=0)) >= int(rank) + SPARE_STUDENTS
    is_a_copy = any(np.array_equal(values, item) for item in items)
    return has_evidence and not is_a_copy and np.allclose(points @ weights, values, atol=0.011 * values.max())
