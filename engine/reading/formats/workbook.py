"""Rows of xlsx, xls and ods sheets, as the text that a user sees."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from engine.common.errors import InputError
from engine.common.limits import check_bytes, check_extent
from engine.common.progress import Progress, portion

LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def workbook_sheets(
    data: bytes, source: str, progress: Progress
) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name and rows."""
    try:
        if data.startswith(b"PK"):
            _check_unpacked(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        for number, name in enumerate(names):
            step = portion(progress, number / len(names), (number + 1) / len(names))
            step(0, f"Reading {source}")
            has_merges = b"opendocument" not in data[:100]
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            yield name, _rows(sheet, sheet.merged_cell_ranges if has_merges else [], step)
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError) as error:
        raise InputError(
            f"{source} could not be read as a workbook: it is damaged, has a password, "
            f"or is another kind of file ({error})."
        ) from error


def _check_unpacked(data: bytes, source: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(f"{source}, unpacked,", sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            # A sheet is loaded as a full rectangle, so one stray far-off cell could use up the memory.
            with archive.open(name) as part:
                if last := LAST_CELL.search(part.read(4000)):
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(last[1][::-1]))
                    check_extent(source, int(last[2]), width)


def _rows(
    sheet: CalamineSheet, merged_ranges: list[tuple[tuple[int, int], tuple[int, int]]], progress: Progress
) -> Iterator[list[str]]:
    if sheet.start is None or sheet.end is None:
        return
    margin = [""] * sheet.start[1]
    merges: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for (top, left), (bottom, right) in merged_ranges:
        # A merged cell speaks for all that it covers, unless it is a title running across the sheet.
        if left > len(margin) or left == right:
            for row in range(top, min(bottom, sheet.end[0]) + 1):
                merges[row].append((top, left, right))
    merged_texts: dict[tuple[int, int], str] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, values in enumerate(rows):
        if number % 50 == 0:
            progress(number / (sheet.end[0] + 1), f"Reading sheet {sheet.name}")
        cells = margin + [value if type(value) is str else _shown(value) for value in values]
        for top, left, right in merges.get(number, []):
            if left < len(cells):
                text = merged_texts.setdefault((top, left), cells[left])
                cells[left : right + 1] = [text] * len(cells[left : right + 1])
        yield cells


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return value.value if isinstance(value, CellError) else str(value)
