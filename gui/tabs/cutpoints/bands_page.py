"""The histograms under subspace clustering, whose lines are its cutpoints."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox

from engine.methods.subspace.bands import Cutpoints
from engine.methods.subspace.cuts import find_cuts, separating_first
from engine.methods.subspace.histograms import Histogram, histogram_of
from engine.methods.subspace.wording import headline, percent
from gui.app.document import Document
from gui.tabs.cutpoints.controls import SubspaceControls, captioned, change_subspace
from gui.tabs.cutpoints.enlarged import KEYS, Enlarged
from gui.tabs.cutpoints.page import HistogramsPage
from gui.tabs.cutpoints.same_for_all import SameForAll
from gui.widgets.basics import STRETCH, button, column, label, row

BIN_WIDTHS = (0.02, 0.05, 0.1, 0.2, 0.25)
HINT = "Drag a line to move it, double-click to add one, or click a bar or band to select its students."


class BandsPage(HistogramsPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._bars: dict[str, Histogram] = {}
        self._bars_of: object = None
        self.controls = SubspaceControls(document, side_by_side=True)
        self.bin_width = QComboBox()
        for width in BIN_WIDTHS:
            self.bin_width.addItem(percent(width), width)
        self.bin_width.activated.connect(self._choose_bin_width)
        bin_tip = "The range of scores in one bar. A bar is never narrower than one possible score."
        self.same_for_all = button(
            "Same for all…", self._ask_same_for_all, tip="Give every skill your school's own bands"
        )
        self.reset_all = button("Reset all", self._reset_all, tip="Drop every cutpoint that was set by hand")
        top = row(
            self.controls,
            captioned(label("Bin width", wrap=False), self.bin_width, "Bin width", bin_tip),
            STRETCH,
            spacing=20,
        )
        for_all = row(self.same_for_all, self.reset_all, spacing=6)
        top.addLayout(column(STRETCH, for_all, spacing=0))
        self.enlarged = Enlarged(self.plot, self._reset_skill)
        self.arrange(top, self.enlarged, HINT, KEYS)

    def show_histograms(self) -> None:
        settings = self.document.project.settings.subspace
        analysis = self.document.analysis
        named = (analysis and analysis.estimate.band_levels) or {}
        found = separating_first(find_cuts(self.cache, settings))
        self.cuts = [replace(cuts, band_levels=named.get(cuts.skill, ())) for cuts in found]
        if self.document.filter:
            # The lines stay everyone's, and so the valleys that they came from are not in these bars.
            bars = self._filtered_bars(settings.bin_width)
            self.cuts = [replace(cuts, histogram=bars[cuts.skill], valleys=()) for cuts in self.cuts]
        self.headline.setText(headline(self.cuts))
        self.bin_width.setCurrentIndex(self.bin_width.findData(settings.bin_width))
        self.reset_all.setEnabled(bool(settings.by_hand))

    def _filtered_bars(self, bin_width: float) -> dict[str, Histogram]:
        if self._bars_of != (self.distributions, bin_width):
            self._bars_of = self.distributions, bin_width
            made = (histogram_of(each, bin_width).as_drawn for each in self.distributions)
            self._bars = dict(zip(self.cache.scores.skills, made, strict=True))
        return self._bars

    def enlarge(self, skill: str) -> None:
        super().enlarge(skill)
        self.enlarged.show_active()

    def take_edit(self, skill: str, cutpoints: Cutpoints, action: str, gesture: object) -> None:
        by_hand = {**self.document.project.settings.subspace.by_hand, skill: cutpoints}
        change_subspace(self.document, action, gesture, by_hand=by_hand)

    def _reset_skill(self) -> None:
        by_hand = self.document.project.settings.subspace.by_hand
        others = {skill: cutpoints for skill, cutpoints in by_hand.items() if skill != self.skill}
        change_subspace(self.document, "Reset a skill", by_hand=others)

    def _reset_all(self) -> None:
        change_subspace(self.document, "Reset all cutpoints", by_hand={})

    def _ask_same_for_all(self) -> None:
        dialog = SameForAll(self, self.plot.cuts.cutpoints if self.plot.cuts.by_hand else ())
        if dialog.exec():
            by_hand = {cuts.skill: dialog.cutpoints for cuts in self.cuts}
            change_subspace(self.document, "Give every skill the same cutpoints", by_hand=by_hand)
        dialog.deleteLater()

    def _choose_bin_width(self) -> None:
        change_subspace(self.document, "Change the bin width", bin_width=self.bin_width.currentData())
