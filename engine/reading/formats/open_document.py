"""The sheets of an ods file. Calamine would fill in all that its empty rows and cells stand for."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element, iterparse

from engine.common.limits import check_extent
from engine.common.progress import Progress
from engine.model.source_table import SourceTable
from engine.reading.formats.sheet import (
    is_sparse,
    number_text,
    percentage_text,
    stray_cells,
    table_from_rows,
)

OFFICE, TABLE, TEXT, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)
MOST_HIDDEN = 100_000  # in one run; a longer one is the empty rest of the sheet
SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}


@dataclass
class Sheet:
    source: str
    height: int = 0
    described_columns: int = 0
    rows: dict[int, dict[int, str]] = field(default_factory=dict)  # only what is filled
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    merged: dict[int, tuple[str, int]] = field(default_factory=dict)  # column -> a text, and the row past it

    def add_column(self, column: Element) -> None:
        start = self.described_columns
        self.described_columns += _count(column, "columns-repeated")
        if _is_hidden(column):
            self.hidden_columns += range(start, self.described_columns)[:MOST_HIDDEN]

    def add_row(self, row: Element) -> None:
        cells, column = dict[int, str](), 0
        for cell in row:
            repeats = _count(cell, "columns-repeated")
            if text := _shown(cell):
                check_extent(self.source, 1, column + repeats)
                cells |= dict.fromkeys(range(column, column + repeats), text)
                self._merge(cell, column, text)
            column += repeats
        cells |= {column: text for column, (text, end) in self.merged.items() if self.height < end}
        start, self.height = self.height, self.height + _count(row, "rows-repeated")
        if cells:
            check_extent(self.source, self.height - start, max(cells) + 1)
            self.rows |= dict.fromkeys(range(start, self.height), cells)
            self.hidden_rows += range(start, self.height) if _is_hidden(row) else ()

    def _merge(self, cell: Element, column: int, text: str) -> None:
        """A merged cell speaks for all that it covers, unless it is a title running across the sheet."""
        across, down = _count(cell, "columns-spanned"), _count(cell, "rows-spanned")
        if across * down > 1 and (column > 0 or across == 1):
            check_extent(self.source, 1, column + across)
            self.merged |= dict.fromkeys(range(column, column + across), (text, self.height + down))

    def _extent(self) -> tuple[int, int]:
        ends = (max(cells, default=-1) + 1 for cells in self.rows.values())
        return max(self.rows, default=-1) + 1, max(ends, default=0)

    def table(self, name: str, is_hidden: bool) -> SourceTable:
        strays = []
        if is_sparse(*self._extent(), sum(map(len, self.rows.values()))):
            places = [(row, column) for row, cells in self.rows.items() for column in cells]
            strays = stray_cells(places, f"{self.source}, sheet {name},")
        for row, column in strays:
            self.rows[row] = {at: text for at, text in self.rows[row].items() if at != column}
        self.rows = {row: cells for row, cells in self.rows.items() if cells}
        height, width = self._extent()
        check_extent(self.source, height, width)
        rows = (self.rows.get(row, {}) for row in range(height))
        texts = ([cells.get(column, "") for column in range(width)] for cells in rows)
        table = replace(table_from_rows(texts, self.source, name), is_hidden=is_hidden)
        return table.with_unseen(self.hidden_rows, self.hidden_columns, strays)


def open_document_tables(archive: zipfile.ZipFile, source: str, progress: Progress) -> Iterator[SourceTable]:
    sheet, hidden_styles = Sheet(source), set()
    with archive.open("content.xml") as xml:
        for _, element in iterparse(xml):
            if element.tag == f"{TABLE}table-row":
                progress(xml.tell() / archive.getinfo("content.xml").file_size, f"Reading {source}")
                sheet.add_row(element)
                element.clear()
            elif element.tag == f"{TABLE}table-column":
                sheet.add_column(element)
            elif element.tag == f"{STYLE}style" and any(p.get(f"{TABLE}display") == "false" for p in element):
                hidden_styles.add(element.get(f"{STYLE}name"))
            elif element.tag == f"{TABLE}table":
                is_hidden = element.get(f"{TABLE}style-name") in hidden_styles
                yield sheet.table(element.get(f"{TABLE}name", ""), is_hidden)
                sheet = Sheet(source)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}", 1))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"


def _shown(cell: Element) -> str:
    kind, value = cell.get(f"{OFFICE}value-type"), cell.get(f"{OFFICE}value")
    if value is not None and kind != "string":
        return (percentage_text if kind == "percentage" else number_text)(float(value))
    if kind == "boolean":
        return cell.get(f"{OFFICE}boolean-value", "").upper()
    if kind == "date":
        return cell.get(f"{OFFICE}date-value", "").replace("T", " ")
    return "\n".join(map(_words, cell.findall(f"{TEXT}p"))) or cell.get(f"{OFFICE}string-value", "")


def _words(element: Element) -> str:
    inner = (SPACES.get(part.tag, _words(part)) + (part.tail or "") for part in element)
    return (element.text or "") + "".join(inner)
