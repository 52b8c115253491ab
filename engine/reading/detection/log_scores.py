"""Which of a log's numbers are the marks for one answer, and which say what it was out of."""

from dataclasses import dataclass

import numpy as np

from engine.reading.detection.evidence import Sample, determines


@dataclass(frozen=True)
class Numbers:
    """Candidate columns, each kind in order of preference."""

    samples: list[Sample]
    item: int
    student: int
    scores: list[int]
    verdicts: list[int]
    maxima: list[int]
    others: list[int]  # numeric, under a heading that says little

    def is_fixed_by(self, key: int, column: int) -> bool:
        keys = self.samples[key]
        return len(keys.cells) >= 2 * len(set(keys.cells)) and determines(keys, self.samples[column])

    def varies(self, column: int) -> bool:
        return not self.is_fixed_by(self.item, column) and not self.is_fixed_by(self.student, column)

    def is_within(self, column: int, maximum: int) -> bool:
        return not (self.samples[column].points() > self.samples[maximum].points()).any()


def earned(numbers: Numbers) -> tuple[int, list[int]]:
    """The column of marks, and any that turned out to hold the items' worth.

    The likeliest "Points" may be the same on every row of an item, or of a student: a worth or a total.
    """
    first = numbers.scores[0]
    if 0 not in numbers.samples[first].numbers and numbers.is_fixed_by(numbers.item, first):
        fitting = [
            column
            for column in (*numbers.scores[1:], *numbers.others)
            if numbers.varies(column) and numbers.is_within(column, first)
        ]
        if fitting:
            return max(fitting, key=lambda column: np.nansum(numbers.samples[column].points())), [first]
    if numbers.is_fixed_by(numbers.student, first):
        return next(filter(numbers.varies, (*numbers.scores, *numbers.verdicts)), first), []
    return first, []


def out_of(numbers: Numbers, marks: int, totals: list[int]) -> list[int]:
    """The columns that can be each answer's maximum. One far above every mark is the whole test's."""
    highest = max(numbers.samples[marks].numbers, default=0)
    items = len(numbers.samples[numbers.item].texts)

    def is_the_tests(column: int) -> bool:
        values = numbers.samples[column].numbers
        return len(values) == 1 and highest > 0 and values[0] >= max(items, 3 * highest) and items > 2

    def is_own_total(column: int) -> bool:
        is_students = numbers.is_fixed_by(numbers.student, column) and not numbers.is_fixed_by(
            numbers.item, column
        )
        return (
            0 not in numbers.samples[column].numbers and numbers.is_within(marks, column) and not is_students
        )

    return [column for column in (*numbers.maxima, *filter(is_own_total, totals)) if not is_the_tests(column)]
