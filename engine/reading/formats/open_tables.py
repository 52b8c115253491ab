"""Reads a file or pasted text as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from engine.common.errors import InputError
from engine.common.limits import check_bytes, check_extent
from engine.common.progress import Progress, silent
from engine.model.source_table import SourceTable
from engine.model.text_column import ColumnBuilder
from engine.reading.formats.delimited import delimited_rows, text_encoding

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BLOCK_ROWS = 500
BLOCK_CELLS = 100_000
LARGE_BYTES = 4_000_000
MOST_COLUMNS_FOR_PANDAS = 500  # its cost for each column of each block outweighs the gain beyond this


def read_tables(
    path: Path, progress: Progress = silent, encoding: str | None = None
) -> tuple[SourceTable, ...]:
    """A table for each sheet that holds anything. A text file is one sheet."""
    try:
        check_bytes(path.name, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror or error}.") from error
    if data.startswith(WORKBOOK_SIGNATURES):
        from engine.reading.formats.workbook import workbook_sheets

        sheets = workbook_sheets(data, path.name, progress)
        return _not_empty([table_from_rows(rows, path.name, sheet) for sheet, rows in sheets], path.name)
    encoding = encoding or text_encoding(data, path.name)
    return _not_empty(
        [replace(_text_table(data, encoding, path.name, progress), encoding=encoding)], path.name
    )


def _text_table(data: bytes, encoding: str, source: str, progress: Progress) -> SourceTable:
    separator, rows = delimited_rows(data, encoding, source, progress)
    head = list(islice(rows, BLOCK_ROWS if len(data) > LARGE_BYTES else 0))
    width = max(map(len, head), default=0)
    if 1 < width <= MOST_COLUMNS_FOR_PANDAS:
        from engine.reading.formats.large_text import large_columns

        if builders := large_columns(data, encoding, separator, head, source, progress):
            return _built(builders, source, "")
    return table_from_rows(chain(head, rows), source)


def table_from_text(text: str, source: str) -> SourceTable:
    """Cells pasted from a spreadsheet."""
    data = text.encode(errors="replace")
    check_bytes(source, len(data))
    return _not_empty([_text_table(data, "utf_8", source, silent)], source)[0]


def table_from_rows(rows: Iterator[Sequence[str]], source: str, sheet: str = "") -> SourceTable:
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


def _built(builders: list[ColumnBuilder], source: str, sheet: str) -> SourceTable:
    columns = [builder.build() for builder in builders]
    while columns and not any(map(str.strip, columns[-1].texts)):
        columns.pop()
    return SourceTable(source, sheet, tuple(columns))


def _not_empty(tables: list[SourceTable], source: str) -> tuple[SourceTable, ...]:
    kept = tuple(table for table in tables if table.columns)
    if not kept:
        raise InputError(f"{source} is empty.")
    return kept
