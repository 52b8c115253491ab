"""The choices that exporting and printing share: who, in which classes, and under what names."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from engine.common.words import counted
from engine.pipeline.analysis import Analysis
from engine.tables.handout import Handout, hand_out, usual_class_column
from gui.app.document import Document
from gui.widgets.basics import STRETCH, column, label, row, tooltip


class Options(QWidget):
    """A dialog works on the analysis and selection that it opened with."""

    def __init__(self, document: Document, analysis: Analysis) -> None:
        super().__init__()
        self.analysis, self.selection = analysis, document.selection
        chosen = len(self.selection)
        self.only_selected = QCheckBox(f"&Only the {counted(chosen, 'selected student')}")
        self.hide_names = QCheckBox("&Hide names")
        self.hide_names.setChecked(document.names_hidden)
        self.hide_names.setToolTip(
            tooltip("Numbers the students, and leaves out columns that could identify them")
        )

        self.classes = QComboBox(minimumContentsLength=18)
        self.classes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.classes.setAccessibleName("The column that holds the classes")
        self.classes.addItem("None: all together", None)
        roster = analysis.results.roster
        usual = usual_class_column(analysis)
        for header in roster.columns:
            if header == usual or header not in roster.name_columns:
                self.classes.addItem(header, header)
        self.classes.setCurrentIndex(max(self.classes.findData(usual), 0))
        caption = label("C&lass column", wrap=False)
        caption.setBuddy(self.classes)
        self.class_row = row(caption, self.classes, STRETCH)

        self.setLayout(column(self.only_selected, self.hide_names, self.class_row))
        self.only_selected.setVisible(chosen > 0)
        for widget in (caption, self.classes):
            widget.setVisible(self.classes.count() > 1)

    @property
    def class_column(self) -> str | None:
        return self.classes.currentData()

    def handout(self, by_class: bool = True) -> Callable[[], Handout]:
        """The choices as they are now. With many students the handout takes a while, so a job makes it."""
        selection = self.selection if self.only_selected.isChecked() else None
        class_column = self.class_column if by_class else None
        return partial(hand_out, self.analysis, self.hide_names.isChecked(), selection, class_column)
