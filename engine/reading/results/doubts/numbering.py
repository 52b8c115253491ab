"""Items and a skill map that number from different starts, such as 0 and 1."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.common.names import item_key
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout, Fix

NUMBER = re.compile(r"[0-9]+")
FEWEST_ITEMS = 3


def renumbered(item: str, shift: int) -> str:
    return NUMBER.sub(lambda found: str(int(found[0]) + shift), item, count=1) if shift else item


def _numbers(items: Sequence[str]) -> list[int]:
    """None at all unless the items are plainly numbered, without a gap."""
    keys = [item_key(item) for item in items]
    if not all(len(key) == 1 and NUMBER.fullmatch(key[0]) and len(key[0]) < 7 for key in keys):
        return []
    numbers = sorted({int(key[0]) for key in keys})
    return numbers if len(numbers) >= FEWEST_ITEMS and numbers[-1] - numbers[0] == len(numbers) - 1 else []


def ask_about_numbering(items: Sequence[str], source: Source, skill_map: SkillMap | None) -> None:
    if not skill_map or not skill_map.items_named or skill_map.tags_label:
        return
    ours = _numbers(items)
    theirs = _numbers(skill_map.items) if ours else []
    rule = f"numbering {theirs[:1]}"
    if (
        len(ours) != len(theirs)
        or not ours
        or abs(ours[0] - theirs[0]) != 1
        or rule in source.rulings.answers
    ):
        return
    fixes: dict[str, Fix] = {
        f"Item {ours[0]} is the map's item {theirs[0]}": replace(
            source.rulings, number_shift=theirs[0] - ours[0]
        ),
        "The numbers are right": source.rulings,
    }
    message = (
        f"{source.table.title} numbers its items {ours[0]} to {ours[-1]}, and {skill_map.source} numbers "
        f"them {theirs[0]} to {theirs[-1]}. Are they one out?"
    )
    raise AmbiguousLayout(message, fixes, rule=rule, lasts=True)


def shift_for(source: Source, skill_map: SkillMap | None, items: Sequence[str]) -> int:
    """A shift that was chosen for one map does not hold for another."""
    ask_about_numbering(items, source, skill_map)
    shift = source.rulings.number_shift
    theirs = _numbers(skill_map.items) if shift and skill_map else []
    return 0 if theirs and theirs == _numbers(items) else shift
