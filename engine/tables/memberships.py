"""Teaching groups looked up by student, so that one class costs no more than its size."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Ints, rows_by_label
from engine.model.teaching import Teaching

MOVED = "moved by hand"
SPARE = "does not need the first lesson"


@dataclass(frozen=True, eq=False)
class Memberships:
    """An entry for each place in a teaching group, ordered by student, who may have none or several."""

    student: Ints
    group: Ints  # an index into Teaching.groups
    moved: Bools
    spare: Bools

    def taken_by(self, students: Ints) -> "Memberships":
        first = np.searchsorted(self.student, students)
        counts = np.searchsorted(self.student, students, side="right") - first
        return self._only(np.arange(counts.sum()) + np.repeat(first - (counts.cumsum() - counts), counts))

    def by_group(self) -> dict[int, "Memberships"]:
        return {group: self._only(places) for group, places in places_by_label(self.group).items()}

    def _only(self, places: Ints) -> "Memberships":
        return Memberships(self.student[places], self.group[places], self.moved[places], self.spare[places])


def memberships_of(teaching: Teaching | None) -> Memberships:
    groups = teaching.groups if teaching else ()
    nobody, no_marks = np.zeros(0, np.intp), np.zeros(0, bool)
    memberships = Memberships(
        student=np.concatenate([nobody, *(group.members for group in groups)]),
        group=np.repeat(np.arange(len(groups)), np.array([len(group.members) for group in groups], np.intp)),
        moved=np.concatenate([no_marks, *(group.moved for group in groups)]),
        spare=np.concatenate([no_marks, *(group.spare for group in groups)]),
    )
    return memberships._only(np.argsort(memberships.student, kind="stable"))


def places_by_label(labels: Ints) -> dict[int, Ints]:
    """Where each label occurs, from the lowest label up."""
    found, dense = np.unique(labels, return_inverse=True)
    return dict(zip(found.tolist(), rows_by_label(dense, len(found)), strict=False))
