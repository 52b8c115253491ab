"""Brings a grid down to one row for each student."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Ints
from engine.common.limits import check_size
from engine.common.progress import Progress
from engine.common.words import counted
from engine.model.layout import Attempt, Layout, Role
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn
from engine.reading.ambiguous import AmbiguousLayout, Fix, quoted
from engine.reading.attempts import NOT_THERE, UNFINISHED, has_status, leading_attempts, one_of_each, repeated
from engine.reading.cells import CellKind, read_cell
from engine.reading.results.doubts.namesakes import distinct_students, first_positions, is_weak
from engine.reading.students import told_apart


def one_row_each(source: Source, body: Ints, progress: Progress) -> tuple[Ints, tuple[str, ...], list[str]]:
    """The row that counts for each student, in order of first appearance, with the ids and notes."""
    table, layout, ids = source.table, source.layout, distinct_students(source, body)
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
    if clash.any():
        first = int(clash.argmax())
        raise _two_rows(table, layout, ids[contested[first]], *sorted((int(rows[first]), int(rivals[first]))))

    _ask_about_twins(source, ids, body, contested)

    students = np.argsort(first_positions(ids))
    count = counted(int(chosen.sum()), "student")
    if layout.attempt is Attempt.ASK:
        note = f"Identical rows were counted once, for {count}."
    else:
        note = f"{layout.attempt.value}, for {count} with several."
    return row_of[students], tuple(ids.texts[students]), [note]


def _ask_about_twins(source: Source, ids: TextColumn, body: Ints, contested: Ints) -> None:
    """Two identical rows are one row pasted twice, unless only a name says whose they are."""
    table, layout, student = source.table, source.layout, ids[contested[0]]
    if layout.attempt is Attempt.ASK and is_weak(layout, student) and "twins" not in source.rulings.answers:
        upper, lower = body[ids.codes == ids.codes[contested[0]]][:2].tolist()
        fixes: dict[str, Fix] = {
            "Count them once": source.rulings,
            Attempt.SEPARATE.value: replace(layout, attempt=Attempt.SEPARATE),
        }
        message = (
            f"{table.title}: {quoted(student)} is on {table.row_name(upper)} and again on "
            f"{table.row_name(lower)}, with the same scores. Is it one student, or two of one name?"
        )
        cell = lower, layout.columns(Role.ID)[0]
        raise AmbiguousLayout(message, fixes, cell, [student], rule="twins", rows=[upper, lower])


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
    return AmbiguousLayout(
        message, fixes, (lower, layout.columns(Role.ID)[0]), [student], rows=[upper, lower]
    )
