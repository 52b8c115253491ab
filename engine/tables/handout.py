"""An analysis as it is handed over: which students, under which names, in which classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.common.arrays import Ints, rows_by_label
from engine.model.roster import Roster
from engine.pipeline.analysis import Analysis
from engine.tables.memberships import Memberships, memberships_of
from engine.tables.skill_counts import SkillCounts, skill_counts


@dataclass(frozen=True, eq=False)
class Handout:
    analysis: Analysis
    roster: Roster  # the only source of names in an export
    students: Ints  # in the file's order
    memberships: Memberships
    names_hidden: bool
    is_selection: bool
    class_column: str | None  # the roster column that splits pages and files
    stand_ins: Mapping[str, str]  # for the teaching groups' classes, where those are hidden
    by: tuple[str, ...] = ()  # the roster columns that a breakdown is split by
    class_name: str = ""  # set when this is one class of a larger handout

    @cached_property
    def classes(self) -> tuple["Handout", ...]:
        """A handout for each class that has any of the students, in the order of their names."""
        if self.class_column is None or self.class_name:
            return (self,)
        names, class_of = self.roster.classes(self.class_column)
        members = rows_by_label(class_of[self.students], len(names))
        return tuple(
            replace(self, students=self.students[rows], class_name=name)
            for name, rows in zip(names, members, strict=True)
            if len(rows)
        )

    @cached_property
    def counts(self) -> SkillCounts:
        return skill_counts(self.analysis.grouping, self.students)

    def shown_class(self, name: str) -> str:
        """A teaching group's class."""
        return self.stand_ins.get(name, name)


def hand_out(
    analysis: Analysis,
    hide_names: bool = False,
    selection: Ints | None = None,
    class_column: str | None = None,
    by: Sequence[str] = (),
) -> Handout:
    """With no `selection`, everyone is in it."""
    real, stand_ins = analysis.results.roster, {}
    roster = real.anonymous if hide_names else real
    for header in (teaching_column(analysis), class_column, *by):
        # Pages and groups need the column that splits them, so a hidden one stays, as numbers.
        if header is not None and header not in roster.columns:
            names, class_of = real.classes(header)
            numbers = [f"{header} {number + 1}" for number in range(len(names))]
            numbered = tuple(numbers[place] for place in class_of.tolist())
            roster = Roster(roster.ids, {**roster.columns, header: numbered})
            if header == teaching_column(analysis):
                stand_ins = dict(zip(names, numbers, strict=True))
    students = np.arange(len(roster)) if selection is None else np.unique(selection)
    memberships = memberships_of(analysis.teaching)
    return Handout(
        analysis,
        roster,
        students,
        memberships,
        hide_names,
        len(students) < len(roster),
        class_column,
        stand_ins,
        tuple(by),
    )


def teaching_column(analysis: Analysis) -> str | None:
    plan = analysis.project.assessment.teaching
    return plan.by if plan and plan.by in analysis.results.roster.columns else None


def usual_class_column(analysis: Analysis) -> str | None:
    return teaching_column(analysis) or analysis.results.roster.class_column
