"""What became of every row, column and sheet of a table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from engine.common.arrays import Ints
from engine.common.words import counted


@dataclass(frozen=True, eq=False)
class Part:
    """Rows or columns that were taken for the same thing, for the same reason."""

    noun: str  # such as "heading"
    reason: str
    places: Ints
    is_used: bool = False


@dataclass(frozen=True, eq=False)
class Account:
    source_id: int
    main_noun: str  # what the rows are that no part lists: "student" or "answer"
    main_rows: int
    rows: tuple[Part, ...]
    columns: tuple[Part, ...]
    sheets: Mapping[str, str]  # those of its file that were not read -> why not
    is_turned: bool = False

    @property
    def sum_of_rows(self) -> str:
        """Such as "31 rows: 28 students, a heading, a key, an average"."""
        return _sum("column" if self.is_turned else "row", self.rows, {self.main_noun: self.main_rows})

    @property
    def sum_of_columns(self) -> str:
        return _sum("row" if self.is_turned else "column", self.columns, {})


def _sum(whole: str, parts: tuple[Part, ...], first: Mapping[str, int]) -> str:
    counts = Counter(first)
    for part in sorted(parts, key=lambda part: not part.is_used):
        counts[part.noun] += len(part.places)
    terms = (
        counted(count, noun) if count != 1 else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
        for noun, count in counts.items()
    )
    return f"{counted(counts.total(), whole)}: {', '.join(terms)}"
