"""Finds the row of headings, under any titles, and joins it with a second one where there are two."""

from itertools import pairwise

import numpy as np

from engine.common.names import tidy, written_out
from engine.model.layout import RowRole
from engine.model.source_table import SourceTable
from engine.reading.cells import CellKind, is_letters, number, read_cell
from engine.reading.detection.headings import ASIDES, PARTS, is_numbered
from engine.reading.detection.rows import labelled_role
from engine.reading.vocabulary import HeaderKind, word_for

CANDIDATE_ROWS = 40
ROWS_SEEN = 80
COLUMNS_SEEN = 120
ROWS_TO_NAMES = 5
EMPTY, SCORE, LETTER, TEXT = range(4)


def find_header(table: SourceTable) -> int | None:
    seen = [column.cells(slice(20 * ROWS_SEEN)) for column in table.columns[:COLUMNS_SEEN]]
    filled = ((row, cells) for row, cells in enumerate(zip(*seen, strict=True)) if any(map(str.strip, cells)))
    rows = dict(pair for pair, _ in zip(filled, range(ROWS_SEEN), strict=False))
    if not rows:
        return None
    looks = {text: _look(text) for text in {text for cells in rows.values() for text in cells}}
    kinds = np.array([[looks[text] for text in cells] for cells in rows.values()])
    best, header = 0, None
    for place, (row, cells) in enumerate(list(rows.items())[:CANDIDATE_ROWS]):
        scores, letters, texts = ((kinds[place + 1 :] == kind).sum(axis=0) for kind in (SCORE, LETTER, TEXT))
        over_marks = scores + letters > texts
        stands_out = over_marks & ((kinds[place] == TEXT) | ((kinds[place] == LETTER) & (scores > letters)))
        merit = _merit([cell.strip() for cell in cells], over_marks.tolist(), stands_out.tolist())
        # A header that is printed again further down must not win by a hair.
        if merit > best and (header is None or cells != rows[header]):
            best, header = merit, row
    # "Q1, Q2" over "Name, 2, 4": the lower row holds the maxima.
    if header and header - 1 in rows and _item_labels(rows[header - 1]) > max(1, _item_labels(rows[header])):
        return header - 1
    return header


def _item_labels(cells: tuple[str, ...]) -> int:
    return len({text for text in map(str.strip, cells) if text[:1].isalpha() and is_numbered(text)})


def _look(text: str) -> int:
    kind = read_cell(text).kind
    if kind is CellKind.TEXT:
        return LETTER if is_letters(text) else TEXT
    return EMPTY if kind is CellKind.BLANK else SCORE


def _merit(cells: list[str], over_marks: list[bool], stands_out: list[bool]) -> int:
    """How much the row looks like headings; 0 if it cannot be."""
    words = {text: word_for(text) for text in cells if text and read_cell(text).kind is CellKind.TEXT}
    words = {text: word for text, word in words.items() if word is not HeaderKind.NONE and len(cells) > 1}
    names_students = any(word.is_identity and ":" not in text for text, word in words.items())
    filled = [text for text in cells if text]
    if len(set(filled)) < min(2, len(cells)) and not (filled and (cells[0] == "" or len(cells) == 1)):
        return 0
    if not names_students and labelled_role(filled[0]) is not None:
        return 0
    above = [text for text, over in zip(cells, over_marks, strict=True) if over and text]
    labels = {text for text, out in zip(cells, stands_out, strict=True) if out}
    numbers = [value for text in above if (value := number(text)) is not None]
    counts_up = len(numbers) > 2 and numbers == list(range(int(numbers[0]), int(numbers[0]) + len(numbers)))
    ascends = all(a < b for a, b in pairwise(numbers))
    # Each section may start again from 1.
    ascends |= names_students and numbers[:2] == [1, 2] and all(b in (a + 1, 1) for a, b in pairwise(numbers))
    # Items may be in any order, and a number may be mistyped. No student scores each of 1 to 12 once.
    counts_up |= len(numbers) > 5 and sorted(numbers) == list(range(1, len(numbers) + 1))
    ascends |= names_students and len(numbers) > 5 and 4 * len(set(numbers)) >= 3 * len(numbers)
    if counts_up or (
        ascends and (names_students or labels or not cells[0] or words.get(cells[0]) is HeaderKind.ITEM)
    ):
        labels |= {text for text in above if number(text) is not None and (len(above) > 2 or names_students)}
    # A student can be called "Student" or "Pupil", but only among scores that head nothing.
    is_headed = 2 * len(labels) > len(above) or (len(labels) > 0 and 2 * len(labels) >= sum(over_marks))
    has_scores = any(read_cell(text).kind is CellKind.SCORE and text not in labels for text in above)
    if not is_headed and not (
        names_students and (len(words) > 1 or not has_scores or len(set(above)) == len(above))
    ):
        return 0
    return 2 * names_students + 2 * len(words) + sum(1 + is_numbered(text) for text in labels - set(words))


def header_texts(table: SourceTable, header: int | None) -> tuple[list[str], dict[int, RowRole]]:
    """Each column's heading, and the role of a row beside the header that shares its work."""
    if header is None:
        return [""] * table.width, {}
    texts = written_out([tidy(text) for text in table.row(header)])
    # Rows of topics and marks may lie between the items' numbers and "Name".
    reach = 1 if any(word_for(text).is_identity for text in texts) else ROWS_TO_NAMES
    for row in (header + 1, header - 1, *range(header + 2, header + reach + 1)):
        if not 0 <= row < table.height:
            continue
        beside = [tidy(text) for text in table.row(row)]
        upper, lower = (texts, beside) if row > header else (beside, texts)
        if row <= header + 1 and _is_subheadings(upper, lower):
            return _spread(upper, lower), {row: RowRole.SKIP}
        identities = [column for column, text in enumerate(beside) if word_for(text).is_identity]
        is_near = row <= header + 1 or not any(read_cell(text).kind is CellKind.SCORE for text in beside)
        if (
            identities
            and is_near
            and all(
                texts[column] in ("", beside[column])
                or word_for(texts[column]) in (HeaderKind.ITEM, HeaderKind.ITEM_ID)
                for column in identities
            )
        ):
            is_known = [word_for(text) is not HeaderKind.NONE for text in beside]
            rest = [text for text, known in zip(beside, is_known, strict=True) if text and not known]
            joined = [
                b if known and (not a or word_for(b).is_identity) else a
                for a, b, known in zip(texts, beside, is_known, strict=True)
            ]
            return joined, {row: unlabelled_role(rest)}
    return texts, {}


def unlabelled_role(cells: list[str]) -> RowRole:
    """For a row beside the header that belongs to no student."""
    if not cells:
        return RowRole.SKIP
    if all(read_cell(text.removeprefix("/").strip("()[]")).kind is CellKind.SCORE for text in cells):
        return RowRole.MAXIMA
    return RowRole.KEY if all(map(is_letters, cells)) else RowRole.SKILLS


def _is_subheadings(upper: list[str], lower: list[str]) -> bool:
    """Whether each upper heading spans several lower ones, such as "Answer" and "Points", or "a" and "b"."""
    spanned = [
        column
        for column in range(1, len(upper))
        if lower[column]
        and upper[column - 1]
        and upper[column] in ("", upper[column - 1])
        and lower[column - 1]
    ]
    if not spanned or (lower[0] and not word_for(lower[0]).is_identity):
        return False
    pairs = [(lower[column - 1], lower[column]) for column in spanned]
    are_parts = all(word_for(text) in PARTS + ASIDES for pair in pairs[-1:] for text in pair)
    return are_parts or all(pair == ("a", "b") for pair in pairs)


def _spread(upper: list[str], lower: list[str]) -> list[str]:
    texts, span = [], ""
    for above, below in zip(upper, lower, strict=True):
        span = above or span
        if word_for(below) in PARTS + ASIDES and span and span != below:
            texts.append(f"{span} [{below}]")
        elif len(below) == 1 and below.islower():
            texts.append(span + below)
        else:
            texts.append(below or above)
    return texts
