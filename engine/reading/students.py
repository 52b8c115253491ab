"""Which rows hold students, and who they are."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

import numpy as np

from engine.common.arrays import Ints
from engine.common.names import carried_down, folded
from engine.common.words import counted
from engine.model.layout import Attempt, Layout, Role, RowRole, Shape
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn, column_of, joined
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.cells import unwrapped
from engine.reading.vocabulary import HeaderKind, word_for

DITTOS = frozenset('"“”〃')


def body_rows(table: SourceTable, layout: Layout) -> Ints:
    """The rows below the header that have no other role and are not empty."""
    is_body = np.arange(table.height) >= layout.first_row
    is_body[list(layout.row_roles)] = False
    telling = layout.columns(Role.ID) + layout.columns(Role.SCORE, Role.ANSWER, Role.ITEM)
    telling += [
        column for column in layout.columns(Role.DETAIL) if word_for(layout.uses[column].name).is_identity
    ]
    empty = np.flatnonzero(is_body)
    for column in telling or range(table.width):
        if len(empty):
            empty = empty[~table.columns[column].filled(empty)]
    is_body[empty] = False
    return np.flatnonzero(is_body)


def student_ids(table: SourceTable, layout: Layout, rows: Ints) -> TextColumn:
    """Each row's id, as a merged column. Rows are numbered where no column holds ids."""
    columns = sorted(
        layout.columns(Role.ID), key=lambda column: word_for(layout.uses[column].name) is HeaderKind.LAST
    )
    if not columns:
        return column_of([str(place + 1) for place in range(len(rows))])
    spellings: dict[str, str] = {}

    def tidy(text: str) -> str:
        """Students type their own name or address differently from one attempt to the next."""
        text = unwrapped(text)
        is_code = " " not in text and "@" not in text and any(map(str.isdigit, text))
        return text if is_code else spellings.setdefault(folded(text).removesuffix("."), text)

    parts = [table.columns[column].take(rows) for column in columns]
    ids = (joined(parts, " ") if len(parts) > 1 else parts[0]).merged(tidy)
    if not (filled := ids.filled()).all():
        raise no_id(table, layout, rows[~filled].tolist(), columns[0])
    return ids


def no_id(table: SourceTable, layout: Layout, rows: list[int], column: int) -> AmbiguousLayout:
    fixes = {f"Leave out {counted(len(rows), 'row')} without an id": layout.with_row_role(rows, RowRole.SKIP)}
    if layout.shape is Shape.GRID:
        numbered = layout.with_role(layout.columns(Role.ID), Role.DETAIL)
        fixes["Number the students instead"] = replace(numbered, attempt=Attempt.ASK)
        if len(rows) == 1:
            fixes["It holds the maximum points"] = layout.with_row_role(rows, RowRole.MAXIMA)
            fixes["It holds the answer key"] = layout.with_row_role(rows, RowRole.KEY)
    message = f"{table.place(rows[0], column)}: the row has no {layout.uses[column].name}, so whose is it?"
    return AmbiguousLayout(message, fixes, (rows[0], column))


def details(table: SourceTable, layout: Layout, rows: Ints) -> dict[str, tuple[str, ...]]:
    """The roster columns that hold anything. The parts of an id made from several columns are kept too."""
    columns = layout.columns(Role.DETAIL, *([Role.ID] if len(layout.columns(Role.ID)) > 1 else []))
    cells = {column: tuple(table.columns[column].take(rows).each(unwrapped, object)) for column in columns}
    for column in columns:
        if not DITTOS.isdisjoint(cells[column]):
            cells[column] = tuple(
                accumulate(cells[column], lambda above, own: above if own in DITTOS else own)
            )
        if word_for(layout.uses[column].name) is HeaderKind.CLASS:
            cells[column] = carried_down(cells[column])
    kept = [column for column in columns if any(cells[column])]
    names = told_apart(layout.uses[column].name for column in kept)
    return {name: cells[column] for name, column in zip(names, kept, strict=True)}


def told_apart(names: Iterable[str]) -> list[str]:
    """Repeats become "Name (2)", "Name (3)"."""
    names = list(names)
    taken, latest, distinct = set(names), dict.fromkeys(names, 0), []
    for name in names:
        latest[name] += 1
        while latest[name] > 1 and f"{name} ({latest[name]})" in taken:
            latest[name] += 1
        distinct.append(name if latest[name] == 1 else f"{name} ({latest[name]})")
    return distinct
