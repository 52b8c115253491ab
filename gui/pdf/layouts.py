"""Which pages each printed document has."""

from collections.abc import Callable, Iterator
from functools import partial

from engine.common.progress import Progress, portion
from engine.tables.handout import Handout
from engine.tables.leaders import leaders_summary
from engine.tables.report import PageWording, overview
from gui.pdf.canvas import Canvas
from gui.pdf.class_pages import ClassPages
from gui.pdf.flow import Page, paginate
from gui.pdf.leaders_pages import leaders_blocks
from gui.pdf.overview_pages import class_blocks, overview_blocks
from gui.pdf.slips import slip_blocks

DRAWING = "Drawing the pages"
MOST_INDEXED = 10_000  # students in a report whose overview gives each class's page number
PagesOf = Callable[[Handout, Callable[[], None]], Iterator[Page]]  # takes a class, and a call that may cancel


def class_by_class(handout: Handout, pages_of: PagesOf, progress: Progress) -> Iterator[tuple[int, Page]]:
    """Each page, with its class's place. Only one class's pages need be in memory at a time."""
    for number, each in enumerate(handout.classes):
        alive = partial(progress, number / len(handout.classes), DRAWING)
        for page in pages_of(each, alive):
            alive()
            yield number, page


def watched(pages: list[Page], progress: Progress) -> Iterator[Page]:
    for number, page in enumerate(pages):
        progress(number / len(pages), DRAWING)
        yield page


def class_report(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> Iterator[Page]:
    """A teacher who gets a file of their own gets no overview, and so sees no other class."""
    wording = PageWording(handout)
    pages_of = ClassPages(canvas, wording, height)
    if handout.class_name or handout.part_name:
        yield from (page for _, page in class_by_class(handout, pages_of, progress))
        return
    blocks = list(overview_blocks(canvas, handout, wording, overview(handout)))
    first_pages: dict[int, int] = {}
    if len(handout.classes) > 1:
        blocks += class_blocks(canvas, wording.labels.full, handout.classes, first_pages)
    front = list(paginate(blocks, height))
    if len(handout.students) > MOST_INDEXED:
        # So many pages, held until they could be numbered, would stall the window's garbage collection.
        yield from watched(front, portion(progress, 0, 0.05))
        yield from (page for _, page in class_by_class(handout, pages_of, portion(progress, 0.05, 1)))
        return
    rest = list(class_by_class(handout, pages_of, portion(progress, 0, 0.4)))
    for number, (place, _) in enumerate(rest, start=len(front) + 1):
        first_pages.setdefault(place, number)
    yield from watched([*front, *(page for _, page in rest)], portion(progress, 0.4, 1))


def summary(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> Iterator[Page]:
    wording = PageWording(handout)
    blocks = leaders_blocks(canvas, wording, leaders_summary(handout, wording, portion(progress, 0, 0.4)))
    return watched(list(paginate(blocks, height)), portion(progress, 0.4, 1))


def school_report(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> Iterator[Page]:
    """A principal gets the school's summary, and then what each of its teachers gets."""
    yield from summary(canvas, handout, height, portion(progress, 0, 0.2))
    pages_of = ClassPages(canvas, PageWording(handout), height)
    yield from (page for _, page in class_by_class(handout, pages_of, portion(progress, 0.2, 1)))


def slips(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> Iterator[Page]:
    """Each class starts a new page, so that the pile can be shared out before it is cut."""
    wording = PageWording(handout)

    def pages_of(one_class: Handout, alive: Callable[[], None]) -> Iterator[Page]:
        return paginate(slip_blocks(canvas, one_class, wording, alive), height)

    return (page for _, page in class_by_class(handout, pages_of, progress))


LAYOUTS: dict[str, Callable[[Canvas, Handout, float, Progress], Iterator[Page]]] = {
    "pages": class_report,
    "slips": slips,
    "summary": summary,
    "school": school_report,
}
