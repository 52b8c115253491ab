"""Reads a file or pasted text as tables."""

from dataclasses import replace
from pathlib import Path

from engine.common.errors import InputError
from engine.common.limits import check_bytes
from engine.common.progress import Progress, portion, silent
from engine.model.source_table import SourceTable
from engine.reading.formats.decoding import as_utf_8, text_encoding
from engine.reading.formats.delimited import text_table

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_tables(
    path: Path, progress: Progress = silent, encoding: str | None = None
) -> tuple[SourceTable, ...]:
    """A table for each sheet that holds anything, the hidden ones last. A text file is one sheet."""
    try:
        check_bytes(path.name, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror or error}.") from error
    if data.startswith(WORKBOOK_SIGNATURES):
        from engine.reading.formats.workbook import workbook_tables

        sheets = workbook_tables(data, path.name, progress)
        return _not_empty(sorted(sheets, key=lambda sheet: sheet.is_hidden), path.name)
    encoding = encoding or text_encoding(data, path.name)
    data = as_utf_8(data, encoding, path.name, portion(progress, 0, 0.1))
    table = text_table(data, path.name, portion(progress, 0.1, 1))
    return _not_empty([replace(table, encoding=encoding)], path.name)


def table_from_text(text: str, source: str) -> SourceTable:
    """Cells pasted from a spreadsheet."""
    data = text.encode(errors="replace")
    check_bytes(source, len(data))
    return _not_empty([text_table(as_utf_8(data, "utf_8", source, silent), source, silent)], source)[0]


def _not_empty(tables: list[SourceTable], source: str) -> tuple[SourceTable, ...]:
    kept = tuple(table for table in tables if table.columns)
    if not kept:
        raise InputError(f"{source} is empty.")
    return kept
