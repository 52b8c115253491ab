"""An Excel workbook: a sheet for each table, and one for the settings."""

import io
import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from inspect import unwrap
from pathlib import Path
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from engine.common.arrays import Ints
from engine.common.files import replacing
from engine.common.leftovers import scratch_folder
from engine.common.progress import Progress, portion, silent
from engine.model.levels import LEVEL_WORDS
from engine.tables.handout import Handout
from engine.tables.level_marks import LIGHT_FILLS
from engine.tables.record_of_run import cutpoints_and_notes, method_and_settings
from engine.tables.table import Column, ColumnKind, Table, text_column, thousandths

NARROWEST, WIDEST = 12, 48  # in characters
SAMPLED_ROWS = 200
BLOCK_CELLS = 1 << 12
WRITING = "Writing the workbook"

# Without the wrappers that look for "A1" notation, which take a tenth of the time.
write_number, write_string = unwrap(Worksheet.write_number), unwrap(Worksheet.write_string)
column_name = cache(xl_col_to_name)
Cell = tuple[Callable[..., object], Any, object]  # how to write it, its value, and its format
EMPTY: Cell = (lambda *_: None, None, None)


def write_workbook(
    path: Path,
    handout: Handout,
    sheets: Mapping[str, Callable[[Handout], Table]],
    progress: Progress = silent,
) -> None:
    tables = {}
    for name, make in {**sheets, "Settings": settings_table}.items():
        progress(0, WRITING)
        tables[name] = make(handout)

    # Rows pass through scratch files, to bound memory. The folder goes even after a failure or a kill.
    with replacing(path) as scratch, scratch_folder() as spool:
        packed = WatchedBytes(lambda: progress(0.9, "Packing the workbook"))
        book = Workbook(packed, {"constant_memory": True, "tmpdir": spool, "use_zip64": True})
        try:
            write_sheets(book, tables, portion(progress, 0, 0.9))
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()
        scratch.write_bytes(packed.getbuffer())


class WatchedBytes(io.BytesIO):
    """XlsxWriter packs a workbook in one long call, so its writes are the only chance to cancel."""

    def __init__(self, watch: Callable[[], None]) -> None:
        super().__init__()
        self.watch, self.cancelled = watch, False

    def write(self, data: Any) -> int:
        if not self.cancelled:
            self.cancelled = True  # stays set if `watch` raises, which lets the archive close in peace
            self.watch()
            self.cancelled = False
        return super().write(data)


def settings_table(handout: Handout) -> Table:
    entries = [*method_and_settings(handout), *cutpoints_and_notes(handout)]
    if len(handout.students) < len(handout.roster):
        share = f"{len(handout.students):,} of {len(handout.roster):,}"
        entries.insert(
            1, ("Students in this workbook", ". ".join(filter(None, [share, handout.filter_words])))
        )
    names, values = zip(*entries, strict=True)
    return Table([text_column("setting", names), text_column("value", values)], np.arange(len(entries)))


def write_sheets(book: Workbook, tables: dict[str, Table], progress: Progress) -> None:
    sizes = [len(table.rows) * len(table.columns) for table in tables.values()]
    edges = np.cumsum([0, *sizes]) / sum(sizes)
    for number, (name, table) in enumerate(tables.items()):
        SheetWriter(book, name, wrap=name in ("Teaching groups", "Settings")).fill(
            table, portion(progress, edges[number], edges[number + 1])
        )


class QuickSheet(Worksheet):
    """Nearly every cell is one of a thousand shares or five levels, whose markup need be made only once."""

    def __init__(self) -> None:
        super().__init__()
        self.endings: dict[tuple[object, object], str] = {}  # by value and format

    def expect(self, cells: Iterable[tuple[Callable[..., object], Any, Any]]) -> None:
        for write, value, style in cells:
            content = (
                f' t="inlineStr"><is><t>{value}</t></is>' if write is write_string else f"><v>{value:g}</v>"
            )
            self.endings[value, style] = f' s="{style._get_xf_index()}"{content}</c>'

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        if ending := self.endings.get(cell):
            self.fh.write(f'<c r="{column_name(col)}{row + 1}"{ending}')
        else:
            super()._write_cell(row, col, cell)


class SheetWriter:
    def __init__(self, book: Workbook, name: str, wrap: bool) -> None:
        self.sheet = book.add_worksheet(name, QuickSheet)
        top = {"valign": "top"} if wrap else {}
        self.header = book.add_format(
            {"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#e8ecf0", "bottom": 1}
        )
        self.text = book.add_format({"num_format": "@", **top, "text_wrap": wrap})
        self.long_text = book.add_format({**top, "text_wrap": wrap})
        self.count = book.add_format(top)
        self.share = book.add_format({"num_format": "0.000", **top})
        self.shares = [*((write_number, step / 1000, self.share) for step in range(1001)), EMPTY]
        fills = (book.add_format({"bg_color": fill, "align": "center", **top}) for fill in LIGHT_FILLS)
        self.levels = [(write_string, word, fill) for word, fill in zip(LEVEL_WORDS, fills, strict=True)]
        self.sheet.expect([*self.shares[:-1], *self.levels])

    def fill(self, table: Table, progress: Progress) -> None:
        sheet, last = self.sheet, len(table.columns) - 1
        widths = [width_of(column, table) for column in table.columns]
        lines = max(
            -(-len(column.header) // (width - 3)) for column, width in zip(table.columns, widths, strict=True)
        )
        sheet.set_row(0, 15 * min(lines + 1, 6))
        for place, column in enumerate(table.columns):
            sheet.set_column(place, place, widths[place])
            write_text(sheet, 0, place, column.header, self.header)
        sheet.freeze_panes(1, 1)
        sheet.repeat_rows(0)
        sheet.set_landscape()
        sheet.autofilter(0, 0, len(table.rows), last)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

        row = 0
        for rows in table.blocks(progress, WRITING, BLOCK_CELLS):
            for cells in zip(*(self._cells(column, rows) for column in table.columns), strict=True):
                row += 1
                for place, (write, value, style) in enumerate(cells):
                    write(sheet, row, place, value, style)

    def _cells(self, column: Column, rows: Ints) -> list[Cell]:
        values = column.cells(rows)
        if column.kind is ColumnKind.LEVEL:
            return list(map(self.levels.__getitem__, values.tolist()))
        if column.kind is ColumnKind.SHARE:
            return list(map(self.shares.__getitem__, thousandths(values).tolist()))
        if column.kind is ColumnKind.SIGNED:
            return [
                EMPTY if math.isnan(n) else (write_number, round(n, 3), self.share) for n in values.tolist()
            ]
        if column.kind is ColumnKind.COUNT:
            return [(write_number, count, self.count) for count in values.tolist()]
        # Older Excel shows only #### for more than 255 characters in the Text format.
        return [(write_text, text, self.text if len(text) <= 255 else self.long_text) for text in values]


def write_text(sheet: Worksheet, row: int, place: int, text: str, style: object) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as markup. In pieces, it is escaped.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], style)
    elif text:
        write_string(sheet, row, place, text, style)


def width_of(column: Column, table: Table) -> int:
    sample = column.cells(table.rows[:SAMPLED_ROWS]) if column.kind is ColumnKind.TEXT else []
    longest = max(map(len, [*sample, *column.header.split()]), default=0)
    return min(max(longest + 3, NARROWEST), WIDEST)
