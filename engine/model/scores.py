"""Capability scores: what every method starts from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from engine.common.arrays import Bools, Floats, Ints
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites


@dataclass(frozen=True, eq=False)
class Scores:
    """An item may need no skill, a skill may have no item, and a student may have no answer."""

    skills: tuple[str, ...]
    shares: Floats  # (students, items), NaN where unknown
    q: Bools  # (items, skills)
    points: Floats  # (items,): on offer
    capability: Floats  # (students, skills): points earned over points on offer, NaN with no known item
    answered: Ints  # (students, skills): how many known items that rests on
    offered: Floats  # (students, skills): the points on offer on those
    tested: Bools  # (students,): has evidence on some skill
    prerequisites: Prerequisites = NO_PREREQUISITES

    @cached_property
    def teaching_order(self) -> list[int]:
        """The skills in their own order, except that each comes after all that it needs."""
        return self.prerequisites.in_teaching_order(range(len(self.skills)))

    def in_teaching_order(self, chosen: Bools) -> list[int]:
        return list(compress(self.teaching_order, chosen[self.teaching_order].tolist()))
