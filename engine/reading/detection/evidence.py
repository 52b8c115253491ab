"""What is known of each column: its heading, its cells, and what the key and the skill map say of it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.model.layout import Layout, Role
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn
from engine.reading.cells import CellKind, is_letters, number, read_cell
from engine.reading.detection.headings import Heading
from engine.reading.detection.rules import Found
from engine.reading.detection.tools import Tool
from engine.reading.scoring import is_right
from engine.reading.vocabulary import HeaderKind, preference, word_for

SAMPLE_ROWS = 400


@dataclass(eq=False)
class Column:
    place: int
    heading: Heading
    word: HeaderKind  # what the heading announces
    cells: list[str]  # from rows spread over the whole table
    texts: Counter[str]  # those that are a score or other text: not empty, and no word for "absent"
    scores: int  # how many of these read as scores
    is_mapped: bool = False  # the skill map names it
    key: str = ""  # from a key row or the skill map
    stated: str = ""  # its cell in the row of maxima

    @property
    def is_scores(self) -> bool:
        """A few slips of typing do not make it something else."""
        return 2 * self.scores >= self.texts.total()

    @cached_property
    def numbers(self) -> list[float]:
        """The distinct plain numbers."""
        return [value for text in self.texts if (value := number(text)) is not None]

    @property
    def highest(self) -> float:
        return max(self.numbers, default=0)

    @property
    def is_letters(self) -> bool:
        return 2 * sum(count for text, count in self.texts.items() if is_letters(text)) > self.texts.total()

    @cached_property
    def right_letters(self) -> list[str]:
        """Where letters are marks and not answers: C beside X or I, O beside X, or the one with a plus."""
        if {text.casefold() for text in self.texts} in ({"c", "x"}, {"c", "i"}, {"o", "x"}):
            return [text for text in self.texts if text in "cCoO"]
        plussed = [text for text in self.texts if text[0] == "+" and is_letters(text)]
        return plussed if len(plussed) == 1 else []

    @property
    def is_distinct(self) -> bool:
        return 4 * len(self.texts) >= 3 * len(self.cells)

    @property
    def counts_rows(self) -> bool:
        return (
            self.is_distinct
            and len(self.numbers) > 8
            and self.numbers == list(range(1, len(self.numbers) + 1))
        )

    @property
    def is_serial_numbers(self) -> bool:
        """Distinct whole numbers that are too long for scores, or that count the rows."""
        if not self.is_distinct or not self.is_all(r"\d+"):
            return False
        counts_rows = 3 < len(self.numbers) == len(self.cells) and self.numbers == sorted(self.numbers)
        return counts_rows or self.is_all(r"\d{3,}")

    @property
    def is_surely_item(self) -> bool:
        return (self.is_mapped or self.heading.is_numbered) and not self.word.is_identity

    @cached_property
    def has_maximum(self) -> bool:
        in_cells = any(read_cell(text).out_of >= 0 for text in set(self.cells[:20]))
        return self.heading.maximum is not None or in_cells or is_score(self.stated.removeprefix("/"))

    @property
    def key_may_be_maximum(self) -> bool:
        """A key row may give a written item's maximum in place of an answer."""
        return 0 in self.numbers and self.highest <= (number(self.key) or -1)

    def is_all(self, pattern: str) -> bool:
        return bool(self.texts) and all(re.fullmatch(pattern, text, re.IGNORECASE) for text in self.texts)

    @cached_property
    def points(self) -> Floats:
        if self.key and not self.is_scores:
            return np.array([is_right(text, self.key) for text in self.cells], float)
        if self.right_letters:
            return np.array([text.strip() in self.right_letters for text in self.cells], float)
        return np.array([read_cell(text).points for text in self.cells])

    def determines(self, other: "Column") -> bool:
        return len(set(zip(self.cells, other.cells, strict=True))) == len(set(self.cells))


@dataclass(eq=False)
class Columns:
    """What the rules for columns go by."""

    table: SourceTable
    layout: Layout  # with its rows settled
    rows: Ints  # those of students
    all: list[Column]
    tool: Tool
    mapped: tuple[str, ...]  # the skill map's items
    found: Found = field(default_factory=dict)

    @property
    def open(self) -> list[Column]:
        return [column for column in self.all if column.place not in self.found]

    @property
    def items(self) -> list[Column]:
        """Those found so far that others can be judged by, unlike a "Time" that was taken for a topic."""
        items = self.with_role(Role.SCORE, Role.ANSWER)
        return [column for column in items if column.word is HeaderKind.NONE or column.is_surely_item]

    def with_role(self, *roles: Role) -> list[Column]:
        return [self.all[place] for place, found in sorted(self.found.items()) if found.role in roles]

    def with_word(self, *words: HeaderKind) -> list[Column]:
        """Those that hold anything, the most telling heading first."""
        columns = (column for column in self.all if column.word in words and column.texts)
        return sorted(columns, key=lambda column: preference(column.heading.text))

    def name(self, column: Column) -> str:
        """With its heading, unless that may be a student's name."""
        is_safe = column.heading.is_numbered or (
            not self.table.turned and any(c.word.is_identity for c in self.all[:20])
        )
        heading = f" ({self.layout.uses[column.place].name})"
        return self.table.column_name(column.place) + heading * (
            is_safe or word_for(column.heading.text) is not HeaderKind.NONE
        )


def is_score(text: str) -> bool:
    return read_cell(text).kind is CellKind.SCORE


def is_text(text: str) -> bool:
    return read_cell(text).kind is CellKind.TEXT


def places(columns: list[Column]) -> list[int]:
    return [column.place for column in columns]


def sampled(place: int, whole: TextColumn, rows: Ints, heading: Heading, word: HeaderKind) -> Column:
    cells = whole.cells(rows[:: len(rows) // SAMPLE_ROWS + 1])
    texts, scores = _telling(cells)
    if not texts and len(cells) < len(rows):
        texts, scores = _telling(whole.take(rows).texts[:SAMPLE_ROWS].tolist())
    return Column(place, heading, word, cells, texts, scores)


def _telling(cells: list[str]) -> tuple[Counter[str], int]:
    texts: Counter[str] = Counter()
    for text, count in Counter(cells).items():
        if read_cell(text).kind in (CellKind.SCORE, CellKind.TEXT):
            texts[text.strip()] += count
    return texts, sum(count for text, count in texts.items() if is_score(text))
