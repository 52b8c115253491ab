"""What the students' rows look like, against which any other row is judged."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress
from engine.model.source_table import SourceTable
from engine.reading.cells import is_letters, read_cell
from engine.reading.detection.evidence import Column, is_score, is_text, sampled
from engine.reading.detection.headings import Heading
from engine.reading.detection.rules import Found
from engine.reading.detection.tools import Tool
from engine.reading.row_labels import labelled_role
from engine.reading.vocabulary import ID_WORDS, HeaderKind

LEADING_COLUMNS, COLUMNS_SEEN, ROWS_AT_AN_END, MOST_ROWS_TO_ADD_UP = 8, 40, 4, 2000
TEXTS_AT_A_TIME = 5000
NAMES = (HeaderKind.NAME, HeaderKind.FIRST, HeaderKind.LAST)


@dataclass(eq=False)
class Rows:
    table: SourceTable
    start: int  # the first row below the headings, or 0 where there are none
    headings: list[Heading]
    words: list[HeaderKind]
    tool: Tool
    found: Found
    progress: Progress

    @cached_property
    def identities(self) -> list[int]:
        return [column for column, word in enumerate(self.words) if word.is_identity]

    @cached_property
    def labels(self) -> dict[int, str]:
        """The rows whose first cell, or whose name, reads as a label."""
        leading = enumerate(zip(self.headings[:LEADING_COLUMNS], self.words, strict=False))
        first = next((c for c, heading in enumerate(self.headings) if heading.is_numbered), 0)
        known = [c for c, (h, word) in leading if word is not HeaderKind.NONE or not h.text or c < first]
        labels: dict[int, str] = {}
        for turn, column in enumerate(searched := sorted({0, *known, *self.identities})):
            whole = self.table.columns[column]
            is_label: list[bool] = []
            for start in range(0, len(whole.texts), TEXTS_AT_A_TIME):
                self.progress((turn + start / len(whole.texts)) / len(searched), "Working out the layout")
                is_label += map(bool, map(labelled_role, whole.texts[start : start + TEXTS_AT_A_TIME]))
            for row in np.flatnonzero(np.array(is_label, np.bool_)[whole.codes]).tolist():
                if column in self.identities or not any(self.cells(row, range(column))):
                    labels.setdefault(row, self.table.columns[column][row].strip())
        return {row: labels[row] for row in sorted(labels) if row not in self.found}

    @cached_property
    def ordinary(self) -> Ints:
        """The rows that hold something, and that neither a label nor an earlier rule has set apart."""
        is_ordinary = np.arange(self.table.height) >= self.start
        is_ordinary[[*self.labels, *self.found]] = False
        is_ordinary[self.empty_from(0)] = False
        return np.flatnonzero(is_ordinary)

    @cached_property
    def columns(self) -> list[Column]:
        """Some from all over the table, as the ordinary rows have them."""
        every, whole = range(self.table.width), self.table.columns
        seen = sorted({*every[:LEADING_COLUMNS], *self.identities, *every[:: len(every) // COLUMNS_SEEN + 1]})
        return [sampled(c, whole[c], self.ordinary, self.headings[c], self.words[c]) for c in seen]

    @cached_property
    def items(self) -> list[Column]:
        unknown = (
            c for c in self.columns if c.word is HeaderKind.NONE and (c.heading.text or not self.start)
        )
        return [
            c
            for c in unknown
            if c.texts and (c.is_scores or c.is_letters) and not (c.is_serial_numbers or c.counts_rows)
        ]

    @cached_property
    def ids(self) -> dict[int, str]:
        """Each column of codes or addresses, with the pattern that most of them have."""
        ids = {}
        for column in (column for column in self.columns if column.texts and column.word not in NAMES):
            usual, count = Counter(map(pattern_of, column.texts)).most_common(1)[0]
            is_headed = column.word.is_identity or ID_WORDS.search(column.heading.text)
            is_leading = column.place < 3 and column.is_distinct and not column.is_scores
            if (is_headed or is_leading) and 2 * count > len(column.texts) and re.search("[9@]", usual):
                ids[column.place] = usual
        return ids

    def cells(self, row: int, columns: Iterable[int]) -> list[str]:
        return [self.table.columns[column][row].strip() for column in columns]

    def empty_from(self, first_column: int) -> Ints:
        rows = np.arange(self.start, self.table.height)
        for column in sorted(self.table.columns[first_column:], key=lambda column: len(column.texts)):
            rows = rows[~column.filled(rows)] if len(rows) else rows
        return rows

    def marks(self, row: int) -> dict[Column, str]:
        return {item: text for item in self.items if (text := self.table.columns[item.place][row].strip())}

    def has_usual_id(self, row: int) -> bool:
        """Scanners give their key an id such as 0000 or 9999."""
        cells = zip(self.cells(row, self.ids), self.ids.values(), strict=True)
        return any(pattern_of(text) == usual and not re.fullmatch("0+|99+", text) for text, usual in cells)

    def has_usual_marks(self, row: int) -> bool:
        marks = self.marks(row)
        return sum(not _is_usual(item, text) for item, text in marks.items()) <= len(marks) // 10

    def is_highest(self, row: int) -> bool:
        """A score or two above a row of maxima is a slip of typing, which reading will point out."""
        higher = [(item.points > read_cell(text).points).sum() for item, text in self.marks(row).items()]
        return bool(higher and sum(higher) <= len(self.columns[0].cells) // 10)

    def is_summary(self, row: int) -> bool:
        marks = {item: text for item, text in self.marks(row).items() if is_score(text) and item.scores}
        if len(marks) < 2 or len(self.ordinary) > MOST_ROWS_TO_ADD_UP:
            return False
        named = [other for other in self.labels if other in self.found and not self.found[other].role]
        others = np.union1d(self.ordinary, np.array(named, int))
        others = others[others < row] if (others < row).any() else others[others > row]
        cells = (self.table.columns[item.place].take(np.append(row, others)) for item in marks)
        points = np.column_stack([each.each(lambda text: read_cell(text).points, float) for each in cells])
        # Other summaries may stand between this row and the students.
        return any(_sums_up(points[1:end], points[0]) for end in range(4, len(points) + 1)[-ROWS_AT_AN_END:])


def pattern_of(text: str) -> str:
    return "@" if "@" in text else re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))


def _is_usual(item: Column, text: str) -> bool:
    # One other row with the same odd value may be a second summary.
    if item.texts[text] > (1 if item.scores > 5 else 0) or not (is_text(text) or is_score(text)):
        return True
    points = read_cell(text).points
    return is_letters(text) if item.is_letters else points * 2 % 1 == 0 and points <= max(2 * item.highest, 1)


def _sums_up(students: Floats, row: Floats) -> bool:
    # A student's scores are mostly ones that others have too, or whole and half marks within their range.
    is_novel = (students != row).all(axis=0)
    is_in_range = not (row * 2 % 1).any() and row.max() <= np.nanmax(students, initial=1)
    if is_in_range or is_novel.sum() < max(2, len(row) / 2):
        return False
    sums = np.nansum(students, axis=0)
    means = sums / np.isfinite(students).sum(axis=0).clip(1)
    has_fractions = np.count_nonzero(np.round(row[is_novel] * 4, 6) % 1) > 1
    has_few_values = all(len(np.unique(column)) <= 1 + len(students) / 2 for column in students.T)
    is_near_mean = has_fractions and has_few_values and np.allclose(row, means, rtol=0.25, atol=0.05)
    # A target or a national figure: odd fractions all along, under students who have none.
    is_odd = np.count_nonzero(np.abs(row * 12 - np.rint(row * 12)) > 0.07) > max(3, len(row) / 2)
    exact = ((sums, 0), (means, 0.051), (100 * means, 0.51))
    is_exact = any(np.allclose(row, value, atol=margin) for value, margin in exact)
    return bool(is_near_mean or is_exact or (is_odd and not np.nansum(students * 4 % 1)))
