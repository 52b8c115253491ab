"""A question for the user: where the trouble is, and the answers on offer."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto

from engine.common.errors import InputError
from engine.model.layout import Layout
from engine.model.results import hiding
from engine.model.rulings import Rulings

LONGEST_QUOTE = 60


class Remedy(Enum):
    """An answer that changes which tables are read."""

    TURN = auto()
    LATER_TEST = auto()
    LEAVE_OUT = auto()
    ONLY_THIS = auto()  # of its file's sheets


Fix = Layout | Rulings | Remedy


class AmbiguousLayout(InputError):
    """A question with a `rule` is asked once. If it `lasts`, its answer serves files of the same headings."""

    def __init__(
        self,
        message: str,
        fixes: Mapping[str, Fix] | None = None,
        cell: tuple[int, int] | None = None,
        private: Sequence[str] = (),
        *,
        rule: str = "",
        lasts: bool = False,
        rows: Sequence[int] = (),
        columns: Sequence[int] = (),
    ) -> None:
        super().__init__(message)
        self.fixes = fixes or {}  # an answer in words -> what follows from it; the likeliest first
        self.cell = cell  # row and column
        self.private = private  # quoted texts that may identify a student
        self.rule, self.lasts = rule, lasts
        self.rows, self.columns = rows, columns  # what else to look at
        self.source = 0  # which of the stacked tables it concerns

    @property
    def without_names(self) -> str:
        return hiding(str(self), [quoted(text) for text in self.private])

    def about(self, source: int) -> "AmbiguousLayout":
        self.source = source
        return self


def quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[:LONGEST_QUOTE]}…”"
