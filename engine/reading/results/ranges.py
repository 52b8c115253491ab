"""Checks that points lie between 0 and the maximum, and catches codes for "missing" posing as scores."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Floats, row_blocks
from engine.common.progress import Progress
from engine.common.words import counted
from engine.model.layout import Layout, Meaning, Shape
from engine.model.results import Note
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.cells import number
from engine.reading.results.accounting import each_of
from engine.reading.results.doubts.scores import with_full_ones, with_zeros
from engine.reading.results.marks import FULL, Marks, without_items

USUAL_CODES = frozenset({7, 8, 9, 66, 77, 88, 96, 97, 98, 99, 777, 888, 996, 997, 998, 999, 9999})
ROUNDING = 0.0051  # exports round points and maxima to two decimals
CODED_POINTS = {Meaning.UNKNOWN: np.nan, Meaning.WRONG: 0, Meaning.RIGHT: FULL}


def without_worthless(marks: Marks, source: Source) -> Marks:
    worthless = marks.maxima == 0
    if worthless.all():
        raise AmbiguousLayout(f"{source.table.title} has no item that is worth any points.")
    if not worthless.any():
        return marks
    items = np.flatnonzero(worthless).tolist()
    note = Note(f"Worth no points, so left out: {each_of([marks.items[item] for item in items], 'item')}.")
    columns = frozenset(marks.cell_of(0, item)[1] for item in items if source.layout.shape is Shape.GRID)
    return replace(without_items(marks, worthless), notes=(*marks.notes, note), worthless_columns=columns)


def checked(marks: Marks, source: Source, mapped: Mapping[str, float], progress: Progress) -> Marks:
    """`mapped` holds the skill map's maxima. The points are changed in place."""
    table, layout, notes = source.table, source.layout, []
    hinted = np.array([mapped.get(item, np.nan) for item in marks.items])
    known = np.where(np.isnan(marks.maxima), hinted, marks.maxima)
    for text, meaning in layout.codes.items():
        if (code := number(text)) is not None and (
            count := _apply_code(marks.points, known, code, meaning, progress)
        ):
            notes.append(f"{text} counts as {meaning.value} in {counted(count, 'cell')}.")
    with_zeros(marks, source, hinted)
    least, highest = extremes(marks.points, progress)
    outside = (least < 0) | (highest > known + ROUNDING)
    if outside.any() and not layout.clip:
        item = int(outside.argmax())
        raise _out_of_range(marks, table, layout, item, known[item])
    for item in np.flatnonzero((least < 0) | (highest > known)).tolist():
        points = marks.points[:, item]
        np.clip(points, 0, np.fmin(known[item], np.inf), out=points, where=np.isfinite(points))
    if outside.any():
        notes.append("Extra credit counts as full marks, and a negative score as 0.")
    _refuse_far_out(marks, table, layout, np.isnan(known), highest, progress)
    return with_full_ones(replace(marks, notes=(*marks.notes, *map(Note, notes))), source, known, highest)


def extremes(points: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """Each item's least and highest points, counting from 0."""
    least, highest = np.zeros((2, points.shape[1]))
    for block in row_blocks(*points.shape):
        progress(block.start / len(points), "Checking the scores")
        top = np.fmax.reduce(points[block])
        if (top == FULL).any():
            top = np.fmax.reduce(np.where(points[block] == FULL, 0, points[block]))
        least, highest = np.fmin(least, np.fmin.reduce(points[block])), np.fmax(highest, top)
    return least, highest


def _apply_code(points: Floats, known: Floats, code: float, meaning: Meaning, progress: Progress) -> int:
    """A 9 stays a score on an item that is out of 10."""
    could_be_real = (code > 0) & (code <= known)
    count = 0
    for block in row_blocks(*points.shape):
        progress(block.start / len(points), "Checking the scores")
        coded = (points[block] == code) & ~could_be_real
        points[block][coded] = CODED_POINTS[meaning]
        count += int(coded.sum())
    return count


def _out_of_range(
    marks: Marks, table: SourceTable, layout: Layout, item: int, maximum: float
) -> AmbiguousLayout:
    points, name = marks.points[:, item], marks.items[item]
    student = int((np.isfinite(points) & ((points < 0) | (points > maximum + ROUNDING))).argmax())
    cell, value = marks.cell_of(student, item), float(points[student])
    text = table.columns[cell[1]][cell[0]].strip()
    fixes = {f"{text} means missing": layout.with_code(text, Meaning.UNKNOWN)}
    if value < 0:
        trouble = "is a negative score"
        fixes["Count negative scores as 0"] = replace(layout, clip=True)
    else:
        trouble = f"is more than the item's maximum of {maximum:g}"
        fixes["Count extra credit as full marks"] = replace(layout, clip=True)
        if np.isnan(marks.maxima).all() and np.nanmax(points) == 100:
            fixes["The scores are percentages"] = layout.with_maxima(marks.items, 100)
    return AmbiguousLayout(f"{table.place(*cell)} ({name}): {quoted(text)} {trouble}.", fixes, cell)


def _refuse_far_out(
    marks: Marks, table: SourceTable, layout: Layout, unstated: Bools, highest: Floats, progress: Progress
) -> None:
    seen = {}
    for item in np.flatnonzero(unstated & (highest > 5)).tolist():
        progress(item / len(highest), "Checking the scores")
        points = marks.points[:, item]
        seen[item] = np.unique(points[np.isfinite(points)]).tolist()
    ordinary = highest.copy()
    for item, values in seen.items():
        ordinary[item] = next((value for value in reversed(values) if value not in USUAL_CODES), 0)
    far = {}
    for item, values in seen.items():
        others = np.delete(ordinary, item)
        if (value := _far_out(values, float(np.median(others)) if len(others) else 1)) is not None:
            far[item] = value
    if not far:
        return
    item, value = next(iter(far.items()))
    cell = marks.cell_of(int((marks.points[:, item] == value).argmax()), item)
    text = f"{value:.15g}"
    as_code, as_score = layout.with_code(text, Meaning.UNKNOWN), layout
    for other, values in seen.items():
        if far.get(other) == value:
            as_score = as_score.with_maxima([marks.items[other]], values[-1])
        elif value in values and other not in far:
            as_code = as_code.with_maxima([marks.items[other]], values[-1])
    message = (
        f"{table.place(*cell)} ({marks.items[item]}): {quoted(text)} is far above the other scores. "
        "Is it a code for “missing”, or a real score?"
    )
    raise AmbiguousLayout(message, {f"{text} means missing": as_code, "It is a real score": as_score}, cell)


def _far_out(values: list[float], usual: float) -> float | None:
    """An item's highest score, if it stands apart from the item's others and from what other items have."""
    top = values[-1]
    for place in reversed(range(len(values))):
        value, below = values[place], values[place - 1] if place else 0
        level = max(below, usual, 1)
        if value in USUAL_CODES:
            if value > 3 * level or (value == 9 and level <= 3):
                return top
            continue
        all_or_nothing = below == 0 and value in (6, 10, 20, 100)
        return top if value == top and value > 5 * level and not all_or_nothing else None
    return None
