"""Corrections after which the rest of the layout is guessed again."""

from dataclasses import replace

import numpy as np

from engine.common.errors import InputError
from engine.common.limits import MAX_ITEMS
from engine.common.progress import Progress
from engine.model.layout import ColumnSpec, Layout, Meaning, Role, Shape
from engine.model.qmatrix import SkillMap
from engine.model.results import Results
from engine.model.settings import ReadingChoices
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn, column_of
from engine.reading.detection.guess import guess_layout, layout_under
from engine.reading.detection.header import find_header
from engine.reading.formats.open_tables import read_tables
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
    return replace(source, table=table, layout=layout)


def with_encoding(encoding: str, source: Source, skill_map: SkillMap | None, progress: Progress) -> Source:
    assert source.path is not None
    sheets = read_tables(source.path, progress, encoding)
    return with_sheet(sheets[0], replace(source, sheets=sheets), skill_map, progress)


def turned_round(source: Source, skill_map: SkillMap | None, progress: Progress) -> Source:
    if source.table.height > MAX_ITEMS:
        raise InputError(f"{source.table.title} has too many rows to be items; the limit is {MAX_ITEMS:,}.")
    table = source.table.turn()
    header = 0 if table.turned else find_header(table)
    return keeping_choices(
        replace(source, table=table), layout_under(table, header, None, skill_map, progress)
    )


def keeping_choices(source: Source, guessed: Layout) -> Source:
    """The source under a new guess, with what the user typed for its present layout."""
    old = source.layout
    codes = {**guessed.codes, **old.codes}
    layout = replace(guessed, blanks_wrong=old.blanks_wrong, codes=codes, maxima=old.maxima, keys=old.keys)
    return replace(source, layout=layout)


def choices_in(layout: Layout) -> ReadingChoices:
    """A typed key is left out. It would override the next file's own, and a missing one is asked for."""
    codes = {text: meaning.value for text, meaning in layout.codes.items()}
    return ReadingChoices(layout.blanks_wrong, codes, layout.maxima)


def with_choices(source: Source, choices: ReadingChoices) -> Source:
    codes = {**source.layout.codes, **{text: Meaning(meaning) for text, meaning in choices.codes.items()}}
    layout = replace(source.layout, blanks_wrong=choices.blanks_wrong, codes=codes, maxima=choices.maxima)
    return replace(source, layout=layout)


def items_in(source: Source) -> tuple[str, ...]:
    """The items that the layout names, even where the table cannot be read yet."""
    table, layout = source.table, source.layout
    if layout.shape is Shape.GRID:
        return tuple(item_columns(layout))
    if not layout.columns(Role.ITEM):
        return ()
    rows = body_rows(table, layout)
    names = item_names(table, layout, rows[main_rows(table, layout, rows)])
    return tuple(names.texts[order_of_items(names)]) if len(names.texts) <= MAX_ITEMS else ()


def source_from_results(results: Results, progress: Progress) -> Source:
    """A saved project keeps no tables, so its results become one when another file is stacked on them."""
    details = results.roster.columns
    columns = [column_of(["student", *results.roster.ids])]
    columns += [column_of([header, *cells]) for header, cells in details.items()]
    uses = [ColumnSpec(Role.ID, "student"), *(ColumnSpec(Role.DETAIL, header) for header in details)]
    for item, (name, maximum) in enumerate(zip(results.items, results.maxima.tolist(), strict=True)):
        progress(item / len(results.items), f"Reading {results.source}")
        points, codes = np.unique(results.shares[:, item] * maximum, return_inverse=True)
        texts = [name, *("" if np.isnan(value) else f"{value:.7g}" for value in points)]
        columns.append(
            TextColumn(
                np.append(0, codes + 1).astype(np.min_scalar_type(len(texts))), np.array(texts, object)
            )
        )
        uses.append(ColumnSpec(Role.SCORE, name, maximum if results.maxima_stated[item] else None))
    return Source(SourceTable(results.source, "", tuple(columns)), Layout(Shape.GRID, 0, tuple(uses)))
