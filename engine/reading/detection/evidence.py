"""What a column's cells look like."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress
from engine.model.source_table import SourceTable
from engine.reading.cells import CellKind, is_letters, number, read_cell

SAMPLE_ROWS = 400


@dataclass(frozen=True, eq=False)
class Sample:
    """Cells from rows spread over the whole table."""

    cells: list[str]
    texts: Counter[str]  # those that are a score or other text: not empty, and no word for "absent"
    scores: int  # how many of these read as scores

    @property
    def is_empty(self) -> bool:
        return not self.texts

    @property
    def is_scores(self) -> bool:
        """A few slips of typing do not make it something else."""
        return 2 * self.scores >= self.texts.total()

    @property
    def numbers(self) -> list[float]:
        """The distinct plain numbers."""
        return [value for text in self.texts if (value := number(text)) is not None]

    @property
    def is_letters(self) -> bool:
        return 2 * sum(count for text, count in self.texts.items() if is_letters(text)) > self.texts.total()

    @property
    def is_distinct(self) -> bool:
        return 4 * len(self.texts) >= 3 * len(self.cells)

    @property
    def is_serial_numbers(self) -> bool:
        """Distinct whole numbers that are too long for scores, or that count the rows."""
        if not self.is_distinct or not all(text.isdecimal() for text in self.texts):
            return False
        numbers = self.numbers
        counts_rows = len(numbers) > 3 and len(numbers) == len(self.cells) and numbers == sorted(numbers)
        return counts_rows or all(len(text) >= 3 for text in self.texts)

    def points(self) -> Floats:
        return np.array([read_cell(text).points for text in self.cells])

    def share_with(self, character: str) -> float:
        return sum(count for text, count in self.texts.items() if character in text) / max(
            self.texts.total(), 1
        )


def determines(one: Sample, other: Sample) -> bool:
    return len(set(zip(one.cells, other.cells, strict=True))) == len(set(one.cells))


def sample_columns(table: SourceTable, rows: Ints, progress: Progress) -> list[Sample]:
    chosen = rows[:: len(rows) // SAMPLE_ROWS + 1]
    samples = []
    for place, column in enumerate(table.columns):
        progress(place / table.width, "Working out the layout")
        cells = column.cells(chosen)
        texts, scores = _telling(cells)
        if not texts and len(chosen) < len(rows):
            texts, scores = _telling(column.take(rows).texts[:SAMPLE_ROWS].tolist())
        samples.append(Sample(cells, texts, scores))
    return samples


def _telling(cells: list[str]) -> tuple[Counter[str], int]:
    texts: Counter[str] = Counter()
    scores = 0
    for text, count in Counter(cells).items():
        kind = read_cell(text).kind
        if kind in (CellKind.SCORE, CellKind.TEXT):
            texts[text.strip()] += count
            scores += count * (kind is CellKind.SCORE)
    return texts, scores
