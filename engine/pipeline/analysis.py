"""The one entry that the window and the command line both call."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from engine.common.arrays import Ints
from engine.common.errors import InputError
from engine.common.progress import Progress, portion, silent
from engine.common.words import counted
from engine.history.people import identify
from engine.history.standing import TITLE, standing_grouping
from engine.history.track import Year, follow
from engine.methods.catalogue import METHODS, fit, settings_in_use
from engine.methods.late import with_focus_kept, with_late_students, with_levels_from
from engine.methods.profile_groups import build_grouping, focus_on
from engine.methods.refinement import on_known_items
from engine.methods.scoring import score
from engine.methods.subspace import SubspaceCache
from engine.model.assessment import Assessment
from engine.model.fitted import DinaModel
from engine.model.grouping import Grouping
from engine.model.project import Project
from engine.model.results import Results
from engine.model.scores import Scores
from engine.model.settings import OWN_SCORE
from engine.model.teaching import Allocation, KeptGroups, Teaching
from engine.pipeline.kept_groups import allocation_for
from engine.pipeline.kept_levels import unchanged_rows
from engine.pipeline.same_paper import first_sitting
from engine.qmatrix.prerequisites import prerequisites_of, same_prerequisites
from engine.teaching.groups import describe_teaching


@dataclass(frozen=True, eq=False)
class Analysis:
    """A project with all that follows from it. Exports and saves work on one of these."""

    project: Project
    estimate: Grouping  # as the method gave it
    grouping: Grouping  # after the choice of focus skills: the one to show
    allocation: Allocation | None = None  # teaching groups before any hand edit
    teaching: Teaching | None = None  # teaching groups to show
    is_migrated: bool = False  # an earlier release's estimate, which stands until the user runs it again
    is_handed_out: bool = False  # so late or corrected students must change nothing for the others
    judged_late: int = 0  # students whose answers the model was not fitted to
    # What is known of the project's other assessments, current or not, for what looks across the year.
    others: tuple["Analysis", ...] = field(default=(), metadata={"saved": False})

    @property
    def results(self) -> Results:
        assert self.project.results is not None
        return self.project.results

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading and matching, and what the method has to say."""
        of_q = self.project.q.notes if self.project.q else ()
        late = f"Judged with no new fit, being late or corrected: {counted(self.judged_late, 'student')}."
        said = [*(note.text for note in self.results.notes), *of_q, *self.grouping.notes]
        return said + [late] * bool(self.judged_late)

    @property
    def misfit_words(self) -> str:
        return self.misfits_among(None)

    def misfits_among(self, students: Ints | None) -> str:
        misfits = self.allocation.misfits if self.allocation else ()
        count = len(misfits) if students is None else int(np.isin(misfits, students).sum())
        return (
            f"{counted(count, 'student')} no longer fit{'s' * (count == 1)} their teaching group"
            if count
            else ""
        )

    @property
    def method_title(self) -> str:
        method = self.project.settings.method
        if self.project.shows_standing:
            return TITLE
        if method == "kmeans" and self.estimate.model_name == OWN_SCORE:
            return "Own score against the pass mark"
        return METHODS[method].title + ", refined" * bool(self.estimate.fit)

    def model_holds_for(self, project: Project) -> bool:
        """Other pass marks need no new fit."""
        return same_method(project, self.project) and same_scores(project, self.project)

    def estimate_holds_for(self, project: Project) -> bool:
        return self.model_holds_for(project) and project.pass_marks == self.project.pass_marks

    def grouping_holds_for(self, project: Project) -> bool:
        return self.estimate_holds_for(project) and project.assessment.focus == self.project.assessment.focus

    def rows_that_stand(self, project: Project) -> Ints | None:
        """`unchanged_rows`, if it was handed out and only late or corrected students have come since."""
        then = self.project
        is_alike = then.chosen == project.chosen and same_method(then, project)
        if self.is_handed_out and is_alike and then.pass_marks == project.pass_marks:
            return unchanged_rows(then.assessment, project.assessment)
        return None

    def follows_kept(self, project: Project) -> bool:
        """Whether its teaching groups came from the project's kept ones, or are those."""
        kept = project.assessment.kept_groups
        return kept is self.project.assessment.kept_groups or (
            kept is not None and kept.allocation is self.allocation
        )

    def allocation_holds_for(self, project: Project) -> bool:
        plan = project.assessment.teaching
        same_plan = plan == self.project.assessment.teaching and (plan is None or self.follows_kept(project))
        return self.estimate_holds_for(project) and same_plan

    def holds_for(self, project: Project) -> bool:
        return (
            self.grouping_holds_for(project)
            and self.allocation_holds_for(project)
            and project.assessment.hand_edits == self.project.assessment.hand_edits
            and project.results is self.project.results
        )


def same_method(one: Project, other: Project) -> bool:
    """Whether all that goes into a fit is the same, apart from the scores."""
    same_theory = one.expected == other.expected and same_prerequisites(one, other)
    return same_theory and settings_in_use(one.settings) == settings_in_use(other.settings)


def same_scores(one: Project, other: Project) -> bool:
    """Whether two projects have the same answers, Q-matrix and prerequisites. A roster changes none."""
    if one.results is None or other.results is None:
        return False
    same_answers = one.results.shares is other.results.shares and one.q is other.q
    return (
        same_answers
        and np.array_equal(one.results.maxima, other.results.maxima)
        and same_prerequisites(one, other)
    )


def score_project(project: Project, progress: Progress = silent) -> Scores:
    if project.results is None or project.q is None or not project.can_run:
        raise InputError("No item has a skill yet. Choose or tick a Q-matrix first.")
    scores = score(
        project.results.shares,
        project.q.used_ticks,
        project.q.skills,
        progress,
        project.results.maxima,
        prerequisites_of(project),
    )
    if not scores.tested.any():
        raise InputError(f"{project.results.source}: no student has an answer to an item that has a skill.")
    return scores


def analyse(
    project: Project,
    progress: Progress = silent,
    earlier: Iterable[Analysis] = (),
    scores: Scores | None = None,
    cache: SubspaceCache | None = None,
) -> Analysis:
    """Computes whatever `earlier` analyses and the project's `scores`, if known, do not already supply."""
    earlier, assessment = list(earlier), project.assessment
    known = next((analysis for analysis in earlier if analysis.estimate_holds_for(project)), None)
    judged = 0 if known else 0.8 if assessment.teaching else 1
    analysis, is_late = known, False
    if analysis is None:
        analysis, is_late = judge(project, earlier, scores, cache, portion(progress, 0, judged))
    holds = analysis.grouping_holds_for(project)
    grouping = analysis.grouping if holds else focus_on(analysis.estimate, assessment.focus)
    analysis = replace(
        analysis, project=project, grouping=grouping, allocation=None, teaching=None, others=()
    )
    if assessment.teaching is None:
        return analysis

    estimate, roster = analysis.estimate, analysis.results.roster
    if known and known.allocation and known.allocation_holds_for(project) and known.results.roster is roster:
        allocation = known.allocation
    else:
        allocation = allocation_for(assessment, estimate, is_late, portion(progress, judged, 1))
    teaching = describe_teaching(allocation, estimate, roster, assessment.teaching, assessment.hand_edits)
    return replace(analysis, allocation=allocation, teaching=teaching, is_handed_out=True)


def judge(
    project: Project,
    earlier: list[Analysis],
    scores: Scores | None,
    cache: SubspaceCache | None,
    progress: Progress,
) -> tuple[Analysis, bool]:
    """Everyone's levels, with no new fit where that can be spared, and whether the earlier levels stand."""
    marks, focus = project.pass_marks, project.assessment.focus
    if project.shows_standing:
        year = year_of(project, analyse_each(project, earlier, portion(progress, 0, 0.5)))
        require_current(project.assessment, year)
        track = follow(year, range(len(year.groupings)), portion(progress, 0.5, 1), with_before=False)
        estimate = standing_grouping(
            year, track, scores or score_project(project), marks, portion(progress, 1, 1)
        )
        return Analysis(project, estimate, focus_on(estimate, focus)), False
    for analysis in earlier:
        if analysis.estimate.basis and analysis.model_holds_for(project):
            estimate = build_grouping(analysis.estimate.basis, analysis.estimate.scores, marks)
            return replace(
                analysis, project=project, estimate=estimate, grouping=focus_on(estimate, focus)
            ), False
    scores = scores or score_project(project, portion(progress, 0, 0.05))
    progress = portion(progress, 0.05, 1)

    def afresh() -> Grouping:
        if known := yardstick(project, scores, earlier, progress):
            return build_grouping(on_known_items(known, scores, progress), scores, marks)
        return build_grouping(
            fit(scores, project.settings, marks, progress, cache, project.expected), scores, marks
        )

    for analysis in earlier:
        if (rows := analysis.rows_that_stand(project)) is not None:
            return with_latecomers(analysis, project, rows, scores, afresh, progress), True
    estimate = afresh()
    return Analysis(project, estimate, focus_on(estimate, focus)), False


def require_current(standing: Assessment, year: Year) -> None:
    """The year's levels would otherwise be laid over other students or skills."""
    assert standing.results and standing.q
    if (len(standing.results.roster), standing.q.skills) != (year.people.count, year.skills):
        raise InputError("The current standing is out of date. Choose a test, and then the standing again.")


def yardstick(
    project: Project, scores: Scores, earlier: list[Analysis], progress: Progress
) -> DinaModel | None:
    """The all-or-nothing model of the first time that this paper was sat, if the method is the same."""
    first = first_sitting(project)
    if first is None or project.expected or not same_method(then := project.choosing(first.id), project):
        return None
    found = next((each for each in earlier if each.model_holds_for(then)), None)
    model = (found or analyse(then.edited(teaching=None), portion(progress, 0, 0), earlier)).estimate.model
    answered = np.flatnonzero(scores.q.any(axis=1) & ~np.isnan(scores.shares).all(axis=0))
    return model if isinstance(model, DinaModel) and np.array_equal(model.items, answered) else None


def analyse_each(project: Project, earlier: list[Analysis], progress: Progress = silent) -> list[Analysis]:
    """Every assessment that can be run."""
    runnable = [then for each in project.assessments if (then := project.choosing(each.id)).can_run]
    return [
        next(
            (known for known in earlier if known.project.chosen == then.chosen and known.holds_for(then)),
            None,
        )
        or analyse(then, portion(progress, n / len(runnable), (n + 1) / len(runnable)), earlier)
        for n, then in enumerate(runnable)
    ]


def year_of(project: Project, analyses: Iterable[Analysis]) -> Year:
    people, estimates = (
        identify(project.assessments),
        {each.project.chosen: each.estimate for each in analyses},
    )
    return Year(people, tuple(estimates.get(each.id) for each in people.assessments))


def with_latecomers(
    before: Analysis,
    project: Project,
    rows: Ints,
    scores: Scores,
    afresh: Callable[[], Grouping],
    progress: Progress,
) -> Analysis:
    late, focus = int(((rows < 0) & scores.tested).sum()), project.assessment.focus
    if before.estimate.model:
        estimate = with_late_students(before.estimate, rows, scores, progress)
    else:
        estimate = with_levels_from(before.estimate, rows, scores, afresh() if late else None)
    grouping = focus_on(estimate, focus)
    if focus and np.array_equal(grouping.groups.formed_on, before.grouping.groups.formed_on):
        grouping = with_focus_kept(before.grouping, rows, grouping)
    return replace(
        before, project=project, estimate=estimate, grouping=grouping, judged_late=before.judged_late + late
    )


def with_groups_kept(project: Project, shown: Analysis | None) -> Project:
    """Notes the teaching groups that the user has seen, so that the next change starts from them."""
    chosen = shown.project.chosen if shown else None
    own = project.choosing(chosen).assessment if chosen is not None and chosen in project.ids else None
    if not (
        own and shown and shown.allocation and shown.teaching and (plan := shown.project.assessment.teaching)
    ):
        return project
    assert shown.project.q is not None
    kept = KeptGroups(
        plan,
        shown.results,
        shown.project.q,
        shown.estimate.levels,
        shown.allocation,
        shown.teaching.first_lessons,
        shown.teaching.moved_in,
    )
    return project.with_assessment(replace(own, kept_groups=kept if own.teaching else None))
