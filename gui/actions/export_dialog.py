"""The Export dialog, and the questions and jobs that follow it."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QGridLayout,
    QLayout,
    QRadioButton,
    QWidget,
)

from engine.common.progress import Progress
from engine.common.words import counted
from engine.export.catalogue import (
    CSV,
    EXPORTS,
    FOLDER,
    HTML,
    PDF,
    XLSX,
    Export,
    PdfWriter,
    worth_offering,
    write_each_class,
    write_export,
)
from engine.export.file_names import unused_folder
from engine.pipeline.analysis import Analysis
from engine.tables.handout import Handout
from engine.tables.spreadsheet_changes import changed_by_spreadsheets
from gui.actions.clipboard import copy_table
from gui.actions.file_dialogs import ask_folder
from gui.actions.number_formats import formats_on_offer, remember_format
from gui.actions.options import Options
from gui.actions.questions import choose_file, may_replace_files, may_replace_inputs, spared_files
from gui.app.document import Document
from gui.app.jobs import WRITING
from gui.pdf.report import write_pdf
from gui.widgets.basics import STRETCH, button, choice, column, label, row

FILE_KINDS = {
    CSV: "CSV files (*.csv)",
    XLSX: "Excel workbooks (*.xlsx)",
    PDF: "PDF files (*.pdf)",
    HTML: "Web pages (*.html)",
}
CAUTION = "Excel would change “{}” in a CSV file or a paste. The workbook keeps it as it is."
FILTERED = " (filtered)"  # in a file's name, since a CSV has nowhere else to say so
COPY = 2  # a dialog result, beside Qt's Rejected and Accepted


class ExportDialog(QDialog):
    """One choice for each document, and one for all of the tables."""

    def __init__(self, window: QWidget, document: Document, analysis: Analysis) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        on_offer = worth_offering(analysis)
        self.tables, self.format = choice("Table", 16), choice("Format of the table", 22)
        for each in filter(lambda each: each.table, on_offer):
            self.tables.addItem(each.title, each.key)
        self.numbers = formats_on_offer()
        self.format.addItems([f"CSV, numbers like 0{each.decimal_mark}667" for each in self.numbers])
        self.format.addItem("Excel (.xlsx)")
        self.one_table, self.purpose = QRadioButton("O&ne table"), label(role="muted", wrap=False)
        self.documents = {each.key: QRadioButton(each.title) for each in on_offer if not each.table}

        grid = QGridLayout()
        grid.setHorizontalSpacing(20)
        for number, (key, radio) in enumerate(self.documents.items()):
            radio.setAccessibleDescription(EXPORTS[key].purpose)
            grid.addWidget(radio, number, 0)
            grid.addWidget(label(EXPORTS[key].purpose, "muted", wrap=False), number, 1)
        grid.addWidget(self.one_table, len(self.documents), 0)
        grid.addLayout(row(self.tables, self.format, STRETCH), len(self.documents), 1)
        grid.addWidget(self.purpose, len(self.documents) + 1, 1)

        at_risk = changed_by_spreadsheets(analysis)
        usual = self.documents["workbook"] if at_risk else self.one_table
        has_teachers = analysis.teaching and len({group.class_name for group in analysis.teaching.groups}) > 1
        (self.documents["folder"] if has_teachers else usual).setChecked(True)
        self.caution = label(at_risk and CAUTION.format(at_risk), "warning")
        self.options = Options(document, analysis)
        self.copy = button(
            "&Copy", partial(self.done, COPY), tip="Copy the table, to paste into a spreadsheet"
        )
        export = button("&Export…", self.accept, "primary")
        line = QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken)
        buttons = row(self.copy, STRETCH, export, button("Cancel", self.reject))
        layout = column(grid, self.caution, line, self.options, buttons, margin=16, spacing=12)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        export.setDefault(True)

        for box in (self.tables, self.format):
            box.activated.connect(lambda: self.one_table.setChecked(True))
        for box in (self.tables, self.format, self.options.classes):
            box.currentIndexChanged.connect(self._refresh)
        for tick in (self.one_table, *self.documents.values(), self.options.each_class):
            tick.toggled.connect(self._refresh)
        self._refresh()

    @property
    def chosen(self) -> Export:
        ticked = (key for key, radio in self.documents.items() if radio.isChecked())
        return EXPORTS[next(ticked, self.tables.currentData())]

    @property
    def suffix(self) -> str:
        as_workbook = self.chosen.table and self.format.currentIndex() == len(self.numbers)
        return XLSX if as_workbook else self.chosen.suffixes[0]

    def done(self, answer: int) -> None:
        if answer and 0 < self.format.currentIndex() < len(self.numbers):
            remember_format(self.numbers[self.format.currentIndex()])
        super().done(answer)

    def _refresh(self) -> None:
        self.options.offer_for(self.chosen)
        self.purpose.setText(EXPORTS[self.tables.currentData()].purpose)
        self.caution.setVisible(bool(self.caution.text()) and self.suffix == CSV)
        self.copy.setEnabled(self.chosen.table is not None and not self.options.splits_files)


def export(window: QWidget, document: Document) -> None:
    analysis = document.analysis
    if analysis is None:
        return
    dialog = ExportDialog(window, document, analysis)
    answer, options = dialog.exec(), dialog.options
    chosen, suffix, handout, splits_files = (
        dialog.chosen,
        dialog.suffix,
        options.handout(),
        options.splits_files,
    )
    name = chosen.name_for(
        analysis, FILTERED * bool(options.filter_in_use) + suffix, options.hide_names.isChecked()
    )
    dialog.deleteLater()
    if answer == COPY and chosen.table:
        copy_table(document, chosen.table, handout)
    elif answer and suffix == FOLDER:
        export_folder(window, document, chosen, name, handout)
    elif answer and splits_files:
        export_each_class(window, document, chosen, suffix, handout)
    elif answer and (path := choose_file(window, "Export", name, FILE_KINDS[suffix])):
        write_one_file(window, document, chosen, handout, path)


def write_one_file(
    window: QWidget,
    document: Document,
    chosen: Export,
    handout: Callable[[], Handout],
    path: Path,
    pdf: PdfWriter = write_pdf,
) -> None:
    if may_replace_inputs(window, spared_files(document), [path]):
        document.jobs.start(
            WRITING,
            "Exporting",
            lambda progress: write_export(chosen, path, handout(), pdf, progress),
            lambda _: document.notice.emit(f"Exported {path.name} to {path.parent}"),
        )


def export_folder(
    window: QWidget, document: Document, chosen: Export, name: str, handout: Callable[[], Handout]
) -> None:
    parent = ask_folder(window, "Choose where to put the new folder")
    if parent is None:
        return

    def write(progress: Progress) -> Path:
        folder = unused_folder(parent / name)
        write_export(chosen, folder, handout(), write_pdf, progress)
        return folder

    document.jobs.start(
        WRITING, "Exporting", write, lambda folder: document.notice.emit(f"Exported to {folder}")
    )


def export_each_class(
    window: QWidget, document: Document, chosen: Export, suffix: str, make: Callable[[], Handout]
) -> None:
    folder = ask_folder(window, "Choose a folder for the classes' files")
    if folder is None:
        return
    inputs = spared_files(document)

    def list_files(_: Progress) -> tuple[Handout, list[Path], list[Path]]:
        handout = make()
        paths = chosen.class_paths(folder, handout, FILTERED * bool(handout.filtered_by) + suffix)
        return handout, paths, [path for path in paths if os.path.lexists(path)]

    def write(listed: tuple[Handout, list[Path], list[Path]]) -> None:
        handout, paths, existing = listed
        if may_replace_files(window, existing) and may_replace_inputs(window, inputs, existing):
            document.jobs.start(
                WRITING,
                "Exporting",
                partial(write_each_class, chosen, paths, handout, write_pdf),
                lambda _: document.notice.emit(f"Exported {counted(len(paths), 'file')} to {folder}"),
            )

    document.jobs.start(WRITING, "Listing the classes", list_files, write)
