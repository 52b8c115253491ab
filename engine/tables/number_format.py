"""How a table is written as text, so that the reader's spreadsheet takes its numbers for numbers."""

from typing import NamedTuple


class NumberFormat(NamedTuple):
    decimal_mark: str
    separator: str
    # A field that holds one of these is quoted too, since LibreOffice may split at any of them.
    other_separators: str = ",;\t"

    def for_clipboard(self) -> "NumberFormat":
        return NumberFormat(self.decimal_mark, "\t", "")


COMMAND_LINE = NumberFormat(".", ",", "")
POINT, COMMA = NumberFormat(".", ","), NumberFormat(",", ";")
