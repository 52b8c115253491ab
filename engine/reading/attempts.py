"""Chooses among several rows for one student, or for one student and item."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.common.progress import Progress
from engine.model.layout import Attempt, Layout, Role
from engine.model.source_table import SourceTable
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.cells import ABSENCES, phrases
from engine.reading.times import possible_orders

UNFINISHED = frozenset(
    phrases(
        "in progress, inprogress, started, not started, never submitted, not submitted, unsubmitted, "
        "incomplete, unfinished, not finished, overdue, abandoned, en cours, in bearbeitung, en curso"
    )
)
NOT_THERE = ABSENCES | set(phrases("missing, not taken, not tested, did not sit, not attempted, no show"))
FINISHED = frozenset(phrases("finished, complete, completed, submitted, terminé, beendet, finalizado"))


def has_status(table: SourceTable, layout: Layout, rows: Ints, words: frozenset[str]) -> Bools:
    found = np.zeros(len(rows), bool)
    for column in layout.columns(Role.STATUS):
        # Under the heading "Absent", any mark but a "no" says so.
        is_flag = layout.uses[column].name.casefold().rstrip("?") in words

        def says_so(text: str, is_flag: bool = is_flag) -> bool:
            text = text.strip().casefold().replace("_", " ")
            return text in words or (is_flag and text in ("y", "yes", "true", "1", "x"))

        found |= table.columns[column].take(rows).each(says_so)
    return found


def repeated(keys: Ints, count: int) -> tuple[Ints, Ints]:
    """The positions whose key also occurs elsewhere, and for each a number that is shared by its key."""
    positions = np.arange(len(keys), dtype=np.int32)
    holder = np.empty(count, np.int32)
    holder[keys] = positions
    groups = holder[keys]
    is_shared = np.zeros(len(keys), bool)
    is_shared[groups[groups != positions]] = True
    contested = np.flatnonzero(is_shared[groups])
    return contested, groups[contested]


def lowest(groups: Ints, ranks: Floats, among: Bools) -> Bools:
    """Those of `among` that have the lowest rank in their group."""
    best = np.full(groups.max() + 1, np.inf)
    np.minimum.at(best, groups[among], ranks[among])
    return among & (ranks == best[groups])


def leading_attempts(
    table: SourceTable, layout: Layout, rows: Ints, groups: Ints, finished: Bools, progress: Progress
) -> Bools:
    """The attempts that count: one in each group, or several where their times do not tell them apart."""
    leading = lowest(groups, (~finished).astype(float), np.ones(len(rows), bool))
    sign = 1 if layout.attempt is Attempt.FIRST else -1
    column = layout.column(Role.ORDER)
    if column is None:
        return one_of_each(layout, groups, leading)
    cells = table.columns[column].take(rows)
    orders = possible_orders(cells, progress)
    by_rows = {"Go by the order of the rows": layout.with_role([column], Role.IGNORE)}
    in_doubt = leading & finished & (np.bincount(groups[leading], minlength=groups.max() + 1)[groups] > 1)
    unreadable = np.isnan(orders[0]) & in_doubt
    unreadable[unreadable] = cells.take(np.flatnonzero(unreadable)).each(lambda text: bool(text.strip(" .-")))
    if unreadable.any():
        row = int(rows[unreadable.argmax()])
        message = f"{quoted(table.columns[column][row])} is not a full date, so attempts cannot be ordered."
        raise AmbiguousLayout(f"{table.place(row, column)}: {message}", by_rows, (row, column))
    choices = [lowest(groups, np.nan_to_num(sign * order, nan=np.inf), leading) for order in orders]
    if layout.day_first is not None:
        return choices[-1 if layout.day_first else 0]
    if (differ := choices[0] != choices[-1]).any():
        row = int(rows[differ.argmax()])
        message = f"{quoted(table.columns[column][row])} could have the day or the month first"
        fixes = {
            "Day first": replace(layout, day_first=True),
            "Month first": replace(layout, day_first=False),
        }
        raise AmbiguousLayout(
            f"{table.place(row, column)}: {message}, which decides the attempt that counts.",
            fixes,
            (row, column),
        )
    return choices[0]


def one_of_each(layout: Layout, groups: Ints, among: Bools) -> Bools:
    """By the order of the rows."""
    positions = np.arange(len(groups), dtype=float)
    return lowest(groups, positions if layout.attempt is Attempt.FIRST else -positions, among)
