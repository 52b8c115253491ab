"""Changes to a project's list of assessments."""

import datetime
import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, takewhile, zip_longest

from engine.common.errors import InputError
from engine.common.limits import MAX_ASSESSMENTS, MAX_CELLS
from engine.common.names import folded, match_names, tidy
from engine.history.people import identify, with_earlier_details
from engine.model.assessment import Assessment
from engine.model.project import Project
from engine.model.results import Results
from engine.model.roster import Roster
from engine.model.skill import skill_graph
from engine.model.skill_graph import refuse_circle
from engine.model.source import Source


def with_empty_assessment(project: Project) -> Project:
    """Last, and chosen. It has the latest one's method and plan, and nothing that concerns its items."""
    latest = project.assessments[-1]
    if latest.results is None:
        return replace(project, chosen=latest.id)
    if len(project.assessments) >= MAX_ASSESSMENTS:
        raise InputError(f"The project has {MAX_ASSESSMENTS} assessments, which is the limit.")
    new_id = secrets.randbits(48)  # never that of one that was removed, whose results may still be known
    empty = Assessment(new_id, rosters=project.rosters, settings=latest.settings, teaching=latest.teaching)
    return replace(project, assessments=(*project.assessments, empty), chosen=new_id)


def settled_in(project: Project) -> Project:
    """Once the chosen assessment is new and has results: with a title of its own and a plan that fits."""
    new, results = project.assessment, project.results
    assert results is not None
    taken = {folded(each.title) for each in project.assessments if each.id != new.id}
    sheets = {source.table.sheet if len(source.sheets) > 1 else "" for source in new.sources}
    name = new.name or (sheets.pop() if len(sheets) == 1 else "")
    spares = (f"Test {number}" for number in count(len(project.assessments)))
    while folded(name or new.title) in taken:
        name = next(spares)
    plan = new.teaching
    if plan and plan.by and plan.by not in results.roster.columns:
        plan = None
    return project.edited(name=name, teaching=plan)


def earlier_than_chosen(project: Project) -> list[Assessment]:
    return list(takewhile(lambda each: each.id != project.chosen, project.assessments))


def with_newer_classes(
    roster: Roster, as_filed: Roster, rosters: Sequence[Source], project: Project
) -> Roster:
    """A test's own file is newer than earlier tests' rosters, where it names one of their classes."""
    older = {source for each in earlier_than_chosen(project) for source in each.rosters}
    if not rosters or not older.issuperset(rosters):
        return roster
    columns = dict(roster.columns)
    for header in {as_filed.class_column, as_filed.teacher_column, as_filed.school_column} & columns.keys():
        assert header is not None
        spelling = {folded(cell): cell for cell in set(columns[header]) if cell}
        known = {cell: spelling.get(folded(cell)) for cell in set(as_filed.columns[header])}
        pairs = zip_longest(as_filed.columns[header], columns[header], fillvalue="")
        columns[header] = tuple(known.get(own) or listed for own, listed in pairs)
    return replace(roster, columns=columns)


def with_details_so_far(project: Project, results: Results) -> Results:
    """The chosen assessment's new `results`, with what earlier ones said of the same students."""
    earlier = earlier_than_chosen(project)
    own = set(map(folded, results.roster.columns))
    if all(own.issuperset(map(folded, each.results.roster.columns)) for each in earlier if each.results):
        return results
    people = identify([*earlier, replace(project.assessment, results=results)])
    return replace(results, roster=with_earlier_details(results.roster, people, len(people.assessments) - 1))


def with_same_items(project: Project) -> Assessment | None:
    """The latest other assessment whose Q-matrix would fit the chosen one."""
    items = project.results.items if project.results else ()
    others = (each for each in reversed(project.assessments) if each.id != project.chosen)
    return next((each for each in others if each.q and are_same_items(items, each.q.items)), None)


def are_same_items(items: tuple[str, ...], others: tuple[str, ...]) -> bool:
    return items == others or len(items) == len(others) == len(match_names(items, others))


def with_assessment_of(project: Project, other: Project) -> Project:
    """Brings in the other project's chosen assessment. This project's pass marks and descriptions stand."""
    project = with_empty_assessment(project)
    project = project.with_assessment(replace(other.assessment, id=project.chosen)).with_q(other.q)
    project = in_date_order(settled_in(project))
    known = {folded(skill) for each in project.assessments if each.q for skill in each.q.skills}
    known -= {folded(skill.name) for skill in project.skills}
    check_cells(project)
    skills = [replace(skill, pass_mark=None) for skill in other.skills if folded(skill.name) in known]
    refuse_circle(skill_graph((*project.skills, *skills)), "The two projects' prerequisites")
    return replace(project, skills=(*project.skills, *skills))


def check_cells(project: Project) -> None:
    cells = sum(each.results.shares.size for each in project.assessments if each.results)
    if cells > MAX_CELLS:
        raise InputError(
            f"The assessments would have {cells:,} student-item cells in all; the limit is {MAX_CELLS:,}."
        )


def described(project: Project, name: str, date: datetime.date | None) -> Project:
    """Names and dates the chosen assessment."""
    project = project.edited(name=tidy(name), date=date)
    title = project.assessment.title
    if sum(folded(each.title) == folded(title) for each in project.assessments) > 1:
        raise InputError(f"There is already an assessment called “{title}”.")
    return in_date_order(project)


def in_date_order(project: Project) -> Project:
    """Those with no date keep their places."""
    dated = iter(sorted((each for each in project.assessments if each.date), key=lambda each: str(each.date)))
    return replace(project, assessments=tuple(next(dated) if a.date else a for a in project.assessments))


def without_chosen(project: Project) -> Project:
    kept = tuple(each for each in project.assessments if each.id != project.chosen)
    standing = project.standing if len(kept) > 1 else None
    return replace(project, assessments=kept, chosen=kept[-1].id, standing=standing) if kept else project
