"""Finds the rows that are not students: titles, the key, maxima, skills, averages and footnotes."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from engine.reading.cells import Kind, read_cell
from engine.reading.layout import RowRole
from engine.reading.table import Table
from engine.reading.vocabulary import Word, squashed, word_for

LABEL_COLUMNS = 4
SUMMARY = re.compile(
    r"((class|group|overall|school|section|year|grand|item|question|column|period) ?\w{0,3} )?"
    r"(averages?|avg|mean|median|mode|totals?|sum|count|min(imum)?|lowest|highest|std?\.? ?dev\w*|sd"
    r"|standard deviation|p.?value|facility|difficulty|discrimination|(%|#|percent(age)?|number|no\.?) ?(correct|right)"
    r"|%|moyenne( \w+)?|durchschnitt|mittelwert|gesamt\w*|summe|promedio( \w+)?)"
    r"( (score|marks?|points|correct|%|students|(for|of|per|by) .*))?( ?\(.*\))?[.:]?",
    re.IGNORECASE,
)
DIVIDER = re.compile(r"(class|period|section|group|set|year|grade|page|room)\b.{1,12}", re.IGNORECASE)
ROLES = {Word.MAXIMUM: RowRole.MAXIMA, Word.KEY: RowRole.KEY, Word.SKILL: RowRole.SKILLS}
ALSO_NAMES = frozenset(
    {"max", "min", "key", "mark", "marks", "mean", "sum", "worth", "strand", "sd", "count"}
)
LABEL_START = re.compile(
    r"\W*(?:max|min|mark|poi|pts|poss|out|avail|full|worth|bar|key|ans|corr|right|sol|skill|stand|kc|know|obj|learn"
    r"|top|strand|dom|conc|comp|tag|ccss|teks|class|group|over|school|sec|year|grand|item|ques|col|per|av|me|mo|tot"
    r"|sum|count|low|high|st|sd|p.?v|fac|di|num|no|dur|mit|ges|prom)|[%#]",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def labelled_role(label: str) -> RowRole | None:
    """What a row is for, going by its label alone."""
    if squashed(label) in ("points", "pts", "marks", "mark"):
        return RowRole.MAXIMA
    if squashed(label) in ("answer", "correct", "correctanswers") or re.fullmatch(
        r"(?i)(answer )?key[ -]+\w", label
    ):
        return RowRole.KEY
    if role := ROLES.get(word_for(label)):
        return role
    return RowRole.SKIP if SUMMARY.fullmatch(label.strip()) else None


def special_rows(table: Table, header: int | None, headings: list[str], is_log: bool) -> dict[int, RowRole]:
    start = 0 if header is None else header + 1
    identities = [column for column, text in enumerate(headings) if word_for(text).is_identity]
    leading = range(min(LABEL_COLUMNS, table.width))
    labels = [c for c in leading if c == 0 or not headings[c] or word_for(headings[c]) is not Word.NONE]
    roles = {row: RowRole.SKIP for row in range(start - 1) if any(table.row(row))}
    if header is not None:
        roles |= _repeats_of_header(table, header, identities[:1] or [0])
    roles |= _lone_cells(table, header, identities, is_log)
    if is_log:
        return roles

    found: dict[int, str] = {}
    for column in sorted({*labels, *identities}):
        for row in _rows_where(table, column, lambda text: _could_be_label(text) and labelled_role(text)):
            if row != header and (column in identities or _is_first_filled(table, row, column)):
                found.setdefault(row, table.columns[column][row].strip())
    for row, label in sorted(found.items()):
        role = labelled_role(label)
        if role and not (
            row >= start and _is_student(table, row, label, identities, start, {*found, *roles})
        ):
            # "Max" under the students, after a first one, is a statistic.
            roles[row] = RowRole.SKIP if role is RowRole.MAXIMA and role in roles.values() else role
    return roles


def _could_be_label(text: str) -> bool:
    return len(text) < 50 and not text[-3:].isdigit() and bool(LABEL_START.match(text))


def _rows_where(table: Table, column: int, test: Callable[[str], object]) -> list[int]:
    return np.flatnonzero(table.columns[column].each(test)).tolist()


def _is_first_filled(table: Table, row: int, column: int) -> bool:
    return not any(table.columns[earlier][row].strip() for earlier in range(column))


def _repeats_of_header(table: Table, header: int, columns: list[int]) -> dict[int, RowRole]:
    headings, cells = table.row(header), table.columns[columns[0]]
    rows = np.flatnonzero((cells.texts == cells[header])[cells.codes]).tolist()
    return {row: RowRole.SKIP for row in rows[:2000] if row > header and table.row(row) == headings}


def _lone_cells(table: Table, header: int | None, identities: list[int], is_log: bool) -> dict[int, RowRole]:
    """Titles, dividers and footnotes. A lone name is a student who has no scores."""
    start = 0 if header is None else header + 1
    rows = np.arange(start, table.height)
    for column in table.columns[:1:-1]:
        if len(rows):
            rows = rows[~column.take(rows).filled()]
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
        elif table.width > 1 and read_cell(first).kind is Kind.TEXT and (not second or first.endswith(":")):
            is_prose = ":" in first or len(first.split()) > 5 or first[0] in "*#©" or DIVIDER.fullmatch(first)
            is_title = header is None and row < first_full and " " in first
            if is_prose or is_title or is_log or (after_gap and len(first.split()) > 3):
                roles[row] = RowRole.SKIP
    return roles


def _is_student(
    table: Table, row: int, label: str, identities: list[int], start: int, special: set[int]
) -> bool:
    """Max, Min and Key are also people."""
    others = [table.columns[column][row].strip() for column in identities]
    if any(text.strip("0") and not labelled_role(text) for text in others):
        return label.casefold() in ALSO_NAMES or (
            label.istitle() and " " not in label and len(identities) > 2
        )
    if label.casefold() not in ALSO_NAMES or label.isupper():
        return False

    def is_ordinary(other: int) -> bool:
        return other not in special and any(table.row(other))

    above, below = (
        any(map(is_ordinary, range(start, row))),
        any(map(is_ordinary, range(row + 1, table.height))),
    )
    if above and below:
        return True
    if label.casefold() in ("key", "strand"):
        return all(read_cell(text).kind is not Kind.TEXT for text in table.row(row) if text != label)
    if label.casefold() in ("mean", "sum", "sd", "count"):
        return not above
    sign = -1 if label.casefold() == "min" else 1
    body = np.array([other for other in range(start, table.height) if other not in special], int)
    for column in table.columns:
        own = read_cell(column[row]).points
        if (sign * column.take(body).each(lambda text: read_cell(text).points, float) > sign * own).any():
            return True
    # Among scores of 0 and 1, a row of full marks tells nothing, so it is safer kept as a student.
    return not any(read_cell(text).points > 1 for text in table.row(row)) and label.casefold() in (
        "max",
        "mark",
        "min",
    )
