"""Rules for the rows that are not students: titles, the key, maxima, skills, averages and footnotes.

A role of None says that the row is a student's.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import takewhile

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.model.layout import RowRole
from engine.model.source_table import SourceTable
from engine.reading.cells import is_letters, number, read_cell
from engine.reading.detection.evidence import Column, is_score, is_text, places, sampled
from engine.reading.detection.header import unlabelled_role
from engine.reading.detection.headings import Heading
from engine.reading.detection.rules import Finding, Findings, Found, each, is_same_heading
from engine.reading.row_labels import DIVIDER, bare_label, is_statistic, labelled_role, may_be_a_name
from engine.reading.vocabulary import ID_WORDS, HeaderKind, squashed

LEADING_COLUMNS, COLUMNS_SEEN, ROWS_AT_AN_END, MOST_ROWS_TO_ADD_UP = 8, 40, 4, 2000
NAMES = (HeaderKind.NAME, HeaderKind.FIRST, HeaderKind.LAST)
NOT_TYPED = re.compile(r"https?://|\{\"")


@dataclass(eq=False)
class Rows:
    """What the rules for rows go by."""

    table: SourceTable
    header: int | None
    headings: list[Heading]
    words: list[HeaderKind]
    is_log: bool = False
    found: Found = field(default_factory=dict)

    @property
    def start(self) -> int:
        return 0 if self.header is None else self.header + 1

    @cached_property
    def identities(self) -> list[int]:
        return [column for column, word in enumerate(self.words) if word.is_identity]

    @cached_property
    def labels(self) -> dict[int, str]:
        """The rows whose first cell, or whose name, reads as a label."""
        leading = range(min(LEADING_COLUMNS, self.table.width))
        columns = [
            c for c in leading if not (c and self.headings[c].text) or self.words[c] is not HeaderKind.NONE
        ]
        labels: dict[int, str] = {}
        for column in sorted({*columns, *self.identities}):
            for row in np.flatnonzero(self.table.columns[column].each(labelled_role)).tolist():
                if column in self.identities or not any(self.cells(row, range(column))):
                    labels.setdefault(row, self.table.columns[column][row].strip())
        return {row: labels[row] for row in sorted(labels) if row not in self.found}

    @cached_property
    def ordinary(self) -> Ints:
        """The rows that hold something, and that neither a label nor an earlier rule has set apart."""
        is_ordinary = np.arange(self.table.height) >= self.start
        is_ordinary[[*self.labels, *self.found]] = False
        is_ordinary[self.empty_in(range(self.table.width))] = False
        return np.flatnonzero(is_ordinary)

    @cached_property
    def columns(self) -> list[Column]:
        """Some from all over the table, as the ordinary rows have them."""
        width = self.table.width
        seen = {
            *range(min(width, LEADING_COLUMNS)),
            *self.identities,
            *range(0, width, width // COLUMNS_SEEN + 1),
        }
        return [
            sampled(c, self.table.columns[c], self.ordinary, self.headings[c], self.words[c])
            for c in sorted(seen)
        ]

    @cached_property
    def items(self) -> list[Column]:
        unknown = (
            c for c in self.columns if c.word is HeaderKind.NONE and c.texts and not c.is_serial_numbers
        )
        return [
            c for c in unknown if (c.is_scores or c.is_letters) and (c.heading.text or self.header is None)
        ]

    @cached_property
    def ids(self) -> list[tuple[int, str]]:
        """Each column of codes or addresses, with the pattern that most of them have."""
        ids = []
        for column in self.columns:
            is_id = column.word.is_identity or (
                column.place < 3 and column.is_distinct and not column.is_scores
            )
            if column.texts and column.word not in NAMES and (is_id or ID_WORDS.search(column.heading.text)):
                usual, count = Counter(map(pattern_of, column.texts)).most_common(1)[0]
                ids += [(column.place, usual)] * (
                    2 * count > len(column.texts) and usual.strip("a ,.'-") != ""
                )
        return ids

    def cells(self, row: int, columns: range | list[int]) -> list[str]:
        return [self.table.columns[column][row].strip() for column in columns]

    def empty_in(self, columns: range) -> Ints:
        rows = np.arange(self.start, self.table.height)
        for column in sorted((self.table.columns[c] for c in columns), key=lambda column: len(column.texts)):
            rows = rows[~column.filled(rows)] if len(rows) else rows
        return rows

    def marks(self, row: int) -> list[tuple[Column, str]]:
        return [
            (column, text) for column in self.items if (text := self.table.columns[column.place][row].strip())
        ]

    def has_usual_marks(self, row: int) -> bool:
        marks = self.marks(row)
        return sum(not _is_usual(column, text) for column, text in marks) <= len(marks) // 10

    def has_usual_id(self, row: int) -> bool:
        """Scanners give their key an id such as 0000 or 9999."""
        cells = ((self.table.columns[column][row].strip(), usual) for column, usual in self.ids)
        return any(pattern_of(text) == usual and not re.fullmatch(r"0+|99+", text) for text, usual in cells)


def pattern_of(text: str) -> str:
    return "@" if "@" in text else re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", text))


def _is_usual(column: Column, text: str) -> bool:
    if column.texts[text] > (column.scores > 5) or not (is_text(text) or is_score(text)):
        return True
    points = read_cell(text).points
    return (
        is_letters(text)
        if column.is_letters
        else points * 2 % 1 == 0 and points <= max(2 * column.highest, 1)
    )


def repeated_headings(rows: Rows) -> Findings:
    if rows.header is None:
        return
    headings, cells = rows.table.row(rows.header), rows.table.columns[[*rows.identities, 0][0]]
    word = cells[rows.header].strip().casefold()
    for row in np.flatnonzero(cells.each(lambda text: text.strip().casefold() == word))[:2000].tolist():
        if row > rows.header and is_same_heading(rows.table.row(row), headings):
            yield Finding(row, RowRole.SKIP, "It repeats the headings.")
    for row in range(rows.start, min(rows.start + ROWS_AT_AN_END, rows.table.height)):
        below = [(text, above) for text, above in zip(rows.table.row(row), headings, strict=True) if text]
        echoes = sum(
            is_text(text) and len(text) > 3 and squashed(text) == squashed(above) for text, above in below
        )
        if echoes > 2 or (below and all(NOT_TYPED.match(text) for text, _ in below)):
            yield Finding(row, RowRole.SKIP, "It is a further row of headings.")


def lone_cells(rows: Rows) -> Findings:
    """Titles, dividers and footnotes. A lone name is a student who has no scores."""
    width = rows.table.width
    lone = rows.empty_in(range(2, width)) if width > 1 else np.empty(0, int)
    full = np.setdiff1d(np.arange(rows.start, rows.table.height), lone, True) if len(lone) else lone
    after_gap = False
    for row in lone.tolist():
        first, second = rows.cells(row, range(2))
        after_gap |= len(full) > 0 and row > full[-1] and not (first or second)
        if is_text(first) and (not second or first.endswith(":")):
            words = len(bare_label(first).split())
            is_prose = ":" in bare_label(first) or words > 5 or first[0] in "*#©`" or DIVIDER.fullmatch(first)
            is_title = rows.header is None and len(full) > 0 and row < full[0] and " " in first
            if is_prose or is_title or rows.is_log or (after_gap and words > 3):
                yield Finding(row, RowRole.SKIP, "It is a title, a divider or a footnote.")


def beside_headings(rows: Rows) -> Findings:
    """Skills, maxima or a key are often typed next to the item numbers, with nothing at the left."""
    items = [
        c for c, heading in enumerate(rows.headings) if heading.text and rows.words[c] is HeaderKind.NONE
    ]
    numbered = [c for c in items if rows.headings[c].is_numbered or rows.headings[c].part]
    items = numbered or [c for c in items if c > min(rows.identities, default=-1)]
    if rows.header is None or len(items) < 2:
        return
    below = range(rows.start, min(rows.start + ROWS_AT_AN_END, rows.table.height)) if items[0] else ()
    nameless = list(takewhile(lambda row: not any(rows.cells(row, rows.identities or [0])), below))
    for row in (*range(rows.header)[-1:], *nameless):
        given = list(filter(None, rows.cells(row, items)))
        role, is_alone = unlabelled_role(given), not any(rows.cells(row, range(items[0])))
        if 2 * len(given) < len(items) or (role is not RowRole.SKILLS and len(given) < len(items)):
            continue
        if (
            row > rows.header
            and rows.marks(row)
            and all(c.is_letters and is_score(t) for c, t in rows.marks(row))
        ):
            yield Finding(row, RowRole.SKIP, "It has no name, and numbers where students have letters.")
        # Below the headings, bare numbers or letters may as well be a student who has no name.
        elif is_alone and (row < rows.header or items[0] > 3 or _is_dressed(role, given)):
            yield Finding(row, role, "It stands next to the headings, with no name.")


def _is_dressed(role: RowRole, cells: list[str]) -> bool:
    is_skills = role is RowRole.SKILLS and all(map(is_text, cells))
    return is_skills or (role is RowRole.MAXIMA and bool(re.search(r"^[/(\[]|[a-z]$", cells[0])))


def id_like_the_others(rows: Rows) -> Findings:
    """Whatever the label says. So does a name, beside a set called Average or a first name of Max."""
    for row, label in rows.labels.items():
        names = rows.cells(row, rows.identities)
        is_named = any(is_text(text) and not labelled_role(text) for text in names)
        is_person = is_named and (label not in names or may_be_a_name(label))
        if row >= rows.start and (is_person or rows.has_usual_id(row)) and not _is_summary(rows, row):
            yield Finding(row, None, "It has an id like the other students'.")


def labelled(rows: Rows) -> Findings:
    """Max, Min and Key are also people, so the cells must bear such a label out."""
    has_maxima = False
    for row, label in rows.labels.items():
        role = labelled_role(label)
        if (
            squashed(label) == "total"
            and row == rows.start
            and _tops(rows, row)
            and not _is_summary(rows, row)
        ):
            role = RowRole.MAXIMA
        is_name, fits = may_be_a_name(label), row < rows.start or _bears_out(rows, row, role)
        is_usual = row >= rows.start and rows.has_usual_marks(row) and not (fits and _is_in_place(rows, row))
        # Full marks or none tell little, where every item is right or wrong.
        is_plain = (
            role is not RowRole.KEY and is_usual and bare_label(label).casefold() in ("max", "min", "mark")
        )
        if row not in rows.found and (not is_name or (fits and not is_plain)):
            # "Max" under the students, after a first one, is a statistic.
            yield Finding(
                row, RowRole.SKIP if role is RowRole.MAXIMA and has_maxima else role, "Its label says so."
            )
            has_maxima |= role is RowRole.MAXIMA
        is_sum = role is RowRole.MAXIMA or (is_statistic(label) and not is_name)
        is_amid = np.isin([row - 1, row + 1], rows.ordinary).all()
        is_false = is_sum and is_usual and (is_amid or not fits) and len(rows.ordinary) > 4 and not rows.ids
        if is_false or (is_name and (is_usual or not fits)):
            yield Finding(row, None, "The label could be a name, and the scores a student's.")


def _bears_out(rows: Rows, row: int, role: RowRole | None) -> bool:
    label, marks = rows.labels[row].casefold(), [text for _, text in rows.marks(row)]
    if role in (RowRole.KEY, RowRole.SKILLS):
        cells = marks or [text for text in rows.table.row(row) if text and text != rows.labels[row]]
        are_options = row == rows.start and "0" not in marks and len(set(marks)) > 1
        return are_options or any(number(text) is None for text in cells)
    if not rows.has_usual_marks(row) or (role is RowRole.SKIP and not marks):
        return True
    if role is RowRole.MAXIMA or "high" in label:
        return _tops(rows, row)
    is_lowest = all(read_cell(text).points <= min(c.numbers, default=0) for c, text in rows.marks(row))
    return is_lowest and ("min" in label or "low" in label)


def _is_in_place(rows: Rows, row: int) -> bool:
    """Whether a label has no note, and stands before or after the students where such a row belongs."""
    label, ordinary = rows.labels[row], rows.ordinary
    if label != bare_label(label) or not len(ordinary) or ordinary[0] < row < ordinary[-1]:
        return False
    pair = {rows.labels.get(other, "").casefold() for other in (row - 1, row, row + 1)}
    follows = any(
        not may_be_a_name(rows.labels[other]) for other in range(ordinary[-1], row) if other in rows.labels
    )
    is_telling = any(not read_cell(text).points <= 1 for _, text in rows.marks(row))
    is_extreme = label.casefold() in ("max", "min", "mark") and not (is_telling and label.casefold() != "min")
    return follows or (pair >= {"max", "min"} and row > ordinary[-1]) or not is_extreme


def _tops(rows: Rows, row: int) -> bool:
    """A score or two above a row of maxima is a slip of typing, which reading will point out."""
    higher = sum((column.points() > read_cell(text).points).sum() for column, text in rows.marks(row))
    return bool(rows.marks(row) and higher <= len(rows.columns[0].cells) // 10)


def arithmetic(rows: Rows) -> Findings:
    """The last rows or the first, where they hold sums or means of the others under an unknown label."""
    is_summary, body = partial(_is_summary, rows), rows.ordinary
    summaries = [
        *takewhile(is_summary, body[::-1][:ROWS_AT_AN_END].tolist()),
        *filter(is_summary, body[:1].tolist()),
    ]
    yield from each(summaries, RowRole.SKIP, "It holds the sums or averages of the other rows.")
    yield from each(filter(rows.has_usual_id, summaries), None, "It has an id like the other students'.")


def _is_summary(rows: Rows, row: int) -> bool:
    marks = [
        (column, read_cell(text).points)
        for column, text in rows.marks(row)
        if is_score(text) and column.scores
    ]
    if len(marks) < 2 or len(rows.ordinary) > MOST_ROWS_TO_ADD_UP:
        return False
    named = [other for other in rows.labels if other in rows.found and not rows.found[other].role]
    others = np.union1d(rows.ordinary, np.array(named, int))
    others = others[others < row] if (others < row).any() else others[others > row]
    own = np.array([points for _, points in marks])
    cells = (rows.table.columns[column.place].take(others) for column, _ in marks)
    points = np.column_stack([column.each(lambda text: read_cell(text).points, float) for column in cells])
    # Other summaries may stand between this row and the students.
    return any(
        _sums_up(points[: len(points) - cut], own) for cut in range(min(ROWS_AT_AN_END, len(points) - 2))
    )


def _sums_up(students: Floats, row: Floats) -> bool:
    # A student's scores are mostly ones that others have too, or whole and half marks within their range.
    is_novel = (students != row).all(axis=0)
    sums = np.nansum(students, axis=0)
    if is_novel.sum() < max(2, len(row) / 2) or (
        not (row * 2 % 1).any() and row.max() <= np.nanmax(students, initial=1)
    ):
        return False
    means = sums / np.isfinite(students).sum(axis=0).clip(1)
    has_fractions = np.count_nonzero(np.round(row[is_novel] * 4, 6) % 1) > 1
    has_few_values = all(len(np.unique(column)) <= 1 + len(students) / 2 for column in students.T)
    is_near_mean = has_fractions and has_few_values and np.allclose(row, means, rtol=0.25, atol=0.05)
    # A target or a national figure: odd fractions all along, under students who have none.
    is_odd = np.count_nonzero(np.abs(row * 12 - np.rint(row * 12)) > 0.07) > max(3, len(row) / 2)
    exact = any(
        np.allclose(row, value, atol=margin)
        for value, margin in ((sums, 0), (means, 0.051), (100 * means, 0.51))
    )
    return bool(is_near_mean or exact or (is_odd and not np.nansum(students * 4 % 1)))


def footers(rows: Rows) -> Findings:
    """Last rows that lack the id and the details that students have, or have scores that nobody else has."""
    details = [c for c in rows.columns[1:] if c not in rows.items and 2 * c.texts.total() > len(c.cells)]
    details = [c for c in details if c.word not in (HeaderKind.TOTAL, HeaderKind.SCORE)]
    for row in reversed(rows.ordinary[2:][-ROWS_AT_AN_END:].tolist()):
        first, marks = rows.table.columns[0][row], rows.marks(row)
        is_bare = is_text(first) and rows.cells(row, places(details)).count("") >= max(3, len(details) / 2)
        novel = [text for column, text in marks if is_score(text) and column.texts[text] < 2]
        is_odd = sum(read_cell(text).points * 2 % 1 > 0 for text in novel) > max(1, len(marks) / 2)
        is_odd &= not any(
            value * 2 % 1 for column, text in marks for value in column.numbers if value != number(text)
        )
        is_misplaced = is_bare and rows.columns[0].is_scores
        if rows.has_usual_id(row) or not (is_odd or (rows.ids and is_bare)):
            break
        if is_misplaced or marks:
            yield Finding(row, RowRole.SKIP, "It comes last, and is unlike the students' rows.")
        if marks and not is_misplaced and not (is_bare and novel):
            yield Finding(row, None, "Its scores could be a student's.")


def titles(rows: Rows) -> Findings:
    above = (row for row in range(rows.start - 1) if any(rows.table.row(row)))
    return each(above, RowRole.SKIP, "It stands above the headings.")


# Strongest first. The user is asked where a line's rules disagree.
GRID_ROW_RULES = (
    [repeated_headings, lone_cells],
    [id_like_the_others],
    [beside_headings],
    [labelled],
    [arithmetic],
    [footers],
    [titles],
)
LOG_ROW_RULES = ([repeated_headings, lone_cells], [titles])
