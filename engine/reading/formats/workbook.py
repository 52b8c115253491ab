"""The sheets of a workbook, as the text that a user sees."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from engine.common.errors import InputError
from engine.common.limits import check_bytes
from engine.common.progress import Progress, portion
from engine.model.source_table import SourceTable
from engine.reading.formats.open_document import open_document_tables
from engine.reading.formats.sheet import number_text, percentage_text, table_from_rows
from engine.reading.formats.xlsx_markup import (
    Markup,
    percentage_cells,
    read_markup,
    sheet_parts,
    without_cells,
)

DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
)


def workbook_tables(data: bytes, source: str, progress: Progress) -> list[SourceTable]:
    try:
        if not data.startswith(b"PK"):
            return list(_tables(data, {}, source, progress))
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_bytes(f"{source}, unpacked,", sum(part.file_size for part in archive.infolist()))
            if "content.xml" in archive.namelist():
                return list(open_document_tables(archive, source, progress))
            parts, percentages = sheet_parts(archive), percentage_cells(archive)
            step = portion(progress, 0, 0.2)
            markups = {
                name: read_markup(archive, part, percentages, f"{source}, sheet {name},", step)
                for name, part in parts.items()
            }
            if any(markup.strays for markup in markups.values()):
                data = without_cells(archive, {parts[name]: markups[name].strays for name in parts})
        return list(_tables(data, markups, source, portion(progress, 0.2, 1)))
    except DAMAGE as error:
        raise InputError(
            f"{source} could not be read as a workbook: it is damaged, has a password, "
            f"or is another kind of file ({error})."
        ) from error


def _tables(
    data: bytes, markups: Mapping[str, Markup], source: str, progress: Progress
) -> Iterator[SourceTable]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    count = len(book.sheets_metadata)
    for number, about in enumerate(book.sheets_metadata):
        step = portion(progress, number / count, (number + 1) / count)
        step(0, f"Reading {source}")
        sheet, markup = (
            book.get_sheet_by_name(about.name, load_merged_cells=True),
            markups.get(about.name, Markup()),
        )
        table = table_from_rows(_rows(sheet, markup, source, step), source, about.name)
        table = replace(table, is_hidden=about.visible != SheetVisibleEnum.Visible)
        yield table.with_unseen(markup.hidden_rows, markup.hidden_columns, markup.strays)


def _rows(sheet: CalamineSheet, markup: Markup, source: str, progress: Progress) -> Iterator[list[str]]:
    if sheet.start is None or sheet.end is None:
        return
    margin = [""] * sheet.start[1]
    merges, merged_texts = _merges(sheet, len(margin), sheet.end[0]), dict[tuple[int, int], str]()
    for number, values in enumerate(_values(sheet, source)):
        if number % 50 == 0:
            progress(number / (sheet.end[0] + 1), f"Reading sheet {sheet.name}")
        cells = margin + [value if type(value) is str else _shown(value) for value in values]
        for column in markup.percentages.get(number, ()):
            if len(margin) <= column < len(cells) and type(value := values[column - len(margin)]) is float:
                cells[column] = percentage_text(value)
        for top, left, right in merges.get(number, []):
            if left < len(cells):
                text = merged_texts.setdefault((top, left), cells[left])
                cells[left : right + 1] = [text] * len(cells[left : right + 1])
        yield cells


def _values(sheet: CalamineSheet, source: str) -> Iterator[Sequence[object]]:
    row = 1
    try:
        for values in sheet.iter_rows(preserve_errors=True):
            yield values
            row += 1
    except BaseException as error:
        # Rust's panic is no Exception, and cannot be imported.
        if type(error).__name__ not in ("OverflowError", "PanicException"):
            raise
        raise InputError(
            f"{source}, sheet {sheet.name}, row {row}: a cell is formatted as a time, but its number is "
            "too large for one. Change the cell's format to General."
        ) from error


def _merges(sheet: CalamineSheet, margin: int, last_row: int) -> dict[int, list[tuple[int, int, int]]]:
    """For each row, the top, left and right of the merged cells that cover it."""
    merges = defaultdict(list)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        # A merged cell speaks for all that it covers, unless it is a title running across the sheet.
        if left > margin or left == right:
            for row in range(top, min(bottom, last_row) + 1):
                merges[row].append((top, left, right))
    return merges


def _shown(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)
