"""Students on two skills, with each large group's starting and final centre."""

from functools import partial
from html import escape
from textwrap import shorten

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

from engine.common.arrays import Ints
from engine.model.grouping import Grouping
from engine.tables.scatter import Scatter, inside_outline, nearest_point, scatter
from gui.plots.pictures import offer_picture
from gui.plots.redrawing import draw_plot
from gui.widgets import theme
from gui.widgets.slides import Key, Slide

SYMBOLS = ("o", "s", "t1", "d", "t", "p", "star", "h")  # one for each coloured group
REACH_PIXELS = 8
TICKS = [[(step / 4, f"{step / 4:.0%}") for step in range(5)]]


class ScatterPlot(pg.PlotWidget):
    picked = Signal(object)  # students
    hovered = Signal(object)  # a student, or None

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName("Scatter plot of two skills")
        self.setMouseTracking(True)
        self.setAntialiasing(True)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.setRange(xRange=(-0.06, 1.06), yRange=(-0.06, 1.1), padding=0)
        offer_picture(self)
        self.content: Scatter | None = None
        self._shown: tuple[Grouping, int, int, Ints, tuple[str, ...]]
        self._outline: list[tuple[float, float]] = []
        self._lasso, self._rings = pg.PlotCurveItem(), pg.ScatterPlotItem(size=13, brush=None)

    def show_students(
        self, grouping: Grouping, across: int, up: int, among: Ints, names: tuple[str, ...]
    ) -> None:
        self.content = content = scatter(grouping, across, up, among)
        self._shown = grouping, across, up, among, names
        self.clear()
        self.setBackground(theme.paper())
        for side, skill in (("bottom", across), ("left", up)):
            axis = self.getAxis(side)
            axis.setTicks(TICKS)
            axis.setPen(theme.muted())
            axis.setTextPen(theme.text())
            name = self.fontMetrics().elidedText(names[skill], Qt.TextElideMode.ElideRight, 380)
            axis.setLabel(escape(name))
        points = content.points[content.drawn]
        series = np.minimum(grouping.groups.labels[content.students[content.drawn]], len(SYMBOLS))
        self._add_points(
            points[series == len(SYMBOLS)], "o", theme.blend(theme.paper(), theme.muted(), 0.6), 5
        )
        for group in range(min(len(SYMBOLS), len(grouping.groups))):
            self._add_points(points[series == group], SYMBOLS[group], theme.series_colour(group), 8)
        for group in reversed(range(min(len(SYMBOLS), len(grouping.groups)))):
            self._add_centres(grouping, group, [across, up])
        self._lasso.setPen(pg.mkPen(theme.selected(), width=1.5, style=Qt.PenStyle.DashLine))
        self._rings.setPen(pg.mkPen(theme.selected(), width=1.5))
        self.addItem(self._rings)
        self.addItem(self._lasso)

    def slide(self) -> Slide:
        def make() -> ScatterPlot:
            plot = ScatterPlot()
            plot.show_students(*self._shown)
            return plot

        grouping, across, up, _, names = self._shown
        coloured = range(min(len(SYMBOLS), len(grouping.groups)))
        key: Key = [
            (
                theme.series_colour(n),
                f"{grouping.groups.name(n)} {shorten(grouping.describe(n, True), 36, placeholder='…')}",
            )
            for n in coloured
        ]
        key.append((None, "Small marks are students, and large ones are the groups' centres"))
        return Slide(f"{names[up]} against {names[across]}", key, partial(draw_plot, make))

    def highlight(self, selection: Ints) -> None:
        if self.content:
            self._rings.setData(pos=self.content.points[self.content.sample_of(selection)])

    def _add_points(self, points: np.ndarray, symbol: str, colour: QColor, size: int) -> None:
        colour.setAlpha(190)
        self.addItem(pg.ScatterPlotItem(pos=points, symbol=symbol, size=size, pen=None, brush=colour))

    def _add_centres(self, grouping: Grouping, group: int, skills: list[int]) -> None:
        final, colour = grouping.groups.means[group, skills], theme.series_colour(group)
        if np.isnan(final).any():
            return
        outline = pg.mkPen(theme.text(), width=1.5)
        if grouping.start_centres is not None:
            start = grouping.start_centres[group, skills]
            self.addItem(pg.PlotCurveItem(*np.transpose([start, final]), pen=pg.mkPen(colour, width=1.5)))
            self.addItem(pg.ScatterPlotItem(pos=[start], symbol="x", size=15, pen=theme.text(), brush=colour))
        self.addItem(
            pg.ScatterPlotItem(pos=[final], symbol=SYMBOLS[group], size=18, pen=outline, brush=colour)
        )
        name = pg.TextItem(grouping.groups.name(group), color=theme.text(), anchor=(0.5, 1.35))
        name.setPos(*final)
        self.addItem(name)

    def _place(self, position: QPointF) -> tuple[float, float]:
        place = self.getViewBox().mapSceneToView(self.mapToScene(position.toPoint()))
        return place.x(), place.y()

    def _point_at(self, position: QPointF) -> int | None:
        if self.content is None:
            return None
        across, up = self.getViewBox().viewPixelSize()
        reach = REACH_PIXELS * across, REACH_PIXELS * up
        found = nearest_point(self.content.points[self.content.drawn], self._place(position), reach)
        return None if found is None else int(self.content.students[self.content.drawn[found]])

    def viewportEvent(self, event: QEvent) -> bool:
        """Finding no tooltip in the scene, Qt would hide the one that names a student."""
        return event.type() == QEvent.Type.ToolTip or super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._outline = [self._place(event.position())] if event.button() == Qt.MouseButton.LeftButton else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._outline:
            self._outline.append(self._place(event.position()))
            self._lasso.setData(*np.transpose([*self._outline, self._outline[0]]))
        else:
            self.hovered.emit(self._point_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        outline, self._outline = self._outline, []
        self._lasso.clear()
        if not outline or self.content is None:
            return
        students = self.content.students[inside_outline(self.content.points, np.array(outline))]
        if len(students) == 0 and (student := self._point_at(event.position())) is not None:
            students = np.array([student])
        self.picked.emit(students)
