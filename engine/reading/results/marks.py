"""Points as one table gives them, before they are checked against the maxima and turned into shares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.model.account import Account, Part
from engine.model.layout import Layout
from engine.model.qmatrix import SkillMap
from engine.model.results import ItemAnswers, Note
from engine.model.roster import Roster
from engine.model.source_table import SourceTable
from engine.model.text_column import filled_with
from engine.qmatrix.matching import match_items
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.cells import FULL_MARKS, CellKind
from engine.reading.scoring import Scored

FULL = np.inf  # stands for the item's maximum until that is known


@dataclass(frozen=True, eq=False)
class Marks:
    roster: Roster
    items: tuple[str, ...]
    points: Floats  # (students, items), NaN where unknown
    maxima: Floats  # (items,), NaN where none is stated
    notes: tuple[Note, ...]
    cell_of: Callable[[int, int], tuple[int, int]]  # student and item -> row and column
    origins: Ints  # (students,): the first row of each; once the table's source is known, its origin
    answers: Mapping[str, ItemAnswers]
    spare_rows: tuple[Part, ...] = ()  # students' rows that do not count
    worthless_columns: frozenset[int] = frozenset()
    accounts: tuple[Account, ...] = ()


def from_skill_map(
    items: Sequence[str], skill_map: SkillMap | None, what: str, matches: Mapping[str, str] | None = None
) -> dict:
    """The map's "maxima" or "keys", by the results' own item names. `matches` outrank the names."""
    values = getattr(skill_map, what, None)
    if not skill_map or not values:
        return {}
    matches = match_items(items, skill_map) if matches is None else matches
    return {item: values[match] for item, match in matches.items() if match in values}


def skipped(scored: Scored, blanks_wrong: bool) -> Bools:
    return (scored.kinds == CellKind.SKIPPED) | ((scored.kinds == CellKind.BLANK) & blanks_wrong)


def common_scale(
    scored: Scored, items: Ints, stated: Floats, refuse: Callable[[int], AmbiguousLayout]
) -> tuple[Floats, Floats]:
    """Points on each item's one scale, and the maxima, where cells such as "1 / 2" bring their own."""
    if scored.out_of is None:
        return scored.points, stated
    has_own = scored.out_of >= 0
    largest = np.full(len(stated), np.nan)
    np.fmax.at(largest, items[has_own], scored.out_of[has_own])
    # Beside a bare 1, "1/2" may be half a point or one point of two.
    is_bare = np.isnan(scored.out_of) & (scored.points > 0)
    if (mixed := is_bare & (np.isnan(stated) & (largest > 1))[items]).any():
        raise refuse(int(mixed.argmax()))
    maxima = np.where(np.isnan(stated), largest, stated)
    with np.errstate(all="ignore"):
        points = np.where(has_own, scored.points / scored.out_of * maxima[items], scored.points)
    points[scored.out_of == 0] = np.nan
    points[scored.out_of == FULL_MARKS] = FULL
    return points, maxima


def mixed_scales(table: SourceTable, layout: Layout, item: str, row: int, column: int) -> AmbiguousLayout:
    message = (
        f"{table.place(row, column)}: {quoted(table.columns[column][row])} does not say what it is out of, "
        f"though other scores for {item} do. Give the item's maximum."
    )
    return AmbiguousLayout(message, {"It is out of 1": layout.with_maxima([item], 1)}, (row, column))


def without_items(marks: Marks, dropped: Bools) -> Marks:
    kept = np.flatnonzero(~dropped)
    items = tuple(marks.items[item] for item in kept)
    return replace(
        marks,
        items=items,
        points=marks.points.take(kept, axis=1),
        maxima=marks.maxima[kept],
        answers={item: marks.answers[item] for item in items if item in marks.answers},
        cell_of=lambda student, item: marks.cell_of(student, kept[item]),
    )


def with_answers(answers: ItemAnswers | None, count: int, rows: Ints, new: ItemAnswers) -> ItemAnswers:
    """The answers of `count` students, with `new` for those at `rows`."""
    old = answers or ItemAnswers(filled_with("", count), filled_with("", count))
    return ItemAnswers(old.given.with_cells(rows, new.given), old.key.with_cells(rows, new.key))
