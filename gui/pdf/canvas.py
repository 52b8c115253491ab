"""Text and shapes on paper, measured in points whatever the printer's resolution."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QGlyphRun, QPainter, QPen, QRawFont

INK, MUTED, RULE, BAND, WHITE = "#111111", "#555555", "#c4c4c4", "#e9ecef", "#ffffff"
# Fonts come in whole pixels, so the painter's units are finer than points.
FINE = 10
REMEMBERED = 8192
ELLIPSIS = "…"
# Without a left-to-right mark here, the count in "<Hebrew name>, 4 of 6" would be drawn before the name.
AFTER_RIGHT_TO_LEFT = re.compile(r"(?<=[\u0590-\u08ff])(?=[,;] )")
AFTER_ENTRY = re.compile(r"(?<=;) ")
SHORT_ENTRY = 48  # letters
BASELINE = 0.95  # below the top of a line, in font sizes
SIGN_GAP = 2
NO_PEN, NO_BRUSH = QPen(Qt.PenStyle.NoPen), QBrush()
Corners = tuple[float, float, float, float]


class Style(NamedTuple):
    size: float
    bold: bool = False
    colour: str = INK

    @property
    def leading(self) -> float:
        return self.size * 1.2


class Canvas:
    def __init__(self, painter: QPainter, dots_per_point: float) -> None:
        self.painter = painter
        painter.scale(dots_per_point / FINE, dots_per_point / FINE)
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        # Measuring text is most of the work, and the same few texts come up again and again.
        self._font = cache(self._make_font)
        self.width = lru_cache(REMEMBERED)(self._measure)
        self._pen = cache(lambda colour, weight: QPen(QColor(colour), weight * FINE))
        self._style: Style | None = None
        self._wrapped = lru_cache(REMEMBERED)(self._wrap)

    def _make_font(self, style: Style) -> tuple[QFont, QFontMetricsF]:
        font = QFont(["Arial", "Liberation Sans", "Nimbus Sans", "Helvetica"])
        font.setPixelSize(round(style.size * FINE))
        font.setBold(style.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font, QFontMetricsF(font, self.painter.device())

    def _measure(self, text: str, style: Style) -> float:
        return self._font(style)[1].horizontalAdvance(text) / FINE

    def elided(self, text: str, style: Style, width: float) -> str:
        one_line = " ".join(text.split())
        return self._font(style)[1].elidedText(one_line, Qt.TextElideMode.ElideRight, width * FINE + 1)

    def wrapped(self, text: str, style: Style, width: float, most: int | None = None) -> tuple[str, ...]:
        """With more than `most` lines, the last ends in an ellipsis."""
        lines = self._wrapped(text, style, width)
        if most is None or len(lines) <= most:
            return lines
        return *lines[: most - 1], self.elided(" ".join(lines[most - 1 : most + 1]) + ELLIPSIS, style, width)

    def _wrap(self, text: str, style: Style, width: float) -> tuple[str, ...]:
        """Adds up the widths of pieces, most of which have been measured before."""
        text = " ".join(text.split())
        if len(text) < SHORT_ENTRY and self.width(text, style) <= width:
            return (text,) if text else ()
        lines: list[str] = []
        space, room = self.width(" ", style), -1.0
        for piece in self._pieces(text, style, width):
            needed = self.width(piece, style)
            if space + needed <= room:
                lines[-1], room = f"{lines[-1]} {piece}", room - space - needed
            else:
                lines.append(piece)
                room = width - needed
        return tuple(lines)

    def _pieces(self, text: str, style: Style, width: float) -> Iterator[str]:
        """A list reads best broken between its entries. A word is only broken if no line could hold it."""
        for entry in AFTER_ENTRY.split(text):
            if len(entry) < SHORT_ENTRY and self.width(entry, style) <= width:
                yield entry
                continue
            for word in entry.split(" "):
                while len(word) > 1 and self.width(word, style) > width:
                    fitting = max(len(self.elided(word, style, width)) - 1, 1)
                    yield word[:fitting]
                    word = word[fitting:]
                yield word

    def use(self, style: Style) -> None:
        """Each change of pen or font is slow, and is written into the file."""
        if style != self._style:
            self._style = style
            self.painter.setFont(self._font(style)[0])
            self.painter.setPen(self._pen(style.colour, 0))

    def text(self, x: float, top: float, text: str, style: Style, align: float = 0) -> None:
        """One line. With `align` 0 it starts at x, with 0.5 it is centred there, and with 1 it ends there."""
        if align:
            x -= align * self.width(text, style)
        self.use(style)
        marked = text if text.isascii() else AFTER_RIGHT_TO_LEFT.sub("\u200e", text)
        self.painter.drawText(round(x * FINE), round((top + style.size * BASELINE) * FINE), marked)

    def figure_row(self, cells: Sequence[tuple[float, float]], style: Style) -> "FigureRow":
        return FigureRow(self, QRawFont.fromFont(self._font(style)[0]), cells, style)

    def lines(self, x: float, top: float, lines: Iterable[str], style: Style, align: float = 0) -> None:
        for number, line in enumerate(lines):
            self.text(x, top + number * style.leading, line, style, align)

    def slanted(
        self, labels: Iterable[tuple[float, float, Sequence[str]]], degrees: float, style: Style
    ) -> None:
        """Each label's lines rise from its x and y, with their middle on that line."""
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        self.painter.save()
        self.painter.rotate(-degrees)
        for x, y, lines in labels:
            self.lines(
                x * cosine - y * sine, x * sine + y * cosine - len(lines) * style.leading / 2, lines, style
            )
        self.painter.restore()
        self._style = None

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.boxes([(x, y, width, height)], colour)

    def boxes(self, boxes: Iterable[Corners], colour: str) -> None:
        self._style = None
        self.painter.setPen(NO_PEN)
        self.painter.setBrush(self._pen(colour, 0).brush())
        self.painter.drawRects([QRectF(x * FINE, y * FINE, w * FINE, h * FINE) for x, y, w, h in boxes])
        self.painter.setBrush(NO_BRUSH)

    def frame(self, x: float, y: float, width: float, height: float) -> None:
        self._style = None
        self.painter.setPen(self._pen(MUTED, 0.3))
        self.painter.drawRect(QRectF(x * FINE, y * FINE, width * FINE, height * FINE))

    def rule(
        self, x: float, y: float, x_end: float, y_end: float, colour: str = RULE, weight: float = 0.4
    ) -> None:
        self.rules([(x, y, x_end, y_end)], colour, weight)

    def rules(self, rules: Iterable[Corners], colour: str, weight: float) -> None:
        """Level or upright lines, drawn as thin boxes, which Qt writes many times faster."""
        half = weight / 2
        self.boxes(
            [(x - half, y - half, right - x + weight, low - y + weight) for x, y, right, low in rules], colour
        )


class FigureRow:
    """Writes a figure in the middle of each of a row's cells, all in one call and with no shaping of text.

    It takes only digits and common signs, since no other font stands in for a missing glyph.
    """

    def __init__(
        self, canvas: Canvas, font: QRawFont, cells: Sequence[tuple[float, float]], style: Style
    ) -> None:
        self.canvas, self.font, self.style = canvas, font, style
        self._placed = [cache(partial(self._place, *cell)) for cell in cells]
        self._run = QGlyphRun()
        self._run.setRawFont(font)

    def _place(self, left: float, right: float, text: str) -> tuple[list[int], list[QPointF]]:
        glyphs = self.font.glyphIndexesForString(text)
        widths = [self.canvas.width(letter, self.style) for letter in text]
        if len(text) > 1 and not text[0].isdigit():
            widths[0] += max(min(right - left - sum(widths) - 3, SIGN_GAP), 0)
        squeeze = min((right - left - 0.8) / max(sum(widths), 1), 1)
        start = (left + right - sum(widths) * squeeze) / 2
        return glyphs, [
            QPointF(round((start + x * squeeze) * FINE), 0) for x in accumulate(widths, initial=0)
        ][:-1]

    def write(self, top: float, texts: Iterable[str]) -> None:
        glyphs: list[int] = []
        places: list[QPointF] = []
        for placed, text in zip(self._placed, texts, strict=True):
            its_glyphs, its_places = placed(text)
            glyphs += its_glyphs
            places += its_places
        self._run.setGlyphIndexes(glyphs)
        self._run.setPositions(places)
        self.canvas.use(self.style)
        self.canvas.painter.drawGlyphRun(
            QPointF(0, round((top + self.style.size * BASELINE) * FINE)), self._run
        )
