"""Students' slips, several to a page, with lines to cut along."""

from collections.abc import Callable, Iterator

from engine.tables.handout import Handout
from engine.tables.report import PageWording, class_title, lines_of_students, sorted_by_name, whose
from engine.tables.slips import Entry, Slip, slip_of
from gui.pdf.canvas import MUTED, Canvas, Style
from gui.pdf.flow import BODY, NOTE, STRONG, WIDTH, Block

NAME = Style(13, bold=True)
HEADINGS_WIDTH, MARGIN, TOP = 94, 11, 33
MOST_LINES = 12  # of one entry, so that a slip always fits on a page
DASH = 6


def slip_blocks(
    canvas: Canvas, handout: Handout, wording: PageWording, alive: Callable[[], None]
) -> Iterator[Block]:
    """`handout` is one class."""
    place = [*[class_title(handout)] * bool(handout.class_name), *whose(handout)]
    about = canvas.elided(" · ".join(filter(None, [*place, *wording.test])), NOTE, WIDTH)
    for line in sorted_by_name(lines_of_students(handout, wording, alive).values()):
        alive()
        yield slip_block(canvas, slip_of(line, wording), about)


def slip_block(canvas: Canvas, slip: Slip, about: str) -> Block:
    def wrapped(entry: Entry) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
        skills = canvas.wrapped(
            entry.skills, STRONG if entry.why else BODY, WIDTH - HEADINGS_WIDTH, MOST_LINES
        )
        return entry.heading, skills, canvas.wrapped(entry.why, NOTE, WIDTH - HEADINGS_WIDTH, 3)

    entries = list(map(wrapped, slip.entries))
    heights = [(len(skills) + len(why)) * BODY.leading + 3 for _, skills, why in entries]
    height = 2 * MARGIN + TOP + sum(heights)

    def draw(top: float) -> None:
        y = top + MARGIN
        canvas.text(0, y, canvas.elided(slip.name, NAME, WIDTH - 130), NAME)
        canvas.text(WIDTH, y + 3.5, slip.total, STRONG, align=1)
        canvas.text(0, y + 16, about, NOTE)
        y += TOP
        for (heading, skills, why), tall in zip(entries, heights, strict=True):
            canvas.text(0, y, heading, STRONG)
            canvas.lines(HEADINGS_WIDTH, y, skills, STRONG if why else BODY)
            canvas.lines(HEADINGS_WIDTH, y + len(skills) * BODY.leading, why, NOTE)
            y += tall
        cut = top + height
        canvas.rules([(x, cut, x + DASH, cut) for x in range(0, WIDTH - DASH, 3 * DASH)], MUTED, 0.4)

    return Block(height, draw)
