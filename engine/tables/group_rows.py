"""The lines of a list of profile groups, counted among the students in view."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Floats, Ints, ratio
from engine.common.words import counted
from engine.model.grouping import UNTESTED, Grouping, Groups
from engine.model.levels import is_needed
from engine.tables.overview import groups_worth_listing


@dataclass(frozen=True)
class GroupRow:
    """One group, the small ones folded together, or the untested students."""

    first: int
    groups: int
    size: int

    @property
    def is_folded(self) -> bool:
        return self.groups > 1


def groups_among(groups: Groups, students: Ints) -> int:
    labels = groups.labels[students]
    return int(np.count_nonzero(np.bincount(labels[labels != UNTESTED])))


class GroupRows:
    """Made when they are asked for, since there can be very many. Groups keep their names under a filter."""

    def __init__(self, groups: Groups, among: Ints | None = None) -> None:
        self.groups = groups
        self.among = np.arange(len(groups.labels)) if among is None else among
        labels, worth_listing = groups.labels[self.among], groups_worth_listing(groups)
        self.sizes = np.bincount(labels[labels != UNTESTED], minlength=len(groups))
        ranked = np.argsort(-self.sizes, kind="stable")[: np.count_nonzero(self.sizes)]
        self.listed, folded = ranked[ranked < worth_listing], ranked[ranked >= worth_listing]
        last_rows = [
            GroupRow(int(folded[0]) if len(folded) else 0, len(folded), int(self.sizes[folded].sum())),
            GroupRow(UNTESTED, 0, int((labels == UNTESTED).sum())),
        ]
        self._last_rows = [line for line in last_rows if line.size]
        self.largest = max([int(self.sizes.max(initial=1)), *(line.size for line in self._last_rows)])
        row_of_group = np.full(len(groups) + 1, len(self.listed))
        row_of_group[self.listed], row_of_group[UNTESTED] = np.arange(len(self.listed)), len(self) - 1
        # Each student's line, or one past the last for those out of view.
        self.row_of = np.full(len(groups.labels), len(self))
        self.row_of[self.among] = row_of_group[labels]
        self._figures: dict[int, tuple[Floats, Ints]] = {}

    def __len__(self) -> int:
        return len(self.listed) + len(self._last_rows)

    def __getitem__(self, row: int) -> GroupRow:
        if row < len(self.listed):
            return GroupRow(int(self.listed[row]), 1, int(self.sizes[self.listed[row]]))
        return self._last_rows[row - len(self.listed)]

    @property
    def in_words(self) -> str:
        groups = counted(int(np.count_nonzero(self.sizes)), "profile group")
        return f"{counted(int(self.sizes.sum()), 'student')} in {groups}"

    def students(self, rows: Ints) -> Ints:
        return np.flatnonzero(np.isin(self.row_of, rows))

    def count_among(self, students: Ints) -> Ints:
        return np.bincount(self.row_of[students], minlength=len(self) + 1)[:-1]

    def figures(self, grouping: Grouping, group: int) -> tuple[Floats, Ints]:
        """On each skill, the mean score of the members in view, and how many of them need it."""
        if self.sizes[group] == self.groups.sizes[group]:
            return self.groups.means[group], self.groups.needing[group]
        if group not in self._figures:
            members = self.among[self.groups.labels[self.among] == group]
            scores = grouping.scores.capability[members]
            means = ratio(np.nansum(scores, axis=0), (~np.isnan(scores)).sum(axis=0))
            self._figures[group] = means, is_needed(grouping.levels[members]).sum(axis=0)
        return self._figures[group]
