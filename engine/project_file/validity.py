"""What must hold of the values in a project file, beyond their types."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.common.limits import check_size
from engine.methods.catalogue import METHODS
from engine.methods.subspace import WITHIN
from engine.model.assessment import Assessment
from engine.model.estimate import Estimate
from engine.model.fitted import NamedCentres
from engine.model.grouping import UNTESTED, Grouping
from engine.model.layout import Meaning
from engine.model.levels import Level
from engine.model.prerequisites import Prerequisites
from engine.model.project import STANDING, Project
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Results
from engine.model.settings import MODELS, ReadingChoices, Settings, TeachingPlan
from engine.model.skill import skill_graph
from engine.model.skill_graph import circle_in
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.model.teaching import Allocation, KeptGroups
from engine.model.text_column import TextColumn
from engine.project_file.record import require

PLAN_KINDS = ("count", "size", "skill")
SLACK = 1e-6  # a computed share may pass 0 or 1 by rounding

Facts = Iterator[tuple[object, str]]  # something that must hold, and what to say if it does not


def check(value: object) -> None:
    for holds, otherwise in FACTS[type(value)](value) if type(value) in FACTS else ():
        require(holds, otherwise)


def is_between(values: NDArray, low: float, high: float) -> bool:
    """NaN is anywhere."""
    return values.size == 0 or not (np.fmin.reduce(values, None) < low or np.fmax.reduce(values, None) > high)


def of_project(project: Project) -> Facts:
    ids = project.ids
    yield project.assessments and (not project.standing or ids[-1] == STANDING), "it has no assessment"
    yield project.chosen in ids and len(set(ids)) == len(ids), "its assessments cannot be told apart"
    marks = [project.pass_mark, *(skill.pass_mark for skill in project.skills if skill.pass_mark is not None)]
    yield all(0 < mark <= 1 for mark in marks), "a pass mark is out of range"
    yield not circle_in(skill_graph(project.skills)), "its prerequisites make a circle"


def of_prerequisites(prerequisites: Prerequisites) -> Facts:
    needs = prerequisites.needs
    is_square = needs.ndim == 2 and needs.shape == needs.T.shape
    yield is_square and not (needs & needs.T).any(), "its prerequisites are broken"


def of_named(named: NamedCentres) -> Facts:
    count = len(named.names)
    agree = (
        named.profiles.shape == named.centres.shape and len(named.profiles) == len(named.stand_ins) == count
    )
    yield agree and is_between(named.stand_ins, 0, count - 1), "its expected profiles are broken"


def of_assessment(assessment: Assessment) -> Facts:
    results, q = assessment.results, assessment.q
    yield q is None or (results and results.items == q.items), "its Q-matrix does not match its items"
    tables = {source.id: source.table for source in assessment.sources}
    for account in results.accounts if results else ():
        if table := tables.get(account.source_id):
            for parts, count in ((account.rows, table.height), (account.columns, table.width)):
                fits = all(part.noun and is_between(part.places, 0, count - 1) for part in parts)
                yield fits, "the account of a table does not match it"
    if assessment.id == STANDING:
        yield results and len(assessment.taken_from) == len(results.items), "its standing has no dates"


def of_results(results: Results) -> Facts:
    students, items = len(results.roster), len(results.items)
    check_size("The project", students=students, items=items)
    yield students, "it has no students"
    yield results.shares.shape == (students, items), "its scores have the wrong size"
    yield results.maxima.shape == results.maxima_stated.shape == (items,), "its maxima have the wrong size"
    in_range = is_between(results.shares, -SLACK, 1 + SLACK) and is_between(results.maxima, 0, np.inf)
    yield in_range, "a score is out of range"
    columns: list[Any] = [
        *results.roster.columns.values(),
        *[results.origins] * (results.origins is not None),
    ]
    columns += [column for answers in results.answers.values() for column in (answers.given, answers.key)]
    yield all(len(column) == students for column in columns), "a column does not have a cell for each student"
    yield all(0 <= i < students and 0 <= j < items for i, j in results.corrected), "a cell is out of range"


def of_ticks(q: QMatrix | SkillMap) -> Facts:
    check_size("The project", skills=len(q.skills))
    yield q.ticks.shape == (len(q.items), len(q.skills)), "its ticks have the wrong size"


def of_column(column: TextColumn) -> Facts:
    yield (
        column.codes.ndim == 1 and is_between(column.codes, 0, len(column.texts) - 1),
        "a cell is out of range",
    )


def of_table(table: SourceTable) -> Facts:
    yield len(set(map(len, table.columns))) == 1, "a table's columns differ in length"
    yield (
        table.cell_counts is None or table.turned or len(table.cell_counts) == table.height,
        "a table's rows are miscounted",
    )


def of_source(source: Source) -> Facts:
    for layout in filter(None, (source.layout, source.detected)):
        rows = [*layout.row_roles, layout.header_row or 0]
        fits = len(layout.uses) == source.table.width and all(0 <= row < source.table.height for row in rows)
        yield fits, "a layout does not match its table"


def of_settings(settings: Settings) -> Facts:
    subspace = settings.subspace
    yield settings.method in METHODS and subspace.within in WITHIN, "a method is not one of the known choices"
    yield settings.model in MODELS, "a model is not one of the known choices"
    shares = [subspace.depth, subspace.width, *(cut for cuts in subspace.by_hand.values() for cut in cuts)]
    in_range = all(0 <= share <= 1 for share in shares) and 1e-4 <= subspace.bin_width <= 1
    yield in_range, "a setting is out of range"


def of_plan(plan: TeachingPlan) -> Facts:
    yield plan.kind in PLAN_KINDS and plan.number >= 1, "its teaching plan is not one of the known choices"


def of_reading(reading: ReadingChoices) -> Facts:
    yield set(reading.codes.values()) <= {meaning.value for meaning in Meaning}, "a code has no known meaning"


def of_grouping(grouping: Grouping) -> Facts:
    groups, shape = grouping.groups, grouping.scores.capability.shape
    basis = grouping.basis or Estimate(None)
    by_student = [grouping.levels, grouping.check, grouping.probabilities, grouping.calls]
    by_student += [basis.profiles, basis.chances, basis.expected, basis.spreads]
    yield (
        all(values is None or values.shape == shape for values in by_student),
        "its levels have the wrong size",
    )
    by_group = (groups.means, groups.levels, groups.needing)
    yield (
        all(values.shape == (len(groups), shape[1]) for values in by_group),
        "its groups have the wrong size",
    )
    yield is_between(grouping.levels, 0, len(Level) - 1), "a level is out of range"
    yield is_between(groups.labels, UNTESTED, len(groups) - 1), "a group is out of range"
    yield (
        np.array_equal(groups.labels != UNTESTED, grouping.scores.tested),
        "its groups do not match its answers",
    )


def of_allocation(allocation: Allocation) -> Facts:
    sizes = allocation.sizes
    adds_up = is_between(sizes, 0, np.inf) and sizes.sum() == len(allocation.members)
    yield (
        adds_up and len(allocation.classes) == len(allocation.labels) == len(sizes),
        "its teaching groups are broken",
    )


def of_kept_groups(kept: KeptGroups) -> Facts:
    shape, needs = (len(kept.results.roster), len(kept.q.skills)), kept.allocation.needs
    fits = kept.levels.shape == shape and (needs is None or needs.shape == shape)
    yield (
        fits and is_between(kept.allocation.members, 0, shape[0] - 1),
        "its teaching groups do not match its students",
    )


FACTS: dict[type, Callable[[Any], Facts]] = {
    Project: of_project,
    Prerequisites: of_prerequisites,
    NamedCentres: of_named,
    Assessment: of_assessment,
    Results: of_results,
    QMatrix: of_ticks,
    SkillMap: of_ticks,
    TextColumn: of_column,
    SourceTable: of_table,
    Source: of_source,
    Settings: of_settings,
    TeachingPlan: of_plan,
    ReadingChoices: of_reading,
    Grouping: of_grouping,
    Allocation: of_allocation,
    KeptGroups: of_kept_groups,
}
