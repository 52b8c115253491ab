"""Printing class pages, slips or the leaders' summary."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QPageLayout
from PySide6.QtPrintSupport import QAbstractPrintDialog, QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QLayout, QRadioButton, QWidget

from engine.export.catalogue import EXPORTS, PDF, Export
from engine.pipeline.analysis import Analysis
from gui.actions.export_dialog import FILE_KINDS, write_one_file
from gui.actions.options import Options
from gui.actions.questions import choose_file
from gui.app.document import Document
from gui.app.jobs import WRITING
from gui.pdf.report import MARGINS, draw_report, write_pdf
from gui.widgets.basics import STRETCH, button, column, row

NOT_YET_NAMED = "FILE:"  # Windows' print dialog leaves the asking to whoever prints


class PrintOptionsDialog(QDialog):
    def __init__(self, window: QWidget, document: Document, analysis: Analysis) -> None:
        super().__init__(window)
        self.setWindowTitle("Print")
        self.options = Options(document, analysis)
        self.documents = {
            key: QRadioButton(each.title) for key, each in EXPORTS.items() if PDF in each.suffixes
        }
        for radio in self.documents.values():
            radio.toggled.connect(lambda: self.options.offer_for(self.chosen, may_split=False))
        self.documents["pages"].setChecked(True)
        go_on = button("&Print…", self.accept, "primary")
        buttons = row(STRETCH, go_on, button("Cancel", self.reject))
        layout = column(
            row(*self.documents.values(), STRETCH, spacing=16), self.options, buttons, margin=16, spacing=14
        )
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        go_on.setDefault(True)

    @property
    def chosen(self) -> Export:
        return EXPORTS[next((key for key, radio in self.documents.items() if radio.isChecked()), "pages")]


def print_report(window: QWidget, document: Document) -> None:
    analysis = document.analysis
    if analysis is None:
        return
    dialog = PrintOptionsDialog(window, document, analysis)
    accepted, pages, handout = dialog.exec(), dialog.chosen, dialog.options.handout()
    dialog.deleteLater()
    printer = choose_printer(window) if accepted else None
    if printer is None:
        return
    if printer.outputFileName():
        # "Print to file" is an export, and gets the same care.
        path: Path | None = Path(printer.outputFileName())
        if printer.outputFileName() == NOT_YET_NAMED:
            path = choose_file(window, "Print to file", pages.name_for(analysis, ".pdf"), FILE_KINDS[".pdf"])
        if path:
            write_one_file(window, document, pages, handout, path, partial(write_pdf, like=printer))
        return
    document.jobs.start(
        WRITING,
        "Printing",
        lambda progress: draw_report(printer, handout(), progress, pages.key),
        lambda _: document.notice.emit("Sent the pages to the printer"),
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
