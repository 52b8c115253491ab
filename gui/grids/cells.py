"""What a grid's cell holds, and how it is painted, in the window and on a slide."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter

LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
CENTRE = int(Qt.AlignmentFlag.AlignCenter)
INSET = 6
THIN_BAR = 5


@dataclass(slots=True)
class Cell:
    text: str = ""
    aside: str = ""  # at the right edge, and never cut short
    fill: QColor | None = None  # makes the cell a tile with centred text
    bar: Sequence[tuple[float, QColor]] = ()  # shares of the cell's width, under the text
    ink: QColor | None = None
    is_bold: bool = False
    is_thick: bool = False  # the bar stands behind the text


def paint_cell(painter: QPainter, area: QRect, cell: Cell, ink: QColor) -> None:
    painter.setPen(ink if cell.ink is None else cell.ink)
    if cell.is_bold:
        plain, bold = QFont(painter.font()), QFont(painter.font())
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
    if cell.fill is None:
        paint_words(painter, area.adjusted(INSET, 0, -INSET, 0), cell)
    else:
        painter.fillRect(area.adjusted(1, 1, -1, -1), cell.fill)
        roomy = cell.aside and area.width() > 4 * painter.fontMetrics().height() - INSET
        painter.drawText(area, CENTRE, f"{cell.text} {cell.aside}" if roomy else cell.text)
    if cell.is_bold:
        painter.setFont(plain)


def paint_words(painter: QPainter, area: QRect, cell: Cell) -> None:
    metrics = painter.fontMetrics()
    if cell.bar:
        is_thin = bool(cell.text or cell.aside) and not cell.is_thick
        edge, thin = area.height() // 6, THIN_BAR if area.height() >= 24 else 2
        top, height = (
            (area.bottom() - thin - 1, thin) if is_thin else (area.top() + edge, area.height() - 2 * edge)
        )
        start, length = 0.0, area.width() - cell.is_thick * (metrics.horizontalAdvance("100%") + 2)
        for share, colour in cell.bar:
            left, right = round(start * length), round((start + share) * length)
            painter.fillRect(area.x() + left, top, max(right - left, int(share > 0)), height, colour)
            start += share
        if is_thin:
            area.setBottom(top)
        elif cell.is_thick:
            painter.drawText(area.adjusted(right + 3, 0, INSET, 0), LEFT, cell.aside)
            return
    room = area.width() - (metrics.horizontalAdvance(cell.aside) + INSET if cell.aside else 0)
    painter.drawText(
        area, LEFT, metrics.elidedText(" ".join(cell.text.split()), Qt.TextElideMode.ElideRight, room)
    )
    if cell.aside:
        painter.drawText(area, RIGHT, cell.aside)
