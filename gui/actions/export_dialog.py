"""The Export dialog, and the questions and jobs that follow it."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDialog,
    QFrame,
    QGridLayout,
    QLayout,
    QRadioButton,
    QWidget,
)

from engine.common.progress import Progress
from engine.common.words import counted
from engine.export.catalogue import CSV, EXPORTS, PDF, XLSX, Export, PdfWriter, write_each_class, write_export
from engine.pipeline.analysis import Analysis
from engine.tables.handout import Handout
from gui.actions.clipboard import copy_table
from gui.actions.file_dialogs import ask_folder
from gui.actions.options import Options
from gui.actions.questions import choose_file, may_replace_files, may_replace_inputs, spared_files
from gui.app.document import Document
from gui.app.jobs import WRITING
from gui.pdf.report import write_pdf
from gui.widgets.basics import STRETCH, button, column, label, row

FILE_KINDS = {CSV: "CSV files (*.csv)", XLSX: "Excel workbooks (*.xlsx)", PDF: "PDF files (*.pdf)"}
COPY = 2  # a dialog result, beside Qt's Rejected and Accepted


class ExportDialog(QDialog):
    def __init__(self, window: QWidget, document: Document, analysis: Analysis) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self.formats = QButtonGroup(self)
        grid = QGridLayout()
        grid.setHorizontalSpacing(20)
        for number, each in enumerate(EXPORTS.values()):
            if not each.obstacle(analysis):
                choice = QRadioButton(f"{each.title} ({each.suffixes[0]})")
                choice.setChecked(number == 0)
                choice.setAccessibleDescription(each.purpose)
                self.formats.addButton(choice, number)
                grid.addWidget(choice, number, 0)
                grid.addWidget(label(each.purpose, "muted", wrap=False), number, 1)

        self.options = Options(document, analysis)
        self.each_class = QCheckBox("One &file for each class")
        self.copy = button(
            "&Copy", partial(self.done, COPY), tip="Copy the table, to paste into a spreadsheet"
        )
        export = button("&Export…", self.accept, "primary")
        line = QFrame(frameShape=QFrame.Shape.HLine, frameShadow=QFrame.Shadow.Sunken)
        buttons = row(self.copy, STRETCH, export, button("Cancel", self.reject))
        layout = column(grid, line, column(self.options, self.each_class), buttons, margin=16, spacing=14)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        export.setDefault(True)
        self.each_class.setVisible(self.options.classes.count() > 1)
        for changed in (
            self.formats.idToggled,
            self.options.classes.currentIndexChanged,
            self.each_class.toggled,
        ):
            changed.connect(self._refresh)
        self._refresh()

    @property
    def format(self) -> Export:
        return list(EXPORTS.values())[self.formats.checkedId()]

    @property
    def splits_files(self) -> bool:
        return self.each_class.isChecked() and self.options.class_column is not None

    def handout(self) -> Callable[[], Handout]:
        return self.options.handout(by_class=self.splits_files or PDF in self.format.suffixes)

    def _refresh(self) -> None:
        self.each_class.setEnabled(self.options.class_column is not None)
        self.copy.setEnabled(
            self.formats.checkedId() >= 0 and self.format.table is not None and not self.splits_files
        )


def export(window: QWidget, document: Document) -> None:
    analysis = document.analysis
    if analysis is None:
        return
    dialog = ExportDialog(window, document, analysis)
    answer = dialog.exec()
    chosen, handout, splits_files = dialog.format, dialog.handout(), dialog.splits_files
    dialog.deleteLater()
    if answer == COPY and chosen.table:
        copy_table(document, chosen.table, handout)
    elif answer and splits_files:
        export_each_class(window, document, chosen, handout)
    elif answer:
        name = chosen.name_for(analysis, chosen.suffixes[0])
        if path := choose_file(window, "Export", name, FILE_KINDS[Path(name).suffix]):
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


def export_each_class(
    window: QWidget, document: Document, chosen: Export, make: Callable[[], Handout]
) -> None:
    folder = ask_folder(window, "Choose a folder for the classes' files")
    if folder is None:
        return
    inputs = spared_files(document)

    def list_files(_: Progress) -> tuple[Handout, list[Path], list[Path]]:
        handout = make()
        paths = chosen.class_paths(folder, handout, chosen.suffixes[0])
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
