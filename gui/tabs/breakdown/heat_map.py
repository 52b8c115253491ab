"""A row for everyone and for each subgroup, and a tile for each skill or item."""

from math import isnan

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from engine.common.arrays import Floats, Ints
from engine.common.words import counted
from engine.model.levels import Level
from engine.tables.breakdown import EVERYONE, Breakdown
from engine.tables.points import percents
from engine.tables.small_groups import WITHHELD_NOTE
from gui.grids.grid import Cell, Grid, GridModel
from gui.widgets import theme
from gui.widgets.slides import Key

MARKS = ("", "▲", "▼")  # for the marks 0, 1 and -1
MARK_MEANINGS = (
    "within what chance gives",
    "above the others, beyond chance",
    "below the others, beyond chance",
)
WITHHELD = "*"
WIDEST_GAP = 0.3  # gets the full colour
WIDEST_TITLE = 260


def shade(lean: float) -> QColor:
    """From the colour of need at -1, through the paper's, to that of mastery at 1."""
    end = theme.level_colour(Level.MASTERED if lean > 0 else Level.NOT_YET)
    return theme.blend(theme.paper(), end, min(abs(lean), 1))


def in_points(gap: float) -> str:
    return f"{100 * gap:+z.0f}".replace("+0", "0")


class HeatMapModel(GridModel):
    """Row 0 is everyone. Column 0 counts the students."""

    def __init__(self, found: Breakdown, measure: str, as_gaps: bool, only_marked: bool) -> None:
        self.found, self.measure, self.as_gaps = found, measure, as_gaps
        every = np.arange(len(found.subgroups) * bool(found.subgroups.by))
        self.listed = found.marked_subgroups if only_marked else every
        self.order: Ints = self.listed
        self.selected: Floats = np.zeros(len(found.subgroups))
        super().__init__(len(self.order) + 1, ["Students", *found.columns], [72])

    def row_title(self, row: int) -> str:
        if row:
            return self.found.subgroups.title(self.order[row - 1])
        return "All in the filter" if self.found.subgroups.audience.picked_by else EVERYONE

    def size(self, row: int) -> int:
        sizes = self.found.subgroups.sizes
        return int(sizes[self.order[row - 1]] if row else sizes.sum())

    def figures(self, row: int, column: int) -> tuple[float, int, int]:
        """The mean, the students behind it, and its mark."""
        found, at = self.found, column - 1
        if row == 0:
            return float(found.overall[at]), int(found.overall_counts[at]), 0
        place = self.order[row - 1], at
        return float(found.means[place]), int(found.counts[place]), int(found.marks[place])

    def cell(self, row: int, column: int) -> Cell:
        if column == 0:
            return Cell(aside=f"{self.size(row):,}", is_bold=row == 0)
        mean, count, mark = self.figures(row, column)
        if isnan(mean):
            return Cell(WITHHELD if count else "–", fill=theme.paper(), ink=theme.muted())
        gap, percent = mean - self.found.overall[column - 1], str(percents(np.array(mean)))
        if not self.as_gaps:
            text, lean = percent, 2 * mean - 1
        else:
            text, lean = in_points(gap) if row else percent, gap / WIDEST_GAP
        return Cell(text + MARKS[mark], fill=shade(lean), is_bold=row == 0 or mark != 0)

    def explain(self, row: int, column: int) -> str:
        who = f"{self.row_title(row)}: {counted(self.size(row), 'student')}"
        if column == 0:
            return who
        mean, count, mark = self.figures(row, column)
        lines = [who, self.in_full(self.headers[column])]
        if isnan(mean):
            return "\n".join([*lines, WITHHELD_NOTE if count else "No evidence"])
        lines.append(f"{self.measure}: {percents(np.array(mean))}%, of {count:,} with evidence")
        if row:
            gap = in_points(mean - self.found.overall[column - 1])
            lines.append(f"{gap} points from everyone: {MARK_MEANINGS[mark]}")
        return "\n".join(lines)

    def selected_share(self, row: int) -> float:
        return float(self.selected[self.order[row - 1]]) if row else 0

    def key(self) -> Key:
        ends = (f"{WIDEST_GAP * 100:.0f} points below everyone", "above") if self.as_gaps else ("0%", "100%")
        entries: Key = [(shade(-1), ends[0]), (shade(1), ends[1])]
        if len(self.order):
            entries.append((None, "▲▼ above or below the others, by more than chance"))
        return entries + [(None, f"{WITHHELD} withheld, to protect a small group")] * self.found.withholds_any


class HeatMap(Grid):
    """Titles stand in the vertical header, so that they stay in sight beside 200 items. Headers sort."""

    content: HeatMapModel

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.header.narrowest = self.fontMetrics().horizontalAdvance("-88▼") + 8
        self.set_row_padding(10)
        self.make_sortable(self._sort)
        titles = self.verticalHeader()
        titles.setHighlightSections(False)
        titles.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        titles.sectionClicked.connect(lambda: self.picked.emit(self.chosen_rows()))
        self.setCornerButtonEnabled(False)

    @property
    def has_figures(self) -> bool:
        return self.content.rows > 0

    def show_breakdown(self, model: HeatMapModel) -> None:
        if model.headers != self.content.headers:
            self.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        longest = max(map(model.row_title, range(0, model.rows, model.rows // 500 + 1)), key=len)
        self.title_width = min(self.fontMetrics().horizontalAdvance(longest) + 28, WIDEST_TITLE)
        self.verticalHeader().setFixedWidth(self.title_width)
        self.verticalHeader().show()
        self.show_model(model)
        self._sort()

    def students_of(self, rows: Ints) -> Ints:
        """A list of its students would show what a withheld row does not."""
        found = self.content.found
        if 0 in rows:
            return found.subgroups.audience.students
        chosen = self.content.order[rows - 1]
        return found.subgroups.members(chosen[~found.withheld[chosen].any(axis=1)])

    def highlight(self, selection: Ints) -> None:
        if self.has_figures:
            self.content.selected = self.content.found.subgroups.shares_in(selection)
            self.viewport().update()

    def _sort(self) -> None:
        if self.content.rows > 1:
            model, column = self.content, self.header.sortIndicatorSection()
            by = model.found.subgroups.sizes if column <= 0 else model.found.means[:, column - 1]
            model.order = model.listed[self.in_sorted_order(by[model.listed])]
            model.headerDataChanged.emit(Qt.Orientation.Vertical, 0, model.rows - 1)
