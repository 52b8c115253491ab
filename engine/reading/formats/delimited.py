"""Rows of CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from engine.common.errors import InputError
from engine.common.progress import Progress

# What Excel and the quiz tools write, strictest first. The user can choose any other.
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
SEPARATORS = "\t;,|"  # a tie goes to the earlier, since commas also turn up in names and decimals
SAMPLE_LINES = 100
BLOCK_CHARACTERS = 200_000
BLOCK_BYTES = 1 << 20


def text_encoding(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        _telling_part(data), cp_isolation=USUAL_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(f"{source} is not a workbook, nor text in a usual encoding. Save it as CSV UTF-8.")
    return min((name for match in matches for name in match.could_be_from_charset), key=USUAL_ENCODINGS.index)


def _telling_part(data: bytes) -> bytes:
    """Whole characters, from where plain ASCII ends. Decoding all of a large file would stall the window."""
    blocks = range(0, len(data), BLOCK_BYTES)
    start = next((at for at in blocks if not data[at : at + BLOCK_BYTES].isascii()), 0)
    ends = range(start + 2 * BLOCK_BYTES, len(data), 2)
    return data[start : next((at for at in ends if data[at - 2 : at].isascii()), None)]


def delimited_rows(
    data: bytes, encoding: str, source: str, progress: Progress
) -> tuple[str, Iterator[list[str]]]:
    """The separator, and the rows as they are asked for."""
    stream = io.BytesIO(data)
    text = io.TextIOWrapper(stream, encoding, newline="")

    def more_lines() -> list[str]:
        progress(stream.tell() / max(len(data), 1), f"Reading {source}")
        try:
            return text.readlines(BLOCK_CHARACTERS)
        except UnicodeError as error:
            raise InputError(f"{source} is not text in the encoding {encoding}.") from error

    def rows() -> Iterator[list[str]]:
        reader = csv.reader(chain(sample, lines), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield from reader
        except csv.Error as error:
            trouble = (
                "a cell that is too long" if "limit" in str(error) else 'a quotation mark (") out of place'
            )
            raise InputError(f"{source} has {trouble}, on or before line {reader.line_num}.") from error

    lines = chain.from_iterable(iter(more_lines, []))
    sample = [line.removeprefix("\ufeff") for line in islice(lines, SAMPLE_LINES)]
    if any("\0" in line or line.startswith("%PDF") for line in sample):
        raise InputError(f"{source} is not a table. Save it as CSV or as an Excel workbook.")
    if sample and (declared := re.fullmatch(r"sep=([,;|:\t])\s*", sample[0])):
        separator, sample[0] = declared[1], "\n"
    else:
        separator = _separator(sample)
    return separator, rows()


def _separator(lines: list[str]) -> str:
    """The separator that splits the most lines, and most evenly."""

    def fit(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
                # A lone quotation mark left in a cell shows that the row was split in the wrong places.
                if len(row) > 1:
                    widths[len(row)] += 1 if any(cell.count('"') % 2 for cell in row) else 2
        return widths.total() + max(widths.values(), default=0)

    if all(re.fullmatch(r"[\d. \r\n]*", line) for line in lines):
        return " "
    present = [separator for separator in SEPARATORS if any(separator in line for line in lines)] or [","]
    return max(present, key=fit) if len(present) > 1 else present[0]
