"""What a histogram shows around its bars: the title, the bands' counts, peaks, valleys and handles."""

from itertools import pairwise

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from engine.common.words import counted
from engine.methods.subspace.bands import Band
from engine.methods.subspace.wording import cutpoint_label, range_words
from engine.model.levels import LEVEL_WORDS
from engine.qmatrix.descriptions import in_short
from gui.plots import histogram_scale as scale
from gui.plots.histogram_frame import HistogramFrame
from gui.plots.pictures import descriptions_around
from gui.widgets import theme

ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
LEFT = ONE_LINE | Qt.AlignmentFlag.AlignLeft
RIGHT = ONE_LINE | Qt.AlignmentFlag.AlignRight
CENTRE = ONE_LINE | Qt.AlignmentFlag.AlignHCenter
NO_PEN = Qt.PenStyle.NoPen


def band_colour(band: Band) -> QColor:
    return theme.either("#b4bcc6", "#666d76") if band.level is None else theme.level_colour(band.level)


def sized(font: QFont, factor: float, bold: bool = False) -> QFont:
    font = QFont(font)
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def write(painter: QPainter, area: QRectF, texts: list[str], font: QFont, colour: QColor, align: int) -> None:
    """Writes the first of `texts` that fits, or else as much as fits of the last."""
    metrics = QFontMetricsF(font)
    fitting = next((text for text in texts if metrics.horizontalAdvance(text) <= area.width()), None)
    painter.setFont(font)
    painter.setPen(colour)
    shown = fitting or metrics.elidedText(texts[-1], Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, align, shown)


class Labels:
    """Every length is in pixels, and follows the font so that it holds at any text size."""

    def __init__(self, plot: HistogramFrame) -> None:
        self.plot, self.large = plot, plot.large
        font = plot.font()
        self.title = sized(font, 1.35 if self.large else 1, bold=True)
        self.plain, self.small = sized(font, 1 if self.large else 0.9), sized(font, 0.9)
        self.strong = sized(font, 1 if self.large else 0.9, bold=True)
        self.line = round(QFontMetricsF(self.plain).height())
        self.margin = 14 if self.large else 8
        self.title_bottom = self.margin * 0.7 + QFontMetricsF(self.title).height()
        self.bands_top = round(self.title_bottom + self.line + self.margin * 0.6)
        self.bands_height = 2 * self.line + 10 if self.large else self.line + 3
        self.take_colours()

    def take_colours(self) -> None:
        """Looks them up once, and not on each step of a drag."""
        self.ink, self.paper, self.muted = theme.text(), theme.paper(), theme.muted()

    def plot_area(self) -> QRectF:
        plot, left, below = self.plot, self.margin + 0.0, self.line + self.margin * 0.6
        if self.large:
            left += (
                QFontMetricsF(self.small).horizontalAdvance(f"{max(plot.cuts.histogram.counts):,}")
                + self.line
                + 4
            )
            below += self.line + 2
        top = self.bands_top + self.bands_height + 2
        width, height = plot.width() - self.margin - left, plot.height() - below - top
        return QRectF(round(left), top, max(round(width), 1), max(round(height), 1))

    def headroom(self) -> float:
        """The space above the tallest bar."""
        return 3.6 * self.line if self.large else 0.9 * self.line

    def line_xs(self) -> list[float]:
        return [self.plot.x_of(line.value()) for line in self.plot.lines]

    def band_boxes(self) -> list[QRectF]:
        """Each band's label lies over the band, and borrows room from its neighbours if that is narrow."""
        area, metrics = self.plot.box.geometry(), QFontMetricsF(self.plain)
        widest = max(metrics.horizontalAdvance(self.band_tally(band)[1]) for band in self.plot.bands)
        least = 8.5 * self.line if self.large else widest + 8
        edges = [
            area.left(),
            *scale.spread_out(self.line_xs(), area.left(), area.right(), least),
            area.right(),
        ]
        return [
            QRectF(left, self.bands_top, right - left, self.bands_height) for left, right in pairwise(edges)
        ]

    def handles(self) -> list[QRectF]:
        area = self.plot.box.geometry()
        if not self.large:
            return [QRectF(x - 4, area.top() + 1, 8, 12) for x in self.line_xs()]
        width = self.line * 3
        xs = scale.spread_out(self.line_xs(), area.left() - width, area.right() + width * 0.7, width + 2)
        return [QRectF(x - width / 2, area.top() + 6, width, self.line + 6) for x in xs]

    def draw_behind(self, painter: QPainter) -> None:
        plot, area = self.plot, self.plot.box.geometry()
        painter.save()
        painter.fillRect(plot.rect(), plot.palette().window())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(self.paper)
        weight = 2 if plot.hasFocus() else plot.border
        painter.setPen(QPen(theme.accent() if weight > 1 else theme.line(), weight))
        painter.drawRoundedRect(QRectF(plot.rect()) - QMarginsF(*[weight / 2] * 4), 6, 6)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.tint_bands(painter)
        if self.large:
            painter.setPen(theme.blend(self.paper, self.ink, 0.11))
            for count, _ in scale.count_ticks(max(plot.cuts.histogram.counts))[1:]:
                painter.drawLine(
                    QPointF(area.left(), plot.y_of(count)), QPointF(area.right(), plot.y_of(count))
                )
        painter.restore()

    def tint_bands(self, painter: QPainter) -> None:
        area = self.plot.box.geometry()
        edges = [area.left(), *self.line_xs(), area.right()]
        for band, (left, right) in zip(self.plot.bands, pairwise(edges), strict=True):
            tint = theme.blend(self.paper, band_colour(band), 0.13)
            painter.fillRect(QRectF(left, area.top(), right - left, area.height()), tint)

    def band_tally(self, band: Band) -> list[str]:
        """A band's count and share, in ever shorter forms."""
        if not band.reachable:
            return ["No score can reach it", "No such score", "None"]
        students, count, share = counted(band.students, "student"), f"{band.students:,}", f"{band.share:.0%}"
        return [f"{students} · {share}", f"{count} · {share}", f"{count}, {share}", share]

    def band_names(self, band: Band) -> list[str]:
        """Its level and its scores, in ever shorter forms."""
        scores = range_words(self.plot.cuts.histogram.distribution, band.low, band.high)
        names = [scores.capitalize(), scores.replace(" to under ", "–")]
        if band.level is None:
            return names
        level = LEVEL_WORDS[band.level].capitalize()
        if not self.plot.cuts.by_hand and band.mean is not None:
            # The scan's line only parts two heaps. It is no pass mark, so the level is not set beside it.
            return [f"{level}, averaging {band.mean:.0%}", level]
        return [f"{level}: {scores}", f"{level}: {names[1]}", *names]

    def handle_label(self, cutpoint: float) -> str:
        return cutpoint_label(self.plot.cuts.histogram.distribution, cutpoint)

    def draw_in_front(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_titles(painter)
        if self.large:
            self._draw_axis_titles(painter)
        for band, box in zip(self.plot.bands, self.band_boxes(), strict=True):
            self._draw_band(painter, band, box.adjusted(1, 0, -1, 0))
        self._draw_peaks_and_valleys(painter)
        for index, box in enumerate(self.handles()):
            self._draw_handle(painter, index, box)
        painter.restore()

    def _draw_titles(self, painter: QPainter) -> None:
        plot, cuts = self.plot, self.plot.cuts
        width = plot.width() - 2 * self.margin
        top = self.margin * 0.7
        title = QRectF(self.margin, top, width, self.title_bottom - top)
        write(
            painter, title, [in_short(cuts.skill, descriptions_around(self.plot))], self.title, self.ink, LEFT
        )
        said, colour = plot.caption(), theme.warning() if cuts.doubtful else self.muted
        if not all(band.reachable for band in plot.bands):
            said, colour = f"{said}: no score can reach one band", theme.warning()
        shorter = said.partition(": ")[2].capitalize() or said
        write(
            painter,
            QRectF(self.margin, self.title_bottom, width, self.line),
            [said, shorter.partition(" (")[0]],
            self.plain,
            colour,
            LEFT,
        )

    def _draw_axis_titles(self, painter: QPainter) -> None:
        area, distribution = self.plot.box.geometry(), self.plot.cuts.histogram.distribution
        below = QRectF(area.left(), area.bottom() + self.line + 2, area.width(), self.line)
        across = f"Points, out of {distribution.marks.points:g}" if distribution.in_marks else "Score"
        write(painter, below, [across], self.small, self.muted, CENTRE)
        if missing := distribution.without_score:
            write(painter, below, [f"{missing:,} with no score"], self.small, self.muted, RIGHT)
        painter.save()
        painter.translate(self.margin / 2, area.bottom())
        painter.rotate(-90)
        write(painter, QRectF(0, 0, area.height(), self.line), ["Students"], self.small, self.muted, CENTRE)
        painter.restore()

    def _draw_band(self, painter: QPainter, band: Band, box: QRectF) -> None:
        painter.setPen(NO_PEN if band.reachable else QPen(theme.warning(), 1, Qt.PenStyle.DashLine))
        painter.setBrush(theme.blend(self.paper, band_colour(band), 0.5 if band.reachable else 0))
        painter.drawRoundedRect(box, 4, 4)
        tally, colour = self.band_tally(band), self.ink if band.reachable else theme.warning()
        box = box.adjusted(2, 0, -2, 0)
        if not self.large:
            write(painter, box, tally, self.plain, colour, CENTRE)
            return
        first = QRectF(box.left(), box.top() + 5, box.width(), self.line)
        write(painter, first, tally, self.strong, colour, CENTRE)
        write(painter, first.translated(0, self.line), self.band_names(band), self.small, colour, CENTRE)

    def _draw_peaks_and_valleys(self, painter: QPainter) -> None:
        plot, cuts = self.plot, self.plot.cuts
        counts, spans = cuts.histogram.counts, scale.bar_spans(cuts.histogram)

        def above(first: int, last: int) -> QPointF:
            return QPointF(plot.x_of((spans[first][0] + spans[last][1]) / 2), plot.y_of(counts[first]) - 3)

        for peak in cuts.peaks:
            self._draw_marker(painter, above(peak, peak), "peak", self.muted, rising=True)
        for valley in cuts.valleys:
            colour = theme.warning() if valley.may_be_chance else self.muted
            word = "valley" if not valley.may_be_chance else "chance?" if self.large else "?"
            self._draw_marker(painter, above(valley.first_low, valley.last_low), word, colour, rising=False)

    def _draw_marker(self, painter: QPainter, foot: QPointF, word: str, colour: QColor, rising: bool) -> None:
        """A filled triangle that points up for a peak, and a hollow one that points down for a valley."""
        size = self.line * (0.34 if self.large else 0.26)
        tip, base = (-1.6 * size, 0) if rising else (0, -1.6 * size)
        painter.setPen(QPen(colour, 1.2))
        painter.setBrush(colour if rising else self.paper)
        painter.drawPolygon([foot + QPointF(0, tip), foot + QPointF(-size, base), foot + QPointF(size, base)])
        if self.large or word == "?":
            width = QFontMetricsF(self.small).horizontalAdvance(word) + 8
            box = QRectF(foot.x() - width / 2, foot.y() - 1.6 * size - self.line - 2, width, self.line)
            if not rising:
                painter.setPen(NO_PEN)
                painter.drawRoundedRect(box, 4, 4)
            write(painter, box, [word], self.small, colour, CENTRE)

    def _draw_handle(self, painter: QPainter, index: int, box: QRectF) -> None:
        """Hollow where the scan put the cutpoint, and filled where the user did."""
        plot, cuts = self.plot, self.plot.cuts
        fill, ink = (self.ink, self.paper) if cuts.by_hand else (self.paper, self.ink)
        radius = min(box.width(), box.height()) / 2
        if self.large and index == plot.active and (plot.hasFocus() or len(cuts.cutpoints) > 1):
            painter.setPen(QPen(theme.accent(), 2))
            painter.setBrush(self.paper)
            painter.drawRoundedRect(box.adjusted(-3, -3, 3, 3), radius + 3, radius + 3)
        painter.setPen(QPen(self.ink, 1.2))
        painter.setBrush(fill)
        painter.drawRoundedRect(box, radius, radius)
        if self.large:
            write(painter, box, [self.handle_label(cuts.cutpoints[index])], self.strong, ink, CENTRE)
