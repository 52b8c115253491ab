"""A table's cells without its empty rows and columns, which remembers where each cell came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engine.common.errors import InputError
from engine.common.names import match_names
from engine.common.progress import Progress, silent
from engine.model.source_table import column_letters
from engine.reading.skill_maps.vocabulary import DIVIDER, is_item_number

# What guards text from a spreadsheet in the files that we write.
GUARD = re.compile(r"'(?=[=+\-@\t\r])")


@dataclass(frozen=True, eq=False)
class MapSheet:
    source: str
    rows: list[list[str]]  # all of one length
    row_places: Sequence[int]
    column_places: Sequence[int]
    is_turned: bool = False

    @property
    def width(self) -> int:
        return len(self.column_places)

    @cached_property
    def columns(self) -> list[list[str]]:
        return [list(column) for column in zip(*self.rows, strict=True)] or [[] for _ in self.column_places]

    def turned(self) -> "MapSheet":
        return MapSheet(self.source, self.columns, self.column_places, self.row_places, not self.is_turned)

    def with_rows(self, rows: Iterable[int]) -> "MapSheet":
        kept = list(rows)
        return replace(self, rows=[self.rows[r] for r in kept], row_places=[self.row_places[r] for r in kept])

    def with_columns(self, columns: Iterable[int]) -> "MapSheet":
        kept = list(columns)
        rows = [[row[column] for column in kept] for row in self.rows]
        return replace(self, rows=rows, column_places=[self.column_places[column] for column in kept])

    def without_titles(self) -> "MapSheet":
        """From the first row that has two cells."""
        first = next((number for number, row in enumerate(self.rows) if filled(row) > 1), 0)
        return self.with_rows(range(first, len(self.rows))).without_empty_columns() if first else self

    def without_empty_columns(self) -> "MapSheet":
        kept = [number for number, column in enumerate(self.columns) if any(column)]
        return self if len(kept) == self.width else self.with_columns(kept)

    def row_name(self, row: int) -> str:
        place = self.row_places[row]
        return f"column {column_letters(place)}" if self.is_turned else f"row {place + 1}"

    def error(self, row: int, column: int, problem: str) -> InputError:
        places = self.row_places[row], self.column_places[column]
        down, across = places[::-1] if self.is_turned else places
        return InputError(f"{self.source}, row {down + 1}, column {column_letters(across)}: {problem}")


def sheet_of(source: str, rows: Sequence[Sequence[str]], progress: Progress = silent) -> MapSheet:
    cleaned = {}
    for place, row in enumerate(rows):
        progress(place / len(rows), "Reading the Q-matrix")
        cells = [(cell[1:] if cell[:1] == "'" and GUARD.match(cell) else cell).strip() for cell in row]
        if any(cells):
            cleaned[place] = cells
    width = max(map(len, cleaned.values()), default=0)
    padded = [cells + [""] * (width - len(cells)) for cells in cleaned.values()]
    return MapSheet(source, padded, list(cleaned), range(width)).without_empty_columns()


def filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def matching(items: Sequence[str], names: Sequence[str]) -> int:
    """How many of the results' items are among `names`."""
    return len(match_names(items, list(dict.fromkeys(names)))) if items else 0


class ItemNames:
    """Tells an item with no skill from a divider or a footnote, which also stands alone in its row."""

    def __init__(self, sure: Iterable[str], known: Sequence[str]) -> None:
        self.shapes = {shape(name) for name in sure}
        self.known = set(known)
        self.are_words = not any("9" in outline and len(outline) < 20 for outline in self.shapes)

    def include(self, name: str) -> bool:
        if name in self.known or is_item_number(name):
            return True
        return not DIVIDER.fullmatch(name.lower()) if self.are_words else shape(name) in self.shapes


def shape(name: str) -> str:
    return re.sub(r"\d+[a-z]?", "9", name.lower())
