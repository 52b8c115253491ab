"""Changes to a project's list of assessments."""

import datetime
from dataclasses import replace

from engine.common.errors import InputError
from engine.common.limits import MAX_ASSESSMENTS, MAX_CELLS
from engine.common.names import folded, tidy
from engine.model.assessment import Assessment
from engine.model.project import Project


def with_empty_assessment(project: Project) -> Project:
    """Last, and chosen. It has the latest one's method and plan, and nothing that concerns its items."""
    latest = project.assessments[-1]
    if latest.results is None:
        return replace(project, chosen=latest.id)
    if len(project.assessments) >= MAX_ASSESSMENTS:
        raise InputError(f"The project has {MAX_ASSESSMENTS} assessments, which is the limit.")
    new_id = max(each.id for each in project.assessments) + 1
    empty = Assessment(new_id, settings=latest.settings, teaching=latest.teaching)
    return replace(project, assessments=(*project.assessments, empty), chosen=new_id)


def settled_in(project: Project) -> Project:
    """Once the chosen assessment is new and has results: with a title of its own and a plan that fits."""
    new, results = project.assessment, project.results
    assert results is not None
    taken = {folded(each.title) for each in project.assessments if each.id != new.id}
    sheets = {source.table.sheet if len(source.sheets) > 1 else "" for source in new.sources}
    wanted = new.name or (sheets.pop() if len(sheets) == 1 else "") or new.title
    names = (wanted, *(f"{wanted} ({number})" for number in range(2, len(taken) + 2)))
    plan = new.teaching
    if plan and plan.by and plan.by not in results.roster.columns:
        plan = None
    return project.edited(name=next(name for name in names if folded(name) not in taken), teaching=plan)


def check_cells(project: Project) -> None:
    cells = sum(each.results.shares.size for each in project.assessments if each.results)
    if cells > MAX_CELLS:
        raise InputError(
            f"The assessments would have {cells:,} student-item cells in all; the limit is {MAX_CELLS:,}."
        )


def described(project: Project, name: str, date: datetime.date | None) -> Project:
    """Names and dates the chosen assessment. The dated ones go in order, and the others keep their places."""
    project = project.edited(name=tidy(name), date=date)
    title = project.assessment.title
    if sum(folded(each.title) == folded(title) for each in project.assessments) > 1:
        raise InputError(f"There is already an assessment called “{title}”.")
    dated = iter(sorted((each for each in project.assessments if each.date), key=lambda each: str(each.date)))
    return replace(project, assessments=tuple(next(dated) if a.date else a for a in project.assessments))


def without_chosen(project: Project) -> Project:
    kept = tuple(each for each in project.assessments if each.id != project.chosen)
    return replace(project, assessments=kept, chosen=kept[-1].id) if kept else project
