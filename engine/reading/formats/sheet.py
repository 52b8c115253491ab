"""What the readers of all kinds of workbook share."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import islice, pairwise

from engine.common.errors import InputError
from engine.common.limits import check_extent
from engine.model.source_table import SourceTable, built_columns, cell_name, widen
from engine.model.text_column import ColumnBuilder

Place = tuple[int, int]  # row and column
BLOCK_ROWS, BLOCK_CELLS = 500, 100_000
SMALL_AREA, CELLS_PER_FILLED = 200_000, 50
MOST_EMPTY_AREA = 10_000_000
WIDE_GAP = 200  # empty rows or columns
MOST_STRAYS, MOST_STRAYS_IN_LINE = 50, 2


def table_from_rows(rows: Iterator[Sequence[str]], source: str, sheet: str = "") -> SourceTable:
    builders: list[ColumnBuilder] = []
    height = 0
    while block := list(islice(rows, max(8, min(BLOCK_ROWS, BLOCK_CELLS // max(len(builders), 1))))):
        lengths = set(map(len, block))
        width = max(len(builders), *lengths)
        check_extent(source, height + len(block), width)
        widen(builders, width, height)
        if lengths != {width}:
            block = [[*row, *[""] * (width - len(row))] for row in block]
        for builder, cells in zip(builders, zip(*block, strict=True), strict=True):
            builder.extend(cells)
        height += len(block)
    return SourceTable(source, sheet, built_columns(builders))


def number_text(value: float) -> str:
    """To the 15 digits that a spreadsheet shows, but a long id in full."""
    return format(Decimal(repr(value)).normalize(), "f") if 1e15 <= value < 1e25 else f"{value:.15g}"


def percentage_text(value: float) -> str:
    return f"{100 * value:.13g}%"


def is_sparse(height: int, width: int, filled: int) -> bool:
    """A sheet is held as a full rectangle, so one far-off cell could use up the memory."""
    return height * width > max(SMALL_AREA, CELLS_PER_FILLED * filled)


def stray_cells(places: Collection[Place], title: str) -> list[Place]:
    """Of a sparse sheet's cells, the few that lie far beyond the rest. They cannot be a student or item."""
    if not places:
        return []
    last_row, last_column = (_before_gap({place[axis] for place in places}) for axis in (0, 1))
    far = sorted(place for place in places if place[0] > last_row or place[1] > last_column)
    in_a_line = max((count for axis in zip(*far, strict=True) for count in Counter(axis).values()), default=0)
    strays = far if len(far) <= MOST_STRAYS and in_a_line <= MOST_STRAYS_IN_LINE else []
    kept = set(places).difference(strays) or {(0, 0)}
    height, width = (max(axis) + 1 for axis in zip(*kept, strict=True))
    if is_sparse(height, width, len(kept)) and height * width > MOST_EMPTY_AREA:
        raise InputError(
            f"{title} has cells far from the rest, such as {cell_name(*max(far or kept))}. "
            "Delete them, or move them beside the table."
        )
    return strays


def _before_gap(used: set[int]) -> int:
    return next((one for one, after in pairwise(sorted(used)) if after - one > WIDE_GAP), max(used))
