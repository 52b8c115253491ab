"""The page that a teacher gets: each group with its needs, and each student's scores and levels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate

from engine.model.levels import LEVEL_WORDS, Level
from engine.tables.level_marks import PAPER_FILLS, PAPER_SIGNS
from engine.tables.memberships import MOVED, SPARE
from engine.tables.report import ClassPage, Line, PageWording, Section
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

# The ways to fit a class on one page, the best first: lines for a student's needs, and the least row height.
FITS = ((2, 19), (2, 16), (2, 13.5), (2, 12), (1, 13.5), (1, 12), (1, 11))
LONG_LIST = (2, 13.5)
MOST_ON_ONE_PAGE = 55
MOST_SKILLS_IN_WORDS = 12
ROWS_KEPT_TOGETHER = 8
NAME_WIDTHS = (90, 110, 130, 150)
WORDS_WIDTH = 190
GROUP_NAME, NEEDS = Style(10.5, bold=True), Style(7.5)
SPARE_MARK, MOVED_MARK = "*", "†"
Row = tuple[Line, tuple[str, ...], tuple[str, ...]]  # a student, with the lines of their name and their needs


class ClassPages:
    """Lays out the classes of one report, which share their skills' columns."""

    def __init__(
        self, canvas: Canvas, wording: PageWording, height: float, alive: Callable[[], None]
    ) -> None:
        self.canvas, self.wording, self.height, self.alive = canvas, wording, height, alive
        self._grid = cache(self._make_grid)

    def __call__(self, page: ClassPage) -> Iterator[Page]:
        legend, lines = legend_block(self.canvas, page), page.lines
        longest = max((line.name + marks_of(line) for line in lines), key=len, default="")
        wanted = self.canvas.width(longest, BODY) + 2 * PAD + 4
        name_width = next((width for width in NAME_WIDTHS if width >= wanted), NAME_WIDTHS[-1])
        for shown in panels(len(self.wording.labels.full)):
            table = ClassTable(self, page, self._grid(shown, name_width))
            for blocks in table.pages(self.height - legend.height):
                yield [*blocks, legend]

    def _make_grid(self, shown: range, name_width: float) -> ScoreGrid:
        left = min(name_width + TOTAL_WIDTH, WIDTH - COUNT_WIDTH - len(shown) * NARROWEST)
        room = WIDTH - left - COUNT_WIDTH
        if len(self.wording.labels.full) <= MOST_SKILLS_IN_WORDS:
            room = max(WIDTH - left - WORDS_WIDTH, len(shown) * 19)
        columns = SkillColumns(self.canvas, self.wording.labels.full, shown, left, room)
        return ScoreGrid(columns, self.wording.grouping)


class ClassTable:
    """One class on as many skills as fit across a page."""

    def __init__(self, report: ClassPages, page: ClassPage, grid: ScoreGrid) -> None:
        self.report, self.canvas, self.page, self.grid = report, report.canvas, page, grid
        self.columns, self.skills = grid.columns, len(report.wording.labels.full)
        self.in_words = self.skills <= MOST_SKILLS_IN_WORDS
        self.name_width = self.columns.left - TOTAL_WIDTH - PAD
        self.needs_width = WIDTH - self.columns.right - PAD

    def pages(self, height: float) -> Iterator[Page]:
        header = Block(self.columns.height + 11, self._draw_header, keep_with_next=True)
        top, repeat = [self._title(), header], (self._title(", continued"), header)
        bands = [self._band(section) for section in self.page.sections]
        rows = [self._rows(section) for section in self.page.sections]
        absent = lines_of(self.canvas, self.page.absentees, BODY, above=7)
        end = [replace(block, repeat=repeat[:1]) for block in (*absent, *self.columns.key)]

        fit = LONG_LIST
        if len(self.page.lines) <= MOST_ON_ONE_PAGE:
            everyone, room = [row for some in rows for row in some], height - height_of([*top, *bands])
            # The key to long names may go overleaf, if the students then fit on one page.
            rooms = (room - height_of(end), room - height_of(absent))
            fit = next((each for r in rooms for each in FITS if sum(heights(everyone, *each)) <= r), fit)

        def body() -> Iterator[Block]:
            for section, band, its_rows in zip(self.page.sections, bands, rows, strict=True):
                yield replace(band, repeat=repeat)
                parts = -(-len(its_rows) // ROWS_KEPT_TOGETHER)
                resumed = (*repeat, self._band(section, ", continued")) if parts > 1 else ()
                for part in range(parts):
                    some = its_rows[part * len(its_rows) // parts : (part + 1) * len(its_rows) // parts]
                    tall = heights(some, *fit)
                    yield Block(sum(tall), partial(self._draw_rows, some, tall, fit[0]), repeat=resumed)

        return paginate([*top, *body(), *end], height)

    def _title(self, ending: str = "") -> Block:
        facts, shown = self.page.facts, self.columns.shown
        if len(shown) < self.skills:
            facts += f" · skills {shown.start + 1} to {shown.stop} of {self.skills}"
        return title_block(self.canvas, self.page.title + ending, facts, self.report.wording.test)

    def _rows(self, section: Section) -> list[Row]:
        rows, canvas = [], self.canvas
        for line in section.lines:
            self.report.alive()
            # The marks survive a name that is cut short.
            marks = marks_of(line)
            *first, last = canvas.wrapped(line.name, BODY, self.name_width - 4 * len(marks), most=2) or ("",)
            words = self.report.wording.needs(line.student) if self.in_words else ""
            rows.append((line, (*first, last + marks), canvas.wrapped(words, NEEDS, self.needs_width)))
        return rows

    def _draw_header(self, top: float) -> None:
        canvas, columns = self.canvas, self.columns
        columns.draw(top)
        bottom = top + columns.height
        canvas.text(columns.left - PAD, bottom - NUMBERS_HEIGHT + 0.5, "Total", SMALL_STRONG, align=1)
        canvas.rule(0, bottom, WIDTH, bottom)
        canvas.text(columns.left - PAD, bottom + 2.5, "Students who need it", SMALL_NOTE, align=1)
        columns.write(bottom + 2.5, map(str, self.page.counts.needing[self.grid.skills].tolist()), SMALL)
        if self.in_words:
            canvas.text(columns.right + PAD, bottom + 2.5, "Needs", SMALL_STRONG)
        else:
            canvas.slanted(WIDTH - COUNT_WIDTH / 2, bottom - 2, 90, ["Skills needed"], SMALL_STRONG)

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

    def _draw_rows(self, rows: Sequence[Row], tall: Sequence[float], most_lines: int, top: float) -> None:
        canvas, edges = self.canvas, list(accumulate(tall, initial=top))
        self.grid.draw([line for line, _, _ in rows], edges, with_counts=not self.in_words)
        for (_, name, _), edge, height in zip(rows, edges, tall, strict=False):
            canvas.lines(PAD, edge + (height - len(name) * BODY.leading) / 2, name, BODY)
        for (_, _, needs), edge, height in zip(rows, edges, tall, strict=False):
            lines = canvas.cut_to(needs, most_lines, NEEDS, self.needs_width)
            canvas.lines(
                self.columns.right + PAD, edge + (height - len(lines) * NEEDS.leading) / 2, lines, NEEDS
            )


def heights(rows: Sequence[Row], most_lines: int, least: float) -> list[float]:
    of_name, of_needs = BODY.leading, NEEDS.leading
    return [
        max(least, len(name) * of_name, min(len(needs), most_lines) * of_needs + 1) for _, name, needs in rows
    ]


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
    lines = [" · ".join(notes), *filter(None, [page.caution])]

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
