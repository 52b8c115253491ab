"""Finds the skill maps in a file: in any of its sheets, or as tags inside results."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.common.errors import InputError
from engine.common.limits import MAX_ITEMS, MAX_SKILLS
from engine.common.progress import Progress, portion, silent
from engine.common.words import listed
from engine.model.qmatrix import SkillMap
from engine.model.source_table import SourceTable
from engine.qmatrix.matching import fits
from engine.reading.formats.open_tables import read_tables, table_from_text
from engine.reading.results.sheets import sources_from_sheets
from engine.reading.skill_maps import vocabulary as words
from engine.reading.skill_maps.in_results import tag_candidates
from engine.reading.skill_maps.list_layouts import HEADER_DEPTH, guessed_layout, headed_layout, is_ticks
from engine.reading.skill_maps.lists import read_list
from engine.reading.skill_maps.matrices import read_matrix, unpacked
from engine.reading.skill_maps.prerequisites import with_prerequisites, without_prerequisites
from engine.reading.skill_maps.saved import read_saved
from engine.reading.skill_maps.sheet import MapSheet, filled, sheet_of
from engine.reading.skill_maps.tags import skill_map_from_tags
from engine.reading.skill_maps.vocabulary import heads

PASTED = "the pasted text"
MOST_ROWS = 10 * MAX_ITEMS  # a list may give each item several rows


class NotAMap(InputError):
    """Neither a list nor a grid of ticks, as against one of those with a fault in it."""


def read_skill_maps(
    path: Path, progress: Progress = silent, items: Sequence[str] = ()
) -> tuple[SkillMap, ...]:
    """Every reading of the file, the likeliest first. `items` are the results' items, where known."""
    tables = read_tables(path, portion(progress, 0, 0.3))
    found: list[SkillMap] = []
    errors: list[InputError] = []
    results = [table for table in tables if holds_results(table.rows(HEADER_DEPTH))]
    for table in sorted((table for table in tables if table not in results), key=lambda t: t.is_hidden):
        try:
            # A hidden sheet is mostly an old draft, so it serves only where no other does.
            if table.is_hidden and (found or errors):
                note = f"The sheet {table.sheet} is hidden, so it was left out."
                found = [replace(each, notes=(*each.notes, note)) for each in found]
            else:
                found += maps_in_table(table, items, portion(progress, 0.3, 0.9))
        except InputError as error:
            errors.append(error)
    if results or (not found and all(isinstance(error, NotAMap) for error in errors)):
        try:
            sources = sources_from_sheets(tables, path, None, portion(progress, 0.3, 1))
            # They are tags of other results than those that they will serve.
            found += [replace(tags, tags_label="") for tags in tag_candidates(sources)]
        except InputError as error:
            errors.append(error)
    if not found:
        raise (
            errors[0] if errors else InputError(f"{path.name} holds results, with no skills for their items.")
        )
    sheets = [table for table in tables if table not in results]
    return ranked([with_prerequisites(each, sheets) for each in found], items)


def holds_skill_map(table: SourceTable) -> bool:
    """For a table that was opened as results, and could not be read so."""
    if table.height > MAX_ITEMS or holds_results(table.rows(HEADER_DEPTH)):
        return False
    try:
        return bool(maps_in_table(table, (), silent))
    except InputError:
        return False


def pasted_skill_maps(text: str, items: Sequence[str], progress: Progress = silent) -> tuple[SkillMap, ...]:
    """As for a file, except that a lone column or row with a cell for each item holds their skills."""
    if not text.strip():
        raise InputError(
            "There is no text to paste. Copy the items and their skills from a spreadsheet first."
        )
    lines = text.splitlines()
    cells = lines[0].split("\t") if len(lines) == 1 else lines
    if (
        len(cells) == len(items)
        and not any("\t" in cell or '"' in cell for cell in cells)
        and not is_ticks(cells)
    ):
        tags = skill_map_from_tags(PASTED, ((str(number), cell) for number, cell in enumerate(cells, 1)))
        if tags.skills:
            return (replace(tags, items_named=False),)
    table = table_from_text(text, PASTED)
    return ranked(
        [with_prerequisites(each, [table]) for each in maps_in_table(table, items, progress)], items
    )


def maps_in_table(table: SourceTable, items: Sequence[str], progress: Progress) -> list[SkillMap]:
    rows = table.rows(MOST_ROWS + 1)
    if len(rows) > MOST_ROWS:
        raise InputError(f"{table.title} has over {MOST_ROWS:,} rows; the limit is {MAX_ITEMS:,} items.")
    return maps_in_rows(table.title, without_prerequisites(table, rows), items, progress)


def maps_in_rows(
    source: str, rows: Sequence[Sequence[str]], items: Sequence[str] = (), progress: Progress = silent
) -> list[SkillMap]:
    sheet = sheet_of(source, rows, portion(progress, 0, 0.2))
    if not sheet.rows:
        raise InputError(f"{source} is empty.")
    if saved := read_saved(sheet, items):
        return [saved]
    sheet = unpacked(sheet)
    progress(0.2, "Reading the Q-matrix")
    turned = sheet.without_titles().turned()
    if layout := headed_layout(sheet, items) or headed_layout(turned, items):
        progress(0.25, "Reading the Q-matrix")
        lists = read_list(layout, items)
        matrices = ticks_beside_list(sheet, items, progress) if not layout.sheet.is_turned else []
        return matrices + lists
    try:
        if matrices := read_matrix(sheet, items, progress):
            return matrices
        refusal = NotAMap(
            f"{source} does not look like a Q-matrix. It begins {opening_words(sheet)}. "
            "It needs columns headed “Item” and “Skill”, or a column of ticks for each skill."
        )
    except InputError as error:
        if is_mostly_marks(sheet):
            raise
        refusal = NotAMap(error)
    if layout := guessed_layout(sheet, items) or guessed_layout(turned, items):
        return read_list(layout, items)
    raise refusal


def opening_words(sheet: MapSheet) -> str:
    return listed([f"“{cell[:40]}”" for cell in sheet.rows[0] if cell], 4)


def is_mostly_marks(sheet: MapSheet) -> bool:
    cells = [cell for row in sheet.without_titles().rows[1:HEADER_DEPTH] for cell in row[1:] if cell]
    return 2 * sum(map(words.is_mark, cells)) >= len(cells)


def ticks_beside_list(sheet: MapSheet, items: Sequence[str], progress: Progress) -> list[SkillMap]:
    """A matrix may carry a "Domain" column too. A list's yes-or-no columns do not make it a matrix."""
    try:
        matrices = read_matrix(sheet, items, progress)[:1]
    except InputError:
        if is_mostly_marks(sheet) and sheet.width > 4:
            raise
        return []
    return [
        matrix
        for matrix in matrices
        if sum(
            ticks.any() and not heads(words.FLAG, skill)
            for skill, ticks in zip(matrix.skills, matrix.ticks.T, strict=True)
        )
        > 1
        and matrix.ticks.any(axis=1).mean() > 0.8
    ]


def holds_results(top: Sequence[Sequence[str]]) -> bool:
    """Whether a header names a column of students. A title such as "Student name:" does not."""
    widest = max(map(filled, top), default=0)
    for row in top:
        if filled(row) > 1 and 2 * filled(row) > widest:
            if row[0] == "item":
                return False
            if any(words.heads_students(cell) for cell in row[:MAX_SKILLS]):
                return True
            if words.may_head_students(row[0]) and sum(map(words.is_item_number, row)) > 1:
                return True
    return False


def ranked(found: list[SkillMap], items: Sequence[str]) -> tuple[SkillMap, ...]:
    """Those that fit the results come first, and each notes that there was a choice."""
    distinct: list[SkillMap] = []
    for candidate in sorted(found, key=lambda candidate: bool(items) and not fits(items, candidate)):
        if not any(is_same_reading(candidate, other) for other in distinct):
            distinct.append(candidate)
    fitting = [candidate for candidate in distinct if fits(items, candidate)] or distinct
    if len(fitting) == 1:
        return tuple(fitting)

    def with_note(candidate: SkillMap) -> SkillMap:
        others = listed([other.source for other in fitting if other is not candidate])
        return replace(candidate, notes=(*candidate.notes, f"The skills could also come from {others}."))

    return tuple(map(with_note, fitting))


def is_same_reading(one: SkillMap, other: SkillMap) -> bool:
    """As with a column of codes and one of their descriptions."""
    return one.items == other.items and np.array_equal(one.ticks, other.ticks)
