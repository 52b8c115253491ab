"""Schools, classes and subgroups side by side, on each skill or each item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, ratio
from engine.common.progress import Progress, silent
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.model.results import Results
from engine.model.roster import Roster
from engine.tables.filters import as_mask, roster_cells
from engine.tables.gaps import clear_gaps
from engine.tables.small_groups import crossed, label_of_each

EVERYONE = "Everyone"


@dataclass(frozen=True, eq=False)
class Audience:
    """Whose figures are asked for, and under which names."""

    roster: Roster
    students: Ints  # ascending
    names_hidden: bool = False
    picked_by: tuple[str, ...] = ()  # the roster columns that chose the students, if any did


@dataclass(frozen=True, eq=False)
class Measure:
    """A value from 0 to 1, or NaN, for each student in each of some columns."""

    columns: tuple[str, ...]
    values: Callable[[int], Floats]


def mean_scores(grouping: Grouping) -> Measure:
    return Measure(grouping.skills, lambda skill: grouping.scores.capability[:, skill])


def mastery(grouping: Grouping) -> Measure:
    def values(skill: int) -> Floats:
        levels = grouping.levels[:, skill]
        return np.where(levels == Level.NO_EVIDENCE, np.nan, levels == Level.MASTERED)

    return Measure(grouping.skills, values)


def item_scores(results: Results) -> Measure:
    return Measure(results.items, lambda item: results.shares[:, item])


@dataclass(frozen=True, eq=False)
class Subgroups:
    """The combinations of some roster columns that occur among an audience, in natural order."""

    audience: Audience
    by: tuple[str, ...]
    values: tuple[tuple[str, ...], ...]  # for each subgroup, its value in each of `by`
    labels: Ints  # for each of the audience's students

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self))

    def title(self, subgroup: int) -> str:
        """A bare "Y" or "12" says nothing without its column."""
        named = (
            value if len(value) > 3 and not value.isdigit() else f"{column} {value}"
            for column, value in zip(self.by, self.values[subgroup], strict=True)
        )
        return " · ".join(named) or EVERYONE

    def shares_in(self, selection: Ints) -> Floats:
        is_selected = as_mask(selection, len(self.audience.roster))[self.audience.students]
        return np.bincount(self.labels, is_selected, len(self)) / self.sizes

    def members(self, subgroups: Ints) -> Ints:
        return self.audience.students[np.isin(self.labels, subgroups)]


def subgroups_of(audience: Audience, by: Sequence[str]) -> Subgroups:
    roster, students, by = audience.roster, audience.students, tuple(dict.fromkeys(by))
    classes = [roster.classes(column) for column in by]
    labels = crossed([places[students] for _, places in classes], len(students))
    values = tuple(
        without_repeats([names[places[member]] for names, places in classes])
        for member in label_of_each(labels, students).tolist()
    )
    return Subgroups(audience, by, values, labels)


def without_repeats(values: list[str]) -> tuple[str, ...]:
    """Beside the school North, the class "7A, North" is 7A."""
    for other in list(values):
        values = [value.removesuffix(f", {other}") for value in values]
    return tuple(values)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Arrays are (subgroups, columns)."""

    subgroups: Subgroups
    columns: tuple[str, ...]
    counts: Ints  # the students with a value
    means: Floats  # NaN with none, and where withheld
    marks: Ints  # 1 above the others, or -1 below them, by more than chance
    withheld: Bools
    overall_counts: Ints  # (columns,)
    overall: Floats  # (columns,): the mean of the whole audience, NaN where withheld

    @cached_property
    def gaps(self) -> Floats:
        return self.means - self.overall

    @cached_property
    def clear_gaps(self) -> int:
        return int(np.count_nonzero(self.marks))

    @cached_property
    def marked_subgroups(self) -> Ints:
        return np.flatnonzero(self.marks.any(axis=1))

    @cached_property
    def withholds_any(self) -> bool:
        return bool(self.withheld.any())


def break_down(subgroups: Subgroups, measure: Measure, progress: Progress = silent) -> Breakdown:
    audience, shape = subgroups.audience, (len(subgroups), len(measure.columns))
    counts, sums, squares = np.zeros(shape, np.int64), np.zeros(shape), np.zeros(shape[1])
    withheld, all_withheld = np.zeros(shape, bool), np.zeros(shape[1], bool)
    in_parts, in_whole = withholding(subgroups), withholding(subgroups_of(audience, ()))
    for column in range(shape[1]):
        progress(column / shape[1], "Comparing the groups")
        values = np.ascontiguousarray(measure.values(column))
        has_value = ~np.isnan(values)
        known = has_value[audience.students]
        labels, own = subgroups.labels[known], values[audience.students[known]]
        counts[:, column] = np.bincount(labels, minlength=shape[0])
        sums[:, column], squares[column] = np.bincount(labels, own, shape[0]), own @ own
        withheld[:, column], all_withheld[column] = in_parts(has_value), in_whole(has_value).any()
    # The parts would add up to the whole.
    withheld = (withheld | all_withheld) & (counts > 0)
    return Breakdown(
        subgroups,
        measure.columns,
        counts,
        np.where(withheld, np.nan, ratio(sums, counts)),
        np.where(withheld, 0, clear_gaps(counts, sums, squares)),
        withheld,
        counts.sum(axis=0),
        np.where(all_withheld, np.nan, ratio(sums.sum(axis=0), counts.sum(axis=0))),
    )


def withholding(subgroups: Subgroups) -> Callable[[Bools], Bools]:
    """From which students have a value, to which subgroups may show none.

    It is settled on the whole roster, so that a filter uncovers nothing that the full table hides.
    """
    audience = subgroups.audience
    if not audience.names_hidden:
        return lambda _: np.zeros(len(subgroups), bool)
    cells = roster_cells(audience.roster, (*subgroups.by, *audience.picked_by), audience.students)
    own_cells, known = cells.of_student[audience.students], dict[bytes, Bools]()

    def withheld(has_value: Bools) -> Bools:
        pattern = np.packbits(has_value).tobytes()
        if pattern not in known:
            touched = subgroups.labels[cells.withheld(has_value)[own_cells]]
            known[pattern] = np.bincount(touched, minlength=len(subgroups)) > 0
        return known[pattern]

    return withheld
