"""Works out which columns of a list hold the items, the skills and the details."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.common.errors import InputError
from engine.common.words import listed
from engine.model.source_table import column_letters
from engine.reading.skill_maps import vocabulary as words
from engine.reading.skill_maps.item_cells import split_item_cells
from engine.reading.skill_maps.sheet import MapSheet, filled, matching
from engine.reading.skill_maps.tags import DOTTED_CODE
from engine.reading.skill_maps.vocabulary import heading, heads, heads_detail, heads_skills, is_mark

HEADER_DEPTH = 30


@dataclass(frozen=True)
class ListLayout:
    sheet: MapSheet  # the rows below the header
    header: list[str]  # all empty where there is none
    items: list[int]  # the column of items, and any that they spill into
    skills: list[list[int]]  # each choice of columns for the skills, the likeliest first

    def column(self, kind: re.Pattern[str]) -> int | None:
        return next((number for number, cell in enumerate(self.header) if heads(kind, cell)), None)


def headed_layout(sheet: MapSheet, items: Sequence[str]) -> ListLayout | None:
    """A list whose header names both an item column and a skill column."""
    for top, header in enumerate(sheet.rows[:HEADER_DEPTH]):
        if not any(heads(words.ITEM, cell) for cell in header) or not any(map(heads_skills, header)):
            continue
        header, body = stacked(header, sheet.with_rows(range(top + 1, len(sheet.rows))))
        skills = [c for c, cell in enumerate(header) if names_skills(cell, body.columns[c])]
        named = [
            c for c, cell in enumerate(header) if heads(words.ITEM, cell) and not is_ticks(body.columns[c])
        ]
        if skills and named:
            texts = [c for c, cell in enumerate(header) if heads(words.ITEM_TEXT, cell)]
            item = max([*named, *texts], key=lambda c: item_merit(body.columns[c], items, c in named))
            choices = [with_spill(header, group) for group in skill_choices(header, body, skills)]
            return ListLayout(
                body, header, with_spill(header, [item]) if item > min(skills) else [item], choices
            )
    return None


def stacked(header: list[str], body: MapSheet) -> tuple[list[str], MapSheet]:
    """A list printed in blocks side by side, as one long list."""
    starts = [column for column, cell in enumerate(header) if cell == header[0]]
    width = len(header) // len(starts)
    if len(starts) == 1 or width == 1 or header != header[:width] * len(starts):
        return header, body
    rows = [row[start : start + width] for start in starts for row in body.rows]
    places = [*body.row_places] * len(starts)
    return header[:width], replace(
        body, rows=rows, row_places=places, column_places=body.column_places[:width]
    )


def is_ticks(cells: list[str]) -> bool:
    """A column of marks, perhaps with a slip in it, as against one of numbered items or skills."""
    given = [cell for cell in cells if cell and cell != "-"]
    marks = sum(map(is_mark, given))
    return marks == len(given) or (
        2 * marks >= len(given) and any(is_mark(cell) and cell != "1" for cell in set(given))
    )


def names_skills(header: str, cells: list[str]) -> bool:
    is_further = words.FURTHER.fullmatch(heading(header)) and not header.isdigit()
    return bool(heads_skills(header) or is_further) and not is_ticks(cells)


def item_merit(cells: list[str], items: Sequence[str], is_headed: bool) -> tuple[int, bool, bool, float]:
    split = split_item_cells(filter(None, cells), items, are_lists=False)
    names = [name for cut in split.values() for name in cut]
    has_lists = len(names) > len(split)
    is_short = sum(words.is_item_number(name) and len(name) < 4 for name in names) / max(len(names), 1)
    return matching(items, names), is_headed, has_lists, round(is_short)


def skill_choices(header: list[str], body: MapSheet, columns: list[int]) -> list[list[int]]:
    """Primary and secondary standards go together; clusters, domains and descriptions are alternatives."""

    def rank(column: int) -> tuple[bool, bool, bool]:
        title = heading(header[column])
        are_ids = title.endswith(" id") or all(cell.isdigit() for cell in body.columns[column] if cell)
        return not words.SKILL.search(title), bool(words.DESCRIPTION.search(title)), are_ids

    def family(column: int) -> str:
        title = words.FIRST.sub("", words.FURTHER.sub("", heading(header[column])))
        return " ".join(filter(None, (word.removesuffix("s") for word in title.split())))

    is_further = {column: bool(words.FURTHER.search(heading(header[column]))) for column in columns}
    groups: dict[str, list[int]] = {}
    for column in sorted(columns, key=lambda column: (is_further[column], rank(column))):
        name = family(column)
        if name not in groups and is_further[column] and groups and not words.DESCRIPTION.search(name):
            name = next(iter(groups)) if not name or words.SKILL.search(name) else name
        groups.setdefault(name, []).append(column)
    return list(groups.values())


def with_spill(header: list[str], columns: list[int]) -> list[int]:
    """Adds the columns straight after these that have no header, or the same one."""
    last = max(columns)
    spill = last + 1
    while spill < len(header) and header[spill] in ("", header[last]):
        spill += 1
    return [*columns, *range(last + 1, spill)]


def guessed_layout(sheet: MapSheet, items: Sequence[str]) -> ListLayout | None:
    """A list with no header, or with one in words that we do not know. Its items must be plain to see."""
    sheet = sheet.without_titles()
    if len(sheet.rows) < 2 or sheet.width < 2:
        return None

    def lists_items(cells: Sequence[str]) -> bool:
        names = [name for cut in split_item_cells(filter(None, cells), items, False).values() for name in cut]
        return bool(names) and max(sum(map(words.is_item_number, names)), matching(items, names)) > 0.7 * len(
            names
        )

    are_items = [lists_items(column[1:] if any(column[1:]) else column) for column in sheet.columns]
    first = sheet.rows[0]
    item = 0 if are_items[0] else 1
    has_header = not lists_items(first[item : item + 1])
    header = first if has_header else [""] * sheet.width
    body = sheet.with_rows(range(has_header, len(sheet.rows)))
    if are_items[0] or heads(words.ITEM, first[0]):
        skills = guessed_skills(header, body)
        return ListLayout(body, header, [0], [skills]) if skills else None
    is_plain = (
        not any(header[2:]) and not heads_detail(header[1]) and not (not has_header and is_label(first[0]))
    )
    if all(are_items[1:]) and is_plain and all(is_run_of_items(row[1:]) for row in body.rows):
        return ListLayout(body, header, list(range(1, sheet.width)), [[0]])
    return None


def is_label(cell: str) -> bool:
    """A corner cell, which shows that the numbers beside it head a grid."""
    return not cell or heads(words.ITEM, cell) or heads(words.SKILL, cell) or words.may_head_students(cell)


def is_run_of_items(cells: list[str]) -> bool:
    """Unlike scores or weights, items are written without gaps, zeros or repeats."""
    run = cells[: filled(cells)]
    return all(run) and "0" not in run and len(set(run)) == len(run)


def guessed_skills(header: list[str], body: MapSheet) -> list[int]:
    def could_be_skills(column: int) -> bool:
        cells = [cell for cell in body.columns[column] if cell]
        is_text = sum(
            len(cell) > 1 and bool(re.search(r"[^\W\d]|^\[.*\]$", cell)) and not is_mark(cell)
            for cell in cells
        )
        return not heads_detail(header[column]) and is_text > 0.8 * len(cells)

    columns = [column for column in range(1, body.width) if could_be_skills(column)]
    coded = [
        column for column in columns if all(DOTTED_CODE.match(cell) for cell in body.columns[column] if cell)
    ]
    share_names = len(columns) > 1 and all(
        (set(body.columns[column]) & set(body.columns[columns[0]])) - {""} for column in columns[1:]
    )
    if len(columns) < 2 or share_names or coded:
        return coded or columns
    names = [
        f"“{header[column]}”" if header[column] else f"column {column_letters(body.column_places[column])}"
        for column in columns
    ]
    raise InputError(
        f"{body.source}: {listed(names)} could each hold the skills. "
        "Head the right one “Skill” and the items “Item”."
    )
