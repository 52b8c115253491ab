"""Teaching groups: who is in which."""

from dataclasses import dataclass

from engine.common.arrays import Bools, Ints
from engine.model.settings import GroupKey


@dataclass(frozen=True, eq=False)
class Allocation:
    """Groups in the order they are shown. A student is in several only with one group for each skill."""

    classes: tuple[str, ...]  # (groups,): the group's value in the plan's roster column, or ""
    labels: tuple[str, ...]  # (groups,): "Group 2", or the skill that it is for
    sizes: Ints  # (groups,)
    members: Ints  # the groups' students, one group after another


@dataclass(frozen=True, eq=False)
class TeachingGroup:
    key: GroupKey | None  # None for students who are listed together but are in no group
    class_name: str  # "" when groups are formed across all students
    name: str  # "Group 2", or what the user called it
    title: str  # "Fractions, 5 of 6; Decimals, 4 of 6"
    members: Ints
    moved: Bools  # for each member: put here by hand
    spare: Bools  # for each member: does not need the group's first lesson


@dataclass(frozen=True, eq=False)
class Teaching:
    groups: tuple[TeachingGroup, ...]  # class by class
    untested: Ints  # students with no answers whom nobody has placed by hand
