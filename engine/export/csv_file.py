"""CSV that Excel opens with its accents intact, and without running any cell."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.files import replacing

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
LINE_END = "\r\n"


def text_field(text: str, separator: str = ",") -> str:
    if text.startswith(FORMULA_STARTS):
        text = f"'{text}"
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def csv_line(cells: Iterable[object], separator: str = ",") -> str:
    """Text stays text and numbers stay numbers. None and NaN are empty cells."""

    def field(cell: object) -> str:
        if isinstance(cell, str):
            return text_field(cell, separator)
        return "" if cell is None or math.isnan(cell) else str(cell)  # type: ignore[arg-type]

    return separator.join(map(field, cells)) + LINE_END


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_lines(path, (csv_line(row) for part in ([header], rows) for row in part))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        file.writelines(lines)
