"""An analysis as it is handed over: which students, under which names, in which classes."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.analysis import Analysis
from engine.arrays import Ints
from engine.roster import Roster


@dataclass(frozen=True, eq=False)
class SchoolClass:
    name: str  # "" when the students are not split into classes
    students: Ints


@dataclass(frozen=True, eq=False)
class Handout:
    analysis: Analysis
    hide_names: bool = False
    selection: Ints | None = None  # None means everyone
    class_column: str | None = None  # the roster column that splits pages and files

    @cached_property
    def students(self) -> Ints:
        """In the file's order."""
        if self.selection is None:
            return np.arange(len(self.analysis.results.roster))
        return np.unique(self.selection)

    @cached_property
    def roster(self) -> Roster:
        """The only source of names in an export."""
        roster = self.analysis.results.roster
        if not self.hide_names:
            return roster
        # Groups make no sense without the column they were formed within, so it stays, as numbers.
        columns = dict(roster.anonymous.columns)
        for header in (teaching_column(self.analysis), self.class_column):
            if header in roster.columns and header not in columns:
                columns[header] = numbered(header, roster.columns[header])
        return Roster(roster.anonymous.ids, columns)

    @cached_property
    def classes(self) -> tuple[SchoolClass, ...]:
        if self.class_column is None:
            return (SchoolClass("", self.students),)
        cells = self.roster.columns[self.class_column]
        members: dict[str, list[int]] = {}
        for student in self.students.tolist():
            members.setdefault(cells[student], []).append(student)
        return tuple(
            SchoolClass(name or f"No {self.class_column}", np.array(members[name]))
            for name in sorted(members, key=lambda name: (not name, natural_order(name)))
        )


def teaching_column(analysis: Analysis) -> str | None:
    return analysis.project.teaching.by if analysis.project.teaching else None


def usual_class_column(analysis: Analysis) -> str | None:
    roster, planned = analysis.results.roster, teaching_column(analysis)
    return planned if planned in roster.columns else roster.class_column


def numbered(header: str, cells: tuple[str, ...]) -> tuple[str, ...]:
    stand_ins = {cell: f"{header} {n}" for n, cell in enumerate(dict.fromkeys(filter(None, cells)), 1)}
    return tuple(stand_ins.get(cell, "") for cell in cells)


def natural_order(text: str) -> str:
    """A sort key under which Room 9 comes before Room 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())
