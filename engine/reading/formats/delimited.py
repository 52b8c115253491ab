"""CSV and its relatives, pasted or in a file of any size."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from engine.common.errors import InputError
from engine.common.limits import check_extent
from engine.common.progress import Progress
from engine.model.source_table import SourceTable, built_columns, widen
from engine.model.text_column import ColumnBuilder
from engine.reading.formats.quoting import Dialect, well_quoted
from engine.reading.formats.splitting import Lines

# A tie goes to the earlier, since commas also turn up in names and decimals.
SEPARATORS = (b"\t", b";", b",", b"|")
SAMPLE_ROWS, SAMPLE_BYTES = 100, 300_000
BLOCK_BYTES, LEAST_BLOCK_ROWS = 2_000_000, 1000
LONGEST_CELL = 131_072
DECLARED_SEPARATOR = re.compile(rb"sep=([,;|:\t])[ \t,;]*(?=\n)")
MARKUP = re.compile(
    rb"\s*(<(!doctype|html|head|meta|table|body|style|div|\?xml)\b|mime-version:)", re.IGNORECASE
)
BARE_NUMBERS = rb'(?m)(?:[\d. \n-]++|NA|"[^"\n]*"|^[A-Za-z_]+\d)*+'  # a row may start with a code
QUOTED_NAMES = re.compile(rb'("[^"\n]*".)*"[^"\n]*"\n"')


def text_table(text: bytes, source: str, progress: Progress) -> SourceTable:
    """`text` is UTF-8, and each of its lines ends in a line feed."""
    _refuse_other_formats(text[:SAMPLE_BYTES], source)
    declared = DECLARED_SEPARATOR.match(text)
    text = text[declared.end() :] if declared else text
    sample = text[: _line_end(text, SAMPLE_BYTES)]
    separator = declared[1] if declared else _separator(sample)
    if separator == b" ":
        text, sample = map(_single_spaced, (text, sample))
    dialect = _dialect(sample, separator)
    if _lacks_first_heading(sample, dialect):
        text = separator + text

    builders: list[ColumnBuilder] = []
    counts, height, start = [], 0, 0
    size = max(BLOCK_BYTES, LEAST_BLOCK_ROWS * len(sample) // sample.count(b"\n"))
    while start < len(text):
        progress(start / len(text), f"Reading {source}")
        block, start = well_quoted(text, start, _line_end(text, start + size), dialect)
        lines = Lines(block, separator)
        check_extent(source, height + len(lines.cell_counts), max(lines.width, len(builders)))
        _refuse_long_cells(lines, height, source)
        widen(builders, lines.width, height)
        for column, builder in enumerate(builders):
            progress(start / len(text), f"Reading {source}")
            lines.add_to(builder, column)
        counts.append(lines.cell_counts.astype(np.int32))
        height += len(lines.cell_counts)
    cell_counts = np.concatenate(counts)
    is_even = cell_counts.min() == cell_counts.max()
    return SourceTable(source, "", built_columns(builders), cell_counts=None if is_even else cell_counts)


def _line_end(text: bytes, at: int) -> int:
    return text.find(b"\n", at) + 1 or len(text)


def _refuse_other_formats(start: bytes, source: str) -> None:
    if MARKUP.match(start):
        raise InputError(
            f"{source} is a web page or XML, whatever its name says. "
            "Open it in Excel, and save it as an Excel workbook."
        )
    if b"\0" in start or start.startswith(b"%PDF"):
        raise InputError(f"{source} is not a table. Save it as CSV or as an Excel workbook.")


def _refuse_long_cells(lines: Lines, rows_above: int, source: str) -> None:
    row_lengths = np.diff(lines.edges[lines.first_cells], append=lines.edges[-1])
    if row_lengths.max() > LONGEST_CELL and (is_long := np.diff(lines.edges) > LONGEST_CELL).any():
        row = rows_above + np.searchsorted(lines.first_cells, is_long.argmax(), "right")
        raise InputError(f"{source} has a cell that is too long, in row {row}.")


def _single_spaced(text: bytes) -> bytes:
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b" \n", b"\n").replace(b"\n ", b"\n").removeprefix(b" ")


def _rows(sample: bytes, dialect: Dialect) -> Iterator[list[bytes]]:
    start = 0
    for _ in range(SAMPLE_ROWS):
        if start < len(sample):
            cells, start = dialect.row_at(sample, start)
            yield cells


def _separator(sample: bytes) -> bytes:
    """The separator that splits the most rows, and most evenly."""

    def fit(separator: bytes) -> float:
        widths: Counter[int] = Counter()
        rows = list(_rows(sample, Dialect(separator)))
        for row in rows:
            # A quotation mark left at one end of a cell shows that the row was split in the wrong places.
            is_torn = any(cell.count(b'"') % 2 and cell != b'"' for cell in row if b'"' in cell)
            widths[len(row)] += (len(row) > 1) * (1 if is_torn else 2)
        return (widths.total() + max(widths.values())) / len(rows)

    present = [separator for separator in SEPARATORS if separator in sample]
    best = max(present, key=fit) if len(present) > 1 else next(iter(present), b",")
    # Spaces part the words of names too, so they count only among bare numbers and quoted texts.
    below_headings = sample[sample.index(b"\n") + 1 :] or sample
    is_spaced = re.fullmatch(BARE_NUMBERS, below_headings) and b" " in below_headings
    return b" " if is_spaced and not fit(best) and fit(b" ") else best


def _dialect(sample: bytes, separator: bytes) -> Dialect:
    rows = list(_rows(sample, Dialect(separator)))
    # Two dittos on one line pass for a quoted cell, so such a row says nothing sure.
    sure = [row for row in rows if not any(cell[:1] == separator == cell[-1:] for cell in row)]
    widths = Counter(len(row) for row in sure or rows if len(row) > 1)
    width = max(widths, key=lambda cells: (widths[cells], cells), default=1)
    spaced = sum(cell.startswith(b" ") for row in rows for cell in row[1:])
    return Dialect(separator, width, is_spaced=2 * spaced > sum(len(row) - 1 for row in rows))


def _lacks_first_heading(sample: bytes, dialect: Dialect) -> bool:
    """R's write.table quotes its headings and row names, and puts no heading over the latter."""
    if not QUOTED_NAMES.match(sample):
        return False
    headings, *rows = _rows(sample, dialect)
    is_one_short = all(len(row) == len(headings) + 1 for row in rows)
    return len(headings) > 1 and is_one_short and any(row[-1] for row in rows)
