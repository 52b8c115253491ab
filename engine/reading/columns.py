"""A column of text cells, held so that each distinct cell is stored and interpreted once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from operator import itemgetter
from struct import pack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.arrays import Bools, Ints, row_blocks

TEXTS_AT_ONCE = 20_000  # few enough that one step never holds up the window


@dataclass(frozen=True, eq=False)
class Column:
    """Row r holds `texts[codes[r]]`. A text may be listed twice, except after `merged`."""

    codes: Ints
    texts: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.texts[self.codes[row]]

    def cells(self, rows: slice | Ints = slice(None)) -> list[str]:
        return self.texts[self.codes[rows]].tolist()

    def take(self, rows: slice | Ints) -> "Column":
        """The column of just these rows, listing just their texts."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        renumbered = (np.cumsum(used) - 1).astype(codes.dtype)
        return Column(renumbered[codes], self.texts[used])

    def each(self, function: Callable[[str], object], dtype: DTypeLike = bool) -> NDArray:
        """The function's value for every row."""
        blocks = [np.array(list(map(function, texts)), dtype) for texts in self._text_blocks()]
        return np.concatenate([np.empty(0, dtype), *blocks])[self.codes]

    def merged(self, tidy: Callable[[str], str] = str.strip) -> "Column":
        """The tidied column, in which equal cells have equal codes."""
        known: dict[str, int] = defaultdict(count().__next__)
        codes = Column(np.arange(len(self.texts)), self.texts).each(lambda text: known[tidy(text)], np.int32)
        return Column(codes[self.codes], np.array(list(known), object))

    def filled(self) -> Bools:
        return self.each(str.strip, object).astype(bool)

    def _text_blocks(self) -> Iterator[list[str]]:
        return (self.texts[block].tolist() for block in row_blocks(len(self.texts), 1, TEXTS_AT_ONCE))


def column_of(cells: Sequence[str]) -> Column:
    builder = ColumnBuilder()
    builder.extend(cells)
    return builder.build()


def joined(columns: Sequence[Column], separator: str) -> Column:
    """The columns' filled cells side by side, as one merged column."""
    whole = columns[0].merged()
    for part in (column.merged() for column in columns[1:]):
        pairs, codes = np.unique(
            whole.codes.astype(np.int64) * len(part.texts) + part.codes, return_inverse=True
        )
        left, right = whole.texts[pairs // len(part.texts)], part.texts[pairs % len(part.texts)]
        texts = [separator.join(filter(None, pair)) for pair in zip(left, right, strict=True)]
        whole = Column(codes, np.array(texts, object)).merged()
    return whole


class ColumnBuilder:
    def __init__(self) -> None:
        self._known: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[Ints] = []
        self._rows = 0
        self._unrepeated: list[NDArray[np.object_]] = []

    def extend(self, cells: Sequence[str]) -> None:
        # Where cells hardly repeat, as with times and serial numbers, looking them up saves nothing.
        if len(self._known) > max(5000, self._rows // 2):
            self._unrepeated.append(np.fromiter(cells, object, len(cells)))
            return
        codes = itemgetter(*cells)(self._known) if len(cells) > 1 else [self._known[cell] for cell in cells]
        if len(self._known) <= 256:
            self._codes.append(np.frombuffer(bytes(codes), np.uint8))
        else:
            self._codes.append(np.frombuffer(pack(f"{len(codes)}i", *codes), np.int32))
        self._rows += len(cells)

    def build(self) -> Column:
        texts = np.concatenate([np.array(list(self._known), object), *self._unrepeated])
        rest = [np.arange(len(self._known), len(texts), dtype=np.int32)] if self._unrepeated else []
        return Column(np.concatenate([np.empty(0, np.uint8), *self._codes, *rest]), texts)
