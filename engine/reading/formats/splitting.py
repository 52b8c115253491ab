"""Cuts well-quoted lines into columns, without making a Python string of each cell."""

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Ints
from engine.model.text_column import TEXT, ColumnBuilder
from engine.reading.formats.quoting import LINE_FEED, QUOTE

WORD = 8  # bytes, which are compared at once as a number
WIDEST_IN_WORDS = 8 * WORD
MASKS = np.array([(1 << 8 * size) - 1 for size in range(WORD + 1)], np.uint64)
MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, with bits in no pattern, so that multiplying spreads keys
CHARACTERS = np.array(["", *map(chr, range(1, 128))], TEXT)


class Lines:
    def __init__(self, text: bytes, separator: bytes) -> None:
        self.text = text + bytes(WIDEST_IN_WORDS + WORD)
        self.characters = characters = np.frombuffer(self.text, np.uint8)
        self.has_quotes = QUOTE in text
        is_end = (characters == separator[0]) | (characters == LINE_FEED)
        if self.has_quotes:
            is_end &= ~np.logical_xor.accumulate(characters == QUOTE)
        # A cell lies between two of these.
        self.edges = np.append(np.int32(-1), np.flatnonzero(is_end).astype(np.int32))
        row_edges = np.append(0, np.flatnonzero(characters.take(self.edges[1:]) == LINE_FEED) + 1)
        self.first_cells, self.cell_counts = row_edges[:-1], np.diff(row_edges)
        self.width, self._fewest = int(self.cell_counts.max()), int(self.cell_counts.min())

    def _cells(self, column: int) -> tuple[Ints, Ints]:
        """Where each of the column's cells starts, and its length."""
        if column < self._fewest == self.width:
            before, ends = self.edges[column : -1 : self.width], self.edges[column + 1 :: self.width]
        else:
            before, ends = (
                self.edges.take(self.first_cells + at, mode="clip") for at in (column, column + 1)
            )
        starts = np.add(before, 1, dtype=np.intp)
        lengths = ends - starts
        if column >= self._fewest:
            lengths[column >= self.cell_counts] = 0
        if self.has_quotes:
            is_quoted = (self.characters.take(starts) == QUOTE) & (lengths > 0)
            return starts + is_quoted, lengths - 2 * is_quoted
        return starts, lengths

    def add_to(self, builder: ColumnBuilder, column: int) -> None:
        starts, lengths = self._cells(column)
        longest = int(lengths.max())
        if longest > WIDEST_IN_WORDS:
            places = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
            builder.extend([self.text[start:end].decode().replace('""', '"') for start, end in places])
        elif builder.hardly_repeats:
            builder.extend_unrepeated(self._texts(self._words(starts, lengths, longest)))
        elif longest <= 1:
            characters = self.characters.take(starts) * lengths
            is_used = np.bincount(characters, minlength=len(CHARACTERS)) > 0
            builder.extend_coded((is_used.cumsum() - 1).take(characters), CHARACTERS[is_used])
        else:
            words = self._words(starts, lengths, longest)
            firsts = _first_alike(words)
            is_first = firsts == np.arange(len(firsts))
            builder.extend_coded((is_first.cumsum() - 1).take(firsts), self._texts(words[:, is_first]))

    def _words(self, starts: Ints, lengths: Ints, longest: int) -> NDArray:
        """(words, cells): each cell's bytes, padded with zeros."""
        at_every_byte = np.ndarray(len(self.text) - WORD + 1, "<u8", self.text, strides=(1,))
        offsets = range(0, max(longest, 1), WORD)
        return np.array(
            [at_every_byte[starts + at] & MASKS.take(lengths - at, mode="clip") for at in offsets]
        )

    def _texts(self, words: NDArray) -> NDArray:
        cells = np.ascontiguousarray(words.T)
        texts = cells.view(f"S{WORD * len(words)}").ravel().astype(TEXT)
        has_marks = self.has_quotes and (cells.view(np.uint8) == QUOTE).any()
        return np.strings.replace(texts, '""', '"') if has_marks else texts


def _first_alike(words: NDArray) -> Ints:
    """For each cell, the first that equals it. Cells that lose their hash slot to another go round again."""
    waiting = np.arange(words.shape[1])
    firsts, keys = waiting.copy(), np.zeros(len(waiting), np.uint64)
    bits = len(waiting).bit_length() + 1
    holders = np.empty(1 << bits, np.intp)
    own = words
    while len(waiting):
        for word in own:
            keys = ((keys >> np.uint64(29)) ^ keys ^ word) * MIXER
        slots = (keys >> np.uint64(64 - bits)).view(np.int64)
        holders[slots[::-1]] = waiting[::-1]
        firsts[waiting] = found = holders.take(slots)
        lost = np.flatnonzero((words.take(found, axis=1) != own).any(axis=0))
        waiting, keys, own = waiting[lost], keys[lost], own[:, lost]
    return firsts
