"""A table described by its columns, which is turned into text a block of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.progress import Progress
from engine.model.levels import ROUNDING

BLOCK_CELLS = 1 << 17
BLOCK_ROWS = 2048


class ColumnKind(Enum):
    TEXT = auto()  # a list of str
    COUNT = auto()  # an array of whole numbers
    SHARE = auto()  # an array from 0 to 1, or NaN
    SIGNED = auto()  # an array of any numbers, or NaN
    LEVEL = auto()  # an array of Level


@dataclass(frozen=True)
class Column:
    header: str
    kind: ColumnKind
    cells: Callable[[Ints], Any]  # the cells of the given rows


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    rows: Ints

    def blocks(self, progress: Progress, step: str, cells: int = BLOCK_CELLS) -> Iterator[Ints]:
        width = len(self.columns)
        for block in row_blocks(len(self.rows), width, min(cells, BLOCK_ROWS * width)):
            progress(block.start / len(self.rows), step)
            yield self.rows[block]


def text_column(header: str, cells: Sequence[str]) -> Column:
    return Column(header, ColumnKind.TEXT, lambda rows: [cells[row] for row in rows.tolist()])


def array_column(header: str, kind: ColumnKind, values: Floats | Ints) -> Column:
    return Column(header, kind, values.__getitem__)


def thousandths(shares: Floats) -> Ints:
    """Halves round up, as in Excel. NaN gives -1."""
    return np.where(np.isnan(shares), -1, shares * 1000 + (0.5 + ROUNDING)).astype(np.intp)
