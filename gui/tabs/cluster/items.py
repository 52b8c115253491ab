"""Each item's slip and guess, as refinement found them."""

import math

from engine.model.estimate import Fit
from engine.model.grouping import Grouping
from gui.grids.grid import Cell, GridModel
from gui.widgets import theme

HEADERS = ["Item", "Skills", "Wrong despite the skills (slip)", "Right without them (guess)"]


class ItemsModel(GridModel):
    def __init__(self, items: tuple[str, ...], grouping: Grouping, fit: Fit) -> None:
        super().__init__(len(items), HEADERS, [150, -200, 220, 220])
        self.items, self.grouping, self.fit = items, grouping, fit

    def cell(self, row: int, column: int) -> Cell:
        if column == 0:
            return Cell(self.items[row])
        if column == 1:
            return Cell(self.grouping.skill_words(self.grouping.scores.q[row]))
        rate = float((self.fit.slip if column == 2 else self.fit.guess)[row])
        if math.isnan(rate):
            return Cell("not used", ink=theme.muted())
        return Cell(f"{rate:.0%}", bar=[(rate, theme.accent())])
