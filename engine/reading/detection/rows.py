"""Finds the rows that are not students: titles, the key, maxima, skills, averages and footnotes."""

import re
from itertools import takewhile

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.model.layout import RowRole
from engine.model.source_table import SourceTable
from engine.reading.cells import CellKind, number, phrases, read_cell
from engine.reading.vocabulary import WORDS, HeaderKind, squashed, word_for

LABEL_COLUMNS = 8
MOST_ROWS_TO_ADD_UP, COLUMNS_TO_ADD_UP = 2000, 12
# No name has one of these words in it.
SUMMARY_WORDS = frozenset(
    phrases(
        "average, averages, avg, median, total, totals, subtotal, minimum, lowest, highest, stdev, "
        "deviation, facility, difficulty, discrimination, correct, incorrect, percent, percentage, students, "
        "%, moyenne, durchschnitt, mittelwert, gesamtdurchschnitt, gruppendurchschnitt, summe, promedio"
    )
)
OTHER_ROWS = re.compile(
    r"(class|group|overall|school|item)?(mean|mode|min|sum|count)(score|mark)?|sd|stddev|pvalue|dok(level)?"
    r"|ao|level|year|grade|paper|(reporting)?category|national\w*|(all|similar)(cent(re|er)s|schools)|target"
    r"|(item|question)?(type|text|description)|blooms?(level)?|date|(success|pass)rate"
)
DIVIDER = re.compile(r"(class|period|section|group|set|year|grade|page|room)\b[^,]{1,12}", re.IGNORECASE)
ROLES = {HeaderKind.MAXIMUM: RowRole.MAXIMA, HeaderKind.KEY: RowRole.KEY, HeaderKind.SKILL: RowRole.SKILLS}
MAXIMA_LABELS = re.compile(
    r"(total|item|question)?(points|pts|marks|value|weight)(available|possible|per\w+)?|mark|maximum\w+|totalpossible"
    r"|(perfect|full|top)(score|mark)|(item|question)worth"
)
MAXIMA_WORDS = frozenset(phrases("points, pts, marks, poss, possible, weighting, allocation"))
WORDS_BESIDE_MAXIMA = frozenset(phrases("max, total, highest, item, question, of, per, mark, score"))
PERSON = re.compile(r"[A-Z][a-z]+(, [A-Z][a-z]+| [A-Z]\.?)")  # "Marks, Perry" and "Mark S"
KEY_LABELS = re.compile(r"answer|correct|correct answers|(answer )?key[ -]+(version )?[a-d\d]")
ALSO_NAMES = frozenset(
    {"max", "min", "key", "mark", "marks", "mean", "sum", "worth", "strand", "tag", "sd", "dok"}
)


def labelled_role(label: str) -> RowRole | None:
    """What a row is for, going by its label alone."""
    # Most ids and names stop here, which matters in a column of half a million.
    if not 0 < len(label) < 50 or label[-2:].isdigit() or "@" in label:
        return None
    if KEY_LABELS.fullmatch(label.casefold().strip(": ")):
        return RowRole.KEY
    if PERSON.fullmatch(label.strip()):
        return None
    plain = squashed(label)
    if MAXIMA_LABELS.fullmatch(plain):
        return RowRole.MAXIMA
    if role := ROLES.get(WORDS.get(squashed(label.partition("(")[0]), HeaderKind.NONE)):
        return role
    words = re.findall(r"\w+|%", label.casefold())
    if set(words) <= MAXIMA_WORDS | WORDS_BESIDE_MAXIMA and MAXIMA_WORDS.intersection(words):
        return RowRole.MAXIMA
    return RowRole.SKIP if OTHER_ROWS.fullmatch(plain) or SUMMARY_WORDS.intersection(words) else None


def special_rows(
    table: SourceTable, header: int | None, headings: list[str], is_log: bool
) -> dict[int, RowRole]:
    start = 0 if header is None else header + 1
    identities = [column for column, text in enumerate(headings) if word_for(text).is_identity]
    leading = range(min(LABEL_COLUMNS, table.width))
    labels = [c for c in leading if c == 0 or not headings[c] or word_for(headings[c]) is not HeaderKind.NONE]
    roles = {row: RowRole.SKIP for row in range(start - 1) if any(table.row(row))}
    if header is not None:
        roles |= _repeats_of_header(table, header, identities[:1] or [0])
    roles |= _lone_cells(table, header, identities, is_log)
    if is_log:
        return roles

    found: dict[int, str] = {}
    for column in sorted({*labels, *identities}):
        for row in np.flatnonzero(table.columns[column].each(labelled_role)).tolist():
            if row != header and (column in identities or _is_first_filled(table, row, column)):
                found.setdefault(row, table.columns[column][row].strip())
    for row, label in sorted(found.items()):
        role = labelled_role(label)
        if row == start and squashed(label) == "total" and _tops_each_column(table, row):
            role = RowRole.MAXIMA
        if role and not (
            row >= start and _is_student(table, row, label, identities, start, {*found, *roles})
        ):
            # "Max" under the students, after a first one, is a statistic.
            roles[row] = RowRole.SKIP if role is RowRole.MAXIMA and role in roles.values() else role
    return roles


def _tops_each_column(table: SourceTable, row: int) -> bool:
    """As a row of maxima does. Sums would stand far higher."""
    points = np.array([column.each(lambda text: read_cell(text).points, float) for column in table.columns])
    own, others = points[:, row], np.fmax.reduce(points[:, row + 1 :], axis=1, initial=0)
    return bool(np.nansum(own) < 1.5 * others[~np.isnan(own)].sum() and not (own < others).any())


def _is_first_filled(table: SourceTable, row: int, column: int) -> bool:
    return not any(table.columns[earlier][row].strip() for earlier in range(column))


def _repeats_of_header(table: SourceTable, header: int, columns: list[int]) -> dict[int, RowRole]:
    headings, cells = table.row(header), table.columns[columns[0]]
    rows = np.flatnonzero((cells.texts == cells[header])[cells.codes]).tolist()
    return {row: RowRole.SKIP for row in rows[:2000] if row > header and table.row(row) == headings}


def _lone_cells(
    table: SourceTable, header: int | None, identities: list[int], is_log: bool
) -> dict[int, RowRole]:
    """Titles, dividers and footnotes. A lone name is a student who has no scores."""
    start = 0 if header is None else header + 1
    rows = np.arange(start, table.height)
    for column in sorted(table.columns[2:], key=lambda column: len(column.texts)):
        if len(rows):
            rows = rows[~column.filled(rows)]
    roles, after_gap = {}, False
    empty_tail = set(rows.tolist())
    last_full = next((row for row in reversed(range(table.height)) if row not in empty_tail), table.height)
    first_full = next((row for row in range(start, table.height) if row not in empty_tail), 0)
    for row in rows.tolist():
        first, second = (
            table.columns[column][row].strip() if column < table.width else "" for column in (0, 1)
        )
        if not first:
            after_gap |= row > last_full and not second
        elif (
            table.width > 1 and read_cell(first).kind is CellKind.TEXT and (not second or first.endswith(":"))
        ):
            is_prose = (
                ":" in first or len(first.split()) > 5 or first[0] in "*#©`" or DIVIDER.fullmatch(first)
            )
            is_title = header is None and row < first_full and " " in first
            if is_prose or is_title or is_log or (after_gap and len(first.split()) > 3):
                roles[row] = RowRole.SKIP
    return roles


def _is_student(
    table: SourceTable, row: int, label: str, identities: list[int], start: int, special: set[int]
) -> bool:
    """Max, Min and Key are also people."""
    name = label.casefold()
    others = [table.columns[column][row].strip() for column in identities]
    if any(text.strip("0") and text != label and labelled_role(text) is None for text in others):
        return label not in others or (name.isalpha() and name not in SUMMARY_WORDS | {"maximum"})
    if name not in ALSO_NAMES or label.isupper():
        return False

    def is_ordinary(other: int) -> bool:
        return other not in special and any(table.row(other))

    above = any(map(is_ordinary, range(start, row)))
    if above and any(map(is_ordinary, range(row + 1, table.height))):
        return True
    earlier = takewhile(lambda other: not is_ordinary(other), reversed(range(start, row)))
    if above and any(table.columns[0][other].casefold() not in ALSO_NAMES for other in earlier):
        return False
    cells = [read_cell(text) for text in table.row(row) if text != label]
    is_plain = not any(cell.points > 1 for cell in cells)
    if name in ("key", "strand", "tag"):
        has_words = any(text and text != label and number(text) is None for text in table.row(row))
        return not has_words and (is_plain or above or name != "key")
    if name in ("mean", "sum", "sd", "dok"):
        return not above and name != "dok"
    # Among scores of 0 and 1, a row of full marks tells nothing, so it is safer kept as a student.
    if name == "min" or (is_plain and name in ("max", "mark")):
        return True
    body = np.array([other for other in range(start, table.height) if other not in special], int)
    above_it = sum(
        (
            column.take(body).each(lambda text: read_cell(text).points, float) > read_cell(column[row]).points
        ).sum()
        for column in table.columns
    )
    # A score or two above a row of maxima is a slip of typing, which reading will point out.
    return bool(above_it > len(body) // 10)


def arithmetic_rows(table: SourceTable, rows: Ints, columns: list[int]) -> list[int]:
    """The last rows or the first, where they hold sums or means of the others under an unknown label."""
    if len(columns) < 2 or not 3 < len(rows) <= MOST_ROWS_TO_ADD_UP:
        return []
    cells = (table.columns[column].take(rows) for column in columns[-COLUMNS_TO_ADD_UP:])
    points = np.column_stack([column.each(lambda text: read_cell(text).points, float) for column in cells])
    for count in range(max(3, len(rows) - 3), len(rows)):
        students = points[:count]
        if all(_is_summary(students, last) for last in points[count:]):
            return rows[count:].tolist()
    return rows[:1].tolist() if _is_summary(points[1:], points[0]) else []


def _is_summary(students: Floats, row: Floats) -> bool:
    known = np.isfinite(row) & np.isfinite(students).any(axis=0)
    students, row = students[:, known], row[known]
    # A real student's scores are mostly ones that others have too.
    is_novel = (students != row).all(axis=0)
    if is_novel.sum() < max(2, len(row) / 2):
        return False
    # So are whole and half marks that do not pass the highest score.
    if not (row * 2 % 1).any() and row.max() <= max(1, np.nanmax(students)):
        return False
    sums, means = np.nansum(students, axis=0), np.nanmean(students, axis=0)
    has_fractions = np.count_nonzero(np.round(row[is_novel] * 4, 6) % 1) > 1
    has_few_values = all(len(np.unique(column)) <= 1 + len(students) / 2 for column in students.T)
    is_near_mean = has_fractions and has_few_values and np.allclose(row, means, rtol=0.25, atol=0.05)
    # A target or a national figure: odd fractions all along, under students who have none.
    if np.count_nonzero(np.abs(row * 12 - np.rint(row * 12)) > 0.07) > max(3, len(row) / 2) and not np.nansum(
        students * 4 % 1
    ):
        return True
    exact = ((sums, 0), (means, 0.051), (100 * means, 0.51))
    return is_near_mean or any(np.allclose(row, value, atol=margin) for value, margin in exact)
