"""The report on a printer or in a PDF file. It touches no widget, so it runs in a worker thread."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF
from PySide6.QtGui import QGuiApplication, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtPrintSupport import QPrinter

from engine import __version__
from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.progress import Progress, portion, silent
from engine.common.words import counted
from engine.tables.handout import Handout
from engine.tables.record_of_run import today
from engine.tables.report import ClassPage, class_page, overview
from gui.pdf.canvas import Canvas
from gui.pdf.class_pages import class_pages
from gui.pdf.flow import SMALL_NOTE, WIDTH, Page, paginate
from gui.pdf.overview_pages import class_blocks, overview_blocks
from gui.pdf.skill_columns import panels

MARGINS = QMarginsF(36, 32, 36, 28)
FOOTER_HEIGHT = 14
USUAL_ROWS = 36  # students on a full page, to estimate progress
LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)


def write_pdf_without_window(key: str, path: Path, handout: Handout, progress: Progress = silent) -> None:
    """Fonts need an application. Linux may have no display, and off screen Windows has no fonts."""
    platform = ["-platform", "offscreen"] * (sys.platform == "linux")
    _application = QGuiApplication.instance() or QGuiApplication(["skillprofiler", *platform])
    write_pdf(key, path, handout, progress)


def write_pdf(
    key: str, path: Path, handout: Handout, progress: Progress = silent, like: QPrinter | None = None
) -> None:
    """`like` gives the paper and the pages that were chosen in a print dialog."""
    # Made in memory, because Qt does not say when or why writing a file has failed.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setTitle(handout.class_name or "Who needs what")
    pdf.setCreator(f"Skill Profiler {__version__}")
    uses_letter = QLocale.system().territory() in LETTER_COUNTRIES
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4))
    pdf.setPageMargins(MARGINS, QPageLayout.Unit.Point)
    if like:
        pdf.setPageLayout(like.pageLayout())
        pdf.setPageRanges(like.pageRanges())
    with replacing(path) as scratch:
        draw_report(pdf, handout, progress)
        scratch.write_bytes(buffer.data().data())


def draw_report(device: QPagedPaintDevice, handout: Handout, progress: Progress) -> None:
    painter = QPainter()
    if not painter.begin(device):
        raise InputError("The printer did not start. Check that it is switched on, or export a PDF.")
    try:
        dots_per_point = min(device.width(), device.height()) / WIDTH
        canvas, height = Canvas(painter, dots_per_point), device.height() / dots_per_point - FOOTER_HEIGHT
        count, pages = lay_out(canvas, handout, height, progress)
        ranges, drawn = device.pageRanges(), 0
        footer = f"Skill Profiler · {handout.analysis.method_title} · {today()}"
        for number, page in enumerate(pages, start=1):
            if not ranges.isEmpty() and not ranges.contains(number):
                continue
            if drawn and not device.newPage():
                raise InputError(f"Printing stopped at page {number:,}. Check the printer.")
            drawn, top = drawn + 1, 0.0
            for block in page:
                block.draw(top)
                top += block.height
            canvas.text(0, height + 4, footer, SMALL_NOTE)
            canvas.text(WIDTH, height + 4, f"Page {number:,} of {count:,}", SMALL_NOTE, align=1)
        if not drawn:
            raise InputError(f"Nothing was printed: the report ends at page {count:,}.")
    except BaseException:
        if isinstance(device, QPrinter):
            device.abort()
        raise
    finally:
        painter.end()


def lay_out(
    canvas: Canvas, handout: Handout, height: float, progress: Progress
) -> tuple[int, Iterator[Page]]:
    """The number of pages, and the pages. Classes are laid out twice, first only to number their pages."""
    grouping = handout.analysis.grouping
    per_panel = sum(max(len(each.students) / USUAL_ROWS, 1) for each in handout.classes)
    counting = PageCounter(
        portion(progress, 0, 0.3), "Laying out the pages", per_panel * len(panels(len(grouping.skills)))
    )

    def pages_of(page: ClassPage, counter: PageCounter) -> Iterator[Page]:
        return counter.watch(class_pages(canvas, page, grouping, height, counter.report))

    summaries, first_pages = [], []
    for each in handout.classes:
        page = class_page(each, counting.report)
        summaries.append(replace(page, sections=()))
        first_pages.append(counting.pages + 1)
        deque(pages_of(page, counting), maxlen=0)

    front: list[Page] = []
    if not handout.class_name:  # the teacher who gets one class's own file gets only their page
        blocks = list(overview_blocks(canvas, handout, overview(handout)))
        if len(summaries) > 1:
            blocks += class_blocks(canvas, grouping.skills, summaries, first_pages)
        front += paginate(blocks, height)
        first_pages[:] = [first + len(front) for first in first_pages]

    count = len(front) + counting.pages
    drawing = PageCounter(portion(progress, 0.3, 1), f"Drawing {counted(count, 'page')}", count)
    rest = (page for each in handout.classes for page in pages_of(class_page(each, drawing.report), drawing))
    return count, chain(drawing.watch(front), rest)


@dataclass
class PageCounter:
    progress: Progress
    step: str
    expected: float
    pages: int = 0

    def report(self) -> None:
        self.progress(min(self.pages / self.expected, 1), self.step)

    def watch(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            self.pages += 1
            self.report()
            yield page
