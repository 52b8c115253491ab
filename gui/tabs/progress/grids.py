"""The Progress tab's tables: skills or parts before and after, and the students behind a figure."""

from collections.abc import Sequence

import numpy as np

from engine.common.arrays import Ints
from engine.history.change import OUTCOME_WORDS, Outcome, SkillChange
from engine.model.levels import LEVEL_WORDS
from engine.model.roster import Roster
from engine.tables.level_marks import LEVEL_MARKS
from engine.tables.progress import ChangeRow
from gui.grids.grid import Cell, GridModel
from gui.widgets import theme
from gui.widgets.slides import Key

COLUMNS = {"Students": 66, "Mean score": 98, "Mastered": 98, "Gained it (range)": 126}


class ChangeModel(GridModel):
    def __init__(self, title: str, changes: Sequence[ChangeRow], names: Sequence[str]) -> None:
        super().__init__(len(changes), [title, *COLUMNS], [-110, *COLUMNS.values()])
        self.changes, self.names, self.chosen = changes, names, -1

    def cell(self, row: int, column: int) -> Cell:
        figures = self.changes[row].summary
        if column == 0:
            return Cell(self.names[row])
        if self.changes[row].is_withheld:
            return Cell("withheld", ink=theme.muted())
        if column == len(COLUMNS):
            return self._gained(row)
        words = (
            f"{figures.students:,}",
            f"{figures.score_before:.0%} → {figures.score_after:.0%}",
            f"{figures.mastered_before:.0%} → {figures.mastered_after:.0%}",
        )
        return Cell(words[column - 1])

    def _gained(self, row: int) -> Cell:
        figures = self.changes[row].summary
        if not figures.lacked:
            return Cell("nobody lacked it", ink=theme.muted())
        low, high = figures.gained_range
        reach = f"{100 * low:.0f}–{high:.0%}"
        if figures.is_too_few:
            return Cell("too few", reach, ink=theme.muted())
        strong = theme.accent()
        bar = [(low, strong), (high - low, theme.blend(theme.paper(), strong, 0.4))]
        return Cell(f"{figures.gained:.0%}", reach, bar=bar)

    def explain(self, row: int, column: int) -> str:
        return f"{self.names[row]}\n{self.changes[row].sentence}"

    def key(self) -> Key:
        return [
            (None, "Before → after"),
            (None, "Gained it: of those who lacked the skill, allowing for chance"),
        ]

    def selected_share(self, row: int) -> float:
        return float(row == self.chosen)


class MoversModel(GridModel):
    def __init__(self, change: SkillChange, entries: Ints, roster: Roster) -> None:
        classes = {roster.class_column: 58} if roster.class_column else {}
        widths = [-100, *classes.values(), 56, 56, 116]
        super().__init__(len(entries), ["Student", *classes, "Before", "After", "Change"], widths)
        self.change, self.roster = change, roster
        self.students = roster.in_order(change.students[entries])
        self.entries = change.among(self.students)
        self.is_selected = np.zeros(len(roster), bool)

    def cell(self, row: int, column: int) -> Cell:
        student, entry = int(self.students[row]), self.entries[row]
        side = column - len(self.headers) + 3
        if column == 0:
            return Cell(self.roster.name(student))
        if side < 0:
            return Cell(self.roster.columns[self.headers[column]][student])
        if side < 2:
            level, score = self.change.levels[side][entry], self.change.scores[side][entry]
            return Cell(f"{LEVEL_MARKS[level]} {score:.0%}", fill=self.inks.levels[level])
        outcome = self.change.outcomes[entry]
        return Cell(OUTCOME_WORDS[outcome], ink=theme.muted() if outcome >= Outcome.MAY_HAVE_GAINED else None)

    def explain(self, row: int, column: int) -> str:
        entry, change = self.entries[row], self.change
        sides = (
            f"{word}: {LEVEL_WORDS[levels[entry]]}, score {scores[entry]:.0%}"
            for word, levels, scores in zip(("Before", "After"), change.levels, change.scores, strict=True)
        )
        name = self.roster.name(int(self.students[row]))
        return "\n".join([name, *sides, OUTCOME_WORDS[change.outcomes[entry]].capitalize()])

    def selected_share(self, row: int) -> float:
        return float(self.is_selected[self.students[row]])
