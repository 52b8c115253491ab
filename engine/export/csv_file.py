"""CSV that Excel opens with its accents intact, and without running any cell."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from engine.common.arrays import Ints
from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.progress import Progress, silent
from engine.model.levels import LEVEL_WORDS
from engine.tables.number_format import COMMAND_LINE, NumberFormat
from engine.tables.table import (
    Column,
    ColumnKind,
    Table,
    thousandths,
)

FORMULA_STARTS = frozenset("=+-@\t\r")
LINE_END = "\r\n"


def text_fields(texts: Iterable[str], numbers: NumberFormat) -> list[str]:
    marks = f'"\n\r{numbers.separator}{numbers.other_separators}'
    safe = [f"'{text}" if text[:1] in FORMULA_STARTS else text for text in texts]
    # Most columns have none of them, which one look at the whole shows.
    if not (present := "".join(filter("".join(safe).__contains__, marks))):
        return safe
    needs_quotes = re.compile(f"[{present}]").search
    return ['"' + text.replace('"', '""') + '"' if needs_quotes(text) else text for text in safe]


def text_field(text: str, numbers: NumberFormat = COMMAND_LINE) -> str:
    return text_fields([text], numbers)[0]


def csv_line(cells: Iterable[object], numbers: NumberFormat = COMMAND_LINE) -> str:
    """Text stays text and numbers stay numbers. None and NaN are empty cells."""

    def field(cell: object) -> str:
        if isinstance(cell, str):
            return text_field(cell, numbers)
        is_empty = cell is None or math.isnan(cell)  # type: ignore[arg-type]
        return "" if is_empty else str(cell).replace(".", numbers.decimal_mark)

    return numbers.separator.join(map(field, cells)) + LINE_END


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Iterable[object]], numbers: NumberFormat = COMMAND_LINE
) -> None:
    write_lines(path, (csv_line(row, numbers) for part in ([header], rows) for row in part))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        file.writelines(lines)


MOST_COPIED_CELLS = 4_000_000  # handing more to the clipboard would freeze the window
# Looking a number's text up is many times quicker than formatting it. The last entry stands for NaN.
SHARE_TEXTS = {
    mark: np.array([*(f"{step // 1000}{mark}{step % 1000:03}" for step in range(1001)), ""], object)
    for mark in ".,"
}
LEVEL_TEXTS = np.array(LEVEL_WORDS, object)


def fields(column: Column, rows: Ints, numbers: NumberFormat) -> list[str]:
    cells = column.cells(rows)
    if column.kind is ColumnKind.SHARE:
        return SHARE_TEXTS[numbers.decimal_mark][thousandths(cells)].tolist()
    if column.kind is ColumnKind.SIGNED:
        texts = ("" if math.isnan(value) else f"{value:z.3f}" for value in cells.tolist())
        return [text.replace(".", numbers.decimal_mark) for text in texts]
    if column.kind is ColumnKind.LEVEL:
        return LEVEL_TEXTS[cells].tolist()
    if column.kind is ColumnKind.COUNT:
        return list(map(str, cells.tolist()))
    return text_fields(cells, numbers)


def table_lines(table: Table, numbers: NumberFormat, progress: Progress) -> Iterator[str]:
    yield csv_line((column.header for column in table.columns), numbers)
    for rows in table.blocks(progress, "Writing the table"):
        by_column = [fields(column, rows, numbers) for column in table.columns]
        yield LINE_END.join(map(numbers.separator.join, zip(*by_column, strict=True))) + LINE_END


def write_table(
    path: Path, table: Table, progress: Progress = silent, numbers: NumberFormat = COMMAND_LINE
) -> None:
    write_lines(path, table_lines(table, numbers, progress))


def clipboard_text(table: Table, progress: Progress = silent, numbers: NumberFormat = COMMAND_LINE) -> str:
    """The table as a spreadsheet pastes it."""
    cells = len(table.rows) * len(table.columns)
    if cells > MOST_COPIED_CELLS:
        raise InputError(
            f"That is {cells:,} cells, and at most {MOST_COPIED_CELLS:,} can be copied. "
            "Select fewer students, or export a file."
        )
    return "".join(table_lines(table, numbers.for_clipboard(), progress))
