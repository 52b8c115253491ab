"""The account of the file on show: what its rows and columns add up to, and all that was left out."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QWidget

from engine.common.arrays import Ints
from engine.common.words import capitalised
from engine.model.account import Account
from engine.model.results import without_quotes
from engine.model.source import Source
from gui.tabs.data.tables import Index, Item, plain_table
from gui.widgets.basics import column, label, tooltip

HEADINGS, WIDTHS = ("Where", "What it says", "Taken for", "Why"), (110, 230, 130)
CELLS_SHOWN, HIDDEN = 8, "•••"


@dataclass(frozen=True)
class Run:
    """Lines of the list that share a reason. A log may have a million, so each is worded when shown."""

    places: Sequence | Ints
    where: Callable[..., str]
    begins: Callable[..., str]
    noun: str
    reason: str


def runs_of(account: Account, source: Source) -> list[Run]:
    table, layout = source.table, source.layout

    def row_start(row: int) -> str:
        return ", ".join(filter(None, (cells[row].strip()[:40] for cells in table.columns[:CELLS_SHOWN])))

    def heading(place: int) -> str:
        return layout.uses[place].name

    return [
        *(
            Run([name], lambda _: "sheet", str, "unused sheet", reason)
            for name, reason in account.sheets.items()
        ),
        *(
            Run(part.places, where, begins, part.noun, part.reason)
            for parts, where, begins in (
                (account.columns, table.column_name, heading),
                (account.rows, table.row_name, row_start),
            )
            for part in parts
            if not part.is_used and part.reason
        ),
        Run(table.strays, "cell {}".format, lambda _: "", "stray cell", "It lies far from the table."),
    ]


class LeftOutModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self.starts, self.names_hidden = [0], False

    def show(self, runs: list[Run], names_hidden: bool) -> None:
        self.beginResetModel()
        self.runs, self.names_hidden = runs, names_hidden
        self.starts = list(accumulate((len(run.places) for run in runs), initial=0))
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return self.starts[-1]

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADINGS)

    def line(self, line: int) -> tuple[str, ...]:
        at = bisect_right(self.starts, line) - 1
        run = self.runs[at]
        place = run.places[line - self.starts[at]]
        begins, reason = (
            (HIDDEN, without_quotes(run.reason)) if self.names_hidden else (run.begins(place), run.reason)
        )
        return capitalised(run.where(place)), " ".join(begins.split()), capitalised(run.noun), reason

    def data(self, index: Index, role: int = Item.DisplayRole) -> object:
        if role not in (Item.DisplayRole, Item.ToolTipRole):
            return None
        text = self.line(index.row())[index.column()]
        return text if role == Item.DisplayRole else tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Item.DisplayRole) -> object:
        is_heading = role == Item.DisplayRole and orientation == Qt.Orientation.Horizontal
        return HEADINGS[section] if is_heading else None


class AccountPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sums, self.model = label(), LeftOutModel()
        self.table = plain_table(self.model, "What was left out")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for place, width in enumerate(WIDTHS):
            self.table.setColumnWidth(place, width)
        self.hint = label(role="muted")
        self.setLayout(column(self.sums, self.table, self.hint))

    def show_account(self, account: Account, source: Source, names_hidden: bool) -> None:
        self.sums.setText(f"{account.sum_of_rows}.\n{account.sum_of_columns}.")
        self.model.show(runs_of(account, source), names_hidden)
        advice = "To bring a row or column back, say what it is under “Rows and columns”."
        self.hint.setText(advice if self.model.rowCount() else "Nothing was left out.")
