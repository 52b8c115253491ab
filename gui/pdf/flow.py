"""Pages as stacks of blocks, each of which knows its height and how to draw itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from gui.pdf.canvas import BASELINE, INK, MUTED, Canvas, Style

WIDTH = 523  # A4 less its margins; other paper is scaled to it
PAD = 4
TITLE, LONG_TITLE, HEADING = Style(20, bold=True), Style(14, bold=True), Style(12, bold=True)
BODY, STRONG, NOTE = Style(9), Style(9, bold=True), Style(9, colour=MUTED)
SMALL, SMALL_STRONG, SMALL_NOTE = Style(8), Style(8, bold=True), Style(8, colour=MUTED)


@dataclass(frozen=True, slots=True)
class Block:
    height: float
    draw: Callable[[float], None]  # given its top
    keep_with_next: bool = False
    # What goes above this block if it is the first on a further page: the table's title and header.
    repeat: Sequence["Block"] = ()


Page = list[Block]


def height_of(blocks: Iterable[Block]) -> float:
    return sum(block.height for block in blocks)


def paginate(blocks: Iterable[Block], height: float) -> Iterator[Page]:
    page: Page = []
    run: list[Block] = []
    used = 0.0
    for block in blocks:
        run.append(block)
        if block.keep_with_next:
            continue
        if page and used + height_of(run) > height:
            yield page
            page = list(run[0].repeat)
            used = height_of(page)
        page += run
        used += height_of(run)
        run = []
    yield page + run


def paragraph(
    canvas: Canvas, text: str, style: Style, above: float = 0, below: float = 0, keep: bool = False
) -> Block:
    lines = canvas.wrapped(text, style, WIDTH, most=12)
    height = above + len(lines) * style.leading + below
    return Block(height, lambda top: canvas.lines(0, top + above, lines, style), keep)


def lines_of(canvas: Canvas, text: str, style: Style, above: float = 0) -> list[Block]:
    """A paragraph of any length, which may run on to another page."""
    lines = canvas.wrapped(text, style, WIDTH)
    return [paragraph(canvas, line, style, above=0 if n else above) for n, line in enumerate(lines)]


def heading(canvas: Canvas, text: str) -> Block:
    return paragraph(canvas, text, HEADING, above=14, below=4, keep=True)


def title_block(canvas: Canvas, title: str, facts: str, test: tuple[str, str]) -> Block:
    """`test` is two lines on the right: its name and date, and its pass mark."""
    return Block(44, partial(draw_title, canvas, title, facts, test), keep_with_next=True)


def draw_title(canvas: Canvas, title: str, facts: str, test: tuple[str, str], top: float) -> None:
    for left, right, style, right_style, down in (
        (title, test[0], TITLE, STRONG, 0),
        (facts, test[1], NOTE, NOTE, 25),
    ):
        right = canvas.elided(right, right_style, WIDTH * 0.48)
        room = WIDTH - 14 - canvas.width(right, right_style)
        if style is TITLE and canvas.width(left, style) > room:
            style, down = LONG_TITLE, 6
        canvas.text(0, top + down, canvas.elided(left, style, room), style)
        canvas.text(
            WIDTH, top + down + (style.size - right_style.size) * BASELINE, right, right_style, align=1
        )
    canvas.rule(0, top + 39, WIDTH, top + 39, INK, 1)
