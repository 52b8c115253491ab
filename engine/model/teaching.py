"""Teaching groups: who is in which."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.common.arrays import NOBODY, Bools, Ints
from engine.model.qmatrix import QMatrix
from engine.model.results import Results
from engine.model.settings import GroupKey, TeachingPlan


def no_students() -> Ints:
    return NOBODY


@dataclass(frozen=True, eq=False)
class Allocation:
    """Groups in the order they are shown. A student is in several only with one group for each skill."""

    classes: tuple[str, ...]  # (groups,): the group's value in the plan's roster column, or ""
    labels: tuple[str, ...]  # (groups,): "Group 2", or the skill that it is for
    sizes: Ints  # (groups,)
    members: Ints  # the groups' students, one group after another
    needs: Bools | None = None  # (students, skills): what each needed when they were placed
    # Of groups that were kept through a change:
    misfits: Ints = field(default_factory=no_students)  # the students who have come to belong elsewhere
    first_lessons: Mapping[GroupKey, str] = field(default_factory=dict)  # that late students must not change

    @property
    def keys(self) -> list[GroupKey]:
        return list(map(GroupKey, self.classes, self.labels))

    def by_group(self) -> dict[GroupKey, Ints]:
        return dict(zip(self.keys, np.split(self.members, self.sizes.cumsum()[:-1]), strict=False))


@dataclass(frozen=True, eq=False)
class KeptGroups:
    """Teaching groups as the user last saw them. Only a new plan, or Regroup, may move their students."""

    plan: TeachingPlan
    results: Results  # whose rows the allocation holds
    q: QMatrix
    levels: Ints  # (students, skills)
    allocation: Allocation
    first_lessons: Mapping[GroupKey, str]
    moved_in: Mapping[GroupKey, int]  # how much each has grown by hand


@dataclass(frozen=True, eq=False)
class TeachingGroup:
    key: GroupKey | None  # None for students who are listed together but are in no group
    class_name: str  # "" when groups are formed across all students
    name: str  # "Group 2", or what the user called it
    title: str  # "Fractions, 5 of 6; Decimals, 4 of 6"
    members: Ints
    moved: Bools  # for each member: put here by hand
    spare: Bools  # for each member: does not need the group's first lesson
    first_lesson: str = ""  # a skill, unless the group shares no need


@dataclass(frozen=True, eq=False)
class Teaching:
    groups: tuple[TeachingGroup, ...]  # class by class
    untested: Ints  # students with no answers whom nobody has placed by hand
    # For `KeptGroups`, which every edit makes and which must therefore cost nothing.
    first_lessons: Mapping[GroupKey, str]
    moved_in: Mapping[GroupKey, int]
