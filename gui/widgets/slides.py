"""Pictures for slides: one size, always on white, with a title and a legend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPainter
from PySide6.QtWidgets import QWidget

from gui.widgets import theme

SIZE = QSize(1280, 720)
MARGIN, KEY_LINE, CHIP = 36, 24, 16
LONG_TITLE = 65
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

Key = list[tuple[QColor | None, str]]  # a legend: colours with their meanings, and plain remarks


@dataclass(frozen=True)
class Slide:
    title: str
    key: Key
    draw: Callable[[QPainter, QRect], str | None]  # it may return a note of what did not fit


def use_font(painter: QPainter, pixels: int, is_bold: bool = False) -> None:
    font = QGuiApplication.font()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    painter.setFont(font)


def write_line(painter: QPainter, area: QRect, text: str) -> None:
    shown = painter.fontMetrics().elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, area.width()
    )
    painter.drawText(area, LEFT, shown)


def paint_slide(painter: QPainter, slide: Slide, subtitle: str) -> None:
    width = SIZE.width() - 2 * MARGIN
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.fillRect(QRect(QPoint(), SIZE), theme.paper())
    painter.setPen(theme.text())
    use_font(painter, 28 if len(slide.title) < LONG_TITLE else 20, is_bold=True)
    write_line(painter, QRect(MARGIN, 20, width, 40), slide.title)
    use_font(painter, 16)
    key_top = paint_key(painter, slide.key, width)
    painter.save()
    note = slide.draw(painter, QRect(MARGIN, 96, width, key_top - 108))
    painter.restore()
    painter.setPen(theme.muted())
    write_line(painter, QRect(MARGIN, 60, width, 24), " · ".join(filter(None, [note, subtitle])))


def paint_key(painter: QPainter, key: Sequence[tuple[QColor | None, str]], width: int) -> int:
    """Along the foot, in as many lines as it takes. Returns its top."""
    places, x, line = [], 0, 0
    for colour, text in key:
        room = min(painter.fontMetrics().horizontalAdvance(text) + 2 + (CHIP + 6) * bool(colour), width)
        x, line = (0, line + 1) if x + room > width else (x, line)
        places.append(QRect(MARGIN + x, line * KEY_LINE, room, KEY_LINE))
        x += room + 22
    top = SIZE.height() - 18 - KEY_LINE * (line + 1) * bool(key)
    for (colour, text), place in zip(key, places, strict=True):
        place.translate(0, top)
        if colour:
            painter.fillRect(place.x(), place.center().y() - CHIP // 2, CHIP, CHIP, colour)
        write_line(painter, place.adjusted((CHIP + 6) * bool(colour), 0, 0, 0), text)
    return top


def slide_of(widget: QWidget) -> Slide:
    """A plot says how it is drawn with a method `slide`. Any other widget is drawn as it stands."""
    if make := getattr(widget, "slide", None):
        return make()
    return Slide(widget.accessibleName(), [], partial(draw_widget, widget, widget.rect()))


def draw_widget(widget: QWidget, part: QRect, painter: QPainter, area: QRect) -> None:
    zoom = min(area.width() / max(part.width(), 1), area.height() / max(part.height(), 1))
    painter.translate(area.topLeft())
    painter.scale(zoom, zoom)
    QWidget.render(widget, painter, QPoint(), part, QWidget.RenderFlag.DrawChildren)
