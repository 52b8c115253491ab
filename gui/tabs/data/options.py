"""The choices that apply to a whole file."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from engine.model.layout import Attempt, Layout, Meaning, Role, Shape
from engine.model.source import Source
from engine.reading.results import redetect
from gui.tabs.data.corrector import Corrector
from gui.tabs.data.tables import labelled
from gui.widgets.basics import button, row, tooltip

ENCODINGS = {
    "utf_8": "Unicode (UTF-8)",
    "utf_16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "latin_1": "Western European (ISO)",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}


def drop_down(*texts: str) -> QComboBox:
    box = QComboBox()
    box.addItems(texts)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(10)
    return box


class Options(QWidget):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.corrector = corrector
        self.file, self.sheet, self.attempt = drop_down(), drop_down(), drop_down()
        self.encoding = drop_down(*ENCODINGS.values())
        self.shape = drop_down(*(shape.value for shape in Shape))
        self.turned = QCheckBox("Students are in columns")
        self.header = QSpinBox()
        self.header.setSpecialValueText("None")
        self.header.setKeyboardTracking(False)
        self.blanks = QCheckBox("Empty cells count as wrong")
        self.blanks.setToolTip("Students who were absent, or have no answers at all, stay untested.")
        self.codes = {Meaning.UNKNOWN: QLineEdit(placeholderText="such as 9, 99, M")}
        self.codes[Meaning.WRONG] = QLineEdit(placeholderText="such as x")
        self.file_row = row(
            self.file, button("Remove", corrector.remove_chosen, tip="Take this file out of the stack")
        )
        self.file_row.setStretch(0, 1)

        self.form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(labelled("File", self.file), self.file_row)
        for text, control in (
            ("Sheet", self.sheet),
            ("Encoding", self.encoding),
            ("Shape", self.shape),
            ("", self.turned),
            ("Header row", self.header),
            ("Repeats", self.attempt),
            ("Missing codes", self.codes[Meaning.UNKNOWN]),
            ("Wrong codes", self.codes[Meaning.WRONG]),
            ("", self.blanks),
        ):
            form.addRow(labelled(text, control) if text else "", control)
        self.attempt.setToolTip(
            tooltip("What to do when a student, or a student's answer, is on several rows")
        )
        self._connect()

    def _connect(self) -> None:
        correct, edit = self.corrector.correct, self.corrector.edit
        self.sheet.activated.connect(self._set_sheet)
        self.encoding.activated.connect(
            lambda place: correct(
                "Change the encoding", partial(redetect.with_encoding, list(ENCODINGS)[place])
            )
        )
        self.shape.textActivated.connect(
            lambda text: correct("Change the shape", partial(redetect.with_shape, Shape(text)))
        )
        self.turned.clicked.connect(lambda: correct("Swap rows and columns", redetect.turned_round))
        self.header.valueChanged.connect(
            lambda value: correct(
                "Change the header row", partial(redetect.with_header_row, value - 1 if value else None)
            )
        )
        self.attempt.textActivated.connect(
            lambda text: edit(
                "Change which attempt counts", lambda layout: replace(layout, attempt=Attempt(text))
            )
        )
        self.blanks.clicked.connect(
            lambda wrong: edit(
                "Change how empty cells count", lambda layout: replace(layout, blanks_wrong=wrong), True
            )
        )
        for meaning, field in self.codes.items():
            field.editingFinished.connect(partial(self._set_codes, meaning))

    def show_source(self, source: Source) -> None:
        table, layout, sources = source.table, source.layout, self.corrector.sources
        is_grid = layout.shape is Shape.GRID
        self._fill(
            self.file, self._shown("File", [one.table.title for one in sources]), sources.index(source)
        )
        sheets = [sheet.sheet for sheet in source.sheets]
        self._fill(self.sheet, self._shown("Sheet", sheets), sheets.index(table.sheet) if sheets else -1)
        attempts = list(Attempt) if is_grid else [Attempt.LATEST, Attempt.FIRST]
        self._fill(self.attempt, [attempt.value for attempt in attempts], attempts.index(layout.attempt))
        self.encoding.setCurrentText(ENCODINGS.get(table.encoding, ""))
        self.shape.setCurrentText(layout.shape.value)
        self.turned.setChecked(table.turned)
        self.header.blockSignals(True)
        self.header.setRange(0, table.height)
        self.header.setValue(layout.first_row)
        self.header.blockSignals(False)
        has_answers = bool(layout.columns(Role.ANSWER)) and not layout.columns(Role.SCORE)
        self.blanks.setChecked(has_answers if layout.blanks_wrong is None else layout.blanks_wrong)
        for meaning, field in self.codes.items():
            if not field.isModified():
                field.setText(", ".join(text for text, its in layout.codes.items() if its is meaning))
        self.form.setRowVisible(self.file_row, len(sources) > 1)
        self.form.setRowVisible(self.sheet, len(sheets) > 1)
        self.form.setRowVisible(self.encoding, bool(table.encoding))
        self.form.setRowVisible(self.turned, is_grid)

    def _shown(self, kind: str, names: list[str]) -> list[str]:
        """A file or a sheet may be called after a pupil."""
        numbered = [f"{kind} {place + 1}" for place in range(len(names))]
        return numbered if self.corrector.document.names_hidden else names

    @staticmethod
    def _fill(box: QComboBox, texts: list[str], current: int) -> None:
        if texts != [box.itemText(place) for place in range(box.count())]:
            box.clear()
            box.addItems(texts)
        box.setCurrentIndex(current)

    def _set_sheet(self, place: int) -> None:
        if source := self.corrector.source:
            self.corrector.correct("Change the sheet", partial(redetect.with_sheet, source.sheets[place]))

    def _set_codes(self, meaning: Meaning) -> None:
        field = self.codes[meaning]
        if not field.isModified():
            return
        field.setModified(False)
        typed = dict.fromkeys(
            filter(None, re.split(r"\s*[,;]\s*|(?<=\d)\s+(?=[-\d])", field.text().strip().casefold())),
            meaning,
        )

        def change(layout: Layout) -> Layout:
            return replace(
                layout, codes={text: its for text, its in layout.codes.items() if its is not meaning} | typed
            )

        self.corrector.edit("Change the codes", change, True)
