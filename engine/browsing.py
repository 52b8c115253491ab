"""Searching, filtering and sorting the list of students."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.grouping import UNTESTED, Grouping
from engine.levels import Level, is_needed
from engine.roster import Roster
from engine.words import natural_order

MOST_FILTER_VALUES = 10_000
# The place of each Level in a list that starts with the greatest need.
NEED_ORDER = np.argsort([Level.NOT_YET, Level.PARTLY, Level.UNCLEAR, Level.MASTERED, Level.NO_EVIDENCE])


def find_students(roster: Roster, text: str = "", column: str | None = None, value: str = "") -> Ints:
    """Those whose id and roster cells hold every word of `text`, and who have `value` in `column`."""
    students = np.arange(len(roster))
    if column is not None:
        values, places = roster.classes(column)
        students = students[places == values.index(value)] if value in values else students[:0]
    for word in text.casefold().split():
        lines = roster.search_lines
        students = students[[word in lines[student] for student in students.tolist()]]
    return students


def filter_columns(roster: Roster) -> list[str]:
    """The columns whose values are few enough to choose from. Searching serves the others."""
    return [header for header, cells in roster.columns.items() if len(set(cells)) <= MOST_FILTER_VALUES]


def students_needing(grouping: Grouping, skill: int, among: Ints) -> Ints:
    return among[is_needed(grouping.levels[among, skill])]


def answers_behind(grouping: Grouping, student: int, skill: int) -> tuple[Ints, Ints, Ints]:
    """The skill's items that the student got right, partly right and wrong."""
    items = np.flatnonzero(grouping.scores.q[:, skill])
    shares = grouping.scores.shares[student, items]
    return items[shares == 1], items[(shares > 0) & (shares < 1)], items[shares == 0]


def text_order(cells: Sequence[str]) -> Ints:
    """Each cell's place in natural order. Equal cells share a place."""
    keys = {cell: natural_order(cell) for cell in set(cells)}
    place = {cell: place for place, cell in enumerate(sorted(keys, key=keys.__getitem__))}
    return np.fromiter((place[cell] for cell in cells), np.intp, len(cells))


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
