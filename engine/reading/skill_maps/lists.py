"""Reads lists of each item's standards, lists of each standard's items, and blueprints."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

from engine.common.errors import InputError
from engine.common.names import carried_down, folded, written_out
from engine.common.words import listed
from engine.model.qmatrix import SkillMap
from engine.reading.cells import DATE, read_cell
from engine.reading.detection.rules import Found, decide
from engine.reading.skill_maps import vocabulary as words
from engine.reading.skill_maps.descriptions import descriptions_in
from engine.reading.skill_maps.item_cells import counting_order, split_item_cells
from engine.reading.skill_maps.list_layouts import ListLayout, is_ticks
from engine.reading.skill_maps.row_rules import DIVIDER, LIST_RULES, MapRows, left_out
from engine.reading.skill_maps.tags import DOTTED_CODE, NO_SKILL, skill_map_from_tags
from engine.reading.skill_maps.vocabulary import heading, plain_mark

Detail = TypeVar("Detail")
DITTO = frozenset({'"', "''", "“", "”", "〃", "ditto"})


@dataclass(frozen=True)
class Entry:
    """One row of the list."""

    row: int
    cells: list[str]
    items: list[str]
    section: str  # the divider above it, or its form or session


def read_list(layout: ListLayout, items: Sequence[str]) -> list[SkillMap]:
    """A reading for each choice of skill columns. Only the likeliest one's faults are the file's."""
    skills = [column for columns in layout.skills for column in columns]
    found = decide(
        MapRows(layout.sheet, layout.header, layout.items[0], skills, tuple(items)), LIST_RULES, {}
    )
    entries = entries_of(layout, found, items)
    readings = [read_choice(layout, entries, layout.skills[0])]
    for columns in layout.skills[1:]:
        with suppress(InputError):
            readings.append(read_choice(layout, entries, columns))
    return [replace(reading, notes=reading.notes + left_out(layout.sheet, found)) for reading in readings]


def entries_of(layout: ListLayout, found: Found, known: Sequence[str]) -> list[Entry]:
    sheet, item_column = layout.sheet, layout.items[0]
    rows = {number: row for number, row in enumerate(sheet.rows) if number not in found}
    for number, item in zip(
        list(rows), written_out([row[item_column] for row in rows.values()]), strict=True
    ):
        rows[number] = [*rows[number][:item_column], item, *rows[number][item_column + 1 :]]
    leads_with_skills = layout.skills[0][0] < item_column
    are_lists = leads_with_skills and bool(words.MANY_ITEMS.search(heading(layout.header[item_column])))
    given = (row[column] for row in rows.values() for column in layout.items)
    split = split_item_cells((cell for cell in given if cell.lower() not in NO_SKILL), known, are_lists)
    part, section_column = layout.column(words.PART), layout.column(words.SECTION)

    entries: list[Entry] = []
    above: list[str] = []
    divider = ""
    for number, cells in enumerate(sheet.rows):
        if (row := rows.get(number)) is None:
            if found[number].reason == DIVIDER:
                divider, above = next(filter(None, cells), ""), []
            continue
        if DATE.fullmatch(row[item_column]):
            problem = (
                f"“{row[item_column]}” is a date. A spreadsheet may have made it from items such as 1-4."
            )
            raise sheet.error(number, item_column, problem)
        items = [item for column in layout.items for item in split.get(row[column], [])]
        # An item with several standards is often named only on its first row.
        above = items = items or ([] if leads_with_skills or row[item_column] else above)
        if (
            part is not None
            and re.fullmatch(r"\(?([a-z]|[ivx]+)\)?", row[part].lower())
            and part > item_column
        ):
            items = [item + row[part] for item in items]
        section_at = (
            section_column if section_column is not None or part is None or part > item_column else part
        )
        entries.append(Entry(number, row, items, divider if section_at is None else row[section_at]))
    check_item_numbers(layout, entries, are_lists, known)
    return without_unticked(layout, entries)


def check_item_numbers(
    layout: ListLayout, entries: list[Entry], are_lists: bool, known: Sequence[str]
) -> None:
    if not are_lists:
        return
    column = layout.items[0]
    items = [item for entry in entries for item in entry.items]
    decimals = [
        e for e in entries if re.fullmatch(r"\d+\.\d+", e.cells[column]) and e.cells[column] not in known
    ]
    if decimals and sum(item.isdigit() for item in items) == len(items) - len(decimals) > 0:
        cell = decimals[0].cells[column]
        problem = (
            f"“{cell}” may be one item, or two that a spreadsheet took for a number. Part items with “;”."
        )
        raise layout.sheet.error(decimals[0].row, column, problem)
    skills = [entry.cells[layout.skills[0][0]] for entry in entries]
    one_each = all(len(entry.items) < 2 for entry in entries) and len(set(skills)) == len(skills)
    if one_each and all(map(str.isdigit, items)) and set(items) != {str(n + 1) for n in range(len(items))}:
        raise InputError(
            f"{layout.sheet.source}: “{layout.header[column]}” seems to say how many items each skill has "
            f"({listed(items)}), not which. List the items themselves, such as “1, 2, 6”."
        )


def without_unticked(layout: ListLayout, entries: list[Entry]) -> list[Entry]:
    """Some lists have a row for every pair of item and skill, with a 0 or 1 beside it."""
    skill = layout.skills[0][0]
    pairs = len({entry.cells[skill] for entry in entries}) * len({tuple(entry.items) for entry in entries})
    if len(entries) == pairs:
        for column in set(range(layout.sheet.width)) - {skill, *layout.items}:
            cells = [entry.cells[column] for entry in entries]
            if any(cells) and is_ticks(cells) and len({tuple(entry.items) for entry in entries}) < pairs:
                unticked = [""] * layout.sheet.width
                return [
                    e if plain_mark(e.cells[column]) in words.YES else replace(e, cells=unticked)
                    for e in entries
                ]
    return entries


def read_choice(layout: ListLayout, entries: list[Entry], columns: list[int]) -> SkillMap:
    sheet = layout.sheet
    leads = columns[0] < layout.items[0]
    tags = [[entry.cells[column] for column in columns] for entry in entries]
    notes = []
    for above, cells in pairwise(tags):
        cells[:] = [upper if cell in DITTO else cell for upper, cell in zip(above, cells, strict=True)]
    firsts = tuple(cells[0] for cells in tags)
    has_unticked = not all(any(entry.cells) for entry in entries)
    if (leads or carried_down(firsts) != firsts) and not has_unticked and fill_down(tags):
        notes.append(f"Rows with no “{layout.header[columns[0]]}” were given the one above.")
    if (at := layout.column(words.POINTS)) is not None and not leads:
        unscored = [place for place, entry in enumerate(entries) if read_cell(entry.cells[at]).points == 0]
        for place in unscored:
            tags[place] = [""] * len(columns)
        if worthless := [item for place in unscored for item in entries[place].items]:
            notes.append(f"Worth no points, so given no skill: {listed(worthless)}.")
    check_alignment(layout, entries, columns)
    check_sections(layout, entries, tags)

    spelling: dict[str, str] = {}
    pairs = [
        (spelling.setdefault(folded(item), item), tag)
        for entry, cells in zip(entries, tags, strict=True)
        for item in entry.items
        for tag in cells
    ]
    title = listed([layout.header[column] for column in columns if layout.header[column]])
    source = f"{sheet.source} ({title})" if len(layout.skills) > 1 else sheet.source
    skill_map = skill_map_from_tags(source, pairs)
    if not skill_map.skills:
        raise InputError(f"{sheet.source} gives no item a skill.")
    order = list(range(len(skill_map.items)))
    if leads:
        order.sort(key=lambda row: counting_order(skill_map.items[row]))
    # Points beside a list of items are their total, so such a list gives no details.
    singles = [] if leads and any(len(entry.items) > 1 for entry in entries) else entries
    described = [(spelling[folded(entry.items[0])], entry) for entry in singles if len(entry.items) == 1]

    if (at := layout.column(words.POINTS)) is not None and (
        unread := [
            f"“{cell}”"
            for entry in entries
            if (cell := entry.cells[at]) not in ("", "0") and not words.points_in(cell)
        ]
    ):
        notes.append(f"Not taken as points: {listed(unread, 3)}.")
    return replace(
        skill_map,
        items=tuple(skill_map.items[row] for row in order),
        ticks=skill_map.ticks[order],
        maxima=details(described, layout.column(words.POINTS), words.points_in),
        keys=details(described, layout.column(words.KEY), str),
        descriptions=descriptions_in(layout, [entry.cells for entry in entries], columns, skill_map.skills),
        notes=(*skill_map.notes, *notes),
    )


def details(
    entries: list[tuple[str, Entry]], column: int | None, parse: Callable[[str], Detail | None]
) -> dict[str, Detail]:
    """Each item's value in a column, where its rows agree."""
    given = defaultdict(set)
    for item, entry in entries:
        if column is not None and (value := parse(entry.cells[column])):
            given[item].add(value)
    return {item: values.pop() for item, values in given.items() if len(values) == 1}


def fill_down(tags: list[list[str]]) -> bool:
    """A standard that heads its items is written once, above empty cells. Says whether any were filled."""
    given = [cells[0] for cells in tags if cells[0]]
    if not tags or not tags[0][0] or len(given) == len(tags) or len(set(given)) < len(given):
        return False
    for above, cells in pairwise(tags):
        cells[0] = cells[0] or above[0]
    return True


def check_alignment(layout: ListLayout, entries: list[Entry], columns: list[int]) -> None:
    """A list of codes typed without quotes pushes the rest of its row past the header."""
    after = max(columns) + 1
    if after < layout.sheet.width and layout.header[after] and not layout.header[-1]:
        for entry in entries:
            if (
                entry.cells[-1]
                and DOTTED_CODE.fullmatch(entry.cells[after])
                and not words.points_in(entry.cells[after])
            ):
                problem = (
                    f"“{entry.cells[after]}” is under “{layout.header[after]}”. Keep skills in one cell."
                )
                raise layout.sheet.error(entry.row, after, problem)


def check_sections(layout: ListLayout, entries: list[Entry], tags: list[list[str]]) -> None:
    """Item 1 of two forms or sessions is two items, whose skills must not be pooled."""
    seen: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    last_row = {}
    for entry, cells in zip(entries, tags, strict=True):
        for item in entry.items:
            seen[item][entry.section].update(map(folded, cells))
            last_row[item] = entry.row
    # Dividers in a list of standards are their domains, and an item may serve several.
    by_standard = layout.skills[0][0] < layout.items[0] and layout.column(words.SECTION) is None
    for item, sections in seen.items():
        named = {name: frozenset(skills) for name, skills in sections.items() if name}
        if len(set(named.values())) > 1 and not by_standard:
            where = listed([f"“{name}”" for name in named])
            problem = f"item {item} has different skills under {where}. Keep one, or number the items apart."
            raise layout.sheet.error(last_row[item], layout.items[0], problem)
