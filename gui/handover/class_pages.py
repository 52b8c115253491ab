"""The page that a teacher gets: each group with its needs, and each student's levels."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import partial

import numpy as np

from engine.arrays import Bools
from engine.export.report import ClassPage, Line, Section
from engine.export.seats import MOVED, SPARE
from engine.grouping import SKILL_SEPARATOR, Grouping
from engine.levels import LEVEL_WORDS, Level, is_needed
from gui.handover.canvas import BAND, INK, RULE, Canvas, Style
from gui.handover.flow import (
    BODY,
    NOTE,
    SMALL,
    SMALL_NOTE,
    SMALL_STRONG,
    STRONG,
    WIDTH,
    Block,
    Page,
    paginate,
    title_block,
)
from gui.handover.level_marks import Cells
from gui.handover.skill_columns import NARROWEST, NUMBERS_HEIGHT, SkillColumns, panels

ROW_HEIGHTS = (20, 17, 15, 13.5, 12)
ROW_HEIGHT_OF_LONG_LISTS = 13.5
MOST_LINES = 4  # of one student's needs, in words
ONE_PAGE_OF_STUDENTS = 55
LEGEND_HEIGHT = 30
PAD = 4
ROOM_FOR_LISTS = 105
GROUP_NAME = Style(10.5, bold=True)
SPARE_MARK, MOVED_MARK = "*", "†"


class Wording(Enum):
    """How the Needs and Check columns name skills."""

    NAMES = auto()
    NUMBERS = auto()
    COUNTS = auto()


def class_pages(
    canvas: Canvas, page: ClassPage, grouping: Grouping, source: str, height: float, alive: Callable[[], None]
) -> list[Page]:
    pages = []
    for shown in panels(len(grouping.skills)):
        table = ClassTable(canvas, page, grouping, shown, source, alive)
        for blocks in table.best_pages(height - LEGEND_HEIGHT):
            pages.append([*blocks, Block(LEGEND_HEIGHT, table.draw_legend)])
    return pages


class ClassTable:
    def __init__(
        self,
        canvas: Canvas,
        page: ClassPage,
        grouping: Grouping,
        shown: range,
        source: str,
        alive: Callable[[], None],
    ) -> None:
        self.canvas, self.page, self.grouping, self.alive = canvas, page, grouping, alive
        self.skills = slice(shown.start, shown.stop)
        self.lines = [line for section in page.sections for line in section.lines]
        longest = max((label_of(line) for line in self.lines), key=len)
        widest = min(160, WIDTH - len(shown) * NARROWEST - 44)
        name_width = min(max(canvas.width(longest, BODY) + 16, 84), widest)
        room = min(WIDTH - name_width - 44, 235 if len(shown) <= 5 else min(len(shown) * 15, 200))
        self.columns = SkillColumns(canvas, grouping.skills, shown, name_width, room)
        self.rest = WIDTH - self.columns.right
        self.places = {wording: self._list_places(wording) for wording in Wording}
        facts = page.facts
        if len(shown) < len(grouping.skills):
            facts += f" · skills {shown.start + 1} to {shown.stop} of {len(grouping.skills)}"
        self.title = title_block(canvas, page.title, facts, source)
        self.further_title = title_block(canvas, f"{page.title}, continued", facts, source)
        sample = np.array([line.student for line in self.lines])
        self.levels_used = set(np.unique(grouping.levels[sample, self.skills]).tolist())
        self.marks = [
            f"{mark} {meaning}"
            for mark, meaning, used in (
                (SPARE_MARK, SPARE, any(line.spare for line in self.lines)),
                (MOVED_MARK, MOVED, any(line.moved for line in self.lines)),
            )
            if used
        ]

    def best_pages(self, height: float) -> list[Page]:
        """Needs in words if that costs no further page, and rows as roomy as still fit."""
        if self.rest < ROOM_FOR_LISTS:
            wordings = [Wording.COUNTS]
        else:
            wordings = [Wording.NAMES, Wording.NUMBERS] if self._names_fit() else [Wording.NUMBERS]
        if len(self.lines) <= ONE_PAGE_OF_STUDENTS:
            for wording in wordings:
                for row_height in ROW_HEIGHTS:
                    if len(pages := paginate(self._blocks(wording, row_height), height)) == 1:
                        return pages
        return paginate(self._blocks(wordings[0], ROW_HEIGHT_OF_LONG_LISTS), height)

    def _names_fit(self) -> bool:
        return all(max(map(len, self._lists(line, Wording.NAMES))) <= MOST_LINES for line in self.lines)

    def _list_places(self, wording: Wording) -> tuple[tuple[float, float], tuple[float, float]]:
        """The left edge and the width of the Needs column, and of the Check column."""
        left, room = self.columns.right + PAD, self.rest - PAD
        needing, checking = (
            self.page.tally.needing[self.skills].sum(),
            self.page.tally.to_check[self.skills].sum(),
        )
        share = (
            0.5 if wording is Wording.COUNTS else min(max(needing / max(needing + checking, 1), 0.4), 0.66)
        )
        return (left, room * share - PAD), (left + room * share, room * (1 - share))

    def _lists(self, line: Line, wording: Wording) -> list[tuple[str, ...]]:
        self.alive()
        if not self.grouping.scores.tested[line.student]:
            return [(), ()]
        needs = is_needed(self.grouping.levels[line.student, self.skills])
        check = self.grouping.check[line.student, self.skills]
        return [
            self.canvas.wrapped(self._words(chosen, wording), SMALL, width)
            for chosen, (_, width) in zip((needs, check), self.places[wording], strict=True)
        ]

    def _words(self, chosen: Bools, wording: Wording) -> str:
        places = np.flatnonzero(chosen).tolist()
        if wording is Wording.COUNTS:
            return str(len(places) or "")
        if len(places) == len(self.grouping.skills) > 2:
            return "Every skill"
        if wording is Wording.NUMBERS:
            return ", ".join(str(self.skills.start + place + 1) for place in places)
        return SKILL_SEPARATOR.join(self.columns.names[place] for place in places)

    def _blocks(self, wording: Wording, row_height: float) -> Iterator[Block]:
        header = Block(self.columns.height + 14, partial(self._draw_header, wording), keep_with_next=True)
        repeat = (self.further_title, header)
        yield from (self.title, header)
        for section in self.page.sections:
            yield replace(self._band(section, section.name), repeat=repeat)
            resumed = (*repeat, self._band(section, f"{section.name}, continued"))
            for number, line in enumerate(section.lines):
                name = self._name(line)
                lists = self._lists(line, wording)
                height = max(
                    row_height, len(name) * BODY.leading + 1, max(map(len, lists)) * SMALL.leading + 2
                )
                # A small group stays on one page, and a large one leaves no single row behind.
                keep = number + 1 < len(section.lines) and (len(section.lines) <= 8 or number == 0)
                yield Block(
                    height, partial(self._draw_row, line, name, lists, wording, height), keep, resumed
                )
        yield from (replace(block, repeat=repeat[:1]) for block in self.columns.key())

    def _name(self, line: Line) -> tuple[str, ...]:
        """The marks survive a name that is cut short."""
        marks = label_of(line).removeprefix(line.name)
        room = self.columns.left - 2 * PAD - self.canvas.width(marks, BODY)
        *first, last = self.canvas.wrapped(line.name, BODY, room, most=2) or ("",)
        return *first, last + marks

    def _draw_header(self, wording: Wording, top: float) -> None:
        canvas, columns = self.canvas, self.columns
        columns.draw(top)
        numbers = top + columns.height - NUMBERS_HEIGHT
        canvas.text(columns.left - PAD, numbers, "Skill", SMALL_NOTE, align=1)
        counts = top + columns.height + 2
        canvas.rule(0, counts - 1.5, WIDTH, counts - 1.5)
        canvas.text(columns.left - PAD, counts, "Students needing it", SMALL_NOTE, align=1)
        for place, count in enumerate(self.page.tally.needing[self.skills].tolist()):
            canvas.text(columns.x(place + 0.5), counts, str(count), columns.figures(SMALL, count), align=0.5)
        for title, (left, width) in zip(("Needs", "Check"), self.places[wording], strict=True):
            if wording is Wording.COUNTS:
                canvas.slanted(left + width / 2, counts + 9, 90, f"{title} (count)", SMALL_STRONG)
            else:
                canvas.text(left, counts, title, SMALL_STRONG)
                if wording is Wording.NUMBERS:
                    canvas.text(left, numbers, "By number", SMALL_NOTE)

    def _band(self, section: Section, name: str) -> Block:
        """The group's name and size, with its needs beside them if they fit, and otherwise below."""
        canvas = self.canvas
        name = canvas.elided(name, GROUP_NAME, WIDTH * 0.7)
        size_at = PAD + canvas.width(name, GROUP_NAME) + 6
        needs_at = max(size_at + canvas.width(section.size, NOTE) + 12, self.columns.left)
        beside = needs_at + canvas.width(section.needs, STRONG) <= WIDTH - PAD
        needs = canvas.wrapped(section.needs, STRONG, WIDTH - 2 * PAD, most=3)
        height = 20 + (0 if beside else len(needs) * STRONG.leading)

        def draw(top: float) -> None:
            canvas.box(0, top + 4, WIDTH, height - 4.4, BAND)
            canvas.rule(0, top + 4, WIDTH, top + 4, INK, 0.8)
            canvas.text(PAD, top + 5.6, name, GROUP_NAME)
            canvas.text(size_at, top + 7, section.size, NOTE)
            canvas.lines(needs_at if beside else PAD, top + (7 if beside else 18.5), needs, STRONG)

        return Block(height, draw, keep_with_next=True)

    def _draw_row(
        self,
        line: Line,
        name: tuple[str, ...],
        lists: list[tuple[str, ...]],
        wording: Wording,
        height: float,
        top: float,
    ) -> None:
        canvas, columns, cells = self.canvas, self.columns, Cells()
        canvas.lines(PAD, top + (height - len(name) * BODY.leading) / 2, name, BODY)
        levels = self.grouping.levels[line.student, self.skills].tolist()
        checks = self.grouping.check[line.student, self.skills].tolist()
        for place, (level, check) in enumerate(zip(levels, checks, strict=True)):
            cells.add(columns.x(place), top, columns.cell, height, level, check)
        cells.draw(canvas)
        align = 0.5 if wording is Wording.COUNTS else 0
        for words, (left, width), style in zip(lists, self.places[wording], (SMALL, SMALL_NOTE), strict=True):
            canvas.lines(
                left + align * width, top + (height - len(words) * SMALL.leading) / 2, words, style, align
            )
        canvas.rule(0, top + height, WIDTH, top + height, RULE)

    def draw_legend(self, top: float) -> None:
        canvas, cells, x = self.canvas, Cells(), 0.0
        top += 8
        for level in Level:
            if level in self.levels_used or level in (Level.NOT_YET, Level.MASTERED):
                cells.add(x, top, 13, 11, level, False)
                canvas.text(x + 15, top + 0.7, LEVEL_WORDS[level], SMALL)
                x += 25 + canvas.width(LEVEL_WORDS[level], SMALL)
        cells.add(x, top, 13, 11, Level.NOT_YET, True)
        cells.add(x + 13, top, 13, 11, Level.MASTERED, True)
        canvas.text(x + 28, top + 0.7, "near the line, and shaded as it leans", SMALL)
        cells.draw(canvas)
        meaning = "Check: the answers do not settle these skills, so look for yourself."
        canvas.text(0, top + 13, "     ".join([meaning, *self.marks]), SMALL_NOTE)


def label_of(line: Line) -> str:
    return line.name + f" {SPARE_MARK}" * line.spare + f" {MOVED_MARK}" * line.moved
