"""Which pages each printed document has."""

from collections.abc import Callable, Iterator
from functools import partial

from engine.common.progress import Progress, portion
from engine.tables.handout import Handout
from engine.tables.leaders import leaders_summary
from engine.tables.report import ClassPage, PageWording, class_page, overview
from gui.pdf.canvas import Canvas
from gui.pdf.class_pages import ClassPages
from gui.pdf.flow import Page, paginate
from gui.pdf.leaders_pages import leaders_blocks
from gui.pdf.overview_pages import class_blocks, overview_blocks
from gui.pdf.slips import slip_blocks

LAYING_OUT = "Laying out the pages"


def each_class(
    canvas: Canvas, handout: Handout, wording: PageWording, height: float, progress: Progress
) -> Iterator[tuple[ClassPage, list[Page]]]:
    def alive() -> None:
        progress(number / len(handout.classes), LAYING_OUT)

    pages_of = ClassPages(canvas, wording, height, alive)
    for number, each in enumerate(handout.classes):  # noqa: B007
        page = class_page(each, wording, alive)
        yield page, list(pages_of(page))


def class_report(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> list[Page]:
    """A teacher who gets a file of their own gets no overview, and so sees no other class."""
    wording = PageWording(handout)
    classes = list(each_class(canvas, handout, wording, height, progress))
    pages: list[Page] = []
    first_pages: list[int] = []
    if not handout.class_name and not handout.part_name:
        blocks = list(overview_blocks(canvas, handout, wording, overview(handout)))
        if len(classes) > 1:
            blocks += class_blocks(canvas, wording.labels.full, [page for page, _ in classes], first_pages)
        pages += paginate(blocks, height)
    for _, its_pages in classes:
        first_pages.append(len(pages) + 1)
        pages += its_pages
    return pages


def summary(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> list[Page]:
    wording = PageWording(handout)
    return list(
        paginate(leaders_blocks(canvas, wording, leaders_summary(handout, wording, progress)), height)
    )


def school_report(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> list[Page]:
    """A principal gets the school's summary, and then what each of its teachers gets."""
    classes = each_class(canvas, handout, PageWording(handout), height, portion(progress, 0.3, 1))
    front = summary(canvas, handout, height, portion(progress, 0, 0.3))
    return front + [page for _, pages in classes for page in pages]


def slips(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> list[Page]:
    """Each class starts a new page, so that the pile can be shared out before it is cut."""
    wording, pages = PageWording(handout), list[Page]()
    for number, each in enumerate(handout.classes):
        alive = partial(progress, number / len(handout.classes), LAYING_OUT)
        pages += paginate(slip_blocks(canvas, each, wording, alive), height)
    return pages


LAYOUTS: dict[str, Callable[[Canvas, Handout, float, Progress], list[Page]]] = {
    "pages": class_report,
    "slips": slips,
    "summary": summary,
    "school": school_report,
}
