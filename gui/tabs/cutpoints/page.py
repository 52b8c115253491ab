"""What both pages of histograms share: the grid, the enlarged one, and the selection."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSplitter, QStackedLayout, QWidget

from engine.common.arrays import NOBODY, Floats, Ints
from engine.common.progress import Progress
from engine.methods.subspace import SubspaceCache
from engine.methods.subspace.bands import Cutpoints
from engine.methods.subspace.cuts import SkillCuts
from engine.methods.subspace.histograms import Distribution, Histogram, distributions_among, students_between
from engine.model.scores import Scores
from gui.app.document import Document
from gui.plots.histogram_editing import EditableHistogram
from gui.tabs.base import View
from gui.tabs.cutpoints.grid import HistogramGrid
from gui.widgets.basics import PAGE_MARGIN, ElidedLabel, column, embolden, panel, tooltip
from gui.widgets.empty_state import EmptyState


class HistogramsPage(View):
    plot_type = EditableHistogram

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.skill = ""  # the enlarged one
        self.cache: SubspaceCache
        self.students = NOBODY  # those who pass the filter
        self.distributions: tuple[Distribution, ...] = ()  # of their scores
        self.cuts: Sequence[SkillCuts] = []
        self._scores: Scores | None = None  # those whose histograms are ready
        self._counted: Scores | None = None  # those in the cache
        self._before_click = self._after_click = NOBODY  # the selection
        self._highlighted: dict[EditableHistogram, tuple[Histogram, Ints]] = {}
        self.plot = self.make_plot(large=True)
        self.grid = HistogramGrid(partial(self.make_plot, large=False))
        self.grid.chosen.connect(self.enlarge)
        self.grid.tiles_changed.connect(self.show_selection)
        self.headline = ElidedLabel()
        embolden(self.headline, 1.1)
        document.started.connect(self._forget_skill)

    def arrange(self, top: QLayout, enlarged: QWidget, hint_text: str, keys: str) -> None:
        hint = ElidedLabel(hint_text, "muted")
        hint.setToolTip(tooltip(keys))
        middle = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=PAGE_MARGIN)
        middle.addWidget(panel(column(self.headline, self.grid, spacing=4)))
        middle.addWidget(panel(column(hint, enlarged, spacing=4)))
        hint.setFixedHeight(self.headline.sizeHint().height())
        middle.setSizes([1000, 1000])
        page = column(top, middle, spacing=10)
        page.setStretchFactor(middle, 1)
        self._waiting, self._page = EmptyState(), panel(page)
        self._waiting.say("Working…")
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._waiting)
        self._pages.addWidget(self._page)

    def show_histograms(self) -> None:
        """Sets `cuts` and the controls. The scores in `cache` are the document's, and have been counted."""

    def take_edit(self, skill: str, cutpoints: Cutpoints, action: str, gesture: object) -> None:
        """A line was moved, added or deleted."""

    def make_plot(self, large: bool) -> EditableHistogram:
        plot = self.plot_type(large)
        plot.pressed.connect(self._take_press)
        plot.previewed.connect(self.follow_drag)
        plot.edited.connect(self.take_edit)
        plot.picked.connect(self._select)
        plot.unpicked.connect(self._restore_selection)
        return plot

    def refresh(self) -> None:
        scores, students = self.document.scores, self.document.students
        if scores is None or scores is not self._scores or students is not self.students:
            self._scores = None
            self._pages.setCurrentWidget(self._waiting)
            if scores:
                self._count(scores, students)
            return
        self.show_histograms()
        self.enlarge(self.skill)
        self._pages.setCurrentWidget(self._page)

    def _count(self, scores: Scores, students: Ints) -> None:
        """The one pass over all the students, which is kept off the GUI thread."""
        kind, jobs = f"counting for {type(self).__name__}", self.document.jobs
        is_counted = self._counted is scores
        if is_counted and students is self.students and jobs.is_running(kind):
            return
        self.cache = cache = self.document.cache_for(scores)
        self._counted, self.students = scores, students

        def count(progress: Progress) -> tuple[Distribution, ...]:
            return distributions_among(students, scores, cache.distributions(progress), progress)

        def show(distributions: tuple[Distribution, ...]) -> None:
            self._scores, self.distributions = scores, distributions
            self.refresh()

        jobs.start(kind, "Counting the scores", count, show)

    def enlarge(self, skill: str) -> None:
        index = next((index for index, cuts in enumerate(self.cuts) if cuts.skill == skill), 0)
        self.skill = self.cuts[index].skill
        self.plot.show_cuts(self.cuts[index])
        self.grid.show_cuts(self.cuts, index)

    def _forget_skill(self) -> None:
        self.skill = ""
        self.grid.verticalScrollBar().setValue(0)

    def _take_press(self, skill: str) -> None:
        self.enlarge(skill)
        self.plot.setFocus()

    def follow_drag(self, skill: str, cutpoints: Cutpoints, held: int) -> None:
        for plot in (self.plot, self.grid.tiles.get(skill)):
            if plot:
                plot.preview(cutpoints)
        self.plot.activate(held)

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
