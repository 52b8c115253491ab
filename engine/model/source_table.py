"""A file or pasted text as a rectangle of text cells. Nothing here knows what the cells mean."""

from dataclasses import dataclass, replace

from engine.model.text_column import TextColumn, column_of


@dataclass(frozen=True, eq=False)
class SourceTable:
    source: str  # the file's name
    sheet: str  # empty outside a workbook
    columns: tuple[TextColumn, ...]
    encoding: str = ""  # empty unless read from a text file
    turned: bool = False  # rows and columns are swapped from how the file has them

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
        return replace(self, columns=tuple(map(column_of, self.rows())), turned=not self.turned)


def column_letters(column: int) -> str:
    """A, B, ... Z, AA, as in a spreadsheet."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
