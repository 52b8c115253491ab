"""A file or pasted text as a rectangle of text cells. Nothing here knows what the cells mean."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.common.arrays import Ints
from engine.model.text_column import ColumnBuilder, TextColumn, column_of


@dataclass(frozen=True, eq=False)
class SourceTable:
    source: str  # the file's name
    sheet: str  # empty outside a workbook
    columns: tuple[TextColumn, ...]
    encoding: str = ""  # empty unless read from a text file
    turned: bool = False  # rows and columns are swapped from how the file has them
    is_hidden: bool = False
    hidden_rows: tuple[int, ...] = ()
    hidden_columns: tuple[int, ...] = ()
    strays: tuple[str, ...] = ()  # such as "XFD6100": lone cells so far off that they were not loaded
    cell_counts: Ints | None = None  # for each line of a text file, unless all have the same

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def title(self) -> str:
        return f"{self.source}, sheet {self.sheet}" if self.sheet else self.source

    def rows(self, limit: int | None = None) -> list[list[str]]:
        """Cells as typed. Empty rows are kept, so that row numbers are the user's."""
        return [
            list(row) for row in zip(*(column.cells(slice(limit)) for column in self.columns), strict=True)
        ]

    def row(self, row: int) -> list[str]:
        return [column[row].strip() for column in self.columns]

    def row_name(self, row: int) -> str:
        return f"column {column_letters(row)}" if self.turned else f"row {row + 1}"

    def column_name(self, column: int) -> str:
        return f"row {column + 1}" if self.turned else f"column {column_letters(column)}"

    def place(self, row: int, column: int) -> str:
        return f"{self.title}, {self.row_name(row)}, {self.column_name(column)}"

    def turn(self) -> "SourceTable":
        return replace(
            self,
            columns=tuple(map(column_of, self.rows())),
            turned=not self.turned,
            hidden_rows=self.hidden_columns,
            hidden_columns=self.hidden_rows,
        )

    def with_unseen(
        self, rows: Iterable[int], columns: Iterable[int], strays: Iterable[tuple[int, int]]
    ) -> "SourceTable":
        """With the rows and columns that the sheet hides, and its stray cells."""
        height, width = self.height, self.width
        return replace(
            self,
            hidden_rows=tuple(row for row in rows if row < height),
            hidden_columns=tuple(column for column in columns if column < width),
            strays=tuple(cell_name(*place) for place in strays),
        )


def widen(builders: list[ColumnBuilder], width: int, height: int) -> None:
    """A column that begins further down is empty above."""
    while len(builders) < width:
        builders.append(ColumnBuilder())
        builders[-1].extend([""] * height)


def built_columns(builders: list[ColumnBuilder]) -> tuple[TextColumn, ...]:
    """Without the empty ones at the right."""
    columns = [builder.build() for builder in builders]
    while columns and not any(map(str.strip, columns[-1].texts)):
        columns.pop()
    return tuple(columns)


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def column_letters(column: int) -> str:
    """A, B, ... Z, AA, as in a spreadsheet."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
