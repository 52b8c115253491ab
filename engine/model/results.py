"""Test results as read."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from engine.common.arrays import Bools, Floats, Ints
from engine.model.account import Account
from engine.model.roster import Roster
from engine.model.text_column import TextColumn


@dataclass(frozen=True)
class Note:
    """An assumption that was made in reading."""

    text: str
    is_warning: bool = False
    # The pieces of the text that could be a pupil's name, such as a file's, a sheet's or a column's.
    private: tuple[str, ...] = ()

    @property
    def without_names(self) -> str:
        return hiding(self.text, self.private)


def without_quotes(reason: str) -> str:
    """A reason has the file's own words only in quotation marks."""
    return re.sub("“.*”", "(hidden)", reason)


def hiding(text: str, private: Iterable[str]) -> str:
    for piece in sorted(filter(None, private), key=len, reverse=True):
        text = text.replace(piece, "(hidden)")
    return text


@dataclass(frozen=True, eq=False)
class ItemAnswers:
    """What each student answered to an item."""

    given: TextColumn
    key: TextColumn  # for each student, since files and forms can have their own; "" beside a score

    def marked_answer(self, student: int) -> str:
        """Empty where the score came from the file, and not from a key."""
        return self.given[student].strip() if self.key[student].strip() else ""


@dataclass(frozen=True)
class Unmatched:
    """The ids that the results and the newest roster do not share."""

    not_in_roster: tuple[str, ...] = ()
    not_in_results: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Results:
    source: str  # the file's name, for messages and titles
    roster: Roster
    items: tuple[str, ...]
    shares: Floats  # (students, items): the share of the item's points, 0 to 1, or NaN where unknown
    maxima: Floats  # (items,): the points on offer
    maxima_stated: Bools  # (items,): False where the maximum is only the highest score seen
    notes: tuple[Note, ...] = ()
    answers: Mapping[str, ItemAnswers] = field(default_factory=dict)  # by item
    # (students,): the row of a source that each came from. It tells who is who when the ids change.
    origins: Ints | None = None
    # Student and item -> what the file has there, for the cells that the user typed over.
    corrected: Mapping[tuple[int, int], str] = field(default_factory=dict)
    unmatched: Unmatched = field(default_factory=Unmatched)
    accounts: tuple[Account, ...] = ()  # one for each table that was read

    def cell(self, student: int, item: int) -> str:
        """The answer where one was marked by a key, and otherwise the points."""
        answers = self.answers.get(self.items[item])
        points = float(self.shares[student, item] * self.maxima[item])
        return (answers and answers.marked_answer(student)) or points_text(points)


def points_text(points: float) -> str:
    return f"{round(points, 2):g}" if points >= 0 else ""
