"""The user's answers to the questions that a table's scores and students raised."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Rulings:
    # A question's rule -> the answer's words. A question that is listed here is not asked again.
    answers: Mapping[str, str] = field(default_factory=dict)
    right_score: float | None = None  # where one number stands for right, and another for wrong
    blanks_right: bool = False  # only the wrong answers are marked
    ones_are_full: bool = False  # on items that are worth more, where nobody scored above 1
    own_scale: bool = False  # each file of the stack has its own full marks
    own_part: bool = False  # its items are not those of the same names in earlier files
    forms_differ: bool = False  # each form of the test has its own order, and so its own items
    names_part_students: bool = False  # rows that share an id, but not a name, are different students
    doubles_part_students: bool = False  # in a log, a name that has every item twice is two students
    uneven_rows_unknown: bool = False  # the scores of rows with too few or too many cells
    number_shift: int = 0  # added to the items' numbers, to suit the skill map
