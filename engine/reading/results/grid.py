"""Reads a table with a row for each student, whose items are scores, or answers with a key."""

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.limits import check_size
from engine.common.progress import Progress, portion
from engine.common.words import counted
from engine.model.account import Part
from engine.model.layout import Layout, Role, RowRole
from engine.model.qmatrix import SkillMap
from engine.model.results import ItemAnswers, Note
from engine.model.roster import Roster
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn, filled_with
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.attempts import FINISHED, NOT_THERE, UNFINISHED, has_status
from engine.reading.cells import DATE, CellKind, read_cell
from engine.reading.remarking import remarked
from engine.reading.results.accounting import each_of
from engine.reading.results.doubts.forms import keys_by_form
from engine.reading.results.doubts.numbering import renumbered, shift_for
from engine.reading.results.marks import FULL, Marks, common_scale, from_skill_map, mixed_scales, skipped
from engine.reading.results.retakes import one_row_each
from engine.reading.scoring import (
    check_somebody_is_right,
    mark_answers,
    not_a_score,
    read_scores,
    with_side_columns,
)
from engine.reading.students import details, told_apart

SKIPPED = -np.inf  # wrong if the student sat the test, and otherwise unknown
ROWS_CHECKED = 5000


def item_columns(layout: Layout, shift: int = 0) -> dict[str, int]:
    columns = layout.columns(Role.SCORE, Role.ANSWER)
    names = told_apart(renumbered(layout.uses[column].name, shift) for column in columns)
    return dict(zip(names, columns, strict=True))


def read_grid(source: Source, body: Ints, skill_map: SkillMap | None, progress: Progress) -> Marks:
    table, layout = source.table, source.layout
    shift = shift_for(source, skill_map, list(item_columns(layout)))
    columns = item_columns(layout, shift)
    if not columns:
        raise AmbiguousLayout(
            f"{table.title} has no column of item scores, or of answers to mark by a key. "
            "Totals and unmarked answers are not enough: export the points for each question."
        )
    rows, ids, notes = one_row_each(source, body, portion(progress, 0, 0.2))
    check_size(table.title, students=len(rows), items=len(columns))
    keys, places = from_skill_map(list(columns), skill_map, "keys"), list(columns.values())
    side_columns = {(renumbered(use.name, shift), use.role): column for column, use in enumerate(layout.uses)}
    form_keys = keys_by_form(source, rows, columns, skill_map)

    points, maxima = np.empty((len(rows), len(columns))), np.empty(len(columns))
    absent, one_item = np.zeros(len(rows), bool), np.zeros(len(rows), np.intp)
    answers = {}
    for item, (name, column) in enumerate(columns.items()):
        progress(0.2 + 0.7 * item / len(columns), "Reading the scores")
        is_answer = layout.uses[column].role is Role.ANSWER
        if is_answer:
            key_column = side_columns.get((name, Role.KEY))
            key = (
                form_keys[name]
                if name in form_keys and name not in layout.keys
                else _key(table, layout, rows, name, column, key_column, keys.get(name, ""))
            )
            answers[name] = ItemAnswers(table.columns[column].take(rows).narrowed(), key.narrowed())
            scored = mark_answers(layout, answers[name].given, key)
        else:
            scored = read_scores(table, layout, column, rows)
            if (beside := side_columns.get((name, Role.GIVEN))) is not None:
                key = filled_with(layout.keys.get(name, ""), len(rows))
                answers[name] = ItemAnswers(table.columns[beside].take(rows).narrowed(), key)
                scored = remarked(scored, layout, answers[name].given, key, one_item)
        sides = (side_columns.get((name, role)) for role in (Role.OVERRIDE, Role.MAXIMUM))
        scored = with_side_columns(scored, table, layout, rows, *sides)

        def refuse(student: int, name: str = name, column: int = column) -> AmbiguousLayout:
            return mixed_scales(table, layout, name, int(rows[student]), column)

        stated = np.array([_stated_maximum(table, layout, name, column)])
        values, maxima[item : item + 1] = common_scale(scored, one_item, stated, refuse)
        values[skipped(scored, is_answer if layout.blanks_wrong is None else layout.blanks_wrong)] = SKIPPED
        if source.rulings.blanks_right:
            values[scored.kinds == CellKind.BLANK] = SKIPPED
        points[:, item] = values
        absent |= scored.kinds == CellKind.ABSENT

    if keyed := [item for item, column in enumerate(places) if layout.uses[column].role is Role.ANSWER]:
        check_somebody_is_right(
            table, layout, points[:ROWS_CHECKED, keyed], answers[list(columns)[keyed[0]]].given
        )
    notes += _settle_absences(
        table, layout, rows, points, absent, source.rulings.blanks_right, portion(progress, 0.9, 1)
    )
    if renamed := [
        name for name, column in columns.items() if name != renumbered(layout.uses[column].name, shift)
    ]:
        notes.append(f"Items that share a heading were numbered: {each_of(renamed, 'item')}.")
    if skill_map and any(layout.uses[columns[name]].role is Role.ANSWER for name in keys):
        notes.append("Where the results give no key, answers are marked by the skill map's.")
    repeats = np.setdiff1d(body, rows, assume_unique=True) if len(rows) < len(body) else body[:0]
    return Marks(
        Roster(ids, details(table, layout, rows)),
        tuple(columns),
        points,
        maxima,
        tuple(map(Note, notes)),
        lambda student, item: (int(rows[student]), places[item]),
        rows,
        answers,
        (Part("repeat", "Another row of the same student counts.", repeats),),
    )


def _stated_maximum(table: SourceTable, layout: Layout, name: str, column: int) -> float:
    if name in layout.maxima:
        return layout.maxima[name]
    for row in layout.rows(RowRole.MAXIMA):
        text = table.columns[column][row].strip()
        cell = read_cell(text.removeprefix("/").strip("()[]"))
        if cell.kind is CellKind.TEXT or cell.points < 0:
            message = f"{table.place(row, column)}: {quoted(text)} is not a maximum for {name}."
            raise AmbiguousLayout(
                message, {"Leave out the row": layout.with_row_role([row], RowRole.SKIP)}, (row, column)
            )
        if cell.kind is CellKind.SCORE:
            return cell.points
    maximum = layout.uses[column].maximum
    return np.nan if maximum is None else maximum


def _key(
    table: SourceTable,
    layout: Layout,
    rows: Ints,
    name: str,
    column: int,
    key_column: int | None,
    mapped_key: str,
) -> TextColumn:
    if key_column is not None and name not in layout.keys:
        return table.columns[key_column].take(rows)
    key = layout.keys.get(name) or key_in_rows(table, layout, column) or mapped_key
    if key:
        return filled_with(key, len(rows))
    answers = table.columns[column].take(rows)
    row = int(rows[answers.each(lambda text: read_cell(text).kind is CellKind.TEXT).argmax()])
    text = table.columns[column][row].strip()
    if DATE.fullmatch(text):
        raise not_a_score(table, layout, row, column)
    message = (
        f"{table.place(row, column)} ({name}): {quoted(text)} looks like an answer, not a score, "
        "and there is no key to mark it by. Type the key, add a row labelled Key, or export the points."
    )
    fixes = {"Leave out the column": layout.with_role([column], Role.IGNORE)}
    raise AmbiguousLayout(message, fixes, (row, column), [text] if len(text) > 3 else [])


def key_in_rows(table: SourceTable, layout: Layout, column: int) -> str:
    return next(filter(None, (table.columns[column][row].strip() for row in layout.rows(RowRole.KEY))), "")


def _settle_absences(
    table: SourceTable,
    layout: Layout,
    rows: Ints,
    points: Floats,
    absent: Bools,
    gaps_right: bool,
    progress: Progress,
) -> list[str]:
    """Skipped items become wrong, except for students who were not there. The points are changed in place."""
    finished, unfinished, not_there = (
        has_status(table, layout, rows, words) for words in (FINISHED, UNFINISHED, NOT_THERE)
    )
    skips = 0
    for block in row_blocks(*points.shape):
        progress(block.start / len(points), "Reading the scores")
        cells = points[block]
        # A gradebook fills an absence with zeros, but real points show that the test was sat after all.
        cleared = unfinished[block] | (not_there[block] & ~(cells > 0).any(axis=1))
        cells[cleared] = np.nan
        sat = ((cells > SKIPPED).any(axis=1) | finished[block]) & ~absent[block]
        is_skip = cells == SKIPPED
        skips += int(is_skip[sat].sum())
        np.copyto(cells, np.where(sat, FULL if gaps_right else 0, np.nan)[:, None], where=is_skip)
    meaning = "Empty cells count as right" if gaps_right else "Skipped items count as wrong"
    notes = [f"{meaning}: {counted(skips, 'answer')}."] if skips else []
    if unfinished.any():
        notes.append(
            f"Not counted, as the attempt is unfinished: {counted(int(unfinished.sum()), 'student')}."
        )
    return notes
