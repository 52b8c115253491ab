"""The settings of subspace clustering, as the Cluster and Cutpoints tabs both show them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QLabel, QSlider, QVBoxLayout, QWidget

from engine.methods.subspace import WITHIN
from engine.methods.subspace.wording import depth_words, width_words
from gui.app.document import Document
from gui.tabs.base import View
from gui.widgets.basics import column, label, row, tooltip

NARROWEST_CHOICE = 150


def change_subspace(document: Document, action: str, gesture: object = None, **changes: Any) -> None:
    """One undo step, which also makes subspace clustering the current method."""
    settings = document.project.settings
    changed = replace(settings, method="subspace", subspace=replace(settings.subspace, **changes))
    document.change_settings(action, changed, gesture)
    catch_up(document)


def catch_up(document: Document) -> None:
    if document.analysis is None and not document.is_updating:
        document.run()


def captioned(caption: QLabel, control: QWidget, name: str, tip: str) -> QVBoxLayout:
    caption.setBuddy(control)
    control.setAccessibleName(name)
    for widget in (caption, control):
        widget.setToolTip(tooltip(tip))
    return column(caption, control, spacing=3)


class ThresholdSlider(QSlider):
    """Sets the subspace setting named `field`, in hundredths. One drag is one undo step."""

    def __init__(self, document: Document, field: str, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(most)
        self.setPageStep(5)
        self.document, self.field = document, field
        self.caption = label(wrap=False)
        self._drag: object = None
        self.sliderPressed.connect(self._begin_drag)
        self.valueChanged.connect(self._apply)

    def show_value(self, share: float, words: str) -> None:
        with QSignalBlocker(self):
            self.setValue(round(share * 100))
        self.caption.setText(words.capitalize())

    def _begin_drag(self) -> None:
        self._drag = object()

    def _apply(self, value: int) -> None:
        gesture = self._drag if self.isSliderDown() else None
        change_subspace(self.document, f"Change the {self.field}", gesture, **{self.field: value / 100})


class SubspaceControls(View):
    def __init__(self, document: Document, side_by_side: bool = False) -> None:
        super().__init__(document)
        self.depth_slider = ThresholdSlider(document, "depth", 50)
        self.width_slider = ThresholdSlider(document, "width", 90)
        self.within = QComboBox()
        self.within.setMinimumWidth(NARROWEST_CHOICE)
        for key, title in WITHIN.items():
            self.within.addItem(title, key)
        self.within.activated.connect(self._choose_within)
        parts = (
            captioned(
                self.depth_slider.caption,
                self.depth_slider,
                "Smallest group, in percent of students",
                "The depth threshold. A valley counts if the peak on each side stands higher by more than "
                "this share of the students. Lower it to cut more skills.",
            ),
            captioned(
                self.width_slider.caption,
                self.width_slider,
                "Smallest distance between groups, in points",
                "The width threshold. A valley counts if its two peaks are more than this many percentage "
                "points apart.",
            ),
            captioned(
                label("Then, on the uncut skills", wrap=False),
                self.within,
                "Clustering on the uncut skills",
                "Students who share every band can be split further by their scores on the other skills.",
            ),
        )
        self.setLayout(row(*parts, spacing=20) if side_by_side else column(*parts))
        # Room for the longest caption, so that a slider keeps its length while it is dragged.
        for slider, words in ((self.depth_slider, depth_words), (self.width_slider, width_words)):
            longest = self.fontMetrics().horizontalAdvance(words(0.505)) + 4
            slider.setMinimumSize(longest, self.within.sizeHint().height())

    def refresh(self) -> None:
        settings = self.document.project.settings.subspace
        self.depth_slider.show_value(settings.depth, depth_words(settings.depth))
        self.width_slider.show_value(settings.width, width_words(settings.width))
        self.within.setCurrentIndex(self.within.findData(settings.within))

    def _choose_within(self) -> None:
        change_subspace(self.document, "Change the clustering within bands", within=self.within.currentData())
