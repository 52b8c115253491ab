"""The page that a teacher gets: each group with its needs, and each student's levels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from engine.model.grouping import Grouping
from engine.model.levels import LEVEL_WORDS, Level
from engine.tables.memberships import MOVED, SPARE
from engine.tables.report import ClassPage, Line, Section
from gui.pdf.canvas import BAND, INK, Canvas, Style
from gui.pdf.flow import (
    BODY,
    NOTE,
    PAD,
    SMALL,
    SMALL_NOTE,
    STRONG,
    WIDTH,
    Block,
    Page,
    height_of,
    paginate,
    title_block,
)
from gui.pdf.level_marks import Cells
from gui.pdf.needs_columns import Lists, NeedsColumns, Wording
from gui.pdf.skill_columns import NARROWEST, NUMBERS_HEIGHT, SkillColumns, panels

ROW_HEIGHTS = (20, 17, 15, 13.5, 12)
ROW_HEIGHT_OF_LONG_LISTS = 13.5
MOST_LINES, MOST_LINES_IN_LONG_LISTS = 4, 2  # of one student's needs, in words
MOST_ON_ONE_PAGE = 55
SMALL_GROUP = 8
LEGEND_HEIGHT = 30
NAME_WIDTHS = (84, 160)
ROOM_FOR_NUMBERS, ROOM_FOR_COUNTS = 130, 36
GROUP_NAME = Style(10.5, bold=True)
SPARE_MARK, MOVED_MARK = "*", "†"


@dataclass(frozen=True, eq=False)
class Panel:
    """One class on as many skills as fit across a page."""

    canvas: Canvas
    page: ClassPage
    grouping: Grouping
    shown: range
    alive: Callable[[], None]

    @cached_property
    def lines(self) -> list[Line]:
        return [line for section in self.page.sections for line in section.lines]

    @cached_property
    def name_width(self) -> float:
        longest = max((line.name + marks_of(line) for line in self.lines), key=len)
        widest = min(NAME_WIDTHS[1], WIDTH - len(self.shown) * NARROWEST - ROOM_FOR_COUNTS)
        return min(max(self.canvas.width(longest, BODY) + 18, NAME_WIDTHS[0]), widest)

    def tables(self) -> list["ClassTable"]:
        """The ways to share the page's width between the grid and the lists, the best first."""
        skills, room = len(self.shown), WIDTH - self.name_width
        if room - skills * NARROWEST < ROOM_FOR_NUMBERS:
            return [ClassTable(self, Wording.COUNTS, room - ROOM_FOR_COUNTS)]
        roomy, tight = (200 if skills <= 4 else skills * 18), skills * 12.5
        in_words = [ClassTable(self, Wording.NAMES, grid) for grid in (roomy, tight) if room - grid >= 150]
        numbered = max(room - ROOM_FOR_NUMBERS - 4 * skills, skills * NARROWEST)
        return [*in_words, ClassTable(self, Wording.NUMBERS, numbered)]

    def pages(self, height: float) -> Iterator[Page]:
        """Needs in words if that costs no further page, and rows as roomy as still fit."""
        tables = self.tables()
        for table in tables if len(self.lines) <= MOST_ON_ONE_PAGE else ():
            if table.lists_fit(MOST_LINES) and table.height(ROW_HEIGHTS[-1]) <= height:
                roomiest = next(rows for rows in ROW_HEIGHTS if table.height(rows) <= height)
                return paginate(table.blocks(roomiest), height)
        table = next(
            (table for table in tables[:-1] if table.lists_fit(MOST_LINES_IN_LONG_LISTS)), tables[-1]
        )
        return paginate(table.blocks(ROW_HEIGHT_OF_LONG_LISTS), height)

    def title(self, ending: str = "") -> Block:
        facts, skills = self.page.facts, len(self.grouping.skills)
        if len(self.shown) < skills:
            facts += f" · skills {self.shown.start + 1} to {self.shown.stop} of {skills}"
        return title_block(self.canvas, self.page.title + ending, facts, self.page.source)


def class_pages(
    canvas: Canvas, page: ClassPage, grouping: Grouping, height: float, alive: Callable[[], None]
) -> Iterator[Page]:
    legend = legend_block(canvas, page)
    for shown in panels(len(grouping.skills)):
        for blocks in Panel(canvas, page, grouping, shown, alive).pages(height - legend.height):
            yield [*blocks, legend]


class ClassTable:
    def __init__(self, panel: Panel, wording: Wording, grid_width: float) -> None:
        self.panel, self.canvas, self.grouping = panel, panel.canvas, panel.grouping
        self.grid = SkillColumns(self.canvas, self.grouping.skills, panel.shown, panel.name_width, grid_width)
        self.needs = NeedsColumns(self.canvas, self.grouping, self.grid, panel.page.counts, wording)

    def _lists(self, line: Line) -> Lists:
        self.panel.alive()
        return self.needs.lists(line.student)

    def lists_fit(self, most: int) -> bool:
        return all(max(map(len, self._lists(line))) <= most for line in self.panel.lines)

    def height(self, row_height: float) -> float:
        """If it were all on one page."""
        return self._height_without_rows + sum(max(least, row_height) for least in self._least_heights)

    @cached_property
    def _least_heights(self) -> list[float]:
        return [least_height(self._name(line), self._lists(line)) for line in self.panel.lines]

    @cached_property
    def _height_without_rows(self) -> float:
        return height_of(self.blocks(0)) - sum(self._least_heights)

    def blocks(self, row_height: float) -> Iterator[Block]:
        header = Block(self.grid.height + 11, self._draw_header, keep_with_next=True)
        repeat = (self.panel.title(", continued"), header)
        yield from (self.panel.title(), header)
        for section in self.panel.page.sections:
            yield replace(self._band(section, section.name), repeat=repeat)
            resumed = (*repeat, self._band(section, f"{section.name}, continued"))
            size = len(section.lines)
            for number, line in enumerate(section.lines):
                name, lists = self._name(line), self._lists(line)
                height = max(row_height, least_height(name, lists))
                # A small group stays on one page, and a large one leaves no row alone.
                keep = number < size - 1 and (size <= SMALL_GROUP or number in (0, size - 2))
                yield Block(height, partial(self._draw_row, line.student, name, lists, height), keep, resumed)
        yield from (replace(block, repeat=repeat[:1]) for block in self.grid.key())

    def _name(self, line: Line) -> tuple[str, ...]:
        """The marks survive a name that is cut short."""
        room = self.grid.left - 2 * PAD - self.canvas.width(marks_of(line), BODY)
        *first, last = self.canvas.wrapped(line.name, BODY, room, most=2) or ("",)
        return *first, last + marks_of(line)

    def _draw_header(self, top: float) -> None:
        canvas, grid = self.canvas, self.grid
        grid.draw(top)
        bottom = top + grid.height
        canvas.text(grid.left - PAD, bottom - NUMBERS_HEIGHT, "Skill", SMALL_NOTE, align=1)
        canvas.rule(0, bottom, WIDTH, bottom)
        canvas.text(grid.left - PAD, bottom + 2.5, "Students needing it", SMALL_NOTE, align=1)
        counts = self.panel.page.counts.needing[self.needs.skills].tolist()
        for place, count in enumerate(counts):
            canvas.text(
                grid.x(place + 0.5), bottom + 2.5, str(count), grid.figures(SMALL, max(counts)), align=0.5
            )
        self.needs.draw_titles(bottom + 2.5)

    def _band(self, section: Section, name: str) -> Block:
        """The group's name and size, with its needs beside them if they fit, and otherwise below."""
        canvas = self.canvas
        name = canvas.elided(name, GROUP_NAME, WIDTH * 0.7)
        size_at = PAD + canvas.width(name, GROUP_NAME) + 6
        needs_at = max(size_at + canvas.width(section.size, NOTE) + 12, self.grid.left)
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

    def _draw_row(self, student: int, name: tuple[str, ...], lists: Lists, height: float, top: float) -> None:
        canvas, grid, cells = self.canvas, self.grid, Cells()
        canvas.lines(PAD, top + (height - len(name) * BODY.leading) / 2, name, BODY)
        levels = self.grouping.levels[student, self.needs.skills].tolist()
        checks = self.grouping.check[student, self.needs.skills].tolist()
        for place, (level, check) in enumerate(zip(levels, checks, strict=True)):
            cells.add(grid.x(place), top, grid.cell, height, level, check)
        cells.draw(canvas)
        self.needs.draw(lists, top + height / 2)
        canvas.rule(0, top + height, WIDTH, top + height)


def least_height(name: tuple[str, ...], lists: Lists) -> float:
    return max(len(name) * BODY.leading + 1, max(map(len, lists)) * SMALL.leading + 2)


def marks_of(line: Line) -> str:
    return f" {SPARE_MARK}" * line.spare + f" {MOVED_MARK}" * line.moved


def legend_block(canvas: Canvas, page: ClassPage) -> Block:
    """Explains only what the class's pages show."""
    lines = [line for section in page.sections for line in section.lines]
    used = page.counts.by_level.sum(axis=0)
    doubts = page.counts.to_check.sum()
    entries = [([(level, False)], LEVEL_WORDS[level]) for level in Level if used[level]]
    if doubts > used[Level.UNCLEAR :].sum():
        entries.append(
            ([(Level.NOT_YET, True), (Level.MASTERED, True)], "near the line; the shade is the likelier side")
        )
    notes = [
        *[f"{SPARE_MARK} {SPARE}"] * any(line.spare for line in lines),
        *[f"{MOVED_MARK} {MOVED}"] * any(line.moved for line in lines),
        *["Check: the answers do not settle these skills, so look for yourself."] * bool(doubts),
    ]

    def draw(top: float) -> None:
        cells, x = Cells(), 0.0
        for samples, words in entries:
            for level, check in samples:
                cells.add(x, top + 8, 13, 11, level, check)
                x += 13
            canvas.text(x + 2, top + 8.7, words, SMALL)
            x += canvas.width(words, SMALL) + 12
        cells.draw(canvas)
        canvas.text(0, top + 21, "      ".join(notes), SMALL_NOTE)
        canvas.text(0, top + LEGEND_HEIGHT + 0.6, page.caution, SMALL_NOTE)

    return Block(LEGEND_HEIGHT + SMALL.leading * bool(page.caution), draw)
