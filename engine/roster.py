"""Who the students are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

# A column stays visible with names hidden only if its whole header is known to name a set of students.
SETTING_HEADER = re.compile(
    r"(quiz|student)?[ _]?(class|section|period|homeroom|room|form|set|school|campus|grade|year|cohort)"
    r"(e?s)?([ _]?(id|name|code|level|group))?",
    re.IGNORECASE,
)
WIDER_THAN_CLASS = re.compile(r"school|campus|grade|year|cohort", re.IGNORECASE)
NAME_HEADER = re.compile(
    r"(student|pupil|your|full|first|given|fore|last|family|sur)?[ _]?name|student|pupil", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Roster:
    """Each student's id, exactly as typed, and the columns that came with it, in the file's order."""

    ids: tuple[str, ...]
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def name_columns(self) -> tuple[str, ...]:
        return tuple(header for header in self.columns if NAME_HEADER.fullmatch(header.strip()))

    @cached_property
    def class_column(self) -> str | None:
        """The column most likely to say which class a student is in."""
        settings = [header for header in self.columns if SETTING_HEADER.fullmatch(header.strip())]
        return next((header for header in settings if not WIDER_THAN_CLASS.search(header)), None)

    def name(self, student: int) -> str:
        """What a teacher calls the student: the name where there is one, else the id."""
        parts = (self.columns[header][student] for header in self.name_columns)
        return " ".join(filter(None, parts)) or self.ids[student]

    @cached_property
    def anonymous(self) -> "Roster":
        """The same students, numbered, without any column that might identify one."""
        kept = {h: cells for h, cells in self.columns.items() if SETTING_HEADER.fullmatch(h.strip())}
        return Roster(tuple(f"Student {number + 1}" for number in range(len(self))), kept)
