"""Who sits which test, in an example."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Cohort:
    students: int
    seed: int
    named: bool = True  # whether there is a roster
    classes: Mapping[str, int] = field(default_factory=dict)  # each class, and its size


@dataclass(frozen=True)
class Sitting:
    """One test of a cohort."""

    name: str
    date: datetime.date
    skills: Mapping[str, float]  # each skill tested, and about what share of the students have it by then
    items: int
    single_share: float  # of the items, those that need one skill
    seed: int
    # Skills come by degrees, on a paper with letters, a key and mixed points. Else they are all or nothing.
    gradual: bool = False
    blanks: float = 0.0  # the chance that a question was never put
    absent: tuple[int, ...] = ()  # the rows of students with no answers
    # Since the last test, each teaching group was taught its first lesson, and grew this much stronger on it.
    reteaching: float = 0.0
