"""Which skills each item needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.common.arrays import Bools


@dataclass(frozen=True, eq=False)
class SkillMap:
    """Items and their skills as a file gives them, before they are matched to any results."""

    source: str
    items: tuple[str, ...]
    skills: tuple[str, ...]
    ticks: Bools  # (items, skills)
    items_named: bool = True  # False for a bare matrix, whose rows can only match by position
    maxima: Mapping[str, float] = field(default_factory=dict)  # points by item, where the file gives them
    keys: Mapping[str, str] = field(default_factory=dict)  # right answers by item, likewise
    notes: tuple[str, ...] = ()
    tags_label: str = ""  # for the results' own tags: the row or column that holds them
    descriptions: Mapping[str, str] = field(default_factory=dict)  # by skill, where the file gives them
    prerequisites: tuple[tuple[str, str], ...] = ()  # a skill, and one that it needs first


@dataclass(frozen=True, eq=False)
class QMatrix:
    """A row for each item of the results, in their order."""

    items: tuple[str, ...]
    skills: tuple[str, ...]
    ticks: Bools  # (items, skills)
    left_out: frozenset[str] = frozenset()  # items that keep their ticks but take no part
    matches: Mapping[str, str] = field(default_factory=dict)  # item of the results -> item of the skill map
    notes: tuple[str, ...] = ()

    @property
    def used_ticks(self) -> Bools:
        """The ticks with every left-out item's row cleared."""
        used = np.array([item not in self.left_out for item in self.items], dtype=bool)
        return self.ticks & used[:, None]

    def renamed(self, new_names: Mapping[str, str]) -> "QMatrix":
        """Skills that come to share a name are merged."""
        names = [new_names.get(skill, skill) for skill in self.skills]
        if tuple(names) == self.skills:
            return self
        skills = tuple(dict.fromkeys(names))
        columns = [self.ticks[:, [name == skill for name in names]].any(axis=1) for skill in skills]
        return replace(self, skills=skills, ticks=np.column_stack(columns))
