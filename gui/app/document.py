"""The open work: its project and undo history, what follows from it, the filter and the selection."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from engine.common.errors import InputError
from engine.model.project import STANDING, Project
from engine.model.settings import Settings
from gui.app.jobs import JobRunner
from gui.app.undo import Edit, UndoHistory
from gui.app.year import YearKeeper

# These load NumPy, which an empty document does without, so that the window opens sooner.
if TYPE_CHECKING:
    from engine.common.arrays import Ints
    from engine.methods.subspace import SubspaceCache
    from engine.model.grouping import Grouping
    from engine.model.roster import Roster
    from engine.model.scores import Scores
    from engine.pipeline.analysis import Analysis
    from engine.tables.filters import Condition, Filter

INDEXING, SCORING, ANALYSING = "indexing", "scoring", "analysing"
GATHERING = "gathering the standing"


class Document(QObject):
    """Views read its attributes, change it through its methods, and redraw on its signals.

    `scores`, `grouping` and `analysis` are None unless they hold for the project as it is now.
    Every edit starts the work that it calls for in the background. Cancel pauses that until the next `run`.
    """

    changed = Signal()  # the project, a result, the draft, the filter or the hiding of names
    selection_changed = Signal()
    started = Signal()  # other work took the place of the open work
    problem = Signal(str)  # for the banner
    notice = Signal(str)  # good news, for the status bar

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project()
        self.path: Path | None = None  # the project file
        self.serial = 0  # goes up whenever other work is opened
        self.draft: Any = None  # a table that the Data tab needs help to read
        # The last result for each assessment's id and method, current or not.
        self.analyses: dict[tuple[int, str], Analysis] = {}
        self.failure = ""  # why the project as it is now could not be analysed
        self.names_hidden = False
        self.undo_stack = UndoHistory(self, self._turn_over)
        self.jobs = JobRunner(self)
        self.jobs.problem.connect(self.problem)
        self.jobs.stopped_by_user.connect(self._stop_following)
        self.year = YearKeeper(self.jobs, lambda: self.analysis, self._take_others)
        self._scored: tuple[Project, Scores] | None = None
        self._cache: SubspaceCache | None = None
        self._selection: Ints | None = None
        self._filter: Filter | None = None  # None lets everyone through
        self._everyone: Ints | None = None
        self._saved = self.project
        self._following = True

    @property
    def roster(self) -> Roster:
        """The students as views may show them."""
        from engine.model.roster import Roster
        from engine.tables.hidden_names import hidden_roster

        if self.project.results is None:
            return Roster(())
        return hidden_roster(self.project) if self.names_hidden else self.project.results.roster

    @property
    def title(self) -> str:
        """The assessment's, as views may show it."""
        from engine.tables.hidden_names import shown_title

        return shown_title(self.project, self.names_hidden)

    @property
    def filter(self) -> Filter | None:
        return self._filter

    @property
    def students(self) -> Ints:
        """The rows that pass the filter, ascending, which are all that a view may list or count.

        It is the same array for as long as they are the same rows.
        """
        import numpy as np

        if self._filter:
            return self._filter.students
        count = len(self.project.results.roster) if self.project.results else 0
        if self._everyone is None or len(self._everyone) != count:
            self._everyone = np.arange(count)
        return self._everyone

    @property
    def selection(self) -> Ints:
        """Rows of the results, ascending. They all pass the filter."""
        from engine.common.arrays import NOBODY

        return NOBODY if self._selection is None else self._selection

    @property
    def selected_count(self) -> int:
        return 0 if self._selection is None else len(self._selection)

    @property
    def scores(self) -> Scores | None:
        from engine.pipeline.analysis import same_scores

        known = [(analysis.project, analysis.estimate.scores) for analysis in self.analyses.values()]
        known += [self._scored] if self._scored else []
        return next((scores for source, scores in known if same_scores(source, self.project)), None)

    @property
    def last_analysis(self) -> Analysis | None:
        """Of the chosen assessment and method, current or not."""
        return self.analyses.get(key_of(self.project))

    def cache_for(self, scores: Scores) -> SubspaceCache:
        from engine.methods.subspace import SubspaceCache

        if self._cache is None or self._cache.scores is not scores:
            self._cache = SubspaceCache(scores)
        return self._cache

    @property
    def analysis(self) -> Analysis | None:
        last, others = self.last_analysis, tuple(self.analyses.values())
        is_current = last and last.holds_for(self.project)
        return replace(last, project=self.project, others=others) if last and is_current else None

    @property
    def grouping(self) -> Grouping | None:
        last = self.last_analysis
        return last.grouping if last and last.grouping_holds_for(self.project) else None

    @property
    def is_updating(self) -> bool:
        kinds = ANALYSING, GATHERING, *[SCORING] * self._following
        return any(map(self.jobs.is_running, kinds))

    @property
    def wanted(self) -> int:
        """The id of the chosen assessment, or of the standing while that is on its way."""
        return STANDING if self.jobs.is_running(GATHERING) else self.project.chosen

    @property
    def has_unsaved_work(self) -> bool:
        return self.project.results is not None and self.project != self._saved

    def start(self, project: Project, path: Path | None = None, analyses: Iterable[Analysis] = ()) -> None:
        """Begins other work, with a new undo history: new results, an example or a saved project."""
        self.jobs.cancel_all_but_writing()
        self.undo_stack.clear()
        self.serial += 1
        self._cache = None
        self.path, self.draft, self._saved, self._scored = path, None, project, None
        self.analyses = {key_of(analysis.project): analysis for analysis in analyses}
        self.year.forget()
        self._following = True
        self._selection = self._filter = None
        # The window may turn to another tab on `started`, which spares the present one a refresh.
        with QSignalBlocker(self):
            self._show(project)
        self.started.emit()
        self.changed.emit()
        self.selection_changed.emit()

    def mark_saved(self, project: Project, path: Path) -> None:
        self._saved, self.path = project, path
        self.changed.emit()

    def edit(self, label: str, project: Project, gesture: object = None) -> None:
        """One undo step. Successive edits with the same `gesture`, such as a slider's moves, share a step."""
        from engine.pipeline.analysis import with_groups_kept

        if project == self.project:
            return
        shown = self.analysis
        before, after = (with_groups_kept(each, shown) for each in (self.project, project))
        self.undo_stack.make(Edit(label, before, after, gesture))

    def _turn_over(self, left: Project, project: Project, shown: Analysis | None) -> Analysis | None:
        """Undoes or redoes. Returns the result of `left`, unless the project alone would give it again."""
        last = self.analyses.get(key_of(left))
        is_needed = last and (project.results is not left.results or last.is_migrated or last.judged_late)
        self.remember([shown] if shown else [])
        self._show(project)
        return last if last and is_needed and last.estimate_holds_for(left) else None

    def choose(self, assessment_id: int) -> None:
        """Turns every view to another assessment, or to the STANDING. That is no edit, and is not undone."""
        from engine.pipeline.analysis import with_groups_kept
        from engine.pipeline.year import analyse_standing, turned_to

        self.jobs.cancel(GATHERING)
        before = self.project
        if assessment_id == before.chosen:
            self.changed.emit()
        elif assessment_id != STANDING:
            self._turn(turned_to(before, assessment_id, self.analysis))
        else:

            def done(standing: Analysis) -> None:
                if self.project is before:
                    self.remember([*standing.others, standing])
                    self._turn(standing.project)
                else:
                    self.choose(STANDING)

            def failed(message: str) -> None:
                self.problem.emit(message)
                self.changed.emit()

            project, earlier = with_groups_kept(before, self.analysis), list(self.analyses.values())
            work = partial(analyse_standing, project, earlier)
            self.jobs.start(GATHERING, "Finding the current standing", work, done, failed)

    def _turn(self, project: Project) -> None:
        if not self.has_unsaved_work:
            self._saved = project
        self._following = True
        self._show(project)

    def change_settings(self, label: str, settings: Settings, gesture: object = None) -> None:
        self.edit(label, self.project.edited(settings=settings), gesture)

    def adopt(self, analysis: Analysis) -> None:
        """Makes a result computed elsewhere on the open data the current one."""
        self.remember([analysis])
        self.change_settings(f"Use {analysis.method_title}", analysis.project.settings)
        self.run()

    def run(self) -> None:
        self._following, self.failure = True, ""
        self._catch_up()

    def keep_levels(self) -> None:
        """The result is to be handed out, so late or corrected students must change it for nobody else."""
        if analysis := self.analysis:
            self.remember([replace(analysis, is_handed_out=True)])

    def forget_fit(self) -> None:
        """Lets the next run fit everyone afresh: late students too, or a result of an earlier release."""
        from engine.pipeline.analysis import with_groups_kept

        if (shown := self.analysis) and (shown.is_migrated or shown.judged_late):
            self.project = with_groups_kept(self.project, shown)
            self.analyses = {
                key: other for key, other in self.analyses.items() if other.estimate is not shown.estimate
            }

    def set_draft(self, draft: object) -> None:
        self.draft = draft
        self.changed.emit()

    def hide_names(self, hidden: bool) -> None:
        from engine.tables.filters import respelt

        self.names_hidden = hidden
        self._carry_filter(lambda old: respelt(old, self.project, hidden))
        self.changed.emit()

    def set_filter(self, conditions: Sequence[Condition] = ()) -> None:
        """With no conditions, it clears the filter. Raises InputError for one that cannot be shown."""
        from engine.tables.filters import filter_of

        self._filter = filter_of(self.project, self.names_hidden, conditions) if conditions else None
        if self._filter and self.selected_count:
            self._selection = self._filter.keep(self.selection)
        self.changed.emit()
        self.selection_changed.emit()

    def _carry_filter(self, carry: Callable[[Filter], Filter]) -> None:
        try:
            self._filter = self._filter and carry(self._filter)
        except InputError as reason:
            self._filter = None
            self.notice.emit(f"The filter was cleared. {reason}")

    def select(self, students: Ints | Sequence[int] = ()) -> None:
        """With no students, it clears the selection."""
        from engine.common.arrays import distinct_rows

        chosen = distinct_rows(students, len(self.roster))
        self._selection = self._filter.keep(chosen) if self._filter else chosen
        self.selection_changed.emit()

    def _show(self, project: Project) -> None:
        from engine.tables.browsing import indexed
        from engine.tables.filters import filter_of

        before, after = self.project.results, project.results
        same_students = before and after and before.roster.ids == after.roster.ids
        lose_selection = self.selected_count > 0 and not same_students
        if project.chosen != self.project.chosen:
            self.draft = None  # it was for the other assessment
        self.project, self.failure = project, ""
        if lose_selection:
            self._selection = None
        if self._filter and not (before and after and before.roster is after.roster):
            self._carry_filter(lambda old: filter_of(project, self.names_hidden, old.conditions))
            self._selection = self._filter.keep(self.selection) if self._filter else self._selection
        if after and (before is None or before.roster is not after.roster):
            self.jobs.start(INDEXING, "Listing the students", partial(indexed, project), lambda _: None)
        self._catch_up()
        if lose_selection:
            self.selection_changed.emit()

    def _catch_up(self) -> None:
        """Starts the next piece of work that the project needs, and drops any that it no longer does."""
        from engine.pipeline.analysis import analyse, score_project

        project, scores = self.project, self.scores
        self.jobs.cancel(ANALYSING)
        self.jobs.cancel(SCORING)
        if project.can_run and scores is None:
            scoring = partial(score_project, project)
            self.jobs.start(SCORING, "Scoring each skill", scoring, self._take_scores, self._fail)
        elif project.can_run and self._following and self.analysis is None:
            earlier, cache = list(self.analyses.values()), self.cache_for(scores) if scores else None
            analysing = partial(analyse, project, earlier=earlier, scores=scores, cache=cache)
            self.jobs.start(ANALYSING, "Finding groups", analysing, self._take_analysis, self._fail)
        self.changed.emit()

    def _take_scores(self, scores: Scores) -> None:
        self._scored = self.project, scores
        self._catch_up()

    def remember(self, analyses: Iterable[Analysis]) -> None:
        for each in analyses:
            self.analyses[key_of(each.project)] = replace(each, others=()) if each.others else each

    def _take_others(self, analyses: list[Analysis]) -> None:
        self.remember(each for each in analyses if each.project.chosen != self.project.chosen)
        self.changed.emit()

    def _take_analysis(self, analysis: Analysis) -> None:
        self.remember([analysis])
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.failure = message
        self.changed.emit()

    def _stop_following(self) -> None:
        self._following = self._following and self.analysis is not None
        self.changed.emit()


def key_of(project: Project) -> tuple[int, str]:
    return project.chosen, "" if project.shows_standing else project.settings.method
