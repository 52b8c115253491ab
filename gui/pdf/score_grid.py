"""Students' scores on paper, each on the shade of its level and with its sign."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from engine.common.arrays import Ints
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.tables.level_marks import PAPER_FILLS, PAPER_SIGNS
from engine.tables.points import percents
from engine.tables.report import Line
from gui.pdf.canvas import RULE, WHITE
from gui.pdf.flow import SMALL, WIDTH
from gui.pdf.skill_columns import SkillColumns

DOUBTFUL = len(Level)
# By sign and percentage, where -1 means that there is no score.
CELL_TEXTS = np.array(
    [[*(f"{sign}{percent}" for percent in range(101)), sign] for sign in (*PAPER_SIGNS, "?")], object
)
TOTAL_WIDTH, COUNT_WIDTH = 34, 20


class ScoreGrid:
    def __init__(self, columns: SkillColumns, grouping: Grouping) -> None:
        self.columns, self.canvas, self.grouping = columns, columns.canvas, grouping
        self.skills = slice(columns.shown.start, columns.shown.stop)
        self.edges = [columns.x(place) for place in range(len(columns.shown) + 1)]
        self.style = SMALL._replace(size=min(SMALL.size, round(columns.cell / 2.05, 1)))
        before, after = (columns.left - TOTAL_WIDTH, columns.left), (WIDTH - COUNT_WIDTH, WIDTH)
        self.figures = self.canvas.figure_row([before, *pairwise(self.edges), after], self.style)

    def draw(self, lines: Sequence[Line], tops: Sequence[float], with_counts: bool) -> None:
        """`tops` ends with the bottom of the last row."""
        canvas, grouping, students = self.canvas, self.grouping, [line.student for line in lines]
        levels = grouping.levels[students, self.skills]
        self._shade(levels, tops)
        canvas.rules([(x, tops[0], x, tops[-1]) for x in self.edges[1:-1]], WHITE, 0.7)
        canvas.rules([(0, y, WIDTH, y) for y in tops[1:]], RULE, 0.4)

        signs = np.where(
            grouping.check[students, self.skills] & (levels != Level.NO_EVIDENCE), DOUBTFUL, levels
        )
        texts = CELL_TEXTS[signs, percents(grouping.scores.capability[students, self.skills])].tolist()
        for line, cells, (top, bottom) in zip(lines, texts, pairwise(tops), strict=True):
            count = str(line.needed) if with_counts and line.needed else ""
            self.figures.write((top + bottom - self.style.leading) / 2, [line.total, *cells, count])

    def _shade(self, levels: Ints, tops: Sequence[float]) -> None:
        """A box for each run of one level, which makes for a far smaller file than one for each cell."""
        x, boxes = self.edges, [[] for _ in Level]  # type: ignore[var-annotated]
        for row, (top, bottom) in zip(levels.tolist(), pairwise(tops), strict=True):
            start = 0
            for place, (level, following) in enumerate(zip(row, [*row[1:], None], strict=True), start=1):
                if level != following:
                    boxes[level].append((x[start], top, x[place] - x[start], bottom - top))
                    start = place
        self.canvas.box(x[0], tops[0], x[-1] - x[0], tops[-1] - tops[0], PAPER_FILLS[Level.MASTERED])
        for level, some in enumerate(boxes):
            if some and level != Level.MASTERED:
                self.canvas.boxes(some, PAPER_FILLS[level])
