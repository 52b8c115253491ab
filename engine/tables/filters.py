"""Which students are in view: those who meet every one of some conditions on the roster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from engine.common.arrays import Bools, Ints, distinct_rows
from engine.common.errors import InputError
from engine.common.words import listed
from engine.model.project import Project
from engine.model.roster import Roster
from engine.tables.hidden_names import hidden_roster, with_columns
from engine.tables.small_groups import WHY_WITHHELD, Cells, crossed, is_within


@dataclass(frozen=True)
class Condition:
    column: str
    values: tuple[str, ...]  # any of these, as `Roster.classes` spells them

    @property
    def in_words(self) -> str:
        return f"{self.column}: {listed(self.values, 3)}"


def with_condition(conditions: Sequence[Condition], new: Condition) -> tuple[Condition, ...]:
    """It takes the place of any other on its column. With no values, the column is no longer filtered."""
    by_column = {condition.column: condition for condition in (*conditions, new)}
    return tuple(condition for condition in by_column.values() if condition.values)


def filter_words(conditions: Sequence[Condition]) -> str:
    return "; ".join(condition.in_words for condition in conditions)


def conditions_met(roster: Roster, columns: Sequence[str], students: Ints) -> tuple[Condition, ...]:
    """The narrowest conditions on `columns` that all of these students meet."""
    classes = {column: roster.classes(column) for column in columns if column in roster.columns}
    return tuple(
        Condition(column, tuple(names[place] for place in distinct_rows(places[students], len(names))))
        for column, (names, places) in classes.items()
    )


def value_counts(roster: Roster, conditions: Sequence[Condition], column: str) -> dict[str, int]:
    """How many students have each value of `column`, of those who meet the conditions on other columns."""
    names, places = roster.classes(column)
    others = passing(roster, [condition for condition in conditions if condition.column != column])
    return dict(zip(names, np.bincount(places[others], minlength=len(names)).tolist(), strict=True))


def passing(roster: Roster, conditions: Sequence[Condition]) -> Ints:
    passes = np.ones(len(roster), bool)
    for condition in conditions:
        names, places = roster.classes(condition.column)
        wanted = set(condition.values)
        passes &= np.array([name in wanted for name in names], bool)[places]
    return np.flatnonzero(passes)


def comparable_columns(roster: Roster) -> list[str]:
    """The columns that part the students into groups: the school first, and then the class."""
    found = [
        column
        for column in roster.filter_columns
        if column not in roster.name_columns
        and len(roster.classes(column)[0]) > 1
        and roster.forms_classes(column)
    ]
    return sorted(found, key=lambda column: (column != roster.school_column, column != roster.class_column))


_with_flags: WeakKeyDictionary[Roster, Roster] = WeakKeyDictionary()


def subgroup_roster(project: Project, names_hidden: bool) -> Roster:
    """For filters and comparisons. With names hidden it has the flags that lists of students go without."""
    real = project.results.roster if project.results else Roster(())
    if not names_hidden:
        return real
    hidden = hidden_roster(project)
    if hidden not in _with_flags:
        # A copy, since a value that is its own key would never be freed.
        _with_flags[hidden] = with_columns(replace(hidden), real, comparable_columns(real))
    return _with_flags[hidden]


def as_mask(students: Ints, count: int) -> Bools:
    mask = np.zeros(count, bool)
    mask[students] = True
    return mask


def roster_cells(roster: Roster, columns: Sequence[str], students: Ints) -> Cells:
    """Everyone's groups by `columns`. Any that holds only some of `students` is cut in two."""
    partitions = [roster.classes(column)[1] for column in sorted({*columns} & {*roster.columns})]
    is_in = as_mask(students, len(roster)).astype(np.intp)
    if not is_within(crossed(partitions, len(roster)), is_in):
        partitions.append(is_in)
    others = [roster.classes(column)[1] for column in comparable_columns(roster) if column not in columns]
    return Cells(partitions, others, len(roster))


@dataclass(frozen=True, eq=False)
class Filter:
    """Conditions with the students who meet them."""

    roster: Roster
    conditions: tuple[Condition, ...]
    students: Ints  # ascending

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(condition.column for condition in self.conditions)

    @property
    def in_words(self) -> str:
        return filter_words(self.conditions)

    def keep(self, students: Ints) -> Ints:
        """Those of `students` who pass."""
        return students[as_mask(self.students, len(self.roster))[students]] if self.conditions else students


def filter_of(project: Project, names_hidden: bool, conditions: Sequence[Condition]) -> Filter:
    """Raises InputError for one that leaves nobody, or that would single out a few hidden students."""
    roster = subgroup_roster(project, names_hidden)
    if not all(condition.column in roster.columns for condition in conditions):
        raise InputError("These results lack a column that the filter uses.")
    found = Filter(roster, tuple(conditions), passing(roster, conditions))
    if conditions and len(found.students) == 0:
        raise InputError("No student meets all of the filter's conditions.")
    if conditions and names_hidden:
        cells = roster_cells(roster, found.columns, found.students)
        if cells.withheld(np.ones(len(roster), bool))[cells.of_student[found.students]].any():
            raise InputError(WHY_WITHHELD)
    return found


def respelt(current: Filter, project: Project, names_hidden: bool) -> Filter:
    """The same students, once names are hidden or shown: a teacher's name becomes a number, and back."""
    conditions = conditions_met(subgroup_roster(project, names_hidden), current.columns, current.students)
    found = filter_of(project, names_hidden, conditions)
    if len(found.students) != len(current.students):
        raise InputError(WHY_WITHHELD)
    return found
