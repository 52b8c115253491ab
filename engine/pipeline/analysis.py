"""The one entry that the window and the command line both call."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from engine.common.errors import InputError
from engine.common.progress import Progress, portion, silent
from engine.methods.catalogue import METHODS, fit, settings_in_use
from engine.methods.profile_groups import build_grouping, focus_on
from engine.methods.scoring import score
from engine.methods.subspace import SubspaceCache
from engine.model.grouping import Grouping
from engine.model.project import Project
from engine.model.results import Results
from engine.model.scores import Scores
from engine.model.settings import OWN_SCORE
from engine.model.teaching import Allocation, Teaching
from engine.teaching.groups import describe_teaching
from engine.teaching.planning import allocate


@dataclass(frozen=True, eq=False)
class Analysis:
    """A project with all that follows from it. Exports and saves work on one of these."""

    project: Project
    estimate: Grouping  # as the method gave it
    grouping: Grouping  # after the choice of focus skills: the one to show
    allocation: Allocation | None = None  # teaching groups before any hand edit
    teaching: Teaching | None = None  # teaching groups to show
    is_migrated: bool = False  # an earlier release's estimate, which stands until the user runs it again

    @property
    def results(self) -> Results:
        assert self.project.results is not None
        return self.project.results

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading and matching, and what the method has to say."""
        of_q = self.project.q.notes if self.project.q else ()
        return [*(note.text for note in self.results.notes), *of_q, *self.grouping.notes]

    @property
    def method_title(self) -> str:
        method = self.project.settings.method
        if method == "kmeans" and self.estimate.model_name == OWN_SCORE:
            return "Own score against the pass mark"
        return METHODS[method].title + ", refined" * bool(self.estimate.fit)

    def model_holds_for(self, project: Project) -> bool:
        """Other pass marks need no new fit."""
        same_settings = settings_in_use(project.settings) == settings_in_use(self.project.settings)
        return same_settings and same_scores(project, self.project)

    def estimate_holds_for(self, project: Project) -> bool:
        return self.model_holds_for(project) and project.pass_marks == self.project.pass_marks

    def grouping_holds_for(self, project: Project) -> bool:
        return self.estimate_holds_for(project) and project.assessment.focus == self.project.assessment.focus

    def allocation_holds_for(self, project: Project) -> bool:
        return (
            self.estimate_holds_for(project)
            and project.assessment.teaching == self.project.assessment.teaching
        )

    def holds_for(self, project: Project) -> bool:
        return (
            self.grouping_holds_for(project)
            and self.allocation_holds_for(project)
            and project.assessment.hand_edits == self.project.assessment.hand_edits
            and project.results is self.project.results
        )


def same_scores(one: Project, other: Project) -> bool:
    """Whether two projects have the same answers and Q-matrix. Adding a roster changes neither."""
    if one.results is None or other.results is None:
        return False
    same_answers = one.results.shares is other.results.shares and one.q is other.q
    return same_answers and np.array_equal(one.results.maxima, other.results.maxima)


def score_project(project: Project, progress: Progress = silent) -> Scores:
    if project.results is None or project.q is None or not project.can_run:
        raise InputError("No item has a skill yet. Choose or tick a Q-matrix first.")
    scores = score(
        project.results.shares, project.q.used_ticks, project.q.skills, progress, project.results.maxima
    )
    if not scores.tested.any():
        raise InputError(f"{project.results.source}: no student has an answer to an item that has a skill.")
    return scores


def judge(
    project: Project,
    earlier: list[Analysis],
    scores: Scores | None,
    cache: SubspaceCache | None,
    progress: Progress,
) -> Grouping:
    """Everyone's levels at the project's pass marks, from a model that was fitted earlier if one holds."""
    for analysis in earlier:
        if analysis.estimate.basis and analysis.model_holds_for(project):
            return build_grouping(analysis.estimate.basis, analysis.estimate.scores, project.pass_marks)
    scores = scores or score_project(project, portion(progress, 0, 0.05))
    estimate = fit(scores, project.settings, project.pass_marks, portion(progress, 0.05, 1), cache)
    return build_grouping(estimate, scores, project.pass_marks)


def analyse(
    project: Project,
    progress: Progress = silent,
    earlier: Iterable[Analysis] = (),
    scores: Scores | None = None,
    cache: SubspaceCache | None = None,
) -> Analysis:
    """Computes whatever `earlier` analyses and the project's `scores`, if known, do not already supply."""
    earlier = list(earlier)
    known = next((analysis for analysis in earlier if analysis.estimate_holds_for(project)), None)
    estimated = 0 if known else 0.8 if project.assessment.teaching else 1
    estimate = (
        known.estimate if known else judge(project, earlier, scores, cache, portion(progress, 0, estimated))
    )

    if known and known.grouping_holds_for(project):
        analysis = Analysis(project, estimate, known.grouping)
    else:
        analysis = Analysis(project, estimate, focus_on(estimate, project.assessment.focus))
    analysis = replace(analysis, is_migrated=bool(known and known.is_migrated))
    if project.assessment.teaching is None:
        return analysis

    roster = analysis.results.roster
    if known and known.allocation and known.allocation_holds_for(project) and known.results.roster is roster:
        allocation = known.allocation
    else:
        allocation = allocate(estimate, roster, project.assessment.teaching, portion(progress, estimated, 1))
    teaching = describe_teaching(
        allocation, estimate, roster, project.assessment.teaching, project.assessment.hand_edits
    )
    return replace(analysis, allocation=allocation, teaching=teaching)
