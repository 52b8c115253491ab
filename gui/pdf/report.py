"""The report on a printer or in a PDF file. It touches no widget, so it runs in a worker thread."""

import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, QLocale, QMarginsF
from PySide6.QtGui import QGuiApplication, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtPrintSupport import QPrinter

from engine import __version__
from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.progress import Progress, silent
from engine.tables.handout import Handout
from engine.tables.record_of_run import pass_mark_words, today
from gui.pdf.canvas import Canvas
from gui.pdf.flow import SMALL_NOTE, WIDTH
from gui.pdf.layouts import LAYOUTS

MARGINS = QMarginsF(36, 32, 36, 28)
FOOTER_HEIGHT = 14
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
        draw_report(pdf, handout, progress, key)
        scratch.write_bytes(buffer.data().data())


def draw_report(device: QPagedPaintDevice, handout: Handout, progress: Progress, key: str = "pages") -> None:
    painter = QPainter()
    if not painter.begin(device):
        raise InputError("The printer did not start. Check that it is switched on, or export a PDF.")
    try:
        dots_per_point = min(device.width(), device.height()) / WIDTH
        canvas, height = Canvas(painter, dots_per_point), device.height() / dots_per_point - FOOTER_HEIGHT
        pages = LAYOUTS[key](canvas, handout, height, progress)
        number, ranges, drawn = 0, device.pageRanges(), 0
        marks = pass_mark_words(handout.analysis.grouping)
        footer = f"Skill Profiler · printed {today()}" + f" · pass mark {marks}" * bool(marks)
        footer = canvas.elided(footer, SMALL_NOTE, WIDTH - 100)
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
            canvas.text(WIDTH, height + 4, f"Page {number:,}", SMALL_NOTE, align=1)
        if not drawn:
            raise InputError(f"Nothing was printed: the report ends at page {number:,}.")
    except BaseException:
        if isinstance(device, QPrinter):
            device.abort()
        raise
    finally:
        painter.end()
