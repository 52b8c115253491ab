"""Searching, filtering and sorting the list of students."""

from collections.abc import Sequence

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress
from engine.common.words import natural_order
from engine.model.grouping import UNTESTED, Grouping
from engine.model.levels import Level, is_needed
from engine.model.project import Project
from engine.model.roster import Roster
from engine.tables.filters import subgroup_roster
from engine.tables.hidden_names import (
    hidden_roster,
)

SORTED_LETTERS = 80
# The place of each Level in a list that starts with the greatest need.
NEED_ORDER = np.argsort([Level.NOT_YET, Level.PARTLY, Level.UNCLEAR, Level.MASTERED, Level.NO_EVIDENCE])


def find_students(roster: Roster, text: str, students: Ints) -> Ints:
    """Those of `students` whose id and roster cells hold every word of `text`."""
    for word in text.casefold().split():
        lines = roster.search_lines
        students = students[[word in lines[student] for student in students.tolist()]]
    return students


def indexed(project: Project, progress: Progress) -> Project:
    """Works out ahead of time what its roster keeps for searching, filtering and hiding names."""
    if project.results is None:
        return project
    for is_hidden in (False, True):
        view = subgroup_roster(project, is_hidden)
        for column in view.filter_columns:
            progress(1, "")
            view.classes(column)
    for view in (project.results.roster, hidden_roster(project)):
        _ = view.search_lines
    return project


def students_needing(grouping: Grouping, skill: int, among: Ints) -> Ints:
    return among[is_needed(grouping.levels[among, skill])]


def answers_behind(grouping: Grouping, student: int, skill: int) -> tuple[Ints, Ints, Ints]:
    """The skill's items that the student got right, partly right and wrong."""
    items = np.flatnonzero(grouping.scores.q[:, skill])
    shares = grouping.scores.shares[student, items]
    return items[shares == 1], items[(shares > 0) & (shares < 1)], items[shares == 0]


def text_order(cells: Sequence[str]) -> Ints:
    """Each cell's place in natural order. Equal cells share a place."""
    return np.unique([natural_order(cell)[:SORTED_LETTERS] for cell in cells], return_inverse=True)[1]


def group_order(grouping: Grouping) -> Ints:
    return np.where(grouping.groups.labels == UNTESTED, len(grouping.groups), grouping.groups.labels)


def needs_order(grouping: Grouping) -> Ints:
    """The most needs first."""
    return -is_needed(grouping.levels).sum(axis=1)


def check_order(grouping: Grouping) -> Ints:
    return -grouping.check.sum(axis=1)


def skill_order(grouping: Grouping, skill: int) -> Floats:
    """By level, and within a level by score."""
    return np.nan_to_num(grouping.scores.capability[:, skill]) + 2.0 * NEED_ORDER[grouping.levels[:, skill]]


def in_order(students: Ints, order: Ints | Floats, descending: bool) -> Ints:
    return students[np.argsort(-order[students] if descending else order[students], kind="stable")]
