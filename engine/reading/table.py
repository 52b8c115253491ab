"""A file or pasted text as a rectangle of text cells. Nothing here knows what the cells mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from engine.errors import InputError
from engine.limits import MAX_CELLS, MAX_ITEMS, check_bytes
from engine.progress import Progress, silent
from engine.reading.columns import Column, ColumnBuilder
from engine.reading.delimited import delimited_rows, text_encoding

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
COLUMNS_PER_ITEM = 6  # the most that any export spends on one item
BLOCK_ROWS = 500
BLOCK_CELLS = 100_000
LARGE_BYTES = 4_000_000
MOST_COLUMNS_FOR_PANDAS = 500  # its cost for each column of each block outweighs the gain beyond this


@dataclass(frozen=True, eq=False)
class Table:
    source: str  # the file's name
    sheet: str  # empty outside a workbook
    columns: tuple[Column, ...]
    encoding: str = ""  # empty unless read from a text file
    turned: bool = False  # rows and columns are swapped from how the file has them

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def title(self) -> str:
        return f"{self.source}, sheet {self.sheet}" if self.sheet else self.source

    def rows(self, limit: int | None = None) -> list[list[str]]:
        """Cells as typed. Empty rows are kept, so that row numbers are the user's."""
        return [
            list(row) for row in zip(*(column.cells(slice(limit)) for column in self.columns), strict=True)
        ]

    def row(self, row: int) -> list[str]:
        return [column[row].strip() for column in self.columns]

    def row_name(self, row: int) -> str:
        return f"column {column_letters(row)}" if self.turned else f"row {row + 1}"

    def column_name(self, column: int) -> str:
        return f"row {column + 1}" if self.turned else f"column {column_letters(column)}"

    def place(self, row: int, column: int) -> str:
        return f"{self.title}, {self.row_name(row)}, {self.column_name(column)}"

    def turn(self) -> "Table":
        swapped = table_from_rows((column.cells() for column in self.columns), self.source)
        return replace(self, columns=swapped.columns, turned=not self.turned)


def column_letters(column: int) -> str:
    """A, B, ... Z, AA, as in a spreadsheet."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def read_tables(path: Path, progress: Progress = silent, encoding: str | None = None) -> tuple[Table, ...]:
    """A table for each sheet that holds anything. A text file is one sheet."""
    try:
        check_bytes(path.name, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror or error}.") from error
    if data.startswith(WORKBOOK_SIGNATURES):
        from engine.reading.workbook import workbook_sheets

        sheets = workbook_sheets(data, path.name, progress)
        return _not_empty([table_from_rows(rows, path.name, sheet) for sheet, rows in sheets], path.name)
    encoding = encoding or text_encoding(data, path.name)
    return _not_empty(
        [replace(_text_table(data, encoding, path.name, progress), encoding=encoding)], path.name
    )


def _text_table(data: bytes, encoding: str, source: str, progress: Progress) -> Table:
    separator, rows = delimited_rows(data, encoding, source, progress)
    head = list(islice(rows, BLOCK_ROWS if len(data) > LARGE_BYTES else 0))
    width = max(map(len, head), default=0)
    if 1 < width <= MOST_COLUMNS_FOR_PANDAS:
        from engine.reading.large_text import large_columns

        if builders := large_columns(data, encoding, separator, head, source, progress):
            return _built(builders, source, "")
    return table_from_rows(chain(head, rows), source)


def table_from_text(text: str, source: str) -> Table:
    """Cells pasted from a spreadsheet."""
    data = text.encode(errors="replace")
    check_bytes(source, len(data))
    return _not_empty([_text_table(data, "utf_8", source, silent)], source)[0]


def table_from_rows(rows: Iterator[Sequence[str]], source: str, sheet: str = "") -> Table:
    builders: list[ColumnBuilder] = []
    height = 0
    while block := list(islice(rows, max(8, min(BLOCK_ROWS, BLOCK_CELLS // max(len(builders), 1))))):
        lengths = set(map(len, block))
        width = max(len(builders), *lengths)
        check_extent(source, height + len(block), width)
        while len(builders) < width:
            builders.append(ColumnBuilder())
            builders[-1].extend([""] * height)
        if lengths != {width}:
            block = [[*row, *[""] * (width - len(row))] for row in block]
        for builder, cells in zip(builders, zip(*block, strict=True), strict=True):
            builder.extend(cells)
        height += len(block)
    return _built(builders, source, sheet)


def _built(builders: list[ColumnBuilder], source: str, sheet: str) -> Table:
    columns = [builder.build() for builder in builders]
    while columns and not any(map(str.strip, columns[-1].texts)):
        columns.pop()
    return Table(source, sheet, tuple(columns))


def check_extent(source: str, height: int, width: int) -> None:
    """Stops a table that cannot fit the limits, before its meaning is known."""
    if width > COLUMNS_PER_ITEM * MAX_ITEMS:
        raise InputError(f"{source} has {width:,} columns; the limit is {MAX_ITEMS:,} items.")
    if height * width > COLUMNS_PER_ITEM * MAX_CELLS:
        raise InputError(
            f"{source} reaches {height:,} rows by {width:,} columns; "
            f"the limit is {MAX_CELLS:,} student-item cells."
        )


def _not_empty(tables: list[Table], source: str) -> tuple[Table, ...]:
    kept = tuple(table for table in tables if table.columns)
    if not kept:
        raise InputError(f"{source} is empty.")
    return kept
