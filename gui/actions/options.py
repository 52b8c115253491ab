"""The choices that exporting and printing share: who, in which classes, and under what names."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from engine.common.words import counted
from engine.export.catalogue import Export
from engine.pipeline.analysis import Analysis
from engine.tables.filters import Filter
from engine.tables.handout import Handout, hand_out, usual_class_column
from gui.actions.number_formats import number_format
from gui.app.document import Document
from gui.widgets.basics import choice, column, tooltip


class Options(QWidget):
    """Shows only what applies to the export. It works on the analysis and selection that it opened with."""

    def __init__(self, document: Document, analysis: Analysis) -> None:
        super().__init__()
        self.analysis, self.selection = analysis, document.selection
        chosen = len(self.selection)
        self.only_selected = QCheckBox(f"&Only the {counted(chosen, 'selected student')}")
        self.filter, self.only_filtered = document.filter, QCheckBox()
        if self.filter:
            passing = counted(len(self.filter.students), "student")
            self.only_filtered.setText(f"Only the {passing} in the fil&ter, of {len(self.filter.roster):,}")
            self.only_filtered.setToolTip(tooltip(self.filter.in_words))
        self.hide_names = QCheckBox("&Hide names")
        self.hide_names.setChecked(document.names_hidden)
        self.hide_names.setToolTip(
            tooltip("Numbers the students in a secret order, and leaves out what could identify them")
        )
        self.each_class = QCheckBox("One &file for each class")

        roster, usual = analysis.results.roster, usual_class_column(analysis)
        headers = [h for h in roster.columns if h == usual or h not in roster.name_columns]
        self.form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        self.classes = self._columns("C&lass column", "None: all together", headers, usual)
        self.beside = self._columns("&Beside names", "Nothing", headers)
        self.by = (
            self._columns("S&plit by", "Nothing", headers, roster.school_column or usual),
            self._columns("&And by", "Nothing", headers),
        )
        self.setLayout(
            column(self.only_filtered, self.only_selected, self.hide_names, self.each_class, self.form)
        )
        self.only_filtered.setVisible(self.filter is not None)
        self.only_selected.setVisible(chosen > 0)

    def _columns(
        self, caption: str, none: str, headers: Iterable[str], first: str | None = None
    ) -> QComboBox:
        box = choice(caption.replace("&", ""), 22)
        box.addItem(none, None)
        for header in headers:
            box.addItem(header, header)
        box.setCurrentIndex(max(box.findData(first), 0))
        self.form.addRow(caption, box)
        return box

    def offer_for(self, export: Export, may_split: bool = True) -> None:
        has_columns = self.classes.count() > 1
        self.each_class.setVisible(has_columns and may_split and export.for_each_class)
        self.each_class.setEnabled(self.classes.currentData() is not None)
        splits = self.each_class.isChecked() and not self.each_class.isHidden()
        self.form.setRowVisible(self.classes, has_columns and (export.has_pages or splits))
        self.form.setRowVisible(self.beside, has_columns and export.has_pages and export.names_students)
        for box in self.by:
            self.form.setRowVisible(box, has_columns and export.uses_by)

    def _chosen(self, *boxes: QComboBox) -> list[str]:
        headers = (box.currentData() for box in boxes if self.form.isRowVisible(box))
        return list(dict.fromkeys(filter(None, headers)))

    @property
    def splits_files(self) -> bool:
        return self.each_class.isChecked() and not self.each_class.isHidden() and self.each_class.isEnabled()

    @property
    def filter_in_use(self) -> Filter | None:
        return self.filter if self.only_filtered.isChecked() else None

    def handout(self) -> Callable[[], Handout]:
        """The choices as they are now. With many students the handout takes a while, so a job makes it."""
        used = self.filter_in_use
        return partial(
            hand_out,
            self.analysis,
            self.hide_names.isChecked(),
            self.selection if self.only_selected.isChecked() else used.students if used else None,
            next(iter(self._chosen(self.classes)), None),
            self._chosen(*self.by),
            self._chosen(self.beside),
            number_format(),
            used.columns if used else (),
        )
