"""The overview: skills by need, the largest profile groups, the method, and the classes side by side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from PySide6.QtGui import QColor

from engine.common.arrays import Floats
from engine.common.words import counted
from engine.model.levels import LEVEL_WORDS, Level
from engine.qmatrix.reach import check_reach
from engine.tables.handout import Handout
from engine.tables.level_marks import PAPER_FILLS
from engine.tables.points import percents
from engine.tables.record_of_run import method_and_settings, notes_of
from engine.tables.report import Overview, PageWording, class_title
from gui.pdf.canvas import INK, WHITE, Canvas, Style
from gui.pdf.flow import (
    BODY,
    NOTE,
    SMALL,
    SMALL_NOTE,
    SMALL_STRONG,
    STRONG,
    WIDTH,
    Block,
    heading,
    paragraph,
    title_block,
)
from gui.pdf.skill_columns import NARROWEST, SkillColumns, panels
from gui.widgets.theme import blend

BAR_LEFT, BAR_WIDTH = 205, 150
BAR_FILLS = {**dict(enumerate(PAPER_FILLS)), Level.UNCLEAR: "#707070"}
CLASS_ROW = 11.5
# A row of text: each cell's words, style, left edge, width, and alignment from 0 (left) to 1 (right).
Cell = tuple[str, Style, float, float, float]


def text_row(canvas: Canvas, *cells: Cell, keep: bool = False, most: int = 3) -> Block:
    wrapped = [canvas.wrapped(text, style, width, most) for text, style, _, width, _ in cells]
    height = max(len(lines) * cell[1].leading for lines, cell in zip(wrapped, cells, strict=True)) + 3

    def draw(top: float) -> None:
        for lines, (_, style, left, width, align) in zip(wrapped, cells, strict=True):
            canvas.lines(left + align * width, top + 1.5, lines, style, align)
        canvas.rule(0, top + height, WIDTH, top + height)

    return Block(height, draw, keep)


def overview_blocks(
    canvas: Canvas, handout: Handout, wording: PageWording, overview: Overview
) -> Iterator[Block]:
    yield title_block(canvas, "Who needs what", overview.facts, wording.test)
    yield from skill_blocks(canvas, wording, overview)
    yield heading(canvas, "The largest profile groups")
    for name, size, needs in overview.groups:
        students = counted(size, "student")
        yield text_row(
            canvas,
            (name, STRONG, 0, 40, 0),
            (students, BODY, 40, 72, 1),
            (wording.labels.reworded(needs), BODY, 126, WIDTH - 126, 0),
        )
    yield paragraph(canvas, overview.other_groups, NOTE, above=4)
    yield heading(canvas, "How this was made")
    for name, value in method_and_settings(handout):
        yield text_row(canvas, (name, SMALL_NOTE, 0, 120, 0), (value, SMALL, 126, WIDTH - 126, 0), keep=True)
    yield paragraph(canvas, "", NOTE)  # ends the rows that stay together
    limits = (finding.message for finding in check_reach(handout.analysis.estimate, handout.analysis.results))
    for note in (*limits, *notes_of(handout)):
        yield paragraph(canvas, f"• {note}", SMALL_NOTE, above=2)


def skill_blocks(canvas: Canvas, wording: PageWording, overview: Overview) -> Iterator[Block]:
    grouping, counts = wording.grouping, overview.counts
    fit = grouping.fit

    def row(number: str, name: str, needing: str, checking: str, trust: str, style: Style) -> Block:
        return text_row(
            canvas,
            (number, NOTE, 0, 18, 0),
            (name, style, 20, BAR_LEFT - 26, 0),
            (needing, style, 358, 50, 1),
            (checking, style, 412, 44, 1),
            (trust, style, 458, 65, 1),
            most=10,
        )

    header = replace(
        row("", "Skill", "Need it", "To check", "Calls right" if fit else "", SMALL_STRONG),
        keep_with_next=True,
    )
    yield from (heading(canvas, "Skills, the most needed first"), header)
    for skill in counts.most_needed_first.tolist():
        needing, checking = f"{counts.needing[skill]:,}", f"{counts.to_check[skill]:,}"
        block = row(
            str(skill + 1), wording.labels.full[skill], needing, checking, overview.trust[skill], BODY
        )
        yield Block(
            block.height,
            partial(draw_with_bar, canvas, block, counts.by_level[skill].tolist()),
            repeat=(header,),
        )
    yield Block(16, partial(draw_bar_legend, canvas, counts.by_level.sum(axis=0).tolist()))
    if fit:
        explanation = "Calls right: how often this test is expected to call the skill correctly."
        yield paragraph(canvas, explanation, SMALL_NOTE)


def draw_with_bar(canvas: Canvas, row: Block, counts: list[int], top: float) -> None:
    row.draw(top)
    x = float(BAR_LEFT)
    for level in Level:
        width = BAR_WIDTH * counts[level] / max(sum(counts), 1)
        if width:
            draw_swatch(canvas, x, top + 2.7, width, level)
        x += width


def draw_swatch(canvas: Canvas, x: float, top: float, width: float, level: Level) -> None:
    canvas.box(x, top, width, 8.4, BAR_FILLS[level])
    canvas.frame(x, top, width, 8.4)


def draw_bar_legend(canvas: Canvas, used: list[int], top: float) -> None:
    x = float(BAR_LEFT)
    for level in Level:
        if used[level]:
            draw_swatch(canvas, x, top + 5, 9, level)
            canvas.text(x + 12, top + 4.4, LEVEL_WORDS[level], SMALL)
            x += 22 + canvas.width(LEVEL_WORDS[level], SMALL)


def class_blocks(
    canvas: Canvas, skills: Sequence[str], classes: Sequence[Handout], first_pages: Mapping[int, int]
) -> Iterator[Block]:
    """Classes against skills, which is also the table of contents. `first_pages` is read when it is drawn."""
    for shown in panels(len(skills)):
        left = min(170, WIDTH - len(shown) * NARROWEST)
        columns = SkillColumns(canvas, skills, shown, left, WIDTH - left - (0 if len(shown) <= 6 else 66))
        header = Block(
            columns.height, partial(draw_classes_header, canvas, columns, first_pages), keep_with_next=True
        )
        yield heading(canvas, "Class by class")
        yield paragraph(
            canvas,
            "The percentage who need each skill, of those with evidence on it.",
            NOTE,
            below=4,
            keep=True,
        )
        yield header
        for number, one_class in enumerate(classes):
            draw = partial(draw_class, canvas, columns, one_class, partial(first_pages.get, number))
            yield Block(CLASS_ROW, draw, keep_with_next=number < min(len(classes) - 1, 10), repeat=(header,))


def draw_classes_header(
    canvas: Canvas, columns: SkillColumns, first_pages: Mapping[int, int], top: float
) -> None:
    columns.draw(top)
    bottom = top + columns.height
    canvas.text(0, bottom - 11, "Page" * bool(first_pages), SMALL_STRONG)
    canvas.text(26, bottom - 11, "Class", SMALL_STRONG)
    canvas.text(columns.left - 4, bottom - 11, "Students", SMALL_STRONG, align=1)
    canvas.rule(0, bottom, columns.right, bottom, INK, 0.8)


def draw_class(
    canvas: Canvas,
    columns: SkillColumns,
    one_class: Handout,
    first_page: Callable[[], int | None],
    top: float,
) -> None:
    canvas.text(0, top + 1, str(first_page() or ""), SMALL_NOTE)
    canvas.text(26, top + 1, canvas.elided(class_title(one_class), SMALL, columns.left - 60), SMALL)
    canvas.text(columns.left - 4, top + 1, f"{len(one_class.students):,}", SMALL, align=1)
    needing = one_class.counts.share_needing[columns.shown]
    shade_cells(columns, needing, top)
    columns.write(top + 1, (str(percent) if percent >= 0 else "–" for percent in percents(needing)), SMALL)
    canvas.rule(0, top + CLASS_ROW, columns.right, top + CLASS_ROW)


def shade_cells(columns: SkillColumns, needing: Floats, top: float) -> None:
    for place, percent in enumerate(percents(needing).tolist()):
        if percent > 0:
            columns.canvas.box(
                columns.x(place) + 0.4, top + 0.4, columns.cell - 0.8, CLASS_ROW - 0.8, shade(percent)
            )


@cache
def shade(percent: int) -> str:
    return blend(QColor(WHITE), QColor(PAPER_FILLS[Level.NOT_YET]), percent / 100).name()
