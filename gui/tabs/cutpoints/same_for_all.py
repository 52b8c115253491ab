"""Asks for a school's own cutpoints, to give to every skill."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QLineEdit, QWidget

from engine.common.errors import InputError
from engine.methods.subspace.bands import Cutpoints, band_levels, read_cutpoints
from engine.methods.subspace.wording import percent_range_words, points
from engine.model.levels import LEVEL_WORDS
from gui.widgets.basics import column, label

USUAL = (0.5, 0.8)


class SameForAll(QDialog):
    def __init__(self, parent: QWidget, offered: Cutpoints) -> None:
        super().__init__(parent)
        self.setWindowTitle("Same cutpoints for every skill")
        self.cutpoints: Cutpoints = ()
        self.typed, self.bands, self.problem = QLineEdit(), label(wrap=False), label(role="warning")
        self.typed.setAccessibleName("Cutpoints, in percent")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use = buttons.addButton("Use for every skill", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        question = label("At which percentages do your bands begin?", wrap=False)
        outcome = label(
            "Students who share every band then form a group, with no further clustering.",
            "muted",
            wrap=False,
        )
        layout = column(question, self.typed, self.bands, self.problem, outcome, buttons, margin=14)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.typed.textChanged.connect(self._read)
        self.typed.setText(", ".join(map(points, offered or USUAL)))
        self.typed.selectAll()

    def _read(self, text: str) -> None:
        try:
            self.cutpoints = read_cutpoints(text)
        except InputError as error:
            self.cutpoints = ()
            self.problem.setText(str(error))
        else:
            bands = zip(
                band_levels(self.cutpoints), (0, *self.cutpoints), (*self.cutpoints, None), strict=True
            )
            lines = [
                f"{LEVEL_WORDS[level].capitalize()}: {percent_range_words(low, high)}"
                for level, low, high in bands
            ]
            self.bands.setText("\n".join(lines))
        self.bands.setVisible(bool(self.cutpoints))
        self.problem.setVisible(not self.cutpoints)
        self.use.setEnabled(bool(self.cutpoints))
