"""Brings a grid down to one row for each student."""

import re
from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Ints
from engine.common.limits import check_size
from engine.common.progress import Progress
from engine.common.words import counted
from engine.model.layout import Attempt, Layout, Role
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.attempts import NOT_THERE, UNFINISHED, has_status, leading_attempts, one_of_each, repeated
from engine.reading.cells import CellKind, read_cell
from engine.reading.students import student_ids, told_apart
from engine.reading.vocabulary import HeaderKind, word_for


def one_row_each(
    table: SourceTable, layout: Layout, body: Ints, progress: Progress
) -> tuple[Ints, tuple[str, ...], list[str]]:
    """The row that counts for each student, in order of first appearance, with the ids and notes."""
    ids = student_ids(table, layout, body)
    check_size(table.title, students=len(ids.texts))
    contested, groups = repeated(ids.codes, len(ids.texts))
    if not len(contested):
        return body, tuple(ids.cells()), []
    if layout.attempt is Attempt.SEPARATE:
        return (
            body,
            tuple(told_apart(ids.cells())),
            ["Students who share an id were numbered (2), (3) and so on."],
        )

    rows = body[contested]
    if layout.attempt is Attempt.ASK:
        leading = np.ones(len(rows), bool)
    else:
        leading = leading_attempts(table, layout, rows, groups, _finished(table, layout, rows), progress)
    chosen = one_of_each(layout, groups, leading)
    row_of = np.empty(len(ids.texts), np.intp)
    row_of[ids.codes] = body
    row_of[ids.codes[contested[chosen]]] = rows[chosen]
    rivals = row_of[ids.codes[contested]]
    clash = leading & _differ(table, layout, rows, rivals, progress)
    if layout.column(Role.ORDER) is not None:
        clash |= _other_student(table, layout, rows, rivals)
    if clash.any():
        first = int(clash.argmax())
        raise _two_rows(table, layout, ids[contested[first]], *sorted((int(rows[first]), int(rivals[first]))))

    students = np.argsort(first_positions(ids))
    count = counted(int(chosen.sum()), "student")
    if layout.attempt is Attempt.ASK:
        note = f"Identical rows were counted once, for {count}."
    else:
        note = f"{layout.attempt.value}, for {count} with several."
    return row_of[students], tuple(ids.texts[students]), [note]


def first_positions(cells: TextColumn) -> Ints:
    first = np.full(len(cells.texts), len(cells))
    np.minimum.at(first, cells.codes, np.arange(len(cells)))
    return first


def _finished(table: SourceTable, layout: Layout, rows: Ints) -> Bools:
    answered = np.zeros(len(rows), bool)
    for column in layout.columns(Role.SCORE, Role.ANSWER):
        if not answered.all():
            cells = table.columns[column].take(rows)
            answered |= cells.each(lambda text: read_cell(text).kind in (CellKind.SCORE, CellKind.TEXT))
    return answered & ~has_status(table, layout, rows, UNFINISHED | NOT_THERE)


def _differ(table: SourceTable, layout: Layout, rows: Ints, rivals: Ints, progress: Progress) -> Bools:
    differ = np.zeros(len(rows), bool)
    for column in layout.columns(Role.SCORE, Role.ANSWER, Role.DETAIL):
        progress(1, "Comparing attempts")
        codes = table.columns[column].take(np.concatenate([rows, rivals])).merged().codes
        differ |= codes[: len(rows)] != codes[len(rows) :]
    return differ


def _other_student(table: SourceTable, layout: Layout, rows: Ints, rivals: Ints) -> Bools:
    """A mistyped id, or a namesake in another class, must not pass for a second attempt."""
    id_words = {word_for(layout.uses[column].name) for column in layout.columns(Role.ID)}
    names = {HeaderKind.NAME, HeaderKind.FIRST, HeaderKind.LAST, HeaderKind.STUDENT}
    telling = {HeaderKind.CLASS} if id_words <= names else set() if HeaderKind.EMAIL in id_words else names
    other = np.zeros(len(rows), bool)
    for column in layout.columns(Role.DETAIL):
        if word_for(layout.uses[column].name) in telling:
            cells = table.columns[column]
            other |= np.array(list(map(_contradict, cells.cells(rows), cells.cells(rivals))))
    return other


def _contradict(one: str, other: str) -> bool:
    ours, theirs = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return not (ours <= theirs or theirs <= ours)


def _two_rows(table: SourceTable, layout: Layout, student: str, upper: int, lower: int) -> AmbiguousLayout:
    by_rows = layout.with_role(layout.columns(Role.ORDER), Role.IGNORE)
    fixes = {
        "Keep the last row": replace(by_rows, attempt=Attempt.LATEST),
        "Keep the first row": replace(by_rows, attempt=Attempt.FIRST),
        Attempt.SEPARATE.value: replace(layout, attempt=Attempt.SEPARATE),
    }
    message = (
        f"{table.title}: {quoted(student)} is on {table.row_name(upper)} and again on "
        f"{table.row_name(lower)}, and the two differ. Is it a second attempt, or another student?"
    )
    return AmbiguousLayout(message, fixes, (lower, layout.columns(Role.ID)[0]), [student])
