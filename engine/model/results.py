"""Test results as read."""

from dataclasses import dataclass

from engine.common.arrays import Bools, Floats
from engine.model.roster import Roster


@dataclass(frozen=True, eq=False)
class Results:
    source: str  # the file's name, for messages and titles
    roster: Roster
    items: tuple[str, ...]
    shares: Floats  # (students, items): the share of the item's points, 0 to 1, or NaN where unknown
    maxima: Floats  # (items,): the points on offer
    maxima_stated: Bools  # (items,): False where the maximum is only the highest score seen
    notes: tuple[str, ...] = ()  # each assumption made in reading; never a student's name or id
