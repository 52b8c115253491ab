"""The report on a printer or in a PDF file. It touches no widget, so it runs in a worker thread."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF
from PySide6.QtGui import QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtPrintSupport import QPrinter

from engine import __version__
from engine.errors import InputError
from engine.export.handout import Handout
from engine.export.record_of_run import today
from engine.export.report import ClassPage, class_page, overview
from engine.files import replacing
from engine.progress import Progress, portion, silent
from gui.handover.canvas import Canvas
from gui.handover.class_pages import class_pages
from gui.handover.flow import SMALL_NOTE, WIDTH, Page, paginate
from gui.handover.overview_pages import class_blocks, overview_blocks

MARGINS = QMarginsF(36, 32, 36, 28)
FOOTER_HEIGHT = 14
LAYING_OUT = "Laying out the pages"
LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada, QLocale.Country.Mexico)


def write_pdf(path: Path, handout: Handout, progress: Progress = silent) -> None:
    # Made in memory, because Qt does not say when or why writing a file has failed.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setTitle(handout.class_name or "Who needs what")
    pdf.setCreator(f"Skill Profiler {__version__}")
    uses_letter = QLocale.system().territory() in LETTER_COUNTRIES
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if uses_letter else QPageSize.PageSizeId.A4))
    pdf.setPageMargins(MARGINS, QPageLayout.Unit.Point)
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
        pages = lay_out(canvas, handout, height, portion(progress, 0, 0.3))
        ranges = device.pageRanges()
        wanted = [
            number for number in range(1, len(pages) + 1) if ranges.isEmpty() or ranges.contains(number)
        ]
        if not wanted:
            raise InputError(f"Nothing was printed: the report ends at page {len(pages):,}.")
        for done, number in enumerate(wanted):
            progress(0.3 + 0.7 * done / len(wanted), f"Drawing page {number:,} of {len(pages):,}")
            if done and not device.newPage():
                raise InputError(f"Printing stopped at page {number:,}. Check the printer.")
            top = 0.0
            for block in pages[number - 1]:
                block.draw(top)
                top += block.height
            canvas.text(
                0, height + 4, f"Skill Profiler · {handout.analysis.method_title} · {today()}", SMALL_NOTE
            )
            canvas.text(WIDTH, height + 4, f"Page {number:,} of {len(pages):,}", SMALL_NOTE, align=1)
    except BaseException:
        if isinstance(device, QPrinter):
            device.abort()
        raise
    finally:
        painter.end()


def lay_out(canvas: Canvas, handout: Handout, height: float, progress: Progress) -> list[Page]:
    """One class's own file has no overview: its teacher gets only their page."""
    grouping = handout.analysis.grouping
    contents: list[ClassPage] = []
    first_pages: list[int] = []
    pages: list[Page] = []
    for number, one_class in enumerate(handout.classes):
        alive = partial(progress, number / len(handout.classes), LAYING_OUT)
        contents.append(class_page(one_class, alive))
        first_pages.append(len(pages) + 1)
        pages += class_pages(canvas, contents[-1], grouping, height, alive)
    if handout.class_name:
        return pages
    blocks = list(overview_blocks(canvas, handout, overview(handout)))
    if len(contents) > 1:
        blocks += class_blocks(canvas, grouping.skills, contents, first_pages)
    front = paginate(blocks, height)
    first_pages[:] = [first + len(front) for first in first_pages]
    return front + pages
