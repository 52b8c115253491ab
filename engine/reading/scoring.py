"""Turns columns of scores or of answers into points, for grids and logs alike."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.common.names import folded
from engine.model.layout import Layout, Meaning, Role, RowRole, Shape
from engine.model.source_table import SourceTable
from engine.model.text_column import TextColumn
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.cells import (
    DATE,
    FULL_MARKS,
    RIGHT,
    TICKS,
    WRONG,
    Cell,
    CellKind,
    is_letters,
    number,
    read_cell,
    unwrapped,
)

CODED = {Meaning.UNKNOWN: Cell(CellKind.UNKNOWN), Meaning.WRONG: WRONG, Meaning.RIGHT: RIGHT}
EITHER = re.compile(r"\s+or\s+|\s*\|\s*|(?<=^[a-h])/(?=[a-h]$)")
LETTERED_OPTION = re.compile(r"\(?([a-h])[).:] ")
THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")
TOO_MANY_WRONG = 20
NO_ANSWER = frozenset({"-", "_", "*", "?", "."})


@dataclass(frozen=True, eq=False)
class Scored:
    """One entry for each row that was asked for."""

    kinds: Ints
    points: Floats
    out_of: Floats | None  # None where no cell gives a maximum

    def where(self, chosen: Bools, other: "Scored") -> "Scored":
        """These cells where `chosen`, and the other's elsewhere."""
        ours, theirs = (np.nan if part.out_of is None else part.out_of for part in (self, other))
        return Scored(
            np.where(chosen, self.kinds, other.kinds),
            np.where(chosen, self.points, other.points),
            np.where(chosen, ours, theirs),
        )


def scored_cells(cells: list[Cell], codes: Ints) -> Scored:
    kinds, points, out_of = np.array(cells, float).reshape(-1, 3).T
    codes = codes.astype(np.intp)
    return Scored(
        kinds.astype(np.int8)[codes], points[codes], None if np.isnan(out_of).all() else out_of[codes]
    )


def coded_cell(text: str, layout: Layout) -> Cell:
    """Numeric codes are left for later, when it is known whether the item could be worth that much."""
    cell = read_cell(text)
    meaning = layout.codes.get(text.strip().casefold())
    if meaning is None or number(text) is not None:
        return cell
    # A mark for "wrong" in every cell of a row shows only that the student was not there.
    return (
        Cell(CellKind.SKIPPED)
        if meaning is Meaning.WRONG and cell.kind is CellKind.UNKNOWN
        else CODED[meaning]
    )


def read_scores(table: SourceTable, layout: Layout, column: int, rows: Ints) -> Scored:
    cells = table.columns[column].take(rows)
    scored = scored_cells([coded_cell(text, layout) for text in cells.texts], cells.codes)
    if (unreadable := scored.kinds == CellKind.TEXT).any():
        raise not_a_score(table, layout, int(rows[unreadable.argmax()]), column)
    return scored


def not_a_score(table: SourceTable, layout: Layout, row: int, column: int) -> AmbiguousLayout:
    text = table.columns[column][row].strip()
    fixes = {f"Count it as {meaning.value}": layout.with_code(text, meaning) for meaning in Meaning}
    fixes["Leave out the row"] = layout.with_row_role([row], RowRole.SKIP)
    if layout.shape is Shape.GRID:
        fixes["Leave out the column"] = layout.with_role([column], Role.IGNORE)
    message = f"{table.place(row, column)} ({layout.uses[column].name}): {quoted(text)} is not a score."
    if DATE.fullmatch(text):
        message += " A spreadsheet may have made this date from a score such as 3/4. Type only the points."
    return AmbiguousLayout(message, fixes, (row, column), [text] if len(text) > 3 else [])


def mark_answers(layout: Layout, answers: TextColumn, keys: TextColumn) -> Scored:
    """Marks each row's answer against that row's key."""
    pairs = answers.codes.astype(np.int64) * len(keys.texts) + keys.codes
    distinct, codes = np.unique(pairs, return_inverse=True)
    texts = answers.texts[distinct // len(keys.texts)], keys.texts[distinct % len(keys.texts)]
    return scored_cells([marked(answer, key, layout) for answer, key in zip(*texts, strict=True)], codes)


def marked(answer: str, key: str, layout: Layout) -> Cell:
    text = folded(unwrapped(answer))
    if text in layout.codes:
        return CODED[layout.codes[text]]
    if not key.strip():
        return Cell(CellKind.UNKNOWN)
    if is_right(text, key):
        return RIGHT
    if text in NO_ANSWER:
        return Cell(CellKind.SKIPPED)
    cell = read_cell(text)
    return WRONG if cell.kind in (CellKind.SCORE, CellKind.TEXT) else Cell(cell.kind)


def is_right(answer: str, key: str) -> bool:
    text, wanted = folded(unwrapped(answer)), folded(unwrapped(key))
    # Some scanners print a plus for the right answer, or before it.
    if text in ("+", f"+{wanted}") or text in TICKS:
        return True
    # Letters out of order spell a word, or give an order. They are not a choice of several options.
    if len(wanted) > 2 and wanted.isalpha() and is_letters(wanted) and list(wanted) != sorted(wanted):
        return re.sub(r"[,; ]", "", text) == wanted
    if THOUSANDS.fullmatch(text) and text.replace(",", "") == wanted:
        return True
    return bool(text) and (comparable(text) in accepted(key) or _same_option(text, wanted))


def _same_option(answer: str, key: str) -> bool:
    """For "B) Paris" against "B", either way round."""
    return any(
        (option := LETTERED_OPTION.match(long)) and option[1] == short
        for long, short in ((answer, key), (key, answer))
    )


def check_somebody_is_right(table: SourceTable, layout: Layout, points: Floats, answers: TextColumn) -> None:
    """`points` are all that were marked by a key, and `answers` are some of the cells behind them."""
    if (points == 0).sum() >= TOO_MANY_WRONG and not (points > 0).any():
        usual = answers.texts[np.bincount(answers.codes).argmax()].strip()
        mark = quoted(usual) if usual else "An empty cell"
        fixes = {} if is_letters(usual) else {f"{mark} means right": layout.with_code(usual, Meaning.RIGHT)}
        raise AmbiguousLayout(
            f"No answer in {table.title} matches the key. Check the key, and how a right answer is shown.",
            fixes,
        )


@lru_cache(maxsize=1024)
def accepted(key: str) -> frozenset[object]:
    whole = folded(unwrapped(key))
    options = EITHER.split(whole)
    return frozenset(map(comparable, [whole, *options] if all(map(is_letters, options)) else [whole]))


def comparable(answer: str) -> object:
    """The same for "B, C" and "CB", for "0.5" and ".5", and for "T" and "true"."""
    answer = {"true": "t", "false": "f", "yes": "y", "no": "n"}.get(answer, answer)
    if is_letters(answer):
        return "".join(sorted(filter(str.isalpha, answer)))
    value = number(answer)
    return answer if value is None else value


def with_side_columns(
    scored: Scored, table: SourceTable, layout: Layout, rows: Ints, by_hand: int | None, maximum: int | None
) -> Scored:
    """A score given by hand replaces the automatic one, and a column may give each row's maximum."""
    if by_hand is not None:
        manual = read_scores(table, layout, by_hand, rows)
        scored = manual.where(manual.kinds == CellKind.SCORE, scored)
    if maximum is None:
        return scored
    out_of = read_scores(table, layout, maximum, rows).points
    if scored.out_of is None:
        return Scored(scored.kinds, scored.points, out_of)
    takes_it = ~(scored.out_of >= 0) & ~np.isnan(out_of)
    points = np.where(takes_it & (scored.out_of == FULL_MARKS), out_of, scored.points)
    return Scored(scored.kinds, points, np.where(takes_it, out_of, scored.out_of))
