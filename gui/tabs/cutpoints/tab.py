"""The tab itself: it ties the histograms to the document."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QStackedLayout

from engine.common.arrays import NOBODY, Floats, Ints
from engine.methods.subspace import SubspaceCache
from engine.methods.subspace.bands import Cutpoints
from engine.methods.subspace.cuts import SkillCuts, find_cuts, separating_first
from engine.methods.subspace.histograms import Histogram, students_between
from engine.methods.subspace.wording import headline, points
from engine.model.scores import Scores
from gui.app.document import Document
from gui.plots.histogram_editing import EditableHistogram
from gui.tabs.base import View
from gui.tabs.cutpoints.controls import SubspaceControls, captioned, change_subspace
from gui.tabs.cutpoints.enlarged import KEYS, Enlarged
from gui.tabs.cutpoints.grid import HistogramGrid
from gui.tabs.cutpoints.outcome import Outcome
from gui.tabs.cutpoints.same_for_all import SameForAll
from gui.widgets.basics import (
    PAGE_MARGIN,
    STRETCH,
    ElidedLabel,
    button,
    column,
    embolden,
    label,
    panel,
    row,
    tooltip,
)
from gui.widgets.empty_state import EmptyState

COUNTING = "counting"
BIN_WIDTHS = (0.02, 0.05, 0.1, 0.2, 0.25)


class CutpointsTab(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.skill = ""  # the enlarged one
        self._scores: Scores | None = None  # those whose histograms are ready
        self._counting: Scores | None = None
        self._cache: SubspaceCache
        self._cuts: list[SkillCuts] = []
        self._before_click = self._after_click = NOBODY  # the selection
        self._highlighted: dict[EditableHistogram, tuple[Histogram, Ints]] = {}

        self.controls = SubspaceControls(document, side_by_side=True)
        self.bin_width = QComboBox()
        for width in BIN_WIDTHS:
            self.bin_width.addItem(f"{points(width)} points", width)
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

        self.plot = self._make_plot(large=True)
        self.enlarged = Enlarged(self.plot, self._reset_skill)
        self.grid = HistogramGrid(partial(self._make_plot, large=False))
        self.grid.chosen.connect(self._enlarge)
        self.grid.tiles_changed.connect(self.show_selection)
        self.headline = ElidedLabel()
        embolden(self.headline, 1.1)
        hint = ElidedLabel(
            "Drag a line to move it, double-click to add one, or click a bar or band to select its students.",
            "muted",
        )
        hint.setToolTip(tooltip(KEYS))
        middle = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=PAGE_MARGIN)
        middle.addWidget(panel(column(self.headline, self.grid, spacing=4)))
        middle.addWidget(panel(column(hint, self.enlarged, spacing=4)))
        hint.setFixedHeight(self.headline.sizeHint().height())
        middle.setSizes([1000, 1000])
        self.outcome = Outcome(document)
        page = column(top, middle, self.outcome, margin=PAGE_MARGIN, spacing=10)
        page.setStretchFactor(middle, 1)

        self._waiting, self._page = EmptyState(), panel(page)
        self._waiting.say("Working…")
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._waiting)
        self._pages.addWidget(self._page)
        document.started.connect(self._forget_skill)

    def _make_plot(self, large: bool) -> EditableHistogram:
        plot = EditableHistogram(large)
        plot.pressed.connect(self._take_press)
        plot.previewed.connect(self._mirror_drag)
        plot.edited.connect(self._set_by_hand)
        plot.picked.connect(self._select)
        plot.unpicked.connect(self._restore_selection)
        return plot

    def refresh(self) -> None:
        scores, settings = self.document.scores, self.document.project.settings.subspace
        if scores is None or scores is not self._scores:
            self._scores = None
            self._pages.setCurrentWidget(self._waiting)
            self._count(scores)
            return
        self._cuts = separating_first(find_cuts(self._cache, settings))
        self.headline.setText(headline(self._cuts))
        self.bin_width.setCurrentIndex(self.bin_width.findData(settings.bin_width))
        self.reset_all.setEnabled(bool(settings.by_hand))
        self._enlarge(self.skill)
        self._pages.setCurrentWidget(self._page)

    def _count(self, scores: Scores | None) -> None:
        """The one pass over all the students, which is kept off the GUI thread."""

        def show(_: object) -> None:
            self._scores, self._counting = scores, None
            self.refresh()

        if scores and not (scores is self._counting and self.document.jobs.is_running(COUNTING)):
            self._counting, self._cache = scores, SubspaceCache(scores)
            self.document.jobs.start(COUNTING, "Counting the scores", self._cache.distributions, show)

    def _enlarge(self, skill: str) -> None:
        index = next((index for index, cuts in enumerate(self._cuts) if cuts.skill == skill), 0)
        self.skill = self._cuts[index].skill
        self.plot.show_cuts(self._cuts[index])
        self.enlarged.show_active()
        self.grid.show_cuts(self._cuts, index)

    def _forget_skill(self) -> None:
        self.skill = ""
        self.grid.verticalScrollBar().setValue(0)

    def _take_press(self, skill: str) -> None:
        self._enlarge(skill)
        self.plot.setFocus()

    def _mirror_drag(self, skill: str, cutpoints: Cutpoints, held: int) -> None:
        for plot in (self.plot, self.grid.tiles.get(skill)):
            if plot:
                plot.preview(cutpoints)
        self.plot.activate(held)

    def _set_by_hand(self, skill: str, cutpoints: Cutpoints, action: str, gesture: object) -> None:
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
            by_hand = {cuts.skill: dialog.cutpoints for cuts in self._cuts}
            change_subspace(self.document, "Give every skill the same cutpoints", by_hand=by_hand)
        dialog.deleteLater()

    def _choose_bin_width(self) -> None:
        change_subspace(self.document, "Change the bin width", bin_width=self.bin_width.currentData())

    def _capability(self, skill: str) -> Floats:
        assert self._scores
        return self._scores.capability[:, self._scores.skills.index(skill)]

    def _select(self, skill: str, parted_at: Floats | Cutpoints, index: int) -> None:
        self._before_click = self.document.selection
        self.document.select(students_between(self._capability(skill), parted_at, index))
        self._after_click = self.document.selection

    def _restore_selection(self) -> None:
        if self.document.selection is self._after_click:
            self.document.select(self._before_click)

    def show_selection(self) -> None:
        if self._scores is None or self._scores is not self.document.scores:
            return
        selection = self.document.selection
        for plot in (self.plot, *self.grid.tiles.values()):
            histogram, shown = plot.cuts.histogram, self._highlighted.get(plot)
            if shown is None or shown[0] is not histogram or shown[1] is not selection:
                self._highlighted[plot] = histogram, selection
                chosen = self._capability(plot.cuts.skill)[selection]
                plot.show_selected(histogram.counts_among(chosen))
