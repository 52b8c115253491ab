"""Rules for the rows of a skill map that give no item's skills. A role of None says that a row does."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from engine.common.words import listed
from engine.model.layout import RowRole
from engine.reading.detection.rules import Findings, Found, each, is_same_heading
from engine.reading.skill_maps import vocabulary as words
from engine.reading.skill_maps.sheet import ItemNames, MapSheet, filled
from engine.reading.skill_maps.tags import DOTTED_CODE
from engine.reading.skill_maps.vocabulary import heading, heads, heads_detail, is_mark

DIVIDER = "It is a divider or a footnote."


@dataclass(frozen=True)
class MapRows:
    """What the rules go by."""

    sheet: MapSheet  # the rows below the header
    header: list[str]
    item: int  # the column of items
    skills: list[int]  # the columns of skills or of ticks, the likeliest first
    known: tuple[str, ...]  # the results' items

    def where(self, test: Callable[[list[str]], object]) -> Iterator[int]:
        return (number for number, row in enumerate(self.sheet.rows) if test(row))

    def has_skills(self, row: list[str]) -> bool:
        return any(row[column] for column in self.skills)

    @cached_property
    def names(self) -> ItemNames:
        rows = (
            row for row in self.sheet.rows if self.has_skills(row) and not is_same_heading(row, self.header)
        )
        return ItemNames((row[self.item] for row in rows if not is_total(row)), self.known)


def is_total(row: list[str]) -> bool:
    """A bare "Count" or "Sum" is more likely a skill."""
    first = next(filter(None, row), "")
    return heads(words.TOTAL, first) and heading(first) not in ("count", "sum")


def is_prose(cells: set[str]) -> bool:
    """Descriptions, as against marks that were mistyped or that we do not know."""
    is_wordy = any(len(cell) > 3 and re.search(r"[^\W\d]\D|\D[^\W\d]", cell) for cell in cells)
    return is_wordy and not any(map(is_mark, cells))


def repeated_headings(rows: MapRows) -> Findings:
    repeats = rows.where(lambda row: any(rows.header) and is_same_heading(row, rows.header))
    return each(repeats, RowRole.SKIP, "It repeats the headings.")


def labelled_totals(rows: MapRows) -> Findings:
    totals = rows.where(lambda row: is_total(row) or is_total([row[rows.item]]))
    return each(totals, RowRole.SKIP, "It is a total.")


def list_dividers(rows: MapRows) -> Findings:
    """A row may also hold only an item, or only a skill."""

    def is_divider(row: list[str]) -> bool:
        if item := row[rows.item]:
            is_lone = filled(row) == 1 or (rows.item < rows.skills[0] and not rows.has_skills(row))
            return is_lone and not rows.names.include(item)
        skill = next(filter(None, (row[column] for column in rows.skills)), "")
        return filled(row) == 1 and not (skill and (not row[0] or DOTTED_CODE.fullmatch(skill)))

    return each(rows.where(is_divider), RowRole.SKIP, DIVIDER)


def grid_dividers(rows: MapRows) -> Findings:
    is_named = any(row[0] for row in rows.sheet.rows if filled(row) > 1)

    def is_item(name: str) -> bool:
        return bool(name) and is_named and rows.names.include(name) and not heads_detail(name)

    return each(rows.where(lambda row: not any(row[1:]) and not is_item(row[0])), RowRole.SKIP, DIVIDER)


def named_items(rows: MapRows) -> Findings:
    named = rows.where(lambda row: row[0] in rows.names.known or words.is_item_number(row[0]))
    return each(named, None, "It names an item.")


def sums_of_ticks(rows: MapRows) -> Findings:
    def is_sum(row: list[str]) -> bool:
        is_named = heads(words.TOTAL, row[0]) or heads(words.POINTS, row[0])
        return is_named and all(cell[0].isdigit() for cell in row[1:] if cell)

    return each(rows.where(is_sum), RowRole.SKIP, "It is a total.")


def descriptions(rows: MapRows) -> Findings:
    def describes(row: list[str]) -> bool:
        cells = set(row[1:]) - {""}
        return bool(cells) and not any(map(is_mark, cells)) if heads_detail(row[0]) else is_prose(cells)

    return each(rows.where(describes), RowRole.SKIP, "It holds no ticks.")


LIST_RULES = ([repeated_headings], [labelled_totals], [list_dividers])
GRID_RULES = ([grid_dividers], [named_items], [repeated_headings], [sums_of_ticks], [descriptions])


def left_out(sheet: MapSheet, found: Found) -> tuple[str, ...]:
    """A note for each reason, which names every row."""
    places = defaultdict(list)
    for row, finding in sorted(found.items()):
        if finding.role:
            places[finding.reason].append(sheet.row_name(row))
    return tuple(
        f"Left out of the map: {listed(rows, len(rows))}. {reason}" for reason, rows in places.items()
    )
