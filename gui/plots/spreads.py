"""Each method's mean and spread in a simulation study: percent correct beside ARI."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from engine.study.studies import Spread, StudyRow
from gui.plots.pictures import offer_picture
from gui.plots.redrawing import draw_plot
from gui.widgets import theme
from gui.widgets.slides import Key, Slide

# The measure, its axis title, and its best value.
PANELS = (("percent_correct", "Percent correct", 100), ("ari", "Agreement with the truth (ARI)", 1))
KEY = "● mean, with ± one standard deviation (thick) and the range (thin)"


class SpreadPlot(pg.GraphicsLayoutWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Plot of the figures in the table")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.ci.setContentsMargins(4, 0, 12, 2)
        self.ci.setSpacing(0)
        self.ci.layout.setHorizontalSpacing(24)
        self.title = self.addLabel("", row=0, col=0, colspan=2, justify="left")
        self.panels = [self.addPlot(row=1, col=place, enableMenu=False) for place in range(len(PANELS))]
        self.panels[1].hideAxis("left")
        self.names = self.panels[0].getAxis("left")
        self.names.setStyle(tickLength=0, textFillLimits=[(0, 2)])
        # The first panel also holds the methods' names.
        self.ci.layout.setColumnStretchFactor(0, 3)
        self.ci.layout.setColumnStretchFactor(1, 2)
        for panel, (_, _, best) in zip(self.panels, PANELS, strict=True):
            panel.setMouseEnabled(False, False)
            panel.hideButtons()
            panel.invertY()
            panel.setXRange(0, best, padding=0.04)
            panel.getAxis("bottom").setTickSpacing(levels=[(best / 5, 0)])
        self._shown: tuple[str, Sequence[StudyRow]] = "", ()
        self.setProperty("simulated", True)
        offer_picture(self)

    def slide(self) -> Slide:
        def make() -> SpreadPlot:
            plot = SpreadPlot()
            if rows:
                plot.show_rows(title, rows)
                plot.title.setText("")
            return plot

        title, rows = self._shown
        key: Key = [
            (theme.accent(), KEY),
            *[(theme.warning(), "◆ the paper")] * any(row.in_paper for row in rows),
        ]
        return Slide(f"Simulated: {title}", key, partial(draw_plot, make))

    def show_rows(self, title: str, rows: Sequence[StudyRow]) -> None:
        self._shown = title, rows
        self.setBackground(theme.paper())
        paper = " · ◆ the paper" * any(row.in_paper for row in rows)
        self.title.setText(f"<b>{escape(title)}</b> &nbsp; {KEY}{paper}", color=theme.muted())
        self.names.setTicks([[(height, row.title) for height, row in enumerate(rows)]])
        self.names.setWidth(max(self.fontMetrics().horizontalAdvance(row.title) for row in rows) + 12)
        self.names.setPen(theme.paper())
        self.names.setTextPen(theme.text())
        for place, (panel, (measure, name, best)) in enumerate(zip(self.panels, PANELS, strict=True)):
            panel.clear()
            panel.setYRange(-0.5, len(rows) - 0.5, padding=0)
            axis = panel.getAxis("bottom")
            axis.setPen(theme.line())
            axis.setTextPen(theme.muted())
            axis.setLabel(name, color=theme.text().name())
            add_lines(panel, dict.fromkeys(range(len(rows)), (0, best)), theme.line(), 1)
            add_spreads(
                panel, {height: row.spread(measure) for height, row in enumerate(rows) if row.outcomes}
            )
            papers = {height: row.paper[place] for height, row in enumerate(rows) if row.in_paper}
            add_marks(panel, papers, "d", theme.warning())


def add_spreads(panel: pg.PlotItem, spreads: Mapping[int, Spread]) -> None:
    """Here and below, the keys are heights in the plot."""
    ranges = {height: (spread.lowest, spread.highest) for height, spread in spreads.items()}
    bands = {
        height: (max(spread.lowest, spread.mean - spread.sd), min(spread.highest, spread.mean + spread.sd))
        for height, spread in spreads.items()
        if spread.sd > 0
    }
    add_lines(panel, ranges, theme.accent(), 1)
    add_lines(panel, bands, theme.accent(), 4)
    add_marks(panel, {height: spread.mean for height, spread in spreads.items()}, "o", theme.accent())


def add_lines(
    panel: pg.PlotItem, ends: Mapping[int, tuple[float, float]], colour: QColor, width: int
) -> None:
    x = [end for pair in ends.values() for end in pair]
    y = [height for height in ends for _ in range(2)]
    panel.addItem(pg.PlotCurveItem(x, y, connect="pairs", pen=pg.mkPen(colour, width=width)))


def add_marks(panel: pg.PlotItem, values: Mapping[int, float], symbol: str, colour: QColor) -> None:
    spots = [{"pos": (value, height)} for height, value in values.items()]
    panel.addItem(pg.ScatterPlotItem(spots, symbol=symbol, size=11, brush=colour, pen=theme.paper()))
