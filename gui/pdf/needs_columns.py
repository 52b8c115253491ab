"""The Needs and Check columns to the right of a class's grid."""

from enum import Enum, auto

from engine.common.arrays import Bools
from engine.model.grouping import Grouping
from engine.model.levels import is_needed
from engine.tables.report import skills_in_brief
from engine.tables.skill_counts import SkillCounts
from gui.pdf.canvas import Canvas
from gui.pdf.flow import PAD, SMALL, SMALL_NOTE, SMALL_STRONG, WIDTH
from gui.pdf.skill_columns import SkillColumns

Lists = tuple[tuple[str, ...], ...]  # the lines of Needs, and the lines of Check


class Wording(Enum):
    """How skills are named, from the best to the one that takes least room."""

    NAMES = auto()
    NUMBERS = auto()
    COUNTS = auto()


class NeedsColumns:
    def __init__(
        self, canvas: Canvas, grouping: Grouping, grid: SkillColumns, counts: SkillCounts, wording: Wording
    ) -> None:
        self.canvas, self.grouping, self.grid, self.wording = canvas, grouping, grid, wording
        self.skills = slice(grid.shown.start, grid.shown.stop)
        left, room = grid.right + PAD, WIDTH - grid.right - PAD
        needing, checking = counts.needing[self.skills].sum(), counts.to_check[self.skills].sum()
        share = 0.5 if wording is Wording.COUNTS else min(max(needing / max(needing + checking, 1), 0.4), 0.7)
        self.places = (
            (left, room * share - (0 if wording is Wording.COUNTS else 2 * PAD)),
            (left + room * share, room * (1 - share)),
        )
        self._known: dict[int, Lists] = {}
        self.align = 0.5 if wording is Wording.COUNTS else 0

    def lists(self, student: int) -> Lists:
        """Remembered, since a page is laid out several times to find the best fit."""
        if student not in self._known:
            self._known[student] = self._wrap_lists(student)
        return self._known[student]

    def _wrap_lists(self, student: int) -> Lists:
        if not self.grouping.scores.tested[student]:
            return (), ()
        chosen = (
            is_needed(self.grouping.levels[student, self.skills]),
            self.grouping.check[student, self.skills],
        )
        return tuple(
            self.canvas.wrapped(self._words(ticks), SMALL, width)
            for ticks, (_, width) in zip(chosen, self.places, strict=True)
        )

    def _words(self, chosen: Bools) -> str:
        if self.wording is Wording.COUNTS:
            return str(chosen.sum() or "")
        if self.wording is Wording.NUMBERS:
            return skills_in_brief([str(skill + 1) for skill in self.grid.shown], chosen.tolist(), ", ")
        return skills_in_brief(self.grid.names, chosen.tolist())

    def draw_titles(self, top: float) -> None:
        for title, (left, width) in zip(("Needs", "Check"), self.places, strict=True):
            if self.wording is Wording.COUNTS:
                self.canvas.slanted(left + width / 2, top - 4, 90, [f"{title}: how many"], SMALL_STRONG)
            else:
                self.canvas.text(left, top, title, SMALL_STRONG)
        if self.wording is Wording.NUMBERS:
            self.canvas.text(self.places[0][0] + 28, top, "(skill no.)", SMALL_NOTE)

    def draw(self, lists: Lists, middle: float) -> None:
        for lines, (left, width) in zip(lists, self.places, strict=True):
            self.canvas.lines(
                left + self.align * width, middle - len(lines) * SMALL.leading / 2, lines, SMALL, self.align
            )
