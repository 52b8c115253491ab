"""The summary for leaders: the skills, then schools, classes and subgroups side by side."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from engine.model.levels import Level
from engine.tables.leaders import WHY_WITHHELD, Comparison, LeadersSummary
from engine.tables.level_marks import LIGHT_FILLS
from engine.tables.points import percents
from engine.tables.report import PageWording
from gui.pdf.canvas import INK, Canvas, Style
from gui.pdf.flow import (
    BODY,
    SMALL,
    SMALL_NOTE,
    SMALL_STRONG,
    WIDTH,
    Block,
    heading,
    paragraph,
    title_block,
)
from gui.pdf.overview_pages import CLASS_ROW, shade_cells, text_row
from gui.pdf.skill_columns import NARROWEST, SkillColumns, panels

FINDING = Style(10.5)
BAR_LEFT, BAR_WIDTH = 250, 150
ARROWS = ("", "↑", "↓")  # for the marks 0, 1 and -1
HOW_TO_READ = (
    "The percentage of those tested who have mastered each skill. Darker means more need. "
    "↑ and ↓ mark a gap that is too large to be chance."
)


def leaders_blocks(canvas: Canvas, wording: PageWording, summary: LeadersSummary) -> Iterator[Block]:
    yield title_block(canvas, summary.title, summary.facts, summary.test)
    for finding in summary.findings:
        yield paragraph(canvas, finding, FINDING, above=3)
    if summary.ranking:
        yield from skill_blocks(canvas, wording, summary)
    for shown in panels(len(wording.labels.full)) if summary.comparisons else ():
        left = min(170, WIDTH - len(shown) * NARROWEST)
        columns = SkillColumns(
            canvas, wording.labels.full, shown, left, WIDTH - left - 66 * (6 < len(shown) < 15)
        )
        yield from comparison_blocks(columns, summary)
    if summary.hardest:
        yield heading(canvas, "The hardest questions")
        for number, cells in enumerate([("Question", "Tests", "Score", ""), *summary.hardest]):
            places = ((0, 130, 0), (136, 170, 0), (310, 32, 1), (352, WIDTH - 352, 0))
            style = BODY if number else SMALL_STRONG
            row = [(cell, style, *place) for cell, place in zip(cells, places, strict=True)]
            yield text_row(canvas, *row, keep=number < len(summary.hardest))


def skill_blocks(canvas: Canvas, wording: PageWording, summary: LeadersSummary) -> Iterator[Block]:
    def row(name: str, mastered: str, score: str, style: Style) -> Block:
        cells = (name, style, 0, BAR_LEFT - 8, 0), (mastered, style, 404, 52, 1), (score, style, 460, 63, 1)
        return text_row(canvas, *cells, most=10)

    def draw(block: Block, share: float, top: float) -> None:
        block.draw(top)
        canvas.box(BAR_LEFT, top + 2.7, BAR_WIDTH * share, 8.4, LIGHT_FILLS[Level.MASTERED])
        canvas.frame(BAR_LEFT, top + 2.7, BAR_WIDTH, 8.4)

    header = replace(row("Skill", "Mastered by", "Average score", SMALL_STRONG), keep_with_next=True)
    yield from (heading(canvas, "Skills, the most needed first"), header)
    mastered, scores = percents(summary.mastered), percents(summary.scores)
    for skill in summary.ranking:
        block = row(wording.labels.full[skill], f"{mastered[skill]}%", f"{scores[skill]}%", BODY)
        yield Block(block.height, partial(draw, block, summary.mastered[skill]), repeat=(header,))


def comparison_blocks(columns: SkillColumns, summary: LeadersSummary) -> Iterator[Block]:
    canvas = columns.canvas

    def draw_header(top: float) -> None:
        columns.draw(top)
        canvas.text(columns.left - 4, top + columns.height - 11, "Students", SMALL_STRONG, align=1)
        canvas.rule(0, top + columns.height, columns.right, top + columns.height, INK, 0.8)

    header = Block(columns.height, draw_header, keep_with_next=True)
    yield from (
        heading(canvas, "Side by side"),
        paragraph(canvas, HOW_TO_READ, SMALL_NOTE, below=4, keep=True),
        header,
    )
    for comparison in summary.comparisons:
        title = paragraph(canvas, comparison.title, SMALL_STRONG, above=5, below=1, keep=True)
        yield replace(title, repeat=(header,))
        for number, row in enumerate(comparison.rows):
            keep = number < min(len(comparison.rows) - 1, 5)
            yield Block(CLASS_ROW, partial(draw_subgroup, columns, comparison, row), keep, (header, title))
        if small := len(comparison.mastered.subgroups) - len(comparison.rows):
            yield paragraph(canvas, f"{small:,} too small to show", SMALL_NOTE, above=1)
    yield from columns.key
    if summary.withholds:
        yield paragraph(canvas, WHY_WITHHELD, SMALL_NOTE, above=6)


def draw_subgroup(columns: SkillColumns, comparison: Comparison, row: int, top: float) -> None:
    canvas, found = columns.canvas, comparison.mastered
    name = canvas.elided(comparison.name(row), SMALL, columns.left - 36)
    canvas.text(0, top + 1, name, SMALL)
    canvas.text(columns.left - 4, top + 1, f"{found.subgroups.sizes[row]:,}", SMALL, align=1)
    cells = row, slice(columns.shown.start, columns.shown.stop)
    shares, marks, withheld = found.means[cells], found.marks[cells], found.withheld[cells]
    shade_cells(columns, 1 - shares, top)
    figures = [f"{ARROWS[mark]}{percent}" for mark, percent in zip(marks, percents(shares), strict=True)]
    columns.write(top + 1, np.where(withheld, "·", np.where(shares >= 0, figures, "–")).tolist(), SMALL)
    canvas.rule(0, top + CLASS_ROW, columns.right, top + CLASS_ROW)
