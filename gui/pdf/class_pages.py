"""The page that a teacher gets: each group with its needs, and each student's scores and levels."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, product

from engine.model.levels import LEVEL_WORDS, Level
from engine.tables.handout import Handout
from engine.tables.level_marks import PAPER_FILLS, PAPER_SIGNS
from engine.tables.memberships import MOVED, SPARE
from engine.tables.report import ClassPage, Line, PageWording, Section, class_page
from gui.pdf.canvas import BAND, INK, Canvas, Style
from gui.pdf.flow import (
    BODY,
    NOTE,
    PAD,
    SMALL,
    SMALL_NOTE,
    SMALL_STRONG,
    STRONG,
    WIDTH,
    Block,
    Page,
    height_of,
    lines_of,
    paginate,
    title_block,
)
from gui.pdf.score_grid import COUNT_WIDTH, TOTAL_WIDTH, ScoreGrid
from gui.pdf.skill_columns import NARROWEST, NUMBERS_HEIGHT, SkillColumns, panels

ROW_HEIGHTS, ROW_HEIGHT_OF_LONG_LISTS = (19, 16, 13.5, 12, 11), 13.5
MOST_LINES, MOST_LINES_IN_LONG_LISTS = 4, 2  # of one student's needs, in words
MOST_ON_ONE_PAGE = 55
MOST_SKILLS_LISTED = 12
ROWS_KEPT_TOGETHER = 8
NAME_WIDTHS = (90, 110, 130, 150)
WORDS_WIDTH = 190
GROUP_NAME, NEEDS = Style(10.5, bold=True), Style(7.5)
SPARE_MARK, MOVED_MARK = "*", "†"
Row = tuple[Line, tuple[str, ...], tuple[str, ...]]  # a student, with the lines of their name and their needs


class ClassPages:
    """Lays out the classes of one report, which share their skills' columns."""

    def __init__(self, canvas: Canvas, wording: PageWording, height: float) -> None:
        self.canvas, self.wording, self.height = canvas, wording, height
        self._grid = cache(self._make_grid)

    def __call__(self, one_class: Handout, alive: Callable[[], None]) -> Iterator[Page]:
        page = class_page(one_class, self.wording, alive)
        legend, lines = legend_block(self.canvas, page), page.lines
        longest = max((line.name + marks_of(line) for line in lines), key=len, default="")
        wanted = self.canvas.width(longest, BODY) + 2 * PAD + 4
        name_width = next((width for width in NAME_WIDTHS if width >= wanted), NAME_WIDTHS[-1])
        for shown in panels(len(self.wording.labels.full)):
            table = ClassTable(self, page, self._grid(shown, name_width), alive)
            for blocks in table.pages(self.height - legend.height):
                yield [*blocks, legend]

    def _make_grid(self, shown: range, name_width: float) -> ScoreGrid:
        left = min(name_width + TOTAL_WIDTH, WIDTH - COUNT_WIDTH - len(shown) * NARROWEST)
        room = WIDTH - left - COUNT_WIDTH
        if len(self.wording.labels.full) <= MOST_SKILLS_LISTED:
            room = max(WIDTH - left - WORDS_WIDTH, len(shown) * 19)
        columns = SkillColumns(self.canvas, self.wording.labels.full, shown, left, room)
        return ScoreGrid(columns, self.wording.grouping)


class ClassTable:
    """One class on as many skills as fit across a page."""

    def __init__(
        self, report: ClassPages, page: ClassPage, grid: ScoreGrid, alive: Callable[[], None]
    ) -> None:
        self.alive = alive
        self.report, self.canvas, self.page, self.grid = report, report.canvas, page, grid
        self.columns, self.skills = grid.columns, len(report.wording.labels.full)
        self.has_lists = self.skills <= MOST_SKILLS_LISTED
        self.by_number = False
        self.name_width = self.columns.left - TOTAL_WIDTH - PAD
        self.needs_width = WIDTH - self.columns.right - PAD

    def pages(self, height: float) -> Iterator[Page]:
        header = Block(self.columns.height + 11, self._draw_header, keep_with_next=True)
        top, repeat = [self._title(), header], (self._title(", continued"), header)
        bands = [self._band(section) for section in self.page.sections]
        absent = lines_of(self.canvas, self.page.absentees, BODY, above=7)
        end = [replace(block, repeat=repeat[:1]) for block in (*absent, *self.columns.key)]

        room = height - height_of([*top, *bands])
        # The key to long names may go overleaf, if the students then fit on one page.
        rows, least = self._best_fit([room - height_of(end), room - height_of(absent)])

        def body() -> Iterator[Block]:
            for section, band, its_rows in zip(self.page.sections, bands, rows, strict=True):
                yield replace(band, repeat=repeat)
                parts = -(-len(its_rows) // ROWS_KEPT_TOGETHER)
                resumed = (*repeat, self._band(section, ", continued")) if parts > 1 else ()
                for part in range(parts):
                    some = its_rows[part * len(its_rows) // parts : (part + 1) * len(its_rows) // parts]
                    tall = heights(some, least)
                    yield Block(sum(tall), partial(self._draw_rows, some, tall), repeat=resumed)

        return paginate([*top, *body(), *end], height)

    def _title(self, ending: str = "") -> Block:
        facts, shown = self.page.facts, self.columns.shown
        if len(shown) < self.skills:
            facts += f" · skills {shown.start + 1} to {shown.stop} of {self.skills}"
        return title_block(self.canvas, self.page.title + ending, facts, self.report.wording.test)

    def _best_fit(self, rooms: Sequence[float]) -> tuple[list[list[Row]], float]:
        """Each section's rows, and their least height. Needs are in words if that costs no further page."""
        is_long = len(self.page.lines) > MOST_ON_ONE_PAGE
        self.by_number = not (self.has_lists and self._words_fit(is_long, max(rooms)))
        rows = [list(map(self._row, section.lines)) for section in self.page.sections]
        needed = sorted(height for some in rows for height in heights(some, 0))
        for room, least in () if is_long else product(rooms, ROW_HEIGHTS):
            lower = bisect(needed, least)
            if lower * least + sum(needed[lower:]) <= room:
                return rows, least
        return rows, ROW_HEIGHT_OF_LONG_LISTS

    def _words_fit(self, is_long: bool, room: float) -> bool:
        spare = room - len(self.page.lines) * ROW_HEIGHTS[-1]
        for row in map(self._row, self.page.lines):
            spare -= heights([row], ROW_HEIGHTS[-1])[0] - ROW_HEIGHTS[-1]
            if len(row[2]) > (MOST_LINES_IN_LONG_LISTS if is_long else MOST_LINES) or (
                spare < 0 and not is_long
            ):
                return False
        return True

    def _row(self, line: Line) -> Row:
        """The marks survive a name that is cut short."""
        self.alive()
        canvas, marks = self.canvas, marks_of(line)
        *first, last = canvas.wrapped(line.name, BODY, self.name_width - 4 * len(marks), most=3) or ("",)
        needs = self.report.wording.needs(line.student, self.by_number) if self.has_lists else ""
        return line, (*first, last + marks), canvas.wrapped(needs, NEEDS, self.needs_width)

    def _draw_header(self, top: float) -> None:
        canvas, columns = self.canvas, self.columns
        columns.draw(top)
        bottom = top + columns.height
        if not self.report.wording.grouping.is_standing:
            canvas.text(columns.left - PAD, bottom - NUMBERS_HEIGHT + 0.5, "Total", SMALL_STRONG, align=1)
        canvas.rule(0, bottom, WIDTH, bottom)
        canvas.text(columns.left - PAD, bottom + 2.5, "Students who need it", SMALL_NOTE, align=1)
        columns.write(bottom + 2.5, map(str, self.page.counts.needing[self.grid.skills].tolist()), SMALL)
        if self.has_lists:
            canvas.text(
                columns.right + PAD, bottom + 2.5, "Needs" + " (skill numbers)" * self.by_number, SMALL_STRONG
            )
        else:
            canvas.slanted([(WIDTH - COUNT_WIDTH / 2, bottom - 2, ["Skills needed"])], 90, SMALL_STRONG)

    def _band(self, section: Section, ending: str = "") -> Block:
        """The group's name and size, with its needs beside them if they fit, and otherwise below."""
        canvas, name = self.canvas, section.name + ending
        name = next(iter(canvas.wrapped(name, GROUP_NAME, WIDTH * 0.7, most=1)), "")
        size_at = PAD + canvas.width(name, GROUP_NAME) + 6
        needs_at = max(size_at + canvas.width(section.size, NOTE) + 12, self.columns.left)
        needs = canvas.wrapped(section.needs, STRONG, WIDTH - PAD - needs_at, most=2)
        missed = canvas.wrapped(section.missed, SMALL, WIDTH - PAD - needs_at, most=2)
        missed_at = 7 + max(len(needs), 1) * STRONG.leading
        height = missed_at + len(missed) * SMALL.leading + 2

        def draw(top: float) -> None:
            canvas.box(0, top + 4, WIDTH, height - 4.4, BAND)
            canvas.rule(0, top + 4, WIDTH, top + 4, INK, 0.8)
            canvas.text(PAD, top + 5.6, name, GROUP_NAME)
            canvas.text(size_at, top + 7, section.size, NOTE)
            canvas.lines(needs_at, top + 7, needs, STRONG)
            canvas.lines(needs_at, top + missed_at, missed, SMALL)

        return Block(height, draw, keep_with_next=True)

    def _draw_rows(self, rows: Sequence[Row], tall: Sequence[float], top: float) -> None:
        canvas, edges = self.canvas, list(accumulate(tall, initial=top))
        self.grid.draw([line for line, _, _ in rows], edges, with_counts=not self.has_lists)
        for (_, name, _), edge, height in zip(rows, edges, tall, strict=False):
            canvas.lines(PAD, edge + (height - len(name) * BODY.leading) / 2, name, BODY)
        for (_, _, needs), edge, height in zip(rows, edges, tall, strict=False):
            canvas.lines(
                self.columns.right + PAD, edge + (height - len(needs) * NEEDS.leading) / 2, needs, NEEDS
            )


def heights(rows: Sequence[Row], least: float) -> list[float]:
    of_name, of_needs = BODY.leading, NEEDS.leading
    return [max(least, len(name) * of_name, len(needs) * of_needs + 1) for _, name, needs in rows]


def marks_of(line: Line) -> str:
    return f" {SPARE_MARK}" * line.spare + f" {MOVED_MARK}" * line.moved


def legend_block(canvas: Canvas, page: ClassPage) -> Block:
    """Explains only what the class's pages show."""
    used = page.counts.by_level.sum(axis=0)
    entries = [(PAPER_FILLS[level], PAPER_SIGNS[level], LEVEL_WORDS[level]) for level in Level if used[level]]
    notes = [
        "Figures are the % of each skill’s points",
        *["? not certain, so check for yourself"]
        * bool(page.counts.to_check.sum() > used[Level.NO_EVIDENCE]),
        *[f"{SPARE_MARK} {SPARE}"] * any(line.spare for line in page.lines),
        *[f"{MOVED_MARK} {MOVED}"] * any(line.moved for line in page.lines),
    ]
    lines = [" · ".join(notes), *canvas.wrapped(page.caution, SMALL_NOTE, WIDTH, most=8)]

    def draw(top: float) -> None:
        x = 0.0
        for fill, sign, words in entries:
            canvas.box(x, top + 7, 13, 10.5, fill)
            canvas.frame(x, top + 7, 13, 10.5)
            canvas.text(x + 6.5, top + 7.4, sign, SMALL, align=0.5)
            canvas.text(x + 16, top + 7.4, words, SMALL)
            x += canvas.width(words, SMALL) + 28
        canvas.lines(0, top + 20, lines, SMALL_NOTE)

    return Block(20 + SMALL.leading * len(lines), draw)
