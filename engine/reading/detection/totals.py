"""Finds the columns that are only arithmetic on other columns, whatever their headings say."""

from collections import defaultdict

import numpy as np

from engine.common.arrays import Floats
from engine.common.names import item_key
from engine.reading.detection.evidence import Sample

MOST_SUSPECTS = 50
SPARE_STUDENTS = 5  # with fewer students than this beyond the items, anything is some blend of them


def totals_among(samples: list[Sample], numeric: list[int], items: list[int]) -> list[int]:
    """Those of `numeric` that are the sum of other columns, or in proportion to it."""
    scored = sorted({*numeric, *(column for column in items if samples[column].is_scores)})
    # A total stands at one end, or among numbered items.
    suspects = numeric if items else sorted({*numeric[:2], *numeric[-3:]})
    if not suspects:
        return []
    points = {column: np.nan_to_num(samples[column].points()) for column in scored}
    of_items = [points[column] for column in items if column in points]
    totals: list[int] = []
    for column in suspects[:MOST_SUSPECTS]:
        before = [other for other in scored if other < column and other not in totals]
        since_last = [other for other in before if other > max(totals, default=-1)]
        after = [other for other in scored if other > column]
        runs = ([points[part] for part in parts] for parts in (before, since_last, after, after[1:]))
        if any(_follows(points[column], run) for run in (*runs, of_items)) or _is_blend(
            points[column], of_items
        ):
            totals.append(column)
    return totals


def sums_of_parts(samples: list[Sample], names: dict[int, str]) -> list[int]:
    """Those such as "3" or "Q3 total" that only add up 3a and 3b."""
    keys = {column: tuple(t for t in item_key(name) if t != "total") for column, name in names.items()}
    parts = defaultdict(list)
    for column, key in keys.items():
        parts[key[:-1]].append(column)

    def adds_up(whole: int, columns: list[int]) -> bool:
        total, *points = (np.nan_to_num(samples[column].points()) for column in (whole, *columns))
        return np.allclose(total, np.sum(points, axis=0), atol=0.02)

    return [
        column for column, key in keys.items() if key and len(parts[key]) > 1 and adds_up(column, parts[key])
    ]


def _follows(values: Floats, parts: list[Floats]) -> bool:
    total = np.sum(parts, axis=0)
    if len(parts) < 2 or len(np.unique(total)) < 2 or len(values) < 3:
        return False
    if np.allclose(values, total, atol=0.02) and total.max() > 1:
        return True
    scale = values.sum() / (total.sum() or 1)
    return len(np.unique(values)) > 3 and np.allclose(values, scale * total, atol=0.011 * values.max())


def _is_blend(values: Floats, items: list[Floats]) -> bool:
    """As a strand's score is, whose items lie all over the test."""
    if not 1 < len(items) <= len(values) - SPARE_STUDENTS or len(np.unique(values)) < 3:
        return False
    points = np.column_stack(items)
    weights, _, rank, _ = np.linalg.lstsq(points, values)
    has_evidence = len(np.unique(points, axis=0)) >= int(rank) + SPARE_STUDENTS
    is_a_copy = any(np.array_equal(values, item) for item in items)
    return has_evidence and not is_a_copy and np.allclose(points @ weights, values, atol=0.011 * values.max())
