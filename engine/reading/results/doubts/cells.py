"""What must be settled about a table before its scores are read."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Ints
from engine.common.words import counted, listed
from engine.model.layout import Role, RowRole, Shape
from engine.model.source import Source
from engine.model.text_column import filled_with
from engine.reading.ambiguous import AmbiguousLayout, Fix, Remedy, quoted

EVEN_SHARE = 0.75  # below this, rows simply end where their last filled cell does
MOST_SHOWN = 20


def ask_about_sheet(source: Source) -> None:
    if source.doubt and "sheet" not in source.rulings.answers:
        fixes: dict[str, Fix] = {
            "Read this sheet too": source.rulings,
            "Leave out this sheet": Remedy.LEAVE_OUT,
        }
        raise AmbiguousLayout(f"{source.table.title}: {source.doubt}", fixes, rule="sheet")


def ask_open_questions(source: Source, body: Ints) -> None:
    """Those that detection left."""
    table, layout = source.table, source.layout
    settled = set(uneven_rows(source, body).tolist()) if layout.questions else set()
    for question in layout.questions:
        if question.rows and settled.issuperset(question.rows):
            continue
        fixes: dict[str, Fix] = {
            answer.text: Remedy.TURN if answer.turns else layout.answered(question, answer)
            for answer in question.answers
        }
        cell = [*question.rows, int(body[0])][0], [*question.columns, 0][0]
        raise AmbiguousLayout(
            f"{table.title}: {question.text}",
            fixes,
            cell if question.rows or question.columns else None,
            rule=" ".join([question.rule, *map(str, question.columns)]),
            lasts=not question.rows,
            rows=question.rows,
            columns=question.columns,
        )
    if (column := layout.column(Role.UNDECIDED)) is not None:
        row = int(body[table.columns[column].filled(body).argmax()])
        fixes = {
            "It is an item's score": layout.with_role([column], Role.SCORE),
            "It is a detail of the student": layout.with_role([column], Role.DETAIL),
            "Leave out the column": layout.with_role([column], Role.IGNORE),
        }
        text = table.columns[column][row]
        message = f"it is unclear whether {quoted(text)} is a score on an item, or something else."
        raise AmbiguousLayout(
            f"{table.place(row, column)} ({layout.uses[column].name}): {message}",
            fixes,
            (row, column),
            [text] if len(text) > 3 else [],
            rule=f"undecided {column}",
            lasts=True,
            columns=[column],
        )


def ask_about_hidden_items(source: Source, body: Ints) -> None:
    table, layout = source.table, source.layout
    hidden = sorted(set(table.hidden_columns).intersection(layout.columns(Role.SCORE, Role.ANSWER)))
    if hidden and layout.shape is Shape.GRID and "hidden_items" not in source.rulings.answers:
        names = listed([f"{table.column_name(column)} ({layout.uses[column].name})" for column in hidden])
        fixes: dict[str, Fix] = {
            "Count the hidden items": source.rulings,
            "Leave out the hidden items": layout.with_role(hidden, Role.IGNORE),
        }
        message = f"{table.title} hides {names}. Do hidden items count?"
        raise AmbiguousLayout(message, fixes, (int(body[0]), hidden[0]), rule="hidden_items", columns=hidden)


def uneven_rows(source: Source, body: Ints) -> Ints:
    """Rows with scores, and with fewer or more cells than their neighbours. Theirs may be one column out."""
    table, layout = source.table, source.layout
    if table.cell_counts is None or table.turned:
        return body[:0]
    counts = table.cell_counts[body]
    usual = int(np.bincount(counts).argmax())
    headed = usual if layout.header_row is None else int(table.cell_counts[layout.header_row])
    items = layout.columns(Role.SCORE, Role.ANSWER)
    short, long = body[counts < min(usual, table.width)], body[counts > max(usual, headed)]
    if (counts == usual).mean() < EVEN_SHARE:
        short = short[:0]
    long = long[_has_any(source, long, list(range(max(usual, headed), table.width)))]
    return np.union1d(short[_has_any(source, short, items)], long)


def _has_any(source: Source, rows: Ints, columns: list[int]) -> Bools:
    found = np.zeros(len(rows), bool)
    for column in columns:
        if not found.all():
            found |= source.table.columns[column].filled(rows)
    return found


def without_uneven_rows(source: Source, body: Ints) -> Source:
    """Asks about them. If the user does not trust them, only their ids and names are kept."""
    table, layout, rulings = source.table, source.layout, source.rulings
    if table.cell_counts is None or not len(rows := uneven_rows(source, body)):
        return source
    if "uneven_rows" not in rulings.answers:
        raise _uneven(source, rows, int(table.cell_counts[rows[0]]), int(np.median(table.cell_counts[body])))
    if not rulings.uneven_rows_unknown:
        return source
    kept = max(layout.columns(Role.ID), default=-1) + 1
    kept += kept < table.width and layout.uses[kept].role is Role.DETAIL
    blank = filled_with("", len(rows))
    emptied = (column.with_cells(rows, blank) for column in table.columns[kept:])
    return replace(source, table=replace(table, columns=(*table.columns[:kept], *emptied)))


def _uneven(source: Source, rows: Ints, count: int, usual: int) -> AmbiguousLayout:
    table, layout, row = source.table, source.layout, int(rows[0])
    fixes: dict[str, Fix] = {"The cells are in the right columns": source.rulings}
    if layout.shape is Shape.GRID:
        fixes["Count those scores as unknown"] = replace(source.rulings, uneven_rows_unknown=True)
    else:
        fixes[f"Leave out {counted(len(rows), 'row')}"] = layout.with_row_role(rows.tolist(), RowRole.SKIP)
    others = f" The same goes for {counted(len(rows) - 1, 'other row')}." if len(rows) > 1 else ""
    message = (
        f"{table.title}, {table.row_name(row)} has {counted(count, 'cell')} where most rows have {usual}, so "
        f"its scores may stand in the wrong columns.{others} If so, it is best to mend the file."
    )
    return AmbiguousLayout(message, fixes, (row, 0), rule="uneven_rows", rows=rows[:MOST_SHOWN].tolist())
