"""Reads a grid of ticks or 0s and 1s, either way round, with or without names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools
from engine.common.errors import InputError
from engine.common.limits import MAX_SKILLS, check_size
from engine.common.names import folded, tidy
from engine.common.progress import Progress
from engine.common.words import listed
from engine.model.qmatrix import SkillMap
from engine.reading.detection.rules import decide
from engine.reading.skill_maps import vocabulary as words
from engine.reading.skill_maps.row_rules import GRID_RULES, MapRows, is_prose, left_out
from engine.reading.skill_maps.sheet import MapSheet, filled, matching, sheet_of
from engine.reading.skill_maps.vocabulary import heads, heads_detail, heads_skills, is_mark, plain_mark

HEADER_DEPTH = 30
CORNER_WEIGHT = 1.5  # less than numbers against words, since a corner may name the row that it starts


def tick_columns(sheet: MapSheet) -> list[int]:
    """The columns that mostly hold marks, judged by their lower half, which is clear of any header."""
    counted = [row for row in sheet.rows if filled(row) > 1 and not heads(words.TOTAL, row[0])]
    found = []
    for number in range(sheet.width):
        cells = [row[number] for row in counted if row[number]]
        lower = Counter(cells[len(cells) // 2 :])
        marks = sum(count for cell, count in lower.items() if is_mark(cell))
        is_numbering = number == 0 and len(set(cells)) == len(cells) and "0" not in cells[1:]
        if marks and 2 * marks >= lower.total() and not is_numbering:
            found.append(number)
    return found


def unpacked(sheet: MapSheet) -> MapSheet:
    """Research files often part their 0s and 1s by spaces, or by nothing."""
    if sheet.width != 1 or not re.search(r"[01] *[01]$", sheet.rows[-1][0]):
        return sheet
    rows = [list(cell) if re.fullmatch("[01]+", cell) else cell.split() for cell in sheet.columns[0]]
    return replace(sheet_of(sheet.source, rows), row_places=sheet.row_places)


def read_matrix(sheet: MapSheet, items: Sequence[str], progress: Progress) -> list[SkillMap]:
    """One reading, or both directions where nothing settles which is meant. None if there are no ticks."""
    sheet = sheet.without_titles()
    ticked = tick_columns(sheet)
    if not ticked:
        return []
    progress(0.3, "Reading the Q-matrix")
    sheet = with_one_header(sheet, ticked)
    across = with_names_first(sheet, ticked, items, of_items=True)
    down = with_names_first(sheet, ticked, (), of_items=False).turned()
    lean = leaning(across, down, items)
    first, second = (across, down) if lean > 0 or (lean == 0 and is_long(across)) else (down, across)
    if words.may_head_students(across.rows[0][0]) and first is down:
        raise InputError(
            f"{sheet.source} looks like results, with a row for each “{across.rows[0][0]}”. "
            "If its rows are skills, head their column “Skill”."
        )
    best = read_items_down(first, items, progress)
    if abs(lean) >= 1 or len(second.rows[0]) > MAX_SKILLS:
        return [best]
    try:
        readings = [best, read_items_down(second, items, progress)]
    except InputError:
        return [best]
    return [
        say_direction(reading, way.is_turned) for reading, way in zip(readings, (first, second), strict=True)
    ]


def say_direction(skill_map: SkillMap, is_turned: bool) -> SkillMap:
    way = "column" if is_turned else "row"
    note = f"{skill_map.source} does not say which way round it is; each {way} was taken for an item."
    return replace(
        skill_map, source=f"{skill_map.source} (an item in each {way})", notes=(*skill_map.notes, note)
    )


def is_long(sheet: MapSheet) -> bool:
    """Tests have more items than skills."""
    return len(sheet.rows) >= sheet.width


def with_one_header(sheet: MapSheet, ticked: list[int]) -> MapSheet:
    """The sheet from its header down. The header is empty where the file has none."""
    above = []
    for number, row in enumerate(sheet.rows[:HEADER_DEPTH]):
        cells = [row[column] for column in ticked if row[column]]
        mostly_marks = 2 * sum(map(is_mark, cells)) > len(cells)
        if (mostly_marks and not is_corner(row[0])) or (
            ticked[0] > 0 and words.is_item_number(row[0]) and cells
        ):
            break
        above.append(number)

    def merit(number: int) -> tuple[int, bool, int]:
        row = sheet.rows[number]
        names = {row[column] for column in ticked} - {"", "0"}
        named = sum(row[column] in names for column in ticked)
        has_corner = any(map(is_corner, row[: max(ticked[0], 1)])) or heads(words.ITEM, row[-1])
        return named, has_corner, number

    top = max(above, key=merit, default=None)
    if top is None or not merit(top)[0]:
        return replace(sheet, rows=[[""] * sheet.width, *sheet.rows], row_places=[0, *sheet.row_places])
    header = full_header(sheet.rows[top], sheet.rows[top - 1] if top else [""] * sheet.width, ticked)
    body = sheet.with_rows(range(top, len(sheet.rows)))
    return replace(body, rows=[header, *body.rows[1:]])


def is_corner(cell: str) -> bool:
    return heads(words.ITEM, cell) or (heads_skills(cell) and not re.search(r"\d", cell))


def full_header(header: list[str], upper: list[str], ticked: list[int]) -> list[str]:
    if header[0] and not header[-1] and ticked[0] == 1 and not is_corner(header[0]) and all(header[:-1]):
        return ["", *header[:-1]]  # R writes no corner cell
    header = [cell or (upper[column] if column < ticked[0] else "") for column, cell in enumerate(header)]
    names = [header[column] for column in ticked]
    if len(set(names)) < len(names) and upper[ticked[0]]:  # "Applying" under both "Number" and "Data"
        group = ""
        for column in range(ticked[0], len(header)):
            group = upper[column] or group
            header[column] = header[column] and f"{group} - {header[column]}"
    return header


def with_names_first(sheet: MapSheet, ticked: list[int], items: Sequence[str], of_items: bool) -> MapSheet:
    """Moves the column that names the rows to the front, or puts an empty one there."""

    def merit(column: int) -> tuple[int, bool, bool, int, int]:
        header, *cells = sheet.columns[column]
        is_headed = heads(words.ITEM, header) if of_items else heads_skills(header)
        return (
            matching(items, cells),
            not heads_detail(header),
            is_headed,
            bool(header) * len(set(cells)),
            -column,
        )

    others = [
        column for column in range(sheet.width) if column not in ticked and any(sheet.columns[column][1:])
    ]
    before = [column for column in others if column < ticked[0] or heads(words.ITEM, sheet.rows[0][column])]
    if not before:
        rows = [["", *row] for row in sheet.rows]
        return replace(sheet, rows=rows, column_places=[0, *sheet.column_places])
    names = max(before, key=merit)
    unused = {column for column in before if not sheet.rows[0][column] or is_corner(sheet.rows[0][column])}
    order = [names, *(column for column in range(sheet.width) if column != names and column not in unused)]
    return sheet if order == list(range(sheet.width)) else sheet.with_columns(order)


def leaning(across: MapSheet, down: MapSheet, items: Sequence[str]) -> float:
    """Above 0 where the rows seem to be the items. From 1 either way, the evidence is clear."""
    rows, columns = ([row[0] for row in way.rows[1:] if not heads_detail(row[0])] for way in (across, down))
    fits = [
        matching(items, names) if any(names) else len(items) * (len(names) == len(items))
        for names in (rows, columns)
    ]
    if fits[0] != fits[1] and 2 * max(fits) >= min(len(items), len(rows if fits[0] > fits[1] else columns)):
        return np.inf if fits[0] > fits[1] else -np.inf
    corner = heads(words.ITEM, across.rows[0][0]) - heads_skills(down.rows[0][0])
    return words.item_likeness(rows) - words.item_likeness(columns) + CORNER_WEIGHT * corner


def read_items_down(sheet: MapSheet, items: Sequence[str], progress: Progress) -> SkillMap:
    """The first row holds the skills and the first column the items; either may be empty."""
    body = sheet.with_rows(range(1, len(sheet.rows)))
    found = decide(MapRows(body, sheet.rows[0], 0, list(range(1, sheet.width)), tuple(items)), GRID_RULES, {})
    skipped = {row + 1 for row, finding in found.items() if finding.role}
    sheet = sheet.with_rows(row for row in range(len(sheet.rows)) if row not in skipped)
    skill_columns = [column for column in range(1, sheet.width) if is_skill_column(sheet, column)]
    if not skill_columns or len(sheet.rows) < 2:
        raise InputError(f"{sheet.source} has no column of ticks for a skill.")
    check_size(sheet.source, items=len(sheet.rows) - 1, skills=len(skill_columns))
    names, is_named = item_names(sheet)
    skills = skill_names(sheet, skill_columns)
    ticks = np.empty((len(names), len(skills)), bool)
    for number, column in enumerate(skill_columns):
        progress(0.5 + 0.5 * number / len(skills), "Reading the Q-matrix")
        ticks[:, number] = ticks_in(sheet, column, names, skills[number])

    first_row: dict[str, int] = {}
    for row, name in enumerate(names):
        if (ticks[first_row.setdefault(name, row)] != ticks[row]).any():
            raise sheet.error(row + 1, 0, f"item “{name}” is listed twice, with different skills.")
    details = {
        sheet.rows[0][c]: sheet.columns[c][1:] for c in range(1, sheet.width) if c not in skill_columns
    }
    points, keys = (
        next((dict(zip(names, cells, strict=True)) for h, cells in details.items() if heads(kind, h)), {})
        for kind in (words.POINTS, words.KEY)
    )
    unknown = [f"“{header}”" for header in details if header and not heads_detail(header)]
    return SkillMap(
        sheet.source,
        tuple(first_row),
        skills,
        ticks[list(first_row.values())],
        is_named,
        maxima={item: most for item, cell in points.items() if (most := words.points_in(cell))},
        keys={item: key for item, key in keys.items() if key},
        descriptions=descriptions_among(
            [body.rows[row - 1] for row in sorted(skipped)], skills, skill_columns
        ),
        notes=(f"Not read as skills, since they hold no ticks: {listed(unknown)}.",) * bool(unknown)
        + left_out(body, found),
    )


def descriptions_among(rows: list[list[str]], skills: Sequence[str], columns: list[int]) -> dict[str, str]:
    """From a row that says so, or one with no label and other words for each skill: a domain's repeat."""
    for row in rows:
        texts = {
            skill: tidy(row[column]) for skill, column in zip(skills, columns, strict=True) if row[column]
        }
        is_unlabelled = not row[0] and len(set(texts.values())) == len(skills)
        if is_prose(set(texts.values())) and (
            is_unlabelled or words.DESCRIPTION.search(words.heading(row[0]))
        ):
            return texts
    return {}


def is_skill_column(sheet: MapSheet, column: int) -> bool:
    header, *cells = sheet.columns[column]
    distinct = set(cells)
    if heads(words.TOTAL, header) and all(
        row[column] == str(sum(plain_mark(cell) in words.YES for cell in row[1:]) - (row[column] == "1"))
        for row in sheet.rows[1:]
    ):
        return False
    if heads(words.KEY, header) or heads(words.FLAG, header):
        return distinct <= {"0", "1", "x", ""} and len(distinct) > 1
    if heads_detail(header):  # "Points" or "Weight" can be a skill too
        marks = set(map(plain_mark, distinct))
        return marks <= words.YES | words.NO and marks not in ({"1"}, {""})
    is_text = is_prose(distinct) and (2 * filled(cells) > len(cells) or any(" " in cell for cell in distinct))
    return bool(header or any(distinct)) and not is_text


def item_names(sheet: MapSheet) -> tuple[list[str], bool]:
    corner, *names = sheet.columns[0]
    # An index that counts from 0 would match each item to its neighbour.
    if not any(names) or (not corner and names == [str(number) for number in range(len(names))]):
        return [str(number + 1) for number in range(len(names))], False
    if "" in names:
        raise sheet.error(names.index("") + 1, 0, "there are ticks here, but no item is named.")
    return names, True


def skill_names(sheet: MapSheet, columns: list[int]) -> tuple[str, ...]:
    names = [tidy(sheet.rows[0][column]) for column in columns]
    if not any(names):
        return tuple(f"Skill {number + 1}" for number in range(len(names)))
    seen = set()
    for column, name in zip(columns, names, strict=True):
        if not name:
            raise sheet.error(0, column, "this skill has ticks but no name.")
        if folded(name) in seen:
            raise sheet.error(0, column, f"the skill “{name}” is listed twice.")
        seen.add(folded(name))
    return tuple(names)


def ticks_in(sheet: MapSheet, column: int, items: list[str], skill: str) -> Bools:
    cells = sheet.columns[column][1:]
    meaning = {cell: plain_mark(cell) in words.YES for cell in dict.fromkeys(cells)}
    for cell in meaning:
        if cell and not is_mark(cell):
            row = cells.index(cell)
            problem = f"item {items[row]} has “{cell}” for {skill}. Use 1 or x, and 0 or an empty cell."
            raise sheet.error(row + 1, column, problem)
    return np.array([meaning[cell] for cell in cells], bool)
