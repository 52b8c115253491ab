"""A row for each skill, the most needed first."""

import math

import numpy as np

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.model.grouping import Grouping
from engine.model.levels import LEVEL_WORDS, Level
from engine.tables.browsing import students_needing
from engine.tables.skill_counts import skill_counts
from gui.grids.grid import Cell, Grid, GridModel
from gui.grids.legend import level_key
from gui.widgets import theme
from gui.widgets.slides import Key

BAR_ORDER = (Level.NOT_YET, Level.PARTLY, Level.UNCLEAR, Level.MASTERED, Level.NO_EVIDENCE)


class SkillsModel(GridModel):
    def __init__(self, grouping: Grouping, among: Ints, in_full: bool) -> None:
        self.grouping, self.among, self.is_wide = grouping, among, in_full
        self.needs = skill_counts(grouping, among)
        self.picked = np.zeros(len(grouping.skills), bool)
        columns = {"Skill": -100}
        if in_full:
            columns = {"Skill": -260, "Students who need it": 165, "Levels": -220, "Items": 56}
            columns |= {"How far to trust the levels": -210} if grouping.fit else {}
        super().__init__(len(grouping.skills), list(columns), list(columns.values()))

    def cell(self, row: int, column: int) -> Cell:
        skill = int(self.needs.most_needed_first[row])
        counts, needing = self.needs.by_level[skill], self.needs.needing[skill]
        students = max(int(counts.sum()), 1)
        bar = [(counts[level] / students, self.inks.levels[level]) for level in BAR_ORDER]
        if not self.is_wide:
            return Cell(self.in_short(self.grouping.skills[skill]), f"{needing:,}", bar=bar)
        cells = [
            Cell(self.in_short(self.grouping.skills[skill])),
            Cell(aside=self.needs.in_words(skill)),
            Cell(bar=bar),
            Cell(aside=f"{self.grouping.scores.q[:, skill].sum():,}"),
        ]
        return cells[column] if column < len(cells) else self.trust(skill)

    def trust(self, skill: int) -> Cell:
        fit = self.grouping.fit
        if fit is None:
            return Cell()
        if math.isnan(fit.expected_right[skill]):
            return Cell("No answers to judge by", ink=theme.warning())
        right = f"{min(round(100 * fit.expected_right[skill]), 99)} in 100 right"
        return (
            Cell(f"{right}: too few items", ink=theme.warning()) if fit.too_few_items[skill] else Cell(right)
        )

    def explain(self, row: int, column: int) -> str:
        skill = int(self.needs.most_needed_first[row])
        counts = self.needs.by_level[skill]
        levels = ", ".join(f"{counts[level]:,} {LEVEL_WORDS[level]}" for level in BAR_ORDER if counts[level])
        needing = f"Needed by {counted(int(self.needs.needing[skill]), 'student')}"
        trust = self.trust(skill).text
        return "\n".join(
            filter(
                None,
                [self.in_full(self.grouping.skills[skill]), needing, levels, trust and f"Trust: {trust}"],
            )
        )

    def key(self) -> Key:
        return level_key(self.grouping)

    def selected_share(self, row: int) -> float:
        return float(self.picked[row])


class SkillGrid(Grid):
    content: SkillsModel

    def __init__(self, name: str, in_full: bool) -> None:
        super().__init__(name, header=in_full)
        self.in_full = in_full
        self.set_row_padding(13)
        self.setSelectionMode(Grid.SelectionMode.SingleSelection)

    def show_skills(self, grouping: Grouping, among: Ints) -> None:
        shown = self.content
        if not (isinstance(shown, SkillsModel) and shown.grouping is grouping and shown.among is among):
            self.show_model(SkillsModel(grouping, among, self.in_full))

    def list_only(self, text: str) -> None:
        """The skills whose names hold every word of `text`."""
        for row in range(self.content.rows):
            name = self.content.in_full(self.content.grouping.skills[self.skill_at(row)]).casefold()
            self.setRowHidden(row, not all(word in name for word in text.casefold().split()))

    def skill_at(self, row: int) -> int:
        return int(self.content.needs.most_needed_first[row])

    def students_of(self, rows: Ints) -> Ints:
        if len(rows) == 0:
            return rows
        return students_needing(self.content.grouping, self.skill_at(rows[0]), self.content.among)

    def highlight(self, selection: Ints) -> None:
        """A skill stays lit while the selection is the students who need it."""
        rows = self.chosen_rows()
        self.content.picked[:] = False
        self.content.picked[rows] = np.array_equal(self.students_of(rows), selection)
        self.viewport().update()
