"""Large text files go through pandas, whose parser is far quicker once its import has been paid for."""

import io
from itertools import zip_longest

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.common.arrays import Ints
from engine.common.limits import check_extent
from engine.common.progress import Progress
from engine.model.text_column import TEXT, ColumnBuilder

BLOCK_CELLS = 2_000_000
BLOCK_ROWS = 100_000
WORD = 8  # bytes
WIDEST_FIXED = 64


def large_columns(
    data: bytes, encoding: str, separator: str, head: list[list[str]], source: str, progress: Progress
) -> list[ColumnBuilder] | None:
    """None where rows are ragged or damaged, which the careful parser can take or explain.

    Short cells are read as fixed-width bytes, which spares making a Python string of each.
    """
    longest = [max(len(cell.encode()) for cell in cells) for cells in zip_longest(*head, fillvalue="")]
    # pandas can cut a long row short without a word, so a spare column shows whether there is one.
    sizes = [(length * 3 // 2 // WORD + 1) * WORD for length in [*longest, 0]]
    try:
        builders = _read(data, encoding, separator, sizes, source, progress)
    except (pd.errors.ParserError, UnicodeError):
        return None
    return None if any(builders.pop().build().texts) else builders


def _read(
    data: bytes, encoding: str, separator: str, sizes: list[int], source: str, progress: Progress
) -> list[ColumnBuilder]:
    stream = io.BytesIO(data)
    builders = [ColumnBuilder() for _ in sizes]
    had_to_widen = WIDEST_FIXED + 1 in sizes
    with pd.read_csv(
        stream,
        sep=separator,
        encoding=encoding,
        header=None,
        names=range(len(sizes)),
        dtype={column: f"S{size}" if size <= WIDEST_FIXED else object for column, size in enumerate(sizes)},
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        chunksize=min(BLOCK_ROWS, BLOCK_CELLS // len(sizes)),
    ) as blocks:
        for block in blocks:
            check_extent(source, block.index[-1] + 1, len(sizes))
            columns = [np.ascontiguousarray(column) for _, column in block.items()]
            if any(outgrown := [_is_cut_short(cells) for cells in columns]):
                # Starting again is dear, so the second time gives up on fixed widths altogether.
                wider = [
                    WIDEST_FIXED + 1 if cut or had_to_widen else size
                    for size, cut in zip(sizes, outgrown, strict=True)
                ]
                return _read(data, encoding, separator, wider, source, progress)
            for builder, cells in zip(builders, columns, strict=True):
                progress(stream.tell() / len(data), f"Reading {source}")
                if builder.hardly_repeats:
                    builder.extend_unrepeated(cells.astype(TEXT))
                else:
                    codes, distinct = _factorize(cells)
                    builder.extend_coded(codes, distinct.astype(TEXT))
    return builders


def _is_cut_short(cells: NDArray) -> bool:
    return cells.dtype != object and bool(cells.view(np.uint8)[cells.itemsize - 1 :: cells.itemsize].any())


def _factorize(cells: NDArray) -> tuple[Ints, NDArray]:
    """Codes and distinct cells. Bytes are compared eight at a time, as numbers."""
    if cells.dtype == object:
        return pd.factorize(cells)
    words = cells.view(np.uint64).reshape(len(cells), -1).T
    codes = np.zeros(len(cells), np.intp)
    for word in words:
        if word.any():
            own = pd.factorize(word)[0]
            codes = pd.factorize(codes * len(cells) + own)[0] if codes.any() else own
    examples = np.empty(codes.max() + 1, np.intp)
    examples[codes] = np.arange(len(cells))
    return codes, cells[examples]
