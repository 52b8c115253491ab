"""Which quotation marks enclose a cell, and which are only text: dittos, inches and slips of the finger."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from engine.common.arrays import Ints

QUOTE, LINE_FEED = b'"\n'
LINE = re.compile(rb".*\n")
ON_ONE_LINE = re.compile(rb'"[^"]*"')


@dataclass(frozen=True)
class Dialect:
    separator: bytes
    width: int | None = None  # the cells in a usual row; None while that is being found
    is_spaced: bool = False  # a space follows its separators, as one follows the commas of prose

    @cached_property
    def _cell(self) -> re.Pattern[bytes]:
        separator, padding = re.escape(self.separator), b"" if self.separator == b" " else b" *+"
        ends = rb"(?=[%s\n])" % separator
        return re.compile(rb'%s"((?:[^"]++|"")*+)"%s%s' % (padding, padding, ends))

    @cached_property
    def _plain_cell(self) -> re.Pattern[bytes]:
        return re.compile(rb"[^%s\n]*" % re.escape(self.separator))

    def row_at(self, text: bytes, start: int) -> tuple[list[bytes], int]:
        """The cells of the row that starts here, and where the next one starts."""
        line_end = text.index(b"\n", start)
        bare = text[start:line_end].split(self.separator)
        if QUOTE not in text[start:line_end] or self._has_only_dittos(bare):
            return bare, line_end + 1
        cells, at = [], start
        while True:
            found = self._cell.match(text, at)
            if found and not (LINE_FEED in found[1] and self._joins_rows(text, start, at, found.end())):
                cells.append(found[1].replace(b'""', b'"'))
            else:
                found = self._plain_cell.match(text, at)
                assert found is not None
                cells.append(found[0])
            at = found.end() + 1
            if text[found.end()] == LINE_FEED:
                return cells, at

    def _has_only_dittos(self, cells: list[bytes]) -> bool:
        marked = [cell.strip() for cell in cells if QUOTE in cell]
        return set(marked) == {b'"'} and len(marked) % 2 == 0 and self.width == len(cells)

    def _joins_rows(self, text: bytes, row_start: int, start: int, end: int) -> bool:
        """Whether two of the lines that a pair of quotation marks spans look like rows of the table."""
        if self.width is None:
            return False
        if self._quotes_every_cell(text, row_start):
            return False
        first, last = text.rfind(b"\n", 0, start) + 1, text.index(b"\n", end) + 1
        rows = (line for line in LINE.finditer(text, first, last) if self._looks_like_a_row(line[0]))
        return len(list(islice(rows, 2))) == 2

    def _quotes_every_cell(self, text: bytes, start: int) -> bool:
        """Only a program does that, and it makes no slips."""
        cells = 0
        while found := self._cell.match(text, start):
            start, cells = found.end() + 1, cells + 1
            if text[found.end()] == LINE_FEED:
                return cells > 1 and cells == self.width
        return False

    def _looks_like_a_row(self, line: bytes) -> bool:
        assert self.width is not None
        if not self.is_spaced and self.separator != b"\t":
            line = line.replace(self.separator + b" ", b"")
        # Any one of its quotation marks may be the stray one.
        counts = (text.count(self.separator) + 1 for text in (line, ON_ONE_LINE.sub(b"", line)))
        return any(abs(cells - self.width) <= self.width // 4 for cells in counts)


def well_quoted(text: bytes, start: int, end: int, dialect: Dialect) -> tuple[bytes, int]:
    """These lines as a program would have quoted them, and where they end: a cell may run past `end`."""
    parts, at = [], start
    if text.find(b'"', start, end) >= 0:
        characters = np.frombuffer(text, np.uint8, end - start, start)
        for line in (_unclear_lines(characters, dialect.separator[0]) + start).tolist():
            if line >= at:
                parts.append(text[at:line])
                cells, at = dialect.row_at(text, line)
                quoted = (b'"%s"' % cell.replace(b'"', b'""') for cell in cells)
                parts.append(dialect.separator.join(quoted) + b"\n")
    return b"".join([*parts, text[at:end]]), max(at, end)


def _unclear_lines(characters: Ints, separator: int) -> Ints:
    """The starts of the lines whose quotation marks do not plainly pair off around whole cells."""
    is_mark = characters == QUOTE
    places = np.flatnonzero(is_mark | (characters == LINE_FEED))
    is_mark = is_mark[places]
    marks, line_ends = places[is_mark], places[~is_mark]
    counts = np.diff(np.flatnonzero(~is_mark), prepend=-1) - 1
    lines = np.repeat(np.arange(len(counts)), counts)
    closes = (np.arange(len(marks)) - (np.cumsum(counts) - counts)[lines]) & 1 == 1
    before, after = characters[marks - 1], characters[marks + 1]
    starts_cell, ends_cell = ((side == separator) | (side == LINE_FEED) for side in (before, after))
    fits = np.where(closes, ends_cell | (after == QUOTE), starts_cell | (before == QUOTE))
    is_unclear = counts & 1 == 1
    is_unclear[lines[~fits | (starts_cell & ends_cell)]] = True
    return np.append(0, line_ends[:-1] + 1)[is_unclear]
