"""Who moves where between two groupings of the same students."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Ints
from engine.model.grouping import Groups
from engine.study.measures import overlap

MOST_GROUPS_SHOWN = 30


@dataclass(frozen=True, eq=False)
class Side:
    """The rows or the columns: one for each group shown, then one for all the others if there are any."""

    groups: Ints  # (shown,)
    others: int  # how many groups share the last place
    places: Ints  # (students,): each student's row or column, or -1 if untested

    def __len__(self) -> int:
        return len(self.groups) + bool(self.others)


@dataclass(frozen=True, eq=False)
class CrossTable:
    rows: Side
    columns: Side

    def counts(self, students: Ints | None = None) -> Ints:
        """(rows, columns): how many of `students`, or of everyone, each cell holds."""
        cells = self.rows.places * len(self.columns) + self.columns.places
        cells = cells if students is None else cells[students]
        counts = np.bincount(cells[cells >= 0], minlength=len(self.rows) * len(self.columns))
        return counts.reshape(len(self.rows), len(self.columns))

    def students(self, row: int, column: int) -> Ints:
        return np.flatnonzero((self.rows.places == row) & (self.columns.places == column))


def cross_table(first: Groups, second: Groups) -> CrossTable:
    """Rows are the largest groups of `first`. Columns are ordered so that agreement shows as a diagonal."""
    tested = first.labels >= 0
    cells = overlap(first.labels[tested], second.labels[tested])
    in_view = np.flatnonzero(cells.rows < MOST_GROUPS_SHOWN)
    fullest_first = in_view[np.argsort(-cells.counts[in_view], kind="stable")]
    # Each row in turn takes the column that holds most of it, if no earlier row has.
    partners: dict[int, None] = {}
    for row in range(min(len(first), MOST_GROUPS_SHOWN)):
        candidates = cells.columns[fullest_first[cells.rows[fullest_first] == row]][:MOST_GROUPS_SHOWN]
        partners |= dict.fromkeys([column for column in candidates.tolist() if column not in partners][:1])
    partners |= dict.fromkeys(range(min(len(second), MOST_GROUPS_SHOWN)))

    rows = side(first, np.arange(min(len(first), MOST_GROUPS_SHOWN)))
    columns = side(second, np.array(list(partners)[:MOST_GROUPS_SHOWN]))
    return CrossTable(rows, columns)


def side(groups: Groups, shown: Ints) -> Side:
    place_of_group = np.full(len(groups), len(shown))
    place_of_group[shown] = np.arange(len(shown))
    places = np.where(groups.labels >= 0, place_of_group[groups.labels], -1)
    return Side(shown, len(groups) - len(shown), places)
