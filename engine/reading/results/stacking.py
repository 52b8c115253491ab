"""Joins the marks of several tables of one test, and turns points into shares."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from engine.common.arrays import Floats, Ints, row_blocks
from engine.common.limits import check_size
from engine.common.names import folded, match_names
from engine.common.progress import Progress
from engine.common.words import counted
from engine.model.results import ItemAnswers, Note, Results
from engine.model.roster import Roster
from engine.model.source import Source
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.results.accounting import each_of, sum_note
from engine.reading.results.marks import FULL, Marks, with_answers
from engine.reading.results.ranges import extremes
from engine.reading.results.stack import Stack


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
    notes = []
    if unknown:
        notes.append(f"Unknown, so counted neither way: {unknown:,} of {counted(shares.size, 'score')}.")
    if untested:
        notes.append(f"Kept as not tested, having no answers: {counted(untested, 'student')}.")
    if guessed := [
        f"{marks.items[item]} ({maxima[item]:g})" for item in np.flatnonzero(~stated & (maxima > 1))
    ]:
        notes.append(
            f"The file gives no maximum, so the highest score stands for it: {each_of(guessed, 'item')}."
        )
    # "Right" is full marks whatever a skill map says that the item is worth.
    stated |= says_right
    said = (*marks.notes, *map(Note, notes))
    return Results(
        source,
        marks.roster,
        marks.items,
        shares,
        maxima,
        stated,
        said,
        marks.answers,
        marks.origins,
        accounts=marks.accounts,
    )


def stacked(
    sources: Sequence[Source], parts: Sequence[Marks], has_classes: bool, progress: Progress
) -> Marks:
    """Items match by name and students by id, so the tables may be classes or parts of the test.

    `has_classes` says that a roster will give the classes.
    """
    stack = Stack(has_own_scales=any(source.rulings.own_scale for source in sources))
    for number, (source, part) in enumerate(zip(sources, parts, strict=True)):
        progress(0, f"Adding {source.table.title}")
        try:
            stack.add(source, part, progress)
        except AmbiguousLayout as unclear:
            raise unclear.about(number) from None
    parts, places, items, students = stack.parts, stack.places, stack.items, stack.students
    check_size("The stack of files", students=len(students), items=len(items))

    points = np.full((len(students), len(items)), np.nan)
    for number in range(len(parts)):
        try:
            stack.lay_in(number, points, progress)
        except AmbiguousLayout as unclear:
            raise unclear.about(number) from None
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
        maxima=stack.maxima,
        accounts=tuple(account for part in parts for account in part.accounts),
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


def _details(
    sources: Sequence[Source], parts: Sequence[Marks], places: list[Ints], count: int, has_classes: bool
) -> dict[str, tuple[str, ...]]:
    """With no class column, each file is taken for a class, unless it holds the same students as another."""
    are_classes = not has_classes and sum(map(len, places)) < 1.5 * count
    # A teacher serves as the class, but a class is never the name of a teacher.
    headers = (part.roster.class_column for part in parts if not _goes_by_teacher(part.roster))
    class_header = next(filter(None, headers), "Class")
    columns: dict[str, tuple[str, np.ndarray]] = {}
    folders = _telling_folders(sources, parts)
    for part, rows, name, folder in zip(parts, places, _class_names(sources), folders, strict=True):
        own = None if _goes_by_teacher(part.roster) else part.roster.class_column
        given = {
            class_header if header == own else header: cells for header, cells in part.roster.columns.items()
        }
        if are_classes and own is None:
            given[class_header] = (name,) * len(rows)
        elif are_classes and folder:
            given[class_header] = tuple(cell and f"{cell}, {folder}" for cell in given[class_header])
        for header, cells in given.items():
            _, column = columns.setdefault(folded(header), (header, np.full(count, "", object)))
            column[rows] = np.where(column[rows] == "", np.array(cells, object), column[rows])
    return {header: tuple(column) for header, column in columns.values()}


def _class_names(sources: Sequence[Source]) -> list[str]:
    """Its sheet's or file's name, with the file's and the folder's as far as it takes to tell them apart."""
    sheets = Counter(source.sheets for source in sources)
    steps = [
        [source.table.sheet] * (sheets[source.sheets] > 1 and bool(source.table.sheet))
        + [PurePath(source.table.source).stem, source.folder]
        for source in sources
    ]
    names = [own[0] for own in steps]
    for depth in (1, 2):
        further = [
            ", ".join([name, *filter(None, own[depth : depth + 1])])
            for name, own in zip(names, steps, strict=True)
        ]
        if len(set(further)) > len(set(names)):
            counts = Counter(names)
            names = [
                longer if counts[name] > 1 else name for name, longer in zip(names, further, strict=True)
            ]
    # "7A/results.csv" is the class 7A.
    is_one_name = len({own[0] for own in steps}) == 1 and len(steps[0]) == 2
    return [name.removeprefix(f"{steps[0][0]}, ") for name in names] if is_one_name else names


def _telling_folders(sources: Sequence[Source], parts: Sequence[Marks]) -> list[str]:
    """For files of one name, in different folders, that have a class of the same name and no school."""
    classes = [
        {(source.table.source, folded(cell)) for cell in set(roster.columns[roster.class_column])}
        if (roster := part.roster).class_column and not roster.school_column
        else set()
        for source, part in zip(sources, parts, strict=True)
    ]
    placed = {(name, source.folder) for source, own in zip(sources, classes, strict=True) for name in own}
    folders = Counter(name for name, _ in placed)
    return [
        source.folder if any(folders[name] > 1 for name in own) else ""
        for source, own in zip(sources, classes, strict=True)
    ]


def _goes_by_teacher(roster: Roster) -> bool:
    return roster.class_column == roster.teacher_column


def _notes(
    sources: Sequence[Source], parts: Sequence[Marks], items: list[str], students: int
) -> tuple[Note, ...]:
    titles = tuple(source.table.title for source in sources)
    notes = [Note(f"Stacked {each_of(titles, 'table')}.", private=titles)]
    if joined := sum(len(part.roster) for part in parts) - students:
        notes.append(Note(f"Joined to the same id in an earlier file: {counted(joined, 'student')}."))
    # Each table's sum of rows stands under its own name, even where two are alike.
    common = set.intersection(*(set(part.notes) - {sum_note(part.accounts[0])} for part in parts))
    notes += [note for note in parts[0].notes if note in common]
    for title, part in zip(titles, parts, strict=True):
        own = (note for note in part.notes if note not in common)
        notes += [replace(note, text=f"{title}: {note.text}", private=(title, *note.private)) for note in own]
        present = match_names(items, part.items)
        if lacking := [item for item in items if item not in present]:
            notes.append(Note(f"{title} lacks {each_of(lacking, 'item')}.", private=(title,)))
    return tuple(notes)
