"""A column of text cells, held so that each distinct cell is stored and interpreted once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from operator import itemgetter
from struct import pack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.common.arrays import Bools, Ints, row_blocks

TEXTS_AT_ONCE = 20_000  # few enough that one step never holds up the window
TEXT = np.dtypes.StringDType()  # a quarter of the memory of Python strings


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Row r holds `texts[codes[r]]`. A text may be listed twice, except after `merged`."""

    codes: Ints
    texts: NDArray

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.texts[self.codes[row]]

    def cells(self, rows: slice | Ints = slice(None)) -> list[str]:
        return self.texts[self.codes[rows]].tolist()

    def take(self, rows: Ints) -> "TextColumn":
        """The column of just these rows, listing just their texts."""
        codes = self.codes.take(rows).astype(np.intp)
        used = np.zeros(len(self.texts), bool)
        used[codes] = True
        kept = np.flatnonzero(used)
        # Mostly only the headings go, and they were the first texts to be seen.
        if len(kept) and kept[-1] - kept[0] + 1 == len(kept):
            codes -= kept[0]
            return TextColumn(codes, self.texts[kept[0] : kept[-1] + 1])
        return TextColumn((np.cumsum(used, dtype=np.intp) - 1).take(codes), self.texts[kept])

    def with_cells(self, rows: Ints, cells: "TextColumn") -> "TextColumn":
        """With `cells` in the place of these rows."""
        texts = np.concatenate([self.texts.astype(object), cells.texts.astype(object)])
        codes = self.codes.astype(np.min_scalar_type(len(texts)))
        codes[rows] = cells.codes.astype(codes.dtype) + len(self.texts)
        return TextColumn(codes, texts)

    def narrowed(self) -> "TextColumn":
        """In the least memory, for keeping."""
        return TextColumn(self.codes.astype(np.min_scalar_type(len(self.texts))), self.texts)

    def each(self, function: Callable[[str], object], dtype: DTypeLike = bool) -> NDArray:
        """The function's value for every row."""
        return self._each_text(function, dtype).take(self.codes)

    def merged(self, tidy: Callable[[str], str] = str.strip) -> "TextColumn":
        """The tidied column, in which equal cells have equal codes."""
        known: dict[str, int] = defaultdict(count().__next__)
        codes = self._each_text(lambda text: known[tidy(text)], np.intp)
        is_same = len(known) == len(self.texts)
        return TextColumn(self.codes if is_same else codes.take(self.codes), np.array(list(known), object))

    def filled(self, rows: Ints | None = None) -> Bools:
        if rows is not None and len(rows) < len(self.texts):
            return self.take(rows).filled()
        return self.each(str.strip) if rows is None else self.each(str.strip).take(rows)

    def _each_text(self, function: Callable[[str], object], dtype: DTypeLike) -> NDArray:
        values = np.empty(len(self.texts), dtype)
        for block in row_blocks(len(values), 1, TEXTS_AT_ONCE):
            values[block] = np.fromiter(map(function, self.texts[block].tolist()), dtype)
        return values


def column_of(cells: Sequence[str]) -> TextColumn:
    builder = ColumnBuilder()
    builder.extend(cells)
    return builder.build()


def filled_with(text: str, rows: int) -> TextColumn:
    return TextColumn(np.zeros(rows, np.uint8), np.array([text], object))


def joined(columns: Sequence[TextColumn], separator: str) -> TextColumn:
    """The columns' filled cells side by side, as one merged column."""
    whole = columns[0].merged()
    for part in (column.merged() for column in columns[1:]):
        pairs, codes = np.unique(
            whole.codes.astype(np.int64) * len(part.texts) + part.codes, return_inverse=True
        )
        left, right = whole.texts[pairs // len(part.texts)], part.texts[pairs % len(part.texts)]
        texts = [separator.join(filter(None, pair)) for pair in zip(left, right, strict=True)]
        whole = TextColumn(codes, np.array(texts, object)).merged()
    return whole


class ColumnBuilder:
    def __init__(self) -> None:
        self._known: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[Ints] = [np.empty(0, np.uint8)]
        self._rows = 0
        self._unrepeated: list[NDArray] = []

    @property
    def hardly_repeats(self) -> bool:
        """As with times and serial numbers, where looking cells up saves nothing."""
        return bool(self._unrepeated) or len(self._known) > max(TEXTS_AT_ONCE, 0.9 * self._rows)

    def extend(self, cells: Sequence[str]) -> None:
        if self.hardly_repeats:
            self.extend_unrepeated(np.array(cells, TEXT))
        else:
            self._codes.append(self._look_up(cells))
            self._rows += len(cells)

    def extend_coded(self, codes: Ints, texts: NDArray) -> None:
        if len(texts) > max(TEXTS_AT_ONCE, 0.9 * len(codes)):
            self.extend_unrepeated(texts[codes])
        else:
            self._codes.append(self._look_up(texts.tolist()).take(codes))
            self._rows += len(codes)

    def extend_unrepeated(self, cells: NDArray) -> None:
        self._unrepeated.append(cells)

    def build(self) -> TextColumn:
        texts = np.concatenate(
            [np.array(list(self._known), TEXT if self._unrepeated else object), *self._unrepeated]
        )
        rest = [np.arange(len(self._known), len(texts), dtype=np.int32)] if self._unrepeated else []
        return TextColumn(np.concatenate([*self._codes, *rest]), texts)

    def _look_up(self, cells: Sequence[str]) -> Ints:
        codes = itemgetter(*cells)(self._known) if len(cells) > 1 else [self._known[cell] for cell in cells]
        if len(self._known) <= 256:
            return np.frombuffer(bytes(codes), np.uint8)
        return np.frombuffer(pack(f"{len(codes)}i", *codes), np.int32)
