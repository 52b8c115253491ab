"""Finds the row of headings, under any titles, and joins it with a second one where there are two."""

from itertools import pairwise

import numpy as np

from engine.common.names import tidy, written_out
from engine.model.layout import RowRole
from engine.model.source_table import SourceTable
from engine.reading.cells import CellKind, is_letters, number, read_cell
from engine.reading.detection.headings import ASIDES, NAMED_ITEM, PARTS, is_numbered
from engine.reading.detection.rules import Finding, Found
from engine.reading.row_labels import labelled_role
from engine.reading.vocabulary import HeaderKind, word_for

CANDIDATE_ROWS = 40
ROWS_SEEN = 80
COLUMNS_SEEN = 120
ROWS_TO_NAMES = 5
MOST_ROWS_TO_TURN = 2000
ITEM_WORDS = (HeaderKind.ITEM, HeaderKind.ITEM_ID)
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
    # A key's label may head a column of right answers, beside a column for each student.
    role = None if names_students else labelled_role(filled[0])
    if role and not (role is RowRole.KEY and len(set(filled)) == len(cells) > 5 and all(stands_out[1:])):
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
    repeats = sum(stands_out) * (len(labels) > 3)  # such as "Score" after each question
    is_headed = 2 * max(len(labels), repeats) > len(above) or (
        len(labels) > 0 and 2 * len(labels) >= sum(over_marks)
    )
    has_scores = any(read_cell(text).kind is CellKind.SCORE and text not in labels for text in above)
    if not is_headed and not (
        names_students and (len(words) > 1 or not has_scores or len(set(above)) == len(above))
    ):
        return 0
    return 2 * names_students + 2 * len(words) + sum(1 + is_numbered(text) for text in labels - set(words))


def header_texts(table: SourceTable, header: int | None) -> tuple[list[str], Found]:
    """Each column's heading, and the rows that they come from."""
    if header is None:
        return [""] * table.width, {}
    texts = written_out([tidy(text) for text in table.row(header)])
    found = {header: Finding(header, None, "It names the columns.")}
    if _lacks_corner(table, texts):
        return ["", *texts[:-1]], found
    # Rows of topics and marks may lie between the items' numbers and "Name".
    reach = 1 if any(word_for(text).is_identity for text in texts) else ROWS_TO_NAMES
    for row in (header + 1, header - 1, *range(header + 2, header + reach + 1)):
        beside = [tidy(text) for text in table.row(row)] if 0 <= row < table.height else [""] * table.width
        upper, lower = (texts, beside) if row > header else (beside, texts)
        if row <= header + 1 and _is_subheadings(upper, lower, row > header):
            return _spread(upper, lower), found | {
                row: Finding(row, RowRole.SKIP, "It is part of the headings.")
            }
        words = [word_for(text) for text in beside]
        under = [(a, b) for a, b, word in zip(texts, beside, words, strict=True) if word.is_identity]
        is_near = row <= header + 1 or not any(read_cell(text).kind is CellKind.SCORE for text in beside)
        if under and is_near and all(a in ("", b) or word_for(a) in ITEM_WORDS for a, b in under):
            rest = [
                text for text, word in zip(beside, words, strict=True) if text and word is HeaderKind.NONE
            ]
            joined = [
                b if word is not HeaderKind.NONE and (not a or word.is_identity) else a
                for a, b, word in zip(texts, beside, words, strict=True)
            ]
            return joined, found | {
                row: Finding(row, unlabelled_role(rest), "It heads the students' columns.")
            }
    return texts, found


def _lacks_corner(table: SourceTable, texts: list[str]) -> bool:
    """R writes no heading over its row names, so that the others all stand one column early."""
    if texts[-1] or not all(texts[:-1]) or table.width < 3 or word_for(texts[0]) is not HeaderKind.NONE:
        return False
    return len(set(table.columns[0].texts)) == table.height > 3 and table.columns[-1].filled().mean() > 0.7


def has_items_down_the_side(table: SourceTable, header: int) -> bool:
    corner, *texts = table.row(header)
    if table.height > MOST_ROWS_TO_TURN or any(word_for(text).is_identity for text in texts):
        return False
    side = [text.strip() for text in table.columns[0].cells(slice(header + 1, None)) if text.strip()]
    numbered = list(filter(is_numbered, [corner, *texts]))
    has_numbers_across = 2 * len(numbered) >= len(texts)
    # Bare numbers across the top may be the students' ids, but only if the side says "Q1".
    if has_numbers_across and not all(map(str.isdigit, numbered)):
        return False
    if labelled_role(corner) is RowRole.KEY:
        return len(side) > 2 and all(map(is_letters, side))
    if word_for(corner) in ITEM_WORDS and not has_numbers_across:
        return 2 * sum(map(is_numbered, side)) > len(side)
    return 2 * sum(bool(NAMED_ITEM.match(text)) for text in side) > max(2, len(side))


def unlabelled_role(cells: list[str]) -> RowRole:
    """For a row beside the header that belongs to no student."""
    if not cells:
        return RowRole.SKIP
    if all(read_cell(text.removeprefix("/").strip("()[]")).kind is CellKind.SCORE for text in cells):
        return RowRole.MAXIMA
    return RowRole.KEY if all(map(is_letters, cells)) else RowRole.SKILLS


def _is_subheadings(upper: list[str], lower: list[str], is_below: bool) -> bool:
    """Whether each upper heading spans several lower ones, such as "Answer" and "Points", or "a" and "b"."""
    pairs = [
        (before, text)
        for (left, above), (before, text) in zip(pairwise(upper), pairwise(lower), strict=True)
        if before and text and left and above in ("", left)
    ]
    if not pairs or (lower[0] and not word_for(lower[0]).is_identity):
        return False
    are_own_names = (
        is_below and all(_look(text) == TEXT for text in lower if text) and len(set(pairs[-1])) > 1
    )
    return (
        are_own_names
        or all(word_for(text) in PARTS + ASIDES for text in pairs[-1])
        or set(pairs) == {("a", "b")}
    )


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
