"""Any grid, laid out afresh to fill a slide."""

from dataclasses import replace
from itertools import accumulate
from math import inf

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter

from gui.grids.cells import INSET, Cell, paint_cell
from gui.grids.model import GridModel, Inks
from gui.widgets import theme
from gui.widgets.slides import use_font, write_line

LOWEST_ROW, HIGHEST_ROW = 19, 84
NARROWEST_TILE, WIDEST_TILE = 16, 340
UPRIGHT_FROM, LONGEST_ON_SIDE = 70, 130
WIDEST_TITLE = 300
WINDOW_PIXELS = 13  # the size of text that a model's widths are meant for
TEXT_SIZES = ((9, 5, 22), (14, 14, 17), (20, inf, 14), (inf, inf, 12))  # most rows, most columns, pixels
WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignBottom


def draw_grid(model: GridModel, painter: QPainter, area: QRect) -> str:
    """Rows and columns that would be too small to read are left off, and the note says so."""
    model.inks = Inks()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    pixels = next(
        size for rows, columns, size in TEXT_SIZES if model.rows <= rows and len(model.headers) <= columns
    )
    pixels = min(pixels, WINDOW_PIXELS * area.width() // max(sum(map(abs, model.widths)), 1))
    use_font(painter, pixels)
    titles = [model.row_title(row) for row in range(min(model.rows, area.height() // LOWEST_ROW))]
    longest = max(map(painter.fontMetrics().horizontalAdvance, titles), default=0)
    start = min(longest + 4 * INSET, WIDEST_TITLE) * (longest > 0)
    widths = column_widths(model, area.width() - start, pixels / WINDOW_PIXELS)
    edges = list(accumulate(widths, initial=area.left() + start))
    top = area.top() + draw_headers(model, painter, edges, area.top())
    height = max(
        LOWEST_ROW + 3 * (pixels > 12), min(HIGHEST_ROW, (area.bottom() - top) // max(model.rows, 1))
    )
    rows = min(model.rows, (area.bottom() - top) // height)
    for row in range(rows):
        y = top + row * height
        use_font(painter, pixels)
        paint_cell(painter, QRect(area.left(), y, start, height), Cell(titles[row]), model.inks.text)
        for column, width in enumerate(widths):
            cell = model.cell(row, column)
            use_font(painter, pixels if cell.fill is None else max(8, min(pixels, width * 10 // 28)))
            is_too_narrow = cell.fill is not None and width < 22
            cell = replace(cell, text=cell.text.lstrip("+-0123456789")) if is_too_narrow else cell
            paint_cell(painter, QRect(edges[column], y, width, height), cell, model.inks.text)
    tiles, all_tiles = len(widths) - len(model.widths), len(model.headers) - len(model.widths)
    left_off = [f"{rows:,} of {model.rows:,} rows"] * (rows < model.rows)
    left_off += [f"{tiles:,} of {all_tiles:,} columns"] * (tiles < all_tiles)
    return f"The first {' and '.join(left_off)}" if left_off else ""


def column_widths(model: GridModel, room: int, zoom: float) -> list[int]:
    fixed, tiles = (
        [round(abs(width) * zoom) for width in model.widths],
        len(model.headers) - len(model.widths),
    )
    room -= sum(fixed)
    tile = max(NARROWEST_TILE, min(WIDEST_TILE, room // max(tiles, 1)))
    shown = max(0, min(tiles, room // tile))
    spare = (room - shown * tile) // max(sum(width < 0 for width in model.widths), 1)
    return [width + spare * (own < 0) for width, own in zip(fixed, model.widths, strict=True)] + [
        tile
    ] * shown


def draw_headers(model: GridModel, painter: QPainter, edges: list[int], top: int) -> int:
    """Returns their height."""
    first, count = len(model.widths), len(edges) - 1
    titles = [model.header(column) for column in range(count)]
    tile = edges[-1] - edges[-2] if count > first else WIDEST_TILE
    use_font(
        painter, min(painter.font().pixelSize(), 17 if tile >= 2 * UPRIGHT_FROM else 13 if tile > 20 else 11)
    )
    metrics = painter.fontMetrics()
    longest = max(map(metrics.horizontalAdvance, titles[first:]), default=0) + 2
    on_side = tile < min(UPRIGHT_FROM, longest + 4)
    wrapped = (metrics.boundingRect(0, 0, tile - 4, 0, WRAPPED, title).height() for title in titles[first:])
    height = min(longest, LONGEST_ON_SIDE) if on_side else min(max(wrapped, default=0), 4 * metrics.height())
    height = max(height, metrics.height())
    painter.setPen(theme.muted())
    for column, title in enumerate(titles):
        area = QRect(edges[column], top, edges[column + 1] - edges[column], height)
        if column < first:
            write_line(painter, area.adjusted(INSET, height - metrics.height(), 0, 0), title)
        elif on_side:
            painter.save()
            painter.translate(area.bottomLeft())
            painter.rotate(-90)
            write_line(painter, QRect(0, 0, height, tile), title)
            painter.restore()
        else:
            painter.drawText(area.adjusted(2, 0, -2, 0), WRAPPED | Qt.AlignmentFlag.AlignHCenter, title)
    return height + INSET
