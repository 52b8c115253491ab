"""Reads a table with a row for each answer."""

import re
from functools import cache, partial

import numpy as np

from engine.common.arrays import Bools, Ints, rows_by_label
from engine.common.limits import check_size
from engine.common.names import tidy
from engine.common.progress import Progress, portion
from engine.common.words import counted, natural_order
from engine.model.account import Part
from engine.model.layout import Attempt, Layout, Role, RowRole
from engine.model.qmatrix import SkillMap
from engine.model.results import ItemAnswers, Note
from engine.model.roster import Roster
from engine.model.source import Source
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn, joined
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.attempts import NOT_THERE, UNFINISHED, has_status, leading_attempts, one_of_each, repeated
from engine.reading.cells import CellKind, read_cell
from engine.reading.remarking import remarked
from engine.reading.results.doubts.namesakes import distinct_students, first_positions
from engine.reading.results.doubts.numbering import renumbered, shift_for
from engine.reading.results.marks import (
    Marks,
    common_scale,
    from_skill_map,
    mixed_scales,
    skipped,
    with_answers,
)
from engine.reading.scoring import (
    Scored,
    check_somebody_is_right,
    mark_answers,
    read_scores,
    with_side_columns,
)
from engine.reading.students import details
from engine.reading.vocabulary import HeaderKind, word_for

OF_PARTS, MOST_PARTS = (HeaderKind.NONE, HeaderKind.SKILL, HeaderKind.OTHER, HeaderKind.DETAIL), 25
PART_OF_TEST = re.compile(r"(test )?(paper|session|booklet|module|unit)( \w+)?", re.IGNORECASE)


def read_log(source: Source, body: Ints, skill_map: SkillMap | None, progress: Progress) -> Marks:
    table, layout = source.table, source.layout
    column = _score_column(table, layout)

    ids = distinct_students(source, body)
    check_size(table.title, students=len(ids.texts))
    progress(0.2, "Reading the answers")
    is_main = main_rows(table, layout, body)
    rows = body[is_main]
    if not len(rows):
        raise AmbiguousLayout(f"{table.title} has only follow-up items.")
    names = item_names(table, layout, rows)
    if not (named := names.filled()).all():
        raise _no_item(table, layout, rows[~named].tolist())
    check_size(table.title, students=len(ids.texts), items=len(names.texts))
    if shift := shift_for(source, skill_map, names.texts.tolist()):
        names = names.merged(partial(renumbered, shift=shift))
    first_rows = first_positions(ids)
    student_order, item_order = np.argsort(first_rows), order_of_items(names)
    items = tuple(names.texts[item_order])
    student_of, item_of = np.argsort(student_order)[ids.codes[is_main]], np.argsort(item_order)[names.codes]
    cells = student_of * len(items) + item_of

    progress(0.4, "Reading the answers")
    is_answer = layout.uses[column].role is Role.ANSWER
    answered = _answered(table, layout, rows, names, skill_map)
    scored = _scored(table, layout, rows, column, answered, item_of)
    stated = np.array([layout.maxima.get(item, layout.uses[column].maximum) for item in items], float)
    values, maxima = common_scale(
        scored, item_of, stated, lambda at: mixed_scales(table, layout, names[at], int(rows[at]), column)
    )
    values[skipped(scored, is_answer if layout.blanks_wrong is None else layout.blanks_wrong)] = 0
    unfinished = has_status(table, layout, rows, UNFINISHED)
    unfinished |= has_status(table, layout, rows, NOT_THERE) & ~(values > 0)
    values[unfinished] = np.nan

    progress(0.6, "Reading the answers")
    counts = np.ones(len(rows), bool)
    contested, groups = repeated(cells, len(ids.texts) * len(items))
    notes = []
    if len(contested):
        # A tutor repeats a row for each of its skills, with the same score, and nothing is lost by that.
        if not np.array_equal(values[contested], values[groups], equal_nan=True):
            _check_they_are_attempts(table, layout, rows[contested], groups, 2 * len(contested) > len(rows))
        # A tutor also logs moves that earn no verdict, and these are not a first attempt.
        finished = ~np.isnan(values) if layout.attempt is Attempt.FIRST else ~unfinished
        step = portion(progress, 0.6, 0.9)
        leading = leading_attempts(table, layout, rows[contested], groups, finished[contested], step)
        counts[contested] = one_of_each(layout, groups, leading)
        rule = Attempt.FIRST if layout.attempt is Attempt.FIRST else Attempt.LATEST
        notes.append(f"{rule.value} at each item; {counted(int((~counts).sum()), 'other row')} left out.")
    if not is_main.all():
        notes.append(f"Follow-up (scaffold) items were left out: {counted(int((~is_main).sum()), 'row')}.")

    progress(0.9, "Reading the answers")
    points = np.full((len(ids.texts), len(items)), np.nan)
    points.ravel()[cells[counts]] = values[counts]
    answers = {}
    if answered:
        for item, at in zip(items, rows_by_label(item_of, len(items)), strict=True):
            at = at[counts[at]]
            own = ItemAnswers(_few_rows(answered.given, at), _few_rows(answered.key, at))
            answers[item] = with_answers(None, len(points), student_of[at], own)
    origins = body[first_rows[student_order]]

    @cache
    def row_of_cell() -> Ints:
        """An answer that was never given leads to the student's first row."""
        found = np.repeat(origins.astype(np.int32), len(items))
        found[cells[counts]] = rows[counts]
        return found

    def cell_of(student: int, item: int) -> tuple[int, int]:
        return int(row_of_cell()[student * len(items) + item]), column

    return Marks(
        Roster(tuple(ids.texts[student_order]), details(table, layout, origins)),
        items,
        points,
        maxima,
        tuple(map(Note, notes)),
        cell_of,
        origins,
        answers,
        (
            Part("repeat", "Another attempt at the same item counts.", rows[~counts]),
            Part("follow-up", "It is a scaffold, and not a main item.", body[~is_main]),
        ),
    )


def _score_column(table: SourceTable, layout: Layout) -> int:
    for needed in ((Role.ID,), (Role.ITEM,), (Role.SCORE, Role.ANSWER)):
        if not layout.columns(*needed):
            raise AmbiguousLayout(
                f"{table.title} has a row for each answer, but no column is set as “{needed[0].value}”."
            )
    if len(layout.columns(Role.SCORE)) > 1:
        raise AmbiguousLayout(
            f"{table.title} has a row for each answer, so only one column can hold the score."
        )
    return (layout.columns(Role.SCORE) or layout.columns(Role.ANSWER))[0]


def _check_they_are_attempts(
    table: SourceTable, layout: Layout, rows: Ints, groups: Ints, are_most: bool
) -> None:
    """Rows that share a student and item, but never a class, paper or topic, may not be repeats at all."""
    for column in layout.columns(Role.DETAIL, Role.IGNORE, Role.SKILL):
        name = layout.uses[column].name
        word, is_short = word_for(name), len(table.columns[column].texts) <= MOST_PARTS
        if (
            word is HeaderKind.CLASS
            or PART_OF_TEST.fullmatch(name)
            or (are_most and is_short and word in OF_PARTS)
        ):
            cells = table.columns[column].take(rows).merged()
            if len(np.unique(groups.astype(np.int64) * len(cells.texts) + cells.codes)) == len(rows):
                fixes = {
                    "They are different items": layout.with_role([column], Role.ITEM),
                    Attempt.SEPARATE.value: layout.with_role([column], Role.ID),
                    "They are repeat attempts": layout.with_role([column], Role.ASIDE),
                }
                cell = int(rows[0]), column
                message = f"a student has the same item under more than one “{name}”. Are these attempts?"
                raise AmbiguousLayout(f"{table.place(*cell)}: {message}", fixes, cell)


def main_rows(table: SourceTable, layout: Layout, rows: Ints) -> Bools:
    column = layout.column(Role.MAIN)
    if column is None:
        return np.ones(len(rows), bool)
    return table.columns[column].take(rows).each(lambda text: read_cell(text).points != 0)


def item_names(table: SourceTable, layout: Layout, rows: Ints) -> TextColumn:
    columns = sorted(
        layout.columns(Role.ITEM), key=lambda column: word_for(layout.uses[column].name) is HeaderKind.STEP
    )
    return joined([table.columns[column].take(rows) for column in columns], " / ").merged(tidy)


def order_of_items(names: TextColumn) -> Ints:
    """Numbered items go by their numbers, and others as they first appear."""
    if not all(re.search(r"\d", name) and len(name) <= 20 for name in names.texts):
        return np.argsort(first_positions(names))
    return np.argsort(np.array([natural_order(name) + name for name in names.texts], object))


def _few_rows(column: TextColumn, rows: Ints) -> TextColumn:
    """As `take`, but in a time that does not grow with the whole log's distinct texts."""
    used, codes = np.unique(column.codes[rows], return_inverse=True)
    return TextColumn(codes, column.texts[used])


def _answered(
    table: SourceTable, layout: Layout, rows: Ints, names: TextColumn, skill_map: SkillMap | None
) -> ItemAnswers | None:
    """For each row. Beside scores, the only keys are those that the user has given."""
    column = next(iter(layout.columns(Role.ANSWER, Role.GIVEN)), None)
    if column is None:
        return None
    keys = TextColumn(names.codes, np.array([layout.keys.get(name, "") for name in names.texts], object))
    if not layout.columns(Role.SCORE):
        typed = np.flatnonzero(keys.filled())
        keys = _keys(table, layout, rows, names, skill_map).with_cells(typed, keys.take(typed))
    return ItemAnswers(table.columns[column].take(rows), keys)


def _scored(
    table: SourceTable, layout: Layout, rows: Ints, column: int, answered: ItemAnswers | None, items: Ints
) -> Scored:
    if answered and layout.uses[column].role is Role.ANSWER:
        scored = mark_answers(layout, answered.given, answered.key)
        check_somebody_is_right(table, layout, scored.points, answered.given)
    else:
        scored = read_scores(table, layout, column, rows)
        scored = remarked(scored, layout, answered.given, answered.key, items) if answered else scored
    sides = layout.column(Role.OVERRIDE), layout.column(Role.MAXIMUM)
    scored = with_side_columns(scored, table, layout, rows, *sides)
    answer = layout.column(Role.ANSWER)
    if answer is not None and answer != column:
        # With no score, only the answer tells a skipped item from one that awaits marking.
        unscored = np.flatnonzero(scored.kinds == CellKind.BLANK)
        given = table.columns[answer].take(rows[unscored])
        scored.kinds[unscored[given.each(lambda text: read_cell(text).kind is CellKind.SKIPPED)]] = (
            CellKind.SKIPPED
        )
    return scored


def _keys(
    table: SourceTable, layout: Layout, rows: Ints, names: TextColumn, skill_map: SkillMap | None
) -> TextColumn:
    if (column := layout.column(Role.KEY)) is not None:
        return table.columns[column].take(rows)
    keys = from_skill_map(names.texts.tolist(), skill_map, "keys") | dict(layout.keys)
    if missing := [name for name in names.texts if name not in keys]:
        raise AmbiguousLayout(
            f"{table.title} holds answers but no scores, and there is no key to mark {missing[0]} by."
        )
    return TextColumn(names.codes, np.array([keys[name] for name in names.texts], object))


def _no_item(table: SourceTable, layout: Layout, rows: list[int]) -> AmbiguousLayout:
    column = layout.columns(Role.ITEM)[0]
    fixes = {
        f"Leave out {counted(len(rows), 'row')} without an item": layout.with_row_role(rows, RowRole.SKIP)
    }
    return AmbiguousLayout(
        f"{table.place(rows[0], column)}: the row does not name its item.", fixes, (rows[0], column)
    )
