"""The histograms under every method but subspace clustering. Their lines are the pass marks."""

from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from engine.common.progress import Progress
from engine.methods.subspace.bands import Cutpoints
from engine.methods.subspace.histograms import Distribution, Histogram
from engine.model.grouping import Grouping
from engine.tables.level_basis import bars_and_lines_words, mastered_headline
from engine.tables.level_histograms import LevelStacks, MarkedSkill, score_histogram, stack_levels
from gui.app.document import Document
from gui.plots.histogram_editing import EditableHistogram
from gui.plots.pass_mark_histogram import PassMarkHistogram
from gui.plots.pictures import picture_button
from gui.tabs.cutpoints.enlarged import over_tools
from gui.tabs.cutpoints.page import HistogramsPage
from gui.tabs.pass_marks import PassMarkBox, drop_own_marks, set_pass_mark, with_pass_mark
from gui.widgets.basics import STRETCH, ElidedLabel, button, label, panel, row

STACKING = "stacking levels"
HINT = "Drag a line to change that skill's pass mark. Click a bar or a level to select its students."
KEYS = "In the histogram: Left and Right move the pass mark, and 1 to 4 select a level's students."


@dataclass(frozen=True)
class Wanted:
    """Whose levels the bars should show: a result's, at these pass marks."""

    grouping: Grouping
    pass_marks: tuple[float, ...]


class PassMarksPage(HistogramsPage):
    plot_type = PassMarkHistogram

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._distributions: tuple[Distribution, ...] = ()
        self._histograms: list[Histogram] = []
        self._stacks: list[LevelStacks] = []
        self._stacked: Wanted | None = None
        self._dragged: tuple[str, float] | None = None
        self.for_all = PassMarkBox(document, "Pass mark for all skills", lambda: None)
        self.reset_all = button(
            "Reset all", lambda: drop_own_marks(document), tip="Drop each skill's own mark"
        )
        self.meaning = ElidedLabel(role="muted")
        top = row(label("Pass mark for all skills", wrap=False), self.for_all, self.reset_all, self.meaning)
        top.setStretchFactor(self.meaning, 1)
        self.for_one = PassMarkBox(document, "Pass mark for this skill", lambda: self.skill)
        self.reset = button("Reset skill", self._reset_skill, tip="Go back to the pass mark for all skills")
        caption = label("Pass mark for this skill", wrap=False)
        tools = row(caption, self.for_one, STRETCH, self.reset, picture_button(self.plot), spacing=6)
        self.arrange(top, panel(over_tools(self.plot, tools)), HINT, KEYS)

    def make_plot(self, large: bool) -> EditableHistogram:
        plot = super().make_plot(large)
        plot.level_picked.connect(self._select_level)
        plot.released.connect(self._end_drag)
        return plot

    def show_histograms(self) -> None:
        project, grouping = self.document.project, self.document.grouping
        if self._distributions is not self.distributions:
            self._distributions, self._stacks, self._stacked = self.distributions, [], None
            self._histograms = list(map(score_histogram, self._distributions))
            self.document.jobs.cancel(STACKING)
        # While new levels are found the old ones stay, so that the bars do not flash.
        if grouping is None and not self.document.is_updating:
            self._stacks, self._stacked = [], None
        self.cuts = [
            MarkedSkill.of(skill, histogram, mark, mark != project.pass_mark, stacked)
            for skill, histogram, mark, stacked in zip_longest(
                self.cache.scores.skills, self._histograms, project.pass_marks, self._stacks
            )
        ]
        self.headline.setText(mastered_headline(self._stacks))
        if grouping:
            self.meaning.setText(bars_and_lines_words(grouping))
        self.for_all.show_mark()
        self.reset_all.setEnabled(any(cuts.by_hand for cuts in self.cuts))
        self._stack()

    def enlarge(self, skill: str) -> None:
        super().enlarge(skill)
        self.for_one.show_mark()
        self.reset.setEnabled(self.plot.cuts.by_hand)

    def follow_drag(self, skill: str, cutpoints: Cutpoints, held: int) -> None:
        self._dragged = skill, cutpoints[0]
        super().follow_drag(skill, cutpoints, held)
        self._stack()

    def take_edit(self, skill: str, cutpoints: Cutpoints, action: str, gesture: object) -> None:
        self._dragged = None
        set_pass_mark(self.document, skill, cutpoints[0], gesture)

    def _end_drag(self) -> None:
        self._dragged = None
        self._stack()

    def _stack(self) -> None:
        """One count at a time, each for the marks as they then are, so that figures follow a drag."""
        document, grouping, histograms = self.document, self.document.grouping, self._histograms
        if grouping is None or grouping.scores.shares is not self.cache.scores.shares:
            return
        project = document.project
        wanted = Wanted(
            grouping, (with_pass_mark(project, *self._dragged) if self._dragged else project).pass_marks
        )
        if wanted == self._stacked or document.jobs.is_running(STACKING):
            return

        students = self.students

        def count(progress: Progress) -> list[LevelStacks]:
            return stack_levels(grouping, wanted.pass_marks, students, histograms, progress)

        def show(stacks: list[LevelStacks]) -> None:
            self._stacks, self._stacked = stacks, wanted
            self.redraw()
            if self._dragged:
                self.follow_drag(self._dragged[0], self._dragged[1:], 0)

        document.jobs.start(STACKING, "Counting the levels", count, show)

    def _reset_skill(self) -> None:
        set_pass_mark(self.document, self.skill, self.document.project.pass_mark)

    def _select_level(self, skill: str, level: int) -> None:
        if grouping := self.document.grouping:
            self.document.select(np.flatnonzero(grouping.levels[:, grouping.skills.index(skill)] == level))
