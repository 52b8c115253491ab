"""An analysis as it is handed over: which students, under which names, in which classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.common.arrays import Ints
from engine.common.progress import Progress, silent
from engine.model.roster import Roster
from engine.pipeline.analysis import Analysis
from engine.tables.filters import conditions_met, filter_words
from engine.tables.hidden_names import hidden_roster, hidden_teaching, shown_title, with_columns
from engine.tables.memberships import Memberships, memberships_of, places_by_label
from engine.tables.number_format import COMMAND_LINE, NumberFormat
from engine.tables.skill_counts import SkillCounts, skill_counts


@dataclass(frozen=True, eq=False)
class Handout:
    analysis: Analysis  # its teaching groups are as they may be shown
    roster: Roster  # the only source of names in an export
    students: Ints  # in the order to list them
    memberships: Memberships
    names_hidden: bool
    is_selection: bool
    class_column: str | None  # the roster column that splits pages and files
    by: tuple[str, ...] = ()  # the roster columns that a breakdown is split by
    beside_names: tuple[str, ...] = ()  # the roster columns that pages were asked to show
    numbers: NumberFormat = COMMAND_LINE
    filtered_by: tuple[str, ...] = ()  # the roster columns of the filter that chose the students
    class_name: str = ""  # set when this is one class of a larger handout
    part_name: str = ""  # set when this is one school's or teacher's share of a larger handout
    progress: Progress = silent  # for a table that is long in the working out, so that it can be cancelled

    @property
    def title(self) -> str:
        return shown_title(self.analysis.project, self.names_hidden)

    @property
    def filter_words(self) -> str:
        return filter_words(conditions_met(self.roster, self.filtered_by, self.students))

    @cached_property
    def counts(self) -> SkillCounts:
        return skill_counts(self.analysis.grouping, self.students)

    @cached_property
    def classes(self) -> tuple["Handout", ...]:
        """A handout for each class that has any of the students, in the order of their names."""
        if self.class_column is None or self.class_name:
            return (self,)
        split = self.students_by(self.class_column)
        return tuple(replace(self, students=students, class_name=name) for name, students in split.items())

    def parts(self, column: str) -> list["Handout"]:
        """A handout for each school or teacher, which may hold several classes."""
        split = self.students_by(column)
        return [replace(self, students=students, part_name=name) for name, students in split.items()]

    def students_by(self, column: str) -> dict[str, Ints]:
        names, place_of = self.roster.classes(column)
        places = places_by_label(place_of[self.students])
        return {names[place]: self.students[rows] for place, rows in places.items()}


def hand_out(
    analysis: Analysis,
    hide_names: bool = False,
    selection: Ints | None = None,
    class_column: str | None = None,
    by: Sequence[str] = (),
    beside_names: Sequence[str] = (),
    numbers: NumberFormat = COMMAND_LINE,
    filtered_by: Sequence[str] = (),
) -> Handout:
    """With no `selection`, everyone is in it."""
    roster = real = analysis.results.roster
    if hide_names:
        splitting = filter(None, [teaching_column(analysis), class_column, *by, *beside_names, *filtered_by])
        roster = with_columns(hidden_roster(analysis.project), real, splitting)
        analysis = replace(analysis, teaching=hidden_teaching(analysis, roster))
    students = roster.in_order(np.arange(len(roster)) if selection is None else np.unique(selection))
    return Handout(
        analysis,
        roster,
        students,
        memberships_of(analysis.teaching),
        hide_names,
        len(students) < len(roster),
        class_column,
        tuple(by),
        tuple(beside_names),
        numbers,
        tuple(filtered_by),
    )


def teaching_column(analysis: Analysis) -> str | None:
    plan = analysis.project.assessment.teaching
    return plan.by if plan and plan.by in analysis.results.roster.columns else None


def usual_class_column(analysis: Analysis) -> str | None:
    return teaching_column(analysis) or analysis.results.roster.class_column
