"""Who the students are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.common.arrays import Ints
from engine.common.words import natural_order

MOST_FILTER_VALUES = 10_000
# A column stays visible with names hidden only if its whole header is known to name a set of students.
SETTING_HEADER = re.compile(
    r"(quiz|student)?[ _]?(class|section|period|homeroom|room|form|set|school|campus|grade|year|cohort)"
    r"(e?s)?([ _]?(name|code|level|group))?|(student_)?(class|section)[ _]?id",
    re.IGNORECASE,
)
WIDER_THAN_CLASS = re.compile(r"school|campus|grade|year|cohort", re.IGNORECASE)
SCHOOL = re.compile(r"(student[ _]?)?(school|campus)([ _]?(name|code))?", re.IGNORECASE)
TEACHER = re.compile(r"((class|homeroom|form)[ _]?)?(teacher|instructor|tutor)([ _]?name)?", re.IGNORECASE)
# Every teacher has a period 1.
TEACHERS_OWN = re.compile(r"period|section", re.IGNORECASE)
FIRST_NAME = re.compile(r"(student[ _]?)?(first|given|fore)([ _]?names?)?", re.IGNORECASE)
LAST_NAME = re.compile(r"(student[ _]?)?(last|family|sur)([ _]?name)?", re.IGNORECASE)
WHOLE_NAME = re.compile(r"(student|pupil|learner|your|full)?[ _]?name|student|pupil", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Roster:
    """Each student's id, exactly as typed, and the columns that came with it, in the file's order."""

    ids: tuple[str, ...]
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def name_columns(self) -> tuple[str, ...]:
        return tuple(
            h
            for kind in (FIRST_NAME, LAST_NAME, WHOLE_NAME)
            for h in self.columns
            if kind.fullmatch(h.strip())
        )

    @cached_property
    def class_column(self) -> str | None:
        """The column most likely to say which class a student is in."""
        settings = [header for header in self.columns if SETTING_HEADER.fullmatch(header.strip())]
        classes = [header for header in settings if not WIDER_THAN_CLASS.search(header)]
        return next(iter(classes), self.teacher_column)

    @cached_property
    def teacher_column(self) -> str | None:
        return next((header for header in self.columns if TEACHER.fullmatch(header.strip())), None)

    @cached_property
    def school_column(self) -> str | None:
        return next((header for header in self.columns if SCHOOL.fullmatch(header.strip())), None)

    @cached_property
    def _name_parts(self) -> list[list[tuple[str, ...]]]:
        return [
            [cells for header, cells in self.columns.items() if kind.fullmatch(header.strip())]
            for kind in (FIRST_NAME, LAST_NAME, WHOLE_NAME)
        ]

    def name(self, student: int) -> str:
        """What a teacher calls the student: the name where there is one, else the id."""
        first, last, whole = [
            next(filter(None, [cells[student] for cells in columns]), "") if columns else ""
            for columns in self._name_parts
        ]
        return f"{first} {last}" if first and last else whole or first or last or self.ids[student]

    def in_order(self, students: Ints) -> Ints:
        """As they are listed when nothing else sorts them."""
        return np.sort(students)

    @cached_property
    def search_lines(self) -> list[str]:
        return ["\t".join(cells).casefold() for cells in zip(self.ids, *self.columns.values(), strict=True)]

    @cached_property
    def filter_columns(self) -> list[str]:
        """The columns whose values are few enough to choose from. Searching serves the others."""
        return [header for header, cells in self.columns.items() if len(set(cells)) <= MOST_FILTER_VALUES]

    def forms_classes(self, column: str) -> bool:
        """Not so for names or addresses, which nearly every student has to themselves."""
        if column == self.class_column:
            return True
        return column in self.filter_columns and 2 * len(self.classes(column)[0]) <= len(self)

    def classes(self, column: str | None) -> tuple[tuple[str, ...], Ints]:
        """The column's values in natural order, and each student's place among them.

        Case and spacing do not make another class. Another school does, and so does another teacher of
        a period, as in "7A, North". With no such column everyone is in the class "".
        """
        if column is None or column not in self.columns:
            return ("",), np.zeros(len(self), np.intp)
        if column not in self._classes:
            self._classes[column] = self._find_classes(column)
        return self._classes[column]

    @cached_property
    def _classes(self) -> dict[str, tuple[tuple[str, ...], Ints]]:
        return {}

    def _find_classes(self, column: str) -> tuple[tuple[str, ...], Ints]:
        names, places = distinct_values(self.columns[column], f"(no {column})")
        for wider in self.told_apart_by(column):
            wider_names, wider_places = distinct_values(self.columns[wider], f"(no {wider})")
            pairs, places = np.unique(places * len(wider_names) + wider_places, return_inverse=True)
            own, outer = np.divmod(pairs, len(wider_names))
            is_shared = np.bincount(own)[own] > 1
            names = tuple(
                f"{names[name]}, {wider_names[other]}" if shared else names[name]
                for name, other, shared in zip(own.tolist(), outer.tolist(), is_shared.tolist(), strict=True)
            )
        return names, places

    def told_apart_by(self, column: str) -> list[str]:
        if column not in (self.class_column, self.teacher_column):
            return []
        teacher = self.teacher_column if TEACHERS_OWN.search(column) else None
        return [header for header in (teacher, self.school_column) if header]


def distinct_values(cells: tuple[str, ...], blank: str) -> tuple[tuple[str, ...], Ints]:
    """In natural order, with each cell's place among them. `blank` names the empty one."""
    key_of = {cell: " ".join(cell.casefold().split()) for cell in sorted(set(cells), reverse=True)}
    spelling = {key: cell.strip() or blank for cell, key in key_of.items()}
    place = {key: place for place, key in enumerate(sorted(spelling, key=natural_order))}
    places = np.fromiter((place[key_of[cell]] for cell in cells), np.intp, len(cells))
    return tuple(spelling[key] for key in place), places
