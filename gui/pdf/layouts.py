"""Which pages each printed document has."""

from collections.abc import Callable, Iterator

from engine.common.progress import Progress
from engine.tables.handout import Handout
from engine.tables.report import ClassPage, PageWording, class_page, overview
from gui.pdf.canvas import Canvas
from gui.pdf.class_pages import ClassPages
from gui.pdf.flow import Page, paginate
from gui.pdf.overview_pages import class_blocks, overview_blocks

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


LAYOUTS: dict[str, Callable[[Canvas, Handout, float, Progress], list[Page]]] = {"pages": class_report}
