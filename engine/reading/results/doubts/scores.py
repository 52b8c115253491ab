"""Scores that do not suit their maximum, and gaps that may be marks."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Floats
from engine.common.words import listed
from engine.model.layout import Meaning, Role, Shape
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout, Fix
from engine.reading.cells import read_cell
from engine.reading.results.marks import FULL, Marks

SAMPLE_CELLS = 500_000
HARDLY_ANY = 0.05  # of the filled cells
ENOUGH_STUDENTS, ENOUGH_SCORES, MOST_OPTIONS = 10, 40, 9
MOST_TYPED_UNASKED = 10
ALL_LOW, SOME_LOW = "nobody_above_1", "nobody_above_1_on_some"


def sample_of(points: Floats) -> Floats:
    return points[:: points.size // SAMPLE_CELLS + 1]


def _question(
    marks: Marks, source: Source, items: Bools, text: str, fixes: dict[str, Fix], rule: str
) -> AmbiguousLayout:
    columns = [marks.cell_of(0, item)[1] for item in np.flatnonzero(items)[:50].tolist()]
    cell = marks.cell_of(0, int(items.argmax()))
    return AmbiguousLayout(
        f"{source.table.title} {text}", fixes, cell, rule=rule, lasts=True, columns=columns
    )


def ask_about_gaps(marks: Marks, source: Source) -> None:
    """A sheet may mark only the right answers, or only the wrong ones, and leave the others empty."""
    layout, rulings = source.layout, source.rulings
    if layout.shape is Shape.LOG or layout.blanks_wrong is not None or rulings.blanks_right:
        return
    points = sample_of(marks.points)
    is_gap = np.isnan(points)
    # An absent student, or an item that awaits marking, says nothing of how marks are written.
    is_gap &= ~is_gap.all(axis=1, keepdims=True) & ~is_gap.all(axis=0)
    wrong, right = int((points == 0).sum()), int((points > 0).sum())
    rarer = min(wrong, right)
    is_widespread = is_gap.any(axis=1).sum() > max(2, len(points) / 5)
    if source.has_precedent("no_right_answers") and not right:
        is_gap, is_widespread = np.isnan(points), True
    if not is_widespread or rarer > HARDLY_ANY * (wrong + right) or 4 * rarer >= is_gap.sum():
        return
    fixes: dict[str, Fix] = (
        {"They are wrong": replace(layout.with_code("-", Meaning.WRONG), blanks_wrong=True)}
        if wrong < right
        else {"They are right": replace(rulings, blanks_right=True)}
    )
    fixes["They are unknown"] = replace(layout, blanks_wrong=False)
    lacking = "wrong" if wrong < right else "right"
    how_many = "hardly any" if rarer else "no"
    text = f"marks {how_many} answer as {lacking}. What do its empty cells or dashes mean?"
    raise _question(marks, source, is_gap.sum(axis=0) > 0, text, fixes, f"no_{lacking}_answers")


def with_zeros(marks: Marks, source: Source, hinted: Floats) -> None:
    """Small whole numbers without a 0 may be codes, or the options chosen. The points change in place."""
    rulings, unstated = source.rulings, np.isnan(marks.maxima)
    if rulings.right_score is not None:
        for item in np.flatnonzero(unstated).tolist():
            points = marks.points[:, item]
            points[points == 3 - rulings.right_score] = 0
            points[points == rulings.right_score] = FULL
    sample = sample_of(marks.points)[:, unstated]
    scores = sample[np.isfinite(sample)]
    if "no_zero" in rulings.answers or not len(scores) or scores.min() < 1 or (scores % 1).any():
        return
    top = max(float(np.percentile(scores, 90, method="lower")), 2 * source.has_precedent("no_zero"))
    is_telling = len(scores) >= ENOUGH_SCORES and unstated.sum() >= 3 and scores.min() == 1
    is_telling = is_telling and not (hinted[unstated] >= top).all()
    if not (1 < top <= MOST_OPTIONS and (is_telling or source.has_precedent("no_zero"))):
        return
    fixes: dict[str, Fix] = {}
    if top == 2:
        fixes["1 is right and 2 is wrong"] = replace(rulings, right_score=1)
        fixes["2 is right and 1 is wrong"] = replace(rulings, right_score=2)
    columns = {marks.cell_of(0, item)[1] for item in np.flatnonzero(unstated).tolist()}
    fixes["They are options, to mark by a key"] = source.layout.with_role(columns, Role.ANSWER)
    fixes["They are points"] = rulings
    text = f"has scores from 1 to {top:g}, and no 0 anywhere. What do the numbers mean?"
    raise _question(marks, source, unstated, text, fixes, "no_zero")


def with_full_ones(marks: Marks, source: Source, known: Floats, highest: Floats) -> Marks:
    """Where nobody is above 1 on an item that is worth more, 1 may mean right. The points change in place."""
    low, rule = _low_items(marks, source, known, highest)
    if not low.any():
        return marks
    if rule not in source.rulings.answers:
        fixes: dict[str, Fix] = {
            "1 means full marks": replace(source.rulings, ones_are_full=True),
            "1 means one point": replace(source.rulings, ones_are_full=False),
        }
        items = listed([f"{marks.items[item]} (worth {known[item]:g})" for item in np.flatnonzero(low)])
        text = f"has nobody above 1 on {items}. What does a 1 mean there?"
        question = _question(marks, source, low, text, fixes, rule)
        question.lasts = rule == ALL_LOW
        raise question
    if source.rulings.ones_are_full:
        np.multiply(marks.points, np.where(low, known, 1), out=marks.points)
    return replace(marks, maxima=np.where(low, known, marks.maxima))


def _low_items(marks: Marks, source: Source, known: Floats, highest: Floats) -> tuple[Bools, str]:
    typed = np.array([source.layout.maxima.get(item, np.inf) for item in marks.items])
    worth_more = (known > 1) & (highest > 0) & (typed >= MOST_TYPED_UNASKED)
    low = worth_more & (highest <= 1)
    are_all = (low == worth_more).all()
    has_precedent = source.has_precedent(SOME_LOW) or (are_all and source.has_precedent(ALL_LOW))
    fewest = 1 if has_precedent else ENOUGH_STUDENTS
    for item in np.flatnonzero(low).tolist():
        points = marks.points[:, item]
        row, column = marks.cell_of(int((points == highest[item]).argmax()), item)
        says_out_of = read_cell(source.table.columns[column][row]).out_of >= 0
        low[item] = np.isfinite(points).sum() >= fewest and not says_out_of and FULL not in points
    # Among items that use their range, one worth 2 may simply be hard.
    if low.sum() == worth_more.sum() and (low.sum() > 1 or has_precedent):
        return low, ALL_LOW
    return low & (known > 2), ALL_LOW if are_all else SOME_LOW
