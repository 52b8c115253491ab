"""Text and shapes on paper, measured in points whatever the printer's resolution."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

INK, MUTED, RULE, BAND, WHITE = "#111111", "#555555", "#c4c4c4", "#e9ecef", "#ffffff"
# Fonts come in whole pixels, so the painter's units are finer than points.
FINE = 10
REMEMBERED = 8192
ELLIPSIS = "…"
# Without a left-to-right mark here, the count in "<Hebrew name>, 4 of 6" would be drawn before the name.
AFTER_RIGHT_TO_LEFT = re.compile(r"(?<=[\u0590-\u08ff])(?=[,;] )")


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
        lines: list[str] = []
        rest = " ".join(text.split())
        while rest:
            # No letter is narrower than a fifth of the font's size, so this is more than a line.
            start = rest[: int(width * 5 / style.size) + 2]
            if start == rest and self.width(rest, style) <= width + 1 / FINE:
                return *lines, rest
            fitting = max(len(self.elided(start, style, width)) - 1, 1)
            # A list reads best broken between its entries.
            space = rest.rfind("; ", fitting // 2, fitting + 2) + 1 or rest.rfind(" ", 0, fitting + 2)
            end = space if space > 0 else fitting
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return tuple(lines)

    def text(self, x: float, top: float, text: str, style: Style, align: float = 0) -> None:
        """One line. With `align` 0 it starts at x, with 0.5 it is centred there, and with 1 it ends there."""
        if align:
            x -= align * self.width(text, style)
        self.painter.setFont(self._font(style)[0])
        self.painter.setPen(QColor(style.colour))
        baseline = QPointF(x * FINE, (top + style.size * 0.95) * FINE)
        self.painter.drawText(baseline, AFTER_RIGHT_TO_LEFT.sub("\u200e", text))

    def lines(self, x: float, top: float, lines: Iterable[str], style: Style, align: float = 0) -> None:
        for number, line in enumerate(lines):
            self.text(x, top + number * style.leading, line, style, align)

    def slanted(self, x: float, y: float, degrees: float, lines: Sequence[str], style: Style) -> None:
        """Text that rises from (x, y), with its middle on that line."""
        self.painter.save()
        self.painter.translate(x * FINE, y * FINE)
        self.painter.rotate(-degrees)
        self.lines(0, -len(lines) * style.leading / 2, lines, style)
        self.painter.restore()

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.painter.fillRect(QRectF(x * FINE, y * FINE, width * FINE, height * FINE), QColor(colour))

    def frame(self, x: float, y: float, width: float, height: float) -> None:
        self.painter.setPen(QPen(QColor(MUTED), 0.3 * FINE))
        self.painter.drawRect(QRectF(x * FINE, y * FINE, width * FINE, height * FINE))

    def rule(
        self, x: float, y: float, x_end: float, y_end: float, colour: str = RULE, weight: float = 0.4
    ) -> None:
        self.painter.setPen(QPen(QColor(colour), weight * FINE))
        self.painter.drawLine(QPointF(x * FINE, y * FINE), QPointF(x_end * FINE, y_end * FINE))
