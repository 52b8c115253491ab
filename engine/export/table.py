"""A table described by its columns, which is turned into text a block of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints, row_blocks
from engine.errors import InputError
from engine.export.csv_file import LINE_END, csv_line, text_field, write_lines
from engine.levels import LEVEL_WORDS, ROUNDING
from engine.progress import Progress, silent

BLOCK_CELLS = 1 << 17
BLOCK_ROWS = 2048
MOST_COPIED_CELLS = 4_000_000  # handing more to the clipboard would freeze the window
# Looking a number's text up is many times quicker than formatting it. The last entry stands for NaN.
SHARE_TEXTS = np.array([*(f"{step / 1000:.3f}" for step in range(1001)), ""], object)
LEVEL_TEXTS = np.array(LEVEL_WORDS, object)


class Kind(Enum):
    TEXT = auto()  # a list of str
    COUNT = auto()  # an array of whole numbers
    SHARE = auto()  # an array from 0 to 1, or NaN
    LEVEL = auto()  # an array of Level


@dataclass(frozen=True)
class Column:
    header: str
    kind: Kind
    cells: Callable[[Ints], Any]  # the cells of the given rows


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    rows: Ints

    def blocks(self, progress: Progress, step: str, cells: int = BLOCK_CELLS) -> Iterator[Ints]:
        width = len(self.columns)
        for block in row_blocks(len(self.rows), width, min(cells, BLOCK_ROWS * width)):
            progress(block.start / len(self.rows), step)
            yield self.rows[block]


def text_column(header: str, cells: Sequence[str]) -> Column:
    return Column(header, Kind.TEXT, lambda rows: [cells[row] for row in rows.tolist()])


def array_column(header: str, kind: Kind, values: Floats | Ints) -> Column:
    return Column(header, kind, values.__getitem__)


def thousandths(shares: Floats) -> Ints:
    """Halves round up, as in Excel. NaN gives -1."""
    return np.where(np.isnan(shares), -1, shares * 1000 + (0.5 + ROUNDING)).astype(np.intp)


def fields(column: Column, rows: Ints, separator: str) -> list[str]:
    cells = column.cells(rows)
    if column.kind is Kind.SHARE:
        return SHARE_TEXTS[thousandths(cells)].tolist()
    if column.kind is Kind.LEVEL:
        return LEVEL_TEXTS[cells].tolist()
    if column.kind is Kind.COUNT:
        return list(map(str, cells.tolist()))
    return [text_field(cell, separator) for cell in cells]


def table_lines(table: Table, separator: str, progress: Progress) -> Iterator[str]:
    yield csv_line((column.header for column in table.columns), separator)
    for rows in table.blocks(progress, "Writing the table"):
        by_column = [fields(column, rows, separator) for column in table.columns]
        yield LINE_END.join(map(separator.join, zip(*by_column, strict=True))) + LINE_END


def write_table(path: Path, table: Table, progress: Progress = silent) -> None:
    write_lines(path, table_lines(table, ",", progress))


def clipboard_text(table: Table, progress: Progress = silent) -> str:
    """The table as a spreadsheet pastes it."""
    cells = len(table.rows) * len(table.columns)
    if cells > MOST_COPIED_CELLS:
        raise InputError(
            f"That is {cells:,} cells, and at most {MOST_COPIED_CELLS:,} can be copied. "
            "Select fewer students, or export a file."
        )
    return "".join(table_lines(table, "\t", progress))
