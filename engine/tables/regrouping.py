"""Who would change teaching group, for the user to see before it happens."""

from collections import defaultdict
from dataclasses import dataclass

from engine.model.grouping import SKILL_SEPARATOR
from engine.model.teaching import Teaching


@dataclass(frozen=True)
class Move:
    student: int
    source: str  # the names of their groups
    target: str
    reason: str  # what the groups that they join are for


def moves_between(before: Teaching, after: Teaching) -> list[Move]:
    """Class by class."""
    places: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, teaching in enumerate((before, after)):
        for number, group in enumerate(teaching.groups):
            for student in group.members.tolist():
                places[student][side].append(number)
    moves = []
    for student, (old, new) in places.items():
        had, has = [before.groups[number] for number in old], [after.groups[number] for number in new]
        if [group.key for group in had] != [group.key for group in has]:
            source, target = (
                SKILL_SEPARATOR.join(group.name for group in side) or "No group" for side in (had, has)
            )
            moves.append(Move(student, source, target, SKILL_SEPARATOR.join(group.title for group in has)))
    return moves
