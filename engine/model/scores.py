"""Capability scores: what every method starts from."""

from dataclasses import dataclass

from engine.common.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Scores:
    """An item may need no skill, a skill may have no item, and a student may have no answer."""

    skills: tuple[str, ...]
    shares: Floats  # (students, items), NaN where unknown
    q: Bools  # (items, skills)
    capability: Floats  # (students, skills): the mean share on the skill's known items, NaN with none
    answered: Ints  # (students, skills): how many items that mean rests on
    tested: Bools  # (students,): has evidence on some skill
