"""Corrections after which the rest of the layout is guessed again."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from engine.common.errors import InputError
from engine.common.limits import MAX_ITEMS
from engine.common.progress import Progress
from engine.model.layout import ColumnSpec, Layout, Meaning, Role, Shape
from engine.model.qmatrix import SkillMap
from engine.model.results import Results
from engine.model.rulings import Rulings
from engine.model.settings import ReadingChoices
from engine.model.source import Source, new_source_id
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn, column_of
from engine.reading.detection.guess import guess_layout, layout_under
from engine.reading.detection.header import find_header
from engine.reading.results.grid import item_columns
from engine.reading.results.log import item_names, main_rows, order_of_items
from engine.reading.students import body_rows


def with_header_row(
    row: int | None, source: Source, skill_map: SkillMap | None, progress: Progress
) -> Source:
    return keeping_choices(source, layout_under(source.table, row, None, skill_map, progress))


def with_shape(shape: Shape, source: Source, skill_map: SkillMap | None, progress: Progress) -> Source:
    layout = layout_under(source.table, source.layout.header_row, shape, skill_map, progress)
    return keeping_choices(source, layout)


def with_sheet(sheet: SourceTable, source: Source, skill_map: SkillMap | None, progress: Progress) -> Source:
    table, layout = guess_layout(sheet, skill_map, progress)
    return replace(
        source,
        table=table,
        layout=layout,
        detected=layout,
        guided_by=skill_map,
        id=new_source_id(),
        rulings=Rulings(),
        doubt="",
    )


def with_encoding(encoding: str, source: Source, skill_map: SkillMap | None, progress: Progress) -> Source:
    """The cells are turned back into the file's bytes, so the file itself need not be there."""
    table = source.table

    def recoded(text: str) -> str:
        return text.encode(table.encoding).decode(encoding)

    try:
        columns = tuple(column.merged(recoded).narrowed() for column in table.columns)
    except UnicodeError:
        raise InputError(f"{table.title} is not text in that encoding.") from None
    recoded_table = replace(table, columns=columns, encoding=encoding)
    sheet = recoded_table.turn() if table.turned else recoded_table
    return replace(with_sheet(sheet, source, skill_map, progress), sheets=(sheet,), id=source.id)


def guided(source: Source, skill_map: SkillMap, progress: Progress) -> Source:
    """Detects again with a map's help, as if it had been there first. What the user has said stands."""
    was, own = source.detected, source.layout
    if was is None or source.guided_by is skill_map or skill_map.tags_label:
        return source
    now = layout_under(source.table, was.header_row, was.shape, skill_map, progress)

    def merged(before: Any, users: Any, after: Any) -> Any:
        return after if users == before else users

    parts = {
        part.name: merged(*(getattr(each, part.name) for each in (was, own, now))) for part in fields(own)
    }
    parts["uses"] = tuple(map(merged, was.uses, own.uses, now.uses))
    return replace(source, layout=Layout(**parts), detected=now, guided_by=skill_map)


def turned_round(source: Source, skill_map: SkillMap | None, progress: Progress) -> Source:
    if source.table.height > MAX_ITEMS:
        raise InputError(f"{source.table.title} has too many rows to be items; the limit is {MAX_ITEMS:,}.")
    table = source.table.turn()
    header = 0 if table.turned else find_header(table)
    return keeping_choices(
        replace(source, table=table, id=new_source_id(), rulings=Rulings()),
        layout_under(table, header, None, skill_map, progress),
    )


def keeping_choices(source: Source, guessed: Layout) -> Source:
    """The source under a new guess, with what the user typed for its present layout."""
    old = source.layout
    codes = {**guessed.codes, **old.codes}
    layout = replace(guessed, blanks_wrong=old.blanks_wrong, codes=codes, maxima=old.maxima, keys=old.keys)
    return replace(source, layout=layout, detected=guessed)


def choices_in(layout: Layout) -> ReadingChoices:
    """A typed key is left out. It would override the next file's own, and a missing one is asked for."""
    codes = {text: meaning.value for text, meaning in layout.codes.items()}
    return ReadingChoices(layout.blanks_wrong, codes, layout.maxima)


def with_choices(source: Source, choices: ReadingChoices) -> Source:
    codes = {**source.layout.codes, **{text: Meaning(meaning) for text, meaning in choices.codes.items()}}
    layout = replace(source.layout, blanks_wrong=choices.blanks_wrong, codes=codes, maxima=choices.maxima)
    return replace(source, layout=layout)


def unanswered(source: Source, *_: object) -> Source:
    """As it was first guessed, so that its questions are asked again. A typed key and maxima stay."""
    layout = replace(source.detected or source.layout, keys=source.layout.keys, maxima=source.layout.maxima)
    return replace(source, layout=layout, rulings=Rulings())


def items_in(source: Source) -> tuple[str, ...]:
    """The items that the layout names, even where the table cannot be read yet."""
    table, layout = source.table, source.layout
    if layout.shape is Shape.GRID:
        return tuple(item_columns(layout, source.rulings.number_shift))
    if not layout.columns(Role.ITEM):
        return ()
    rows = body_rows(table, layout)
    names = item_names(table, layout, rows[main_rows(table, layout, rows)])
    return tuple(names.texts[order_of_items(names)]) if len(names.texts) <= MAX_ITEMS else ()


def source_from_results(results: Results, progress: Progress) -> Source:
    """Simulated results, and those of a format 1 project, have no table until one is needed."""
    details = results.roster.columns
    columns = [column_of(["student", *results.roster.ids])]
    columns += [column_of([header, *cells]) for header, cells in details.items()]
    uses = [ColumnSpec(Role.ID, "student"), *(ColumnSpec(Role.DETAIL, header) for header in details)]
    for item, (name, maximum) in enumerate(zip(results.items, results.maxima.tolist(), strict=True)):
        progress(item / len(results.items), f"Reading {results.source}")
        points, codes = np.unique(results.shares[:, item] * maximum, return_inverse=True)
        texts = [name, *("" if np.isnan(value) else f"{value:.15g}" for value in points)]
        columns.append(
            TextColumn(
                np.append(0, codes + 1).astype(np.min_scalar_type(len(texts))), np.array(texts, object)
            )
        )
        uses.append(ColumnSpec(Role.SCORE, name, maximum if results.maxima_stated[item] else None))
    return Source(
        SourceTable(results.source, "", tuple(columns)),
        Layout(Shape.GRID, 0, tuple(uses), blanks_wrong=False),
    )
