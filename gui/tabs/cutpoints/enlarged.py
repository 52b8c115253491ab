"""The enlarged histogram, with a control for everything that the mouse can do in it."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QLayout, QSizePolicy, QWidget

from engine.methods.subspace.bands import spare_cutpoint
from engine.methods.subspace.wording import range_words
from gui.plots.histogram_editing import EditableHistogram
from gui.plots.pictures import picture_button
from gui.widgets.basics import ElidedLabel, button, column, label, row, tooltip

KEYS = (
    "In the histogram: Left and Right move the cutpoint, Up and Down choose another, "
    "Insert adds one, Delete removes it, and 1 to 9 select a band's students."
)


def over_tools(plot: QWidget, tools: QLayout) -> QLayout:
    plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    plot.setMinimumHeight(14 * plot.fontMetrics().height())
    layout = column(plot, tools)
    layout.setStretchFactor(plot, 1)
    return layout


class Enlarged(QWidget):
    def __init__(self, plot: EditableHistogram, reset: Callable[[], object]) -> None:
        super().__init__()
        self.plot = plot
        plot.active_changed.connect(self.show_active)
        self.caption, self.in_marks = label(wrap=False), ElidedLabel(role="muted")
        self.value = QDoubleSpinBox(minimum=1, maximum=100, decimals=1, suffix="%")
        self.value.setKeyboardTracking(False)
        self.value.setAccessibleName("Cutpoint, in percent")
        self.value.setToolTip(tooltip(f"A score at the cutpoint belongs above it.\n{KEYS}"))
        self.value.valueChanged.connect(self._move)
        self.caption.setBuddy(self.value)
        self.add = button("Add", plot.add_anywhere, tip="Add a cutpoint (or double-click where you want it)")
        self.delete = button("Delete", plot.delete_active, tip="Delete this cutpoint (Delete)")
        self.reset = button("Reset skill", reset, tip="Go back to the cutpoints that the scan finds")
        self.picture = picture_button(plot)
        tools = row(
            self.caption,
            self.value,
            self.in_marks,
            self.add,
            self.delete,
            self.reset,
            self.picture,
            spacing=6,
        )
        tools.setStretchFactor(self.in_marks, 1)
        self.setLayout(over_tools(plot, tools))

    def show_active(self) -> None:
        plot, cutpoints = self.plot, self.plot.cuts.cutpoints
        self.caption.setText(f"Cutpoint {plot.active + 1}" if len(cutpoints) > 1 else "Cutpoint")
        self.add.setEnabled(spare_cutpoint(plot.distribution, cutpoints) is not None)
        self.delete.setEnabled(bool(cutpoints))
        self.reset.setEnabled(plot.cuts.by_hand)
        for widget in (self.caption, self.value):
            widget.setVisible(bool(cutpoints))
        if not cutpoints:
            self.in_marks.setText("Double-click the histogram to add a cutpoint.")
            return
        cutpoint = cutpoints[plot.active]
        self.in_marks.setText(
            range_words(plot.distribution, cutpoint, None) if plot.distribution.in_marks else ""
        )
        # Setting the same value again would wipe out what is being typed.
        if self.value.value() != round(cutpoint * 100, 1):
            with QSignalBlocker(self.value):
                self.value.setValue(cutpoint * 100)

    def _move(self, percent: float) -> None:
        self.plot.move_active(round(percent / 100, 6))
        self.show_active()
