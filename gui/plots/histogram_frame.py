"""What a histogram shows and where, which its bars and its labels both go by."""

import pyqtgraph as pg

from engine.methods.subspace.bands import Band
from engine.methods.subspace.cuts import SkillCuts
from engine.methods.subspace.wording import verdict


class HistogramFrame(pg.GraphicsView):
    def __init__(self, large: bool) -> None:
        super().__init__(background=None)
        self.large = large
        self.given: SkillCuts | None = None
        self.cuts: SkillCuts  # as drawn, which during a drag is ahead of what was given
        self.bands: list[Band] = []
        self.places: list[float] = []  # where each cutpoint's line stands
        self.active = 0  # the cutpoint that the keys act on
        self.border = 1  # in pixels; a thicker one marks the plot as chosen
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.lines: list[pg.InfiniteLine] = []

    def caption(self) -> str:
        return verdict(self.cuts)

    def x_of(self, score: float) -> float:
        (low, high), area = self.box.viewRange()[0], self.box.geometry()
        return area.left() + (score - low) / (high - low) * area.width()

    def score_at(self, x: float) -> float:
        (low, high), area = self.box.viewRange()[0], self.box.geometry()
        return low + (x - area.left()) / area.width() * (high - low)

    def y_of(self, count: float) -> float:
        area = self.box.geometry()
        return area.bottom() - count / self.box.viewRange()[1][1] * area.height()
