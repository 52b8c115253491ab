"""One skill's histogram, with its bands and cutpoints."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsView

from engine.common.arrays import Ints
from engine.methods.subspace.bands import Band, Cutpoints, bands_between
from engine.methods.subspace.cuts import SkillCuts
from engine.methods.subspace.wording import band_words
from engine.model.levels import LEVEL_WORDS
from engine.qmatrix.descriptions import in_short
from gui.plots import histogram_scale as scale
from gui.plots.histogram_frame import HistogramFrame
from gui.plots.histogram_labels import Labels, band_colour
from gui.plots.pictures import descriptions_around, offer_picture
from gui.plots.redrawing import draw_plot
from gui.widgets import theme
from gui.widgets.slides import Key, Slide

SELECTED_WIDTH = 0.44  # of its bar


class HistogramPlot(HistogramFrame):
    """Call `show_cuts` before it is first shown. Scene coordinates are the widget's pixels."""

    labels_type = Labels

    def __init__(self, large: bool) -> None:
        super().__init__(large)
        self.bars, self.selected_bars = (pg.BarGraphItem(x0=[], x1=[], height=[]) for _ in range(2))
        self.score_axis = pg.AxisItem("bottom", linkView=self.box, maxTickLength=0)
        self.count_axis = pg.AxisItem("left", linkView=self.box, maxTickLength=0)
        self.count_axis.setVisible(large)
        for item in (self.box, self.score_axis, self.count_axis):
            self.addItem(item)
        for bars in (self.bars, self.selected_bars):
            self.box.addItem(bars, ignoreBounds=True)
        self.labels = self.labels_type(self)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)
        offer_picture(self)

    def show_cuts(self, cuts: SkillCuts) -> None:
        if cuts == self.given:
            return
        other_bars = self.given is None or cuts.histogram is not self.given.histogram
        self.given = cuts
        self.draw(cuts)
        if other_bars:
            self.active = 0
            self._lay_out()
        self.setAccessibleName(f"Histogram of {cuts.skill}")
        said = [self.caption(), *map(self.band_words, self.bands)]
        self.setAccessibleDescription(". ".join(said))

    def slide(self) -> Slide:
        cuts, title = self.cuts, in_short(self.cuts.skill, descriptions_around(self))

        def make() -> HistogramPlot:
            plot = type(self)(large=True)
            plot.show_cuts(cuts)
            return plot

        levels = dict.fromkeys(band.level for band in self.bands if band.level is not None)
        key: Key = [(theme.level_colour(level), LEVEL_WORDS[level]) for level in levels]
        key.append((None, "Each bar counts the students with that score"))
        return Slide(f"Scores on {title}", key, partial(draw_plot, make))

    def preview(self, cutpoints: Cutpoints) -> None:
        """Shows other cutpoints while a drag lasts."""
        assert self.given
        if cutpoints == self.cuts.cutpoints:
            return
        by_hand = replace(self.given, cutpoints=cutpoints, by_hand=True, reason=None, band_levels=())
        self.draw(self.given if cutpoints == self.given.cutpoints else by_hand)

    def show_selected(self, counts: Ints) -> None:
        """`counts` are the selected students in each bar."""
        self.selected_bars.setVisible(bool(counts.any()))
        if counts.any():
            spans, shown = np.array(scale.bar_spans(self.cuts.histogram)), counts > 0
            inset = np.diff(spans)[:, 0] * (1 - SELECTED_WIDTH) / 2
            left, right = spans[:, 0] + inset, spans[:, 1] - inset
            self.selected_bars.setOpts(x0=left[shown], x1=right[shown], height=counts[shown])

    def outline(self, border: int) -> None:
        if border != self.border:
            self.border = border
            self.viewport().update()

    def draw(self, cuts: SkillCuts) -> None:
        self.cuts = cuts
        self.bands, self.places = self.bands_and_places(cuts)
        self.active = max(0, min(self.active, len(cuts.cutpoints) - 1))
        self.draw_bars()
        self._draw_lines()
        self.viewport().update()

    def bands_and_places(self, cuts: SkillCuts) -> tuple[list[Band], list[float]]:
        bands = bands_between(cuts.histogram.distribution, cuts.cutpoints, cuts.band_levels)
        if not (cuts.by_hand or cuts.band_levels):
            bands = [replace(band, level=None) for band in bands]  # until a result names them
        return bands, scale.line_places(cuts.histogram, cuts.cutpoints)

    def band_words(self, band: Band) -> str:
        return band_words(self.cuts.histogram.distribution, band)

    def draw_bars(self) -> None:
        """A bar that a line runs through takes the colours of both bands."""
        histogram = self.cuts.histogram
        spans, pieces = scale.bar_spans(histogram), []
        for band, (low, high) in zip(self.bands, pairwise([-1, *self.places, 2]), strict=True):
            brush = pg.mkBrush(band_colour(band))
            for (left, right), count in zip(spans, histogram.counts, strict=True):
                if count and max(left, low) < min(right, high):
                    pieces.append((max(left, low), min(right, high), 0, count, brush))
        self.show_pieces(pieces)

    def show_pieces(self, pieces: Sequence[tuple[float, float, int, int, QBrush]]) -> None:
        """Each has a left, a right, a foot, a height and a colour."""
        self.bars.setVisible(bool(pieces))
        if pieces:
            x0, x1, y0, height, brushes = map(list, zip(*pieces, strict=True))
            self.bars.setOpts(x0=x0, x1=x1, y0=y0, height=height, brushes=brushes, pen=pg.mkPen(None))

    def _draw_lines(self) -> None:
        while len(self.lines) > len(self.places):
            self.box.removeItem(self.lines.pop())
        while len(self.lines) < len(self.places):
            self.lines.append(pg.InfiniteLine())
            self.box.addItem(self.lines[-1], ignoreBounds=True)
        style = Qt.PenStyle.SolidLine if self.cuts.by_hand else Qt.PenStyle.DashLine
        pen = pg.mkPen(theme.text(), width=2 if self.large or self.cuts.by_hand else 1, style=style)
        for line, place in zip(self.lines, self.places, strict=True):
            line.setPen(pen)
            line.setValue(place)

    def _lay_out(self) -> None:
        histogram, area = self.cuts.histogram, self.labels.plot_area()
        tallest, line = max(*histogram.counts, 1), self.fontMetrics().height()
        self.box.setGeometry(area)
        below_labels = max(1 - self.labels.headroom() / area.height(), 0.3)
        self.box.setRange(xRange=scale.score_range(histogram), yRange=(0, tallest / below_labels))
        self.score_axis.setTicks([scale.score_ticks(histogram, int(area.width() / line / 1.9))])
        self.count_axis.setTicks([scale.count_ticks(tallest)])
        for axis in (self.score_axis, self.count_axis):
            axis.setStyle(tickFont=self.labels.small, hideOverlappingLabels=False)
            axis.setTextPen(theme.muted())
            axis.setPen(theme.line() if axis is self.score_axis else pg.mkPen(None))
        self.count_axis.setWidth(area.left())
        self.score_axis.setHeight(line)
        self.score_axis.setGeometry(QRectF(area.left(), area.bottom(), area.width(), line))
        self.count_axis.setGeometry(QRectF(0, area.top(), area.left(), area.height()))
        self.selected_bars.setOpts(brush=theme.selected(), pen=pg.mkPen(None))

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        if self.given:
            self.labels.draw_behind(painter)

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if self.given:
            self.labels.draw_in_front(painter)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event and self.given:
            self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "given", None):
            self.labels.take_colours()
            self.draw(self.cuts)
            self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
