"""A refusal that says where the trouble is and offers the likely answers."""

from collections.abc import Mapping, Sequence

from engine.common.errors import InputError
from engine.model.layout import Layout

LONGEST_QUOTE = 60


class AmbiguousLayout(InputError):
    def __init__(
        self,
        message: str,
        fixes: Mapping[str, Layout] | None = None,
        cell: tuple[int, int] | None = None,
        private: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.fixes = fixes or {}  # an answer in words -> the layout that follows from it
        self.cell = cell  # row and column
        self.private = private  # quoted texts that may identify a student
        self.source = 0  # which of the stacked tables it concerns

    @property
    def without_names(self) -> str:
        message = str(self)
        for text in self.private:
            message = message.replace(quoted(text), "(hidden)")
        return message


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[:LONGEST_QUOTE]}…”"
