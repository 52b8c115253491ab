"""Chooses the sheet, or sheets, of a workbook that hold the results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.common.names import match_names
from engine.common.progress import Progress, portion
from engine.common.words import listed
from engine.model.layout import Role
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.reading.detection.guess import guess_layout
from engine.reading.detection.headings import is_numbered
from engine.reading.students import body_rows
from engine.reading.vocabulary import word_for

OF_MARKS = re.compile(r"\b(scores?|scored|marks|marked|points)\b", re.IGNORECASE)


def sources_from_sheets(
    sheets: Sequence[SourceTable], path: Path | None, skill_map: SkillMap | None, progress: Progress
) -> list[Source]:
    """The likeliest sheet, with any that have the same items for other students, as one for each class do."""
    sources = []
    for number, sheet in enumerate(sheets):
        step = portion(progress, number / len(sheets), (number + 1) / len(sheets))
        table, layout = guess_layout(sheet, skill_map, step)
        sources.append(Source(table, layout, path, tuple(sheets), layout, skill_map))
    if len(sources) == 1:
        return sources
    # Of sheets that hold the same students, "Scores" comes before "Answers" and "Times".
    sources.sort(key=lambda source: not OF_MARKS.search(source.table.sheet))
    best = max(sources, key=lambda source: (_kind(source), _size(source)))
    chosen: list[Source] = []
    seen: set[tuple[str, ...]] = set()
    alike = [source for source in sources if _kind(source) == _kind(best) and _share_items(source, best)]
    for source in alike:
        students = _students(source)
        # Two classes may each have a Sam, but a second sitting has mostly the same students.
        is_new = 2 * len(students & seen) < len(students)
        # Register numbers start again in each class. Stacking will ask whether they are the same students.
        is_numbered = all(len(cell) < 3 and cell.isdigit() for student in students for cell in student)
        if not chosen or (students and (is_new or is_numbered)):
            chosen.append(source)
            seen |= students
    chosen += [source for source in sources if source not in chosen and _is_other_paper(source, best)]
    if unread := [source.table.sheet for source in sources if source not in chosen]:
        layout = chosen[0].layout
        chosen[0] = replace(
            chosen[0], layout=replace(layout, notes=(f"Sheets not read: {listed(unread)}.", *layout.notes))
        )
    return chosen


def _is_other_paper(source: Source, best: Source) -> bool:
    """The same students, on further numbered items."""
    items, students = _items(source), _students(source)
    are_further = all(map(is_numbered, items)) and not match_names(items, _items(best))
    return (
        _kind(source) == _kind(best) and are_further and 2 * len(students & _students(best)) > len(students)
    )


def _share_items(one: Source, other: Source) -> bool:
    ours, theirs = _items(one), _items(other)
    return ours == theirs or len(match_names(ours, theirs)) > 0.75 * max(len(ours), len(theirs))


def _items(source: Source) -> list[str]:
    layout = source.layout
    return sorted(
        layout.uses[column].name.casefold() for column in layout.columns(Role.SCORE, Role.ANSWER, Role.ITEM)
    )


def _students(source: Source) -> set[tuple[str, ...]]:
    rows = body_rows(source.table, source.layout)
    return set(
        zip(
            *(source.table.columns[column].cells(rows) for column in source.layout.columns(Role.ID)),
            strict=True,
        )
    )


def _kind(source: Source) -> tuple[bool, bool, bool]:
    """Higher for a sheet that has scores, names its students and raises no doubt."""
    layout = source.layout
    is_named = any(word_for(layout.uses[column].name).is_identity for column in layout.columns(Role.ID))
    return _size(source) > 0, is_named, not layout.questions and not source.table.turned


def _size(source: Source) -> int:
    return len(source.layout.columns(Role.SCORE, Role.ANSWER)) * len(body_rows(source.table, source.layout))
