"""Joins the marks of several tables of one test, and turns points into shares."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.limits import check_size
from engine.common.names import folded, match_names
from engine.common.progress import Progress
from engine.common.words import counted, listed
from engine.model.layout import Attempt, Role
from engine.model.results import ItemAnswers, Note, Results
from engine.model.roster import Roster
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.results.marks import FULL, Marks, with_answers
from engine.reading.results.ranges import ROUNDING, extremes
from engine.reading.students import told_apart


def as_results(marks: Marks, source: str, progress: Progress) -> Results:
    """The points become the shares, in place."""
    shares, stated = marks.points, ~np.isnan(marks.maxima)
    maxima = np.where(stated, marks.maxima, np.maximum(extremes(shares, progress)[1], 1))
    says_right = np.zeros(len(maxima), bool)
    unknown = untested = 0
    for block in row_blocks(*shares.shape):
        progress(block.start / len(shares), "Checking the scores")
        says_right |= (shares[block] == FULL).any(axis=0)
        np.minimum(shares[block] / maxima, 1, out=shares[block])
        is_unknown = np.isnan(shares[block])
        unknown, untested = unknown + int(is_unknown.sum()), untested + int(is_unknown.all(axis=1).sum())
    notes = list(marks.notes)
    if unknown:
        notes.append(f"Unknown, so counted neither way: {unknown:,} of {counted(shares.size, 'score')}.")
    if untested:
        notes.append(f"Kept as not tested, having no answers: {counted(untested, 'student')}.")
    if guessed := [
        f"{marks.items[item]} ({maxima[item]:g})" for item in np.flatnonzero(~stated & (maxima > 1))
    ]:
        notes.append(f"The file gives no maximum, so the highest score stands for it: {listed(guessed)}.")
    # "Right" is full marks whatever a skill map says that the item is worth.
    stated |= says_right
    said = tuple(map(Note, notes))
    return Results(
        source, marks.roster, marks.items, shares, maxima, stated, said, marks.answers, marks.origins
    )


def stacked(
    sources: Sequence[Source], parts: Sequence[Marks], has_classes: bool, progress: Progress
) -> Marks:
    """Items match by name and students by id, so the tables may be classes or parts of the test.

    `has_classes` says that a roster will give the classes.
    """
    items: list[str] = []
    students: dict[str, int] = {}
    places = []
    for number, (source, part) in enumerate(zip(sources, parts, strict=True)):
        progress(0, f"Adding {source.table.title}")
        ids, matches = _ids(source, part, students), match_names(part.items, items)
        if number and not matches and students.keys().isdisjoint(ids):
            message = f"{source.table.title} shares no item or student with {sources[0].table.title}. "
            raise _about(
                number, AmbiguousLayout(f"{message}It has {listed(part.items)}, not {listed(items)}.")
            )
        items = told_apart([*items, *(item for item in part.items if item not in matches)])
        column_of, added = (
            {item: column for column, item in enumerate(items)},
            len(items) - len(part.items) + len(matches),
        )
        new = iter(range(added, len(items)))
        columns = np.array(
            [column_of[matches[item]] if item in matches else next(new) for item in part.items]
        )
        places.append((np.array([students.setdefault(student, len(students)) for student in ids]), columns))
    check_size("The stack of files", students=len(students), items=len(items))

    maxima = np.full(len(items), np.nan)
    for part, (_, columns) in zip(parts, places, strict=True):
        maxima[columns] = np.where(np.isnan(maxima[columns]), part.maxima, maxima[columns])
    points = np.full((len(students), len(items)), np.nan)
    for number, (source, part, (rows, columns)) in enumerate(zip(sources, parts, places, strict=True)):
        try:
            _lay_in(
                points, rows, columns, source, _rescaled(source, part, maxima[columns], progress), progress
            )
        except AmbiguousLayout as unclear:
            raise _about(number, unclear) from None
    origins = np.empty(len(students), np.int64)
    for part, (rows, _) in reversed(list(zip(parts, places, strict=True))):
        origins[rows] = part.origins
    details = _details(sources, parts, [rows for rows, _ in places], len(students), has_classes)
    return replace(
        parts[0],
        roster=Roster(tuple(students), details),
        origins=origins,
        answers=_answers(parts, places, items, points),
        items=tuple(items),
        points=points,
        maxima=maxima,
        notes=_notes(sources, parts, items, len(students)),
    )


def _answers(
    parts: Sequence[Marks], places: list[tuple[Ints, Ints]], items: list[str], points: Floats
) -> dict[str, ItemAnswers]:
    """Each from the table whose score counts."""
    answers: dict[str, ItemAnswers] = {}
    for part, (rows, columns) in zip(parts, places, strict=True):
        for own, column in enumerate(columns.tolist()):
            if given := part.answers.get(part.items[own]):
                at = np.flatnonzero(np.isclose(points[rows, column], part.points[:, own], equal_nan=True))
                new = ItemAnswers(given.given.take(at), given.key.take(at))
                answers[items[column]] = with_answers(answers.get(items[column]), len(points), rows[at], new)
    return answers


def _about(source: int, unclear: AmbiguousLayout) -> AmbiguousLayout:
    unclear.source = source
    return unclear


def _ids(source: Source, part: Marks, earlier: dict[str, int]) -> Sequence[str]:
    if not source.layout.columns(Role.ID):
        return [str(len(earlier) + number + 1) for number in range(len(part.roster))]
    if source.layout.overlap is Attempt.SEPARATE:
        return told_apart([*earlier, *part.roster.ids])[len(earlier) :]
    return part.roster.ids


def _rescaled(source: Source, part: Marks, maxima: Floats, progress: Progress) -> Marks:
    over = np.isnan(part.maxima) & (extremes(part.points, progress)[1] > maxima + ROUNDING)
    if over.any():
        item = int(over.argmax())
        raise AmbiguousLayout(
            f"{source.table.title} has scores for {part.items[item]} above {maxima[item]:g}, "
            "the maximum in another file. Give this file's own maximum."
        )
    np.multiply(part.points, np.nan_to_num(maxima / part.maxima, nan=1), out=part.points)
    return part


def _lay_in(
    points: Floats, rows: Ints, columns: Ints, source: Source, part: Marks, progress: Progress
) -> None:
    layout = source.layout
    for block in row_blocks(*part.points.shape):
        progress(block.start / len(rows), f"Adding {source.table.title}")
        place = np.ix_(rows[block], columns)
        old, new = points[place], part.points[block]
        both = ~np.isnan(old) & ~np.isnan(new)
        clash = (both & ~np.isclose(old, new)).any(axis=1)
        if clash.any() and layout.overlap is Attempt.ASK:
            student = block.start + int(clash.argmax())
            name = part.roster.ids[student]
            fixes = {
                "This file's scores count": replace(layout, overlap=Attempt.LATEST),
                Attempt.SEPARATE.value: replace(layout, overlap=Attempt.SEPARATE),
            }
            cell = part.cell_of(student, 0)[0], (layout.columns(Role.ID) or [0])[0]
            message = (
                f"{source.table.place(*cell)}: {quoted(name)} has other scores in another file or sheet."
            )
            raise AmbiguousLayout(message, fixes, cell, [name])
        points[place] = np.where(np.isnan(new) & ~clash[:, None], old, new)


def _details(
    sources: Sequence[Source], parts: Sequence[Marks], places: list[Ints], count: int, has_classes: bool
) -> dict[str, tuple[str, ...]]:
    """With no class column, each file is taken for a class, unless it holds the same students as another."""
    are_classes = not has_classes and sum(map(len, places)) < 1.5 * count
    # A teacher serves as the class, but a class is never the name of a teacher.
    headers = (part.roster.class_column for part in parts if not _goes_by_teacher(part.roster))
    class_header = next(filter(None, headers), "Class")
    columns: dict[str, tuple[str, np.ndarray]] = {}
    for source, part, rows in zip(sources, parts, places, strict=True):
        own = None if _goes_by_teacher(part.roster) else part.roster.class_column
        given = {
            class_header if header == own else header: cells for header, cells in part.roster.columns.items()
        }
        if are_classes and own is None:
            is_workbook = sum(other.table.source == source.table.source for other in sources) > 1
            name = (is_workbook and source.table.sheet) or PurePath(source.table.source).stem
            given[class_header] = (name,) * len(rows)
        for header, cells in given.items():
            _, column = columns.setdefault(folded(header), (header, np.full(count, "", object)))
            column[rows] = np.where(column[rows] == "", np.array(cells, object), column[rows])
    return {header: tuple(column) for header, column in columns.values()}


def _goes_by_teacher(roster: Roster) -> bool:
    return roster.class_column == roster.teacher_column


def _notes(
    sources: Sequence[Source], parts: Sequence[Marks], items: list[str], students: int
) -> tuple[str, ...]:
    sizes = [
        f"{source.table.title} ({counted(len(part.roster), 'student')})"
        for source, part in zip(sources, parts, strict=True)
    ]
    notes = [f"Stacked {listed(sizes, 8)}."]
    if joined := sum(len(part.roster) for part in parts) - students:
        notes.append(f"Joined to the same id in an earlier file: {counted(joined, 'student')}.")
    common = set.intersection(*(set(part.notes) for part in parts))
    notes += [note for note in parts[0].notes if note in common]
    for source, part in zip(sources, parts, strict=True):
        notes += [f"{source.table.title}: {note}" for note in part.notes if note not in common]
        present = match_names(items, part.items)
        if lacking := [item for item in items if item not in present]:
            notes.append(f"{source.table.title} lacks {listed(lacking)}.")
    return tuple(notes)
