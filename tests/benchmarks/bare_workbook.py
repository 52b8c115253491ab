"""What XlsxWriter alone takes to write the cells of our workbook, with no formats and no progress."""

import time

import numpy as np
from xlsxwriter import Workbook

from engine.common.progress import silent
from engine.export.catalogue import EXPORTS, sheets_of
from engine.model.levels import LEVEL_WORDS
from engine.tables.table import ColumnKind


def cells_of(column, rows):
    values = column.cells(rows)
    if column.kind is ColumnKind.LEVEL:
        return [LEVEL_WORDS[level] for level in values]
    if column.kind is ColumnKind.TEXT:
        return values
    return [number if number == number else "" for number in np.round(values.astype(float), 3).tolist()]


def bare_seconds(handout, path):
    """Working the cells out is not counted."""
    book, seconds = Workbook(path, {"constant_memory": True, "tmpdir": path.parent}), 0
    for name, make in sheets_of(EXPORTS["workbook"], handout).items():
        sheet, table, row = book.add_worksheet(name), make(handout), 0
        is_text = [column.kind in (ColumnKind.TEXT, ColumnKind.LEVEL) for column in table.columns]
        writers = [sheet.write_string if text else sheet.write_number for text in is_text]
        for rows in table.blocks(silent, ""):
            block = list(zip(*(cells_of(column, rows) for column in table.columns), strict=True))
            started = time.perf_counter()
            for cells in block:
                row += 1
                for place, cell in enumerate(cells):
                    if cell != "":
                        writers[place](row, place, cell)
            seconds += time.perf_counter() - started
    started = time.perf_counter()
    book.close()
    return seconds + time.perf_counter() - started
