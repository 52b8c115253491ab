"""What one cell says about a score."""

import re
from enum import IntEnum
from functools import lru_cache
from math import isfinite, nan
from typing import NamedTuple


class CellKind(IntEnum):
    SCORE = 0
    BLANK = 1
    SKIPPED = 2
    UNKNOWN = 3
    ABSENT = 4
    TEXT = 5


class Cell(NamedTuple):
    kind: CellKind
    points: float = nan
    out_of: float = nan


FULL_MARKS = -1.0  # as `out_of`: the cell says "right", which is worth the item's maximum
RIGHT, WRONG = Cell(CellKind.SCORE, 1, FULL_MARKS), Cell(CellKind.SCORE, 0)
TICKS = frozenset("✓✔☑✅√ü○◯")  # ü and û are the tick and the cross of the font Wingdings


def phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


ABSENCES = frozenset(
    phrases("abs, absent, absence, away, sick, ill, exc, excused, exempt, abwesend, ausente, assente")
)
WORDS = {
    "": Cell(CellKind.BLANK),
    **dict.fromkeys(TICKS, RIGHT),
    **dict.fromkeys(phrases("correct, right, true, yes, y, +, wahr, vrai, verdadero, richtig"), RIGHT),
    **dict.fromkeys("✗✘✖❌×û", WRONG),
    **dict.fromkeys(phrases("incorrect, wrong, false, no, n, hint, falsch, faux, falso"), WRONG),
    **dict.fromkeys(
        phrases("skip, skipped, omit, omitted, unanswered, <unanswered>, no answer, not answered, blank"),
        Cell(CellKind.SKIPPED),
    ),
    **dict.fromkeys(
        phrases(
            "-, --, –, \N{EM DASH}, ., ?, na, n/a, n.a., #n/a, nan, null, missing, ex, not graded, ungraded, "
            "requires grading, needs grading, not yet graded, pending, not assessed, not tested, not shown"
        ),
        Cell(CellKind.UNKNOWN),
    ),
    **dict.fromkeys([*ABSENCES, "abs.", "ass."], Cell(CellKind.ABSENT)),
}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
OUT_OF = re.compile(r"(\S+?)\s*(?:/|out of|of)\s*(\S+)")
UNIT = re.compile(r"\s*(pts?|points?|marks?)\.?$")
# What a spreadsheet makes of a typed 3/4 or 1-4.
DATE = re.compile(
    r"\d{4}-\d\d-\d\d([ T].*)?|\d\d?/\d\d?/\d{2,4}|\d\d?-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)",
    re.IGNORECASE,
)
LETTERS = re.compile(r"[a-h]([,; ]*[a-h]){0,4}|\+?[a-z]|\*", re.IGNORECASE)


def unwrapped(text: str) -> str:
    """Without spaces around it, or the ="007" that exports write so that Excel keeps the zeros."""
    text = text.strip()
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text


def number(text: str) -> float | None:
    """With either decimal mark."""
    text = text.strip().replace("\N{MINUS SIGN}", "-").replace("½", ".5")
    value = float(text.replace(",", ".")) if NUMBER.fullmatch(text) else nan
    return value if isfinite(value) else None


@lru_cache(maxsize=4096)
def read_cell(text: str) -> Cell:
    text = unwrapped(text).removeprefix("'").removesuffix("\N{VARIATION SELECTOR-16}").casefold()
    if text in WORDS:
        return WORDS[text]
    text = UNIT.sub("", text)
    if (points := number(text)) is not None:
        return Cell(CellKind.SCORE, points)
    if text.endswith("%") and (points := number(text[:-1])) is not None:
        return Cell(CellKind.SCORE, points, 100)
    if (parts := OUT_OF.fullmatch(text)) and (out_of := number(parts[2])) is not None and out_of >= 0:
        if (points := number(parts[1])) is not None:
            return Cell(CellKind.SCORE, points, out_of)
        if not parts[1].strip("-–"):
            return Cell(CellKind.UNKNOWN, nan, out_of)
    return Cell(CellKind.TEXT)


def is_letters(text: str) -> bool:
    """Whether it looks like the answer to a multiple-choice item."""
    return bool(LETTERS.fullmatch(text.strip()))
