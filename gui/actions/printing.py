"""Printing the report."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QPageLayout
from PySide6.QtPrintSupport import QAbstractPrintDialog, QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from engine.export.catalogue import EXPORTS
from engine.pipeline.analysis import Analysis
from gui.actions.export_dialog import FILE_KINDS, write_one_file
from gui.actions.options import Options
from gui.actions.questions import choose_file
from gui.app.document import Document
from gui.app.jobs import WRITING
from gui.pdf.report import MARGINS, draw_report, write_pdf
from gui.widgets.basics import STRETCH, button, column, label, row

NOT_YET_NAMED = "FILE:"  # Windows' print dialog leaves the asking to whoever prints


class PrintOptionsDialog(QDialog):
    def __init__(self, window: QWidget, document: Document, analysis: Analysis) -> None:
        super().__init__(window)
        self.setWindowTitle("Print")
        self.options = Options(document, analysis)
        self.options.offer_for(EXPORTS["pages"], may_split=False)
        go_on = button("&Print…", self.accept, "primary")
        purpose = label("An overview, then a page for each class with its groups and needs.", wrap=False)
        buttons = row(STRETCH, go_on, button("Cancel", self.reject))
        layout = column(purpose, self.options, buttons, margin=16, spacing=14)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        go_on.setDefault(True)


def print_report(window: QWidget, document: Document) -> None:
    analysis = document.analysis
    if analysis is None:
        return
    dialog = PrintOptionsDialog(window, document, analysis)
    accepted, handout = dialog.exec(), dialog.options.handout()
    dialog.deleteLater()
    printer = choose_printer(window) if accepted else None
    if printer is None:
        return
    if printer.outputFileName():
        # "Print to file" is an export, and gets the same care.
        pages = EXPORTS["pages"]
        path: Path | None = Path(printer.outputFileName())
        if printer.outputFileName() == NOT_YET_NAMED:
            path = choose_file(window, "Print to file", pages.name_for(analysis, ".pdf"), FILE_KINDS[".pdf"])
        if path:
            write_one_file(window, document, pages, handout, path, partial(write_pdf, like=printer))
        return
    document.jobs.start(
        WRITING,
        "Printing",
        lambda progress: draw_report(printer, handout(), progress),
        lambda _: document.notice.emit("Sent the report to the printer"),
    )


def choose_printer(window: QWidget) -> QPrinter | None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Who needs what")
    printer.setPageMargins(MARGINS, QPageLayout.Unit.Point)
    dialog = QPrintDialog(printer, window)
    dialog.setOption(QAbstractPrintDialog.PrintDialogOption.PrintPageRange)
    accepted = dialog.exec()
    dialog.deleteLater()
    return printer if accepted else None
