"""A row for each profile group: as a plain list, or as a heat map of groups and skills."""

import math

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.model.grouping import UNTESTED, Grouping
from engine.model.levels import LEVEL_WORDS
from engine.tables.group_rows import GroupRows
from engine.tables.level_marks import LEVEL_MARKS
from gui.grids.grid import Cell, Grid, GridModel
from gui.grids.legend import level_key
from gui.widgets import theme
from gui.widgets.slides import Key


class GroupsModel(GridModel):
    title = "Profile groups"

    def __init__(self, grouping: Grouping, among: Ints, heat_map: bool) -> None:
        self.grouping, self.lines, self.heat_map = grouping, GroupRows(grouping.groups, among), heat_map
        self.selected = self.lines.count_among(grouping.groups.labels[:0])
        skills = grouping.skills if heat_map else ()
        super().__init__(len(self.lines), ["Profile group", *skills], [-300 if heat_map else -100])

    def group_title(self, row: int) -> str:
        line = self.lines[row]
        if line.is_folded:
            return f"{line.groups:,} groups of one or two"
        if line.first == UNTESTED:
            return "Not tested"
        needs = self.reworded(self.grouping.describe(line.first, with_count=True))
        return f"{self.grouping.groups.name(line.first)} · {needs}"

    def short_title(self, row: int) -> str:
        """Beside a heat map, whose cells say which skills they are."""
        line, groups = self.lines[row], self.grouping.groups
        is_group = not line.is_folded and line.first != UNTESTED
        count = int(groups.shared_needs(line.first).sum()) if is_group and self.heat_map else 0
        return f"{groups.name(line.first)} · Needs {count} skills" if count > 1 else self.group_title(row)

    def cell(self, row: int, column: int) -> Cell:
        line, groups = self.lines[row], self.grouping.groups
        is_group = not line.is_folded and line.first != UNTESTED
        if column == 0:
            bar = [(line.size / self.lines.largest, theme.accent() if is_group else theme.line())]
            return Cell(
                self.short_title(row), f"{line.size:,}", bar=bar, ink=None if is_group else theme.muted()
            )
        if not is_group:
            return Cell()
        level = int(groups.levels[line.first, column - 1])
        mean = self.lines.figures(self.grouping, line.first)[0][column - 1]
        score = "" if math.isnan(mean) else f"{mean:.0%}"
        if not groups.formed_on[column - 1]:
            return Cell(score, fill=theme.paper(), ink=theme.muted())
        return Cell(LEVEL_MARKS[level], score, self.inks.levels[level])

    def explain(self, row: int, column: int) -> str:
        line, groups = self.lines[row], self.grouping.groups
        size = counted(line.size, "student")
        if line.is_folded or line.first == UNTESTED:
            return f"{self.group_title(row)}\n{size}"
        if column == 0:
            ranges = self.grouping.describe_scores(line.first) if self.grouping.cutpoints is not None else ""
            return f"{self.group_title(row)}\n{size}\n{ranges}".strip()
        place = line.first, column - 1
        score, needing = (figures[column - 1] for figures in self.lines.figures(self.grouping, line.first))
        mean = "" if math.isnan(score) else f"\nMean score {score:.0%}"
        level = f": {LEVEL_WORDS[groups.levels[place]]}" if groups.formed_on[column - 1] else ""
        return f"{self.in_full(self.headers[column])}{level}{mean}\nNeeded by {needing:,} of {size}"

    def key(self) -> Key:
        return [*level_key(self.grouping), (None, "Figures are mean scores")]

    def selected_share(self, row: int) -> float:
        return self.selected[row] / self.lines[row].size


class GroupGrid(Grid):
    content: GroupsModel

    def __init__(self, name: str, heat_map: bool) -> None:
        super().__init__(name, header=heat_map)
        self.heat_map = heat_map
        self.set_row_padding(13)

    def show_groups(self, grouping: Grouping, among: Ints) -> None:
        self.show_model(GroupsModel(grouping, among, self.heat_map))

    def highlight(self, selection: Ints) -> None:
        self.content.selected = self.content.lines.count_among(selection)
        self.viewport().update()
