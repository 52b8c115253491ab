"""What to teach first, where some skills need others."""

from collections.abc import Sequence

from engine.common.arrays import Bools, Ints
from engine.model.grouping import SKILL_SEPARATOR, Grouping
from engine.model.levels import is_needed
from engine.model.prerequisites import Prerequisites


def ready_to_learn(grouping: Grouping, students: Ints | int) -> Bools:
    """The needs that wait for no other need. Worth showing only if `grouping.scores.prerequisites`."""
    return grouping.scores.prerequisites.ready(is_needed(grouping.levels[students]))


def ready_words(grouping: Grouping, student: int, labels: Sequence[str] = ()) -> str:
    """Empty without prerequisites, when it would only repeat the needs."""
    if not grouping.scores.prerequisites:
        return ""
    ready = grouping.scores.in_teaching_order(ready_to_learn(grouping, student))
    return SKILL_SEPARATOR.join((labels or grouping.skills)[skill] for skill in ready)


def lessons_in_order(needed: Bools, shared: list[int], prerequisites: Prerequisites) -> list[int]:
    """A group's `shared` needs in teaching order, led by a lesson that over half of the group is ready for.

    Where each shared need waits for something else, the commonest of those obstacles leads.
    """
    if not (shared and prerequisites):
        return shared
    counts, is_open = needed.sum(axis=0), 2 * prerequisites.after(needed).sum(axis=0) < len(needed)
    ordered = prerequisites.in_teaching_order(shared)
    first = next((skill for skill in ordered if is_open[skill]), None)
    if first is None:
        first = int((counts * (is_open & prerequisites.needs[ordered[0]])).argmax())
    return [first, *(skill for skill in ordered if skill != first)]
