"""Every change that the user can make to a Q-matrix. Each takes a project and gives a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools
from engine.common.errors import InputError
from engine.common.limits import check_size
from engine.common.names import folded, tidy
from engine.model.project import Project
from engine.model.qmatrix import QMatrix
from engine.qmatrix.matching import without_skill_map


def q_of(project: Project) -> QMatrix:
    """The Q-matrix, or one without skills where there is none yet."""
    assert project.results is not None
    items = project.results.items
    return project.q or QMatrix(items, (), np.zeros((len(items), 0), bool))


def add_skills(project: Project, names: Iterable[str]) -> Project:
    """Empty names, and skills that are already there, are passed over."""
    q = q_of(project)
    skills = {folded(skill): skill for skill in q.skills}
    for name in filter(None, map(tidy, names)):
        skills.setdefault(folded(name), name)
    added = tuple(skills.values())[len(q.skills) :]
    if not added:
        return project
    check_size("That Q-matrix", skills=len(skills))
    ticks = np.hstack([q.ticks, np.zeros((len(q.items), len(added)), bool)])
    start = project if project.q else without_skill_map(project)
    return start.with_q(replace(q, skills=q.skills + added, ticks=ticks))


def each_item_a_skill(project: Project) -> Project:
    """For results that are already strand scores."""
    items = q_of(project).items
    check_size("A Q-matrix with a skill for each column", skills=len(items))
    return without_skill_map(project).with_q(QMatrix(items, items, np.eye(len(items), dtype=bool)))


def set_ticks(project: Project, cells: Bools, values: Bools | bool) -> Project:
    """`cells` marks which of the (items, skills) take their value from `values`."""
    q = q_of(project)
    ticks = np.where(cells, values, q.ticks)
    return project if np.array_equal(ticks, q.ticks) else project.with_q(replace(q, ticks=ticks))


def toggle_ticks(project: Project, cells: Bools) -> Project:
    """Ticks all of the cells, or clears them if all are ticked."""
    return set_ticks(project, cells, not q_of(project).ticks[cells].all())


def merge_skills(project: Project, skills: Sequence[int], name: str) -> Project:
    """One skill in the place of the first, needed by every item that needed any. Given one, it renames."""
    q, name, first = q_of(project), tidy(name), min(skills)
    if not name:
        raise InputError("A skill needs a name.")
    if any(folded(other) == folded(name) for k, other in enumerate(q.skills) if k not in skills):
        raise InputError(f"There is already a skill called “{name}”. To join two skills, merge them.")
    if [q.skills[k] for k in skills] == [name]:
        return project
    for other in project.assessments if len(skills) == 1 else ():
        theirs = set(map(folded, other.q.skills)) if other.q else set()
        if len(theirs & {folded(name), folded(q.skills[first])}) == 2:
            raise InputError(f"{other.title} has both “{q.skills[first]}” and “{name}”. Merge them there.")
    ticks = q.ticks.copy()
    ticks[:, first] = q.ticks[:, list(skills)].any(axis=1)
    merged = replace(q, skills=(*q.skills[:first], name, *q.skills[first + 1 :]), ticks=ticks)
    kept = [k for k in range(len(q.skills)) if k == first or k not in skills]
    return project.with_q(with_columns(merged, kept), {q.skills[k]: name for k in skills})


def drop_skills(project: Project, skills: Sequence[int]) -> Project:
    q = q_of(project)
    kept = [k for k in range(len(q.skills)) if k not in skills]
    return project.with_q(with_columns(q, kept)) if kept else without_skill_map(project)


def move_skills(project: Project, skills: Sequence[int], to: int) -> Project:
    """Puts the skills side by side, the first of them at place `to`."""
    q = q_of(project)
    order = [k for k in range(len(q.skills)) if k not in skills]
    order[max(to, 0) : max(to, 0)] = sorted(skills)
    return project if order == sorted(order) else project.with_q(with_columns(q, order))


def leave_out(project: Project, items: Iterable[int], is_left_out: bool) -> Project:
    q = q_of(project)
    chosen = {q.items[item] for item in items}
    left_out = q.left_out | chosen if is_left_out else q.left_out - chosen
    return project if left_out == q.left_out else project.with_q(replace(q, left_out=left_out))


def with_columns(q: QMatrix, columns: list[int]) -> QMatrix:
    return replace(q, skills=tuple(q.skills[k] for k in columns), ticks=q.ticks[:, columns])
