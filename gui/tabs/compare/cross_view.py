"""The cross-table of two results. A click on a cell selects its students."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.model.grouping import Grouping
from engine.pipeline.analysis import Analysis
from engine.study.cross_table import CrossTable, Side, cross_table
from gui.app.document import Document
from gui.grids.grid import Cell, GridModel
from gui.grids.slide import draw_grid
from gui.plots.pictures import offer_picture
from gui.tabs.base import View
from gui.widgets import theme
from gui.widgets.basics import column, label, panel
from gui.widgets.slides import Key, Slide
from gui.widgets.tables import CENTRE, header_item, put, read_only_table

MOST_NAMES = 100
ROW_TITLE_PIXELS = 170
STRONGEST_SHADE = 0.5


def shade(share: float) -> QColor:
    return theme.blend(theme.paper(), theme.accent(), STRONGEST_SHADE * share)


class CrossModel(GridModel):
    """For a slide."""

    def __init__(self, counts: Ints, rows: list[tuple[str, str]], columns: list[tuple[str, str]]) -> None:
        super().__init__(len(rows), [name for name, _ in columns], ())
        self.counts, self.row_titles = counts, rows

    def row_title(self, row: int) -> str:
        return " · ".join(self.row_titles[row])

    def cell(self, row: int, column: int) -> Cell:
        count = int(self.counts[row, column])
        return Cell(f"{count:,}", fill=shade(count / self.counts[row].sum())) if count else Cell()


class CrossView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.cross: CrossTable | None = None
        self._shown: tuple[Grouping, Grouping, bool, object] | None = None
        self.hint = label("Once the methods have run, click another one to see who moves where.", "muted")
        self.hint.setAlignment(CENTRE)
        self.caption = label()
        self.table = read_only_table("Students by their group under each method")
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.setCornerButtonEnabled(False)
        self.table.itemSelectionChanged.connect(self._select_current)
        self.students = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.students.setAccessibleName("Selected students")
        self.students.setPlaceholderText(
            "Click a number to list those students and select them in every tab."
        )
        self.students.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        self.content = panel(column(self.caption, self.table, self.students))
        self.setLayout(column(self.hint, self.content))
        self.show_nothing()
        offer_picture(self)

    def slide(self) -> Slide:
        model = GridModel(0, (), ())
        if self.cross and self._shown:
            counts = self.cross.counts(self.document.students)
            model = CrossModel(
                counts, titles(self.cross.rows, self._shown[0]), titles(self.cross.columns, self._shown[1])
            )
        key: Key = [(shade(1), "students; the deeper, the more of the row")]
        return Slide(self.caption.text(), key, partial(draw_grid, model))

    def show_nothing(self) -> None:
        self.cross = self._shown = None
        self.content.hide()
        self.hint.show()

    def show_pair(self, first_name: str, first: Analysis, second_name: str, second: Analysis) -> None:
        shown = first.estimate, second.estimate, theme.is_dark(), self.document.filter
        if shown == self._shown:
            return
        self._shown, self.cross = shown, cross_table(first.estimate.groups, second.estimate.groups)
        self.caption.setText(f"Who moves where, from {first_name} (rows) to {second_name} (columns)")
        self._fill(self.cross, first.estimate, second.estimate)
        self.hint.hide()
        self.content.show()
        self.show_selection()

    def _fill(self, cross: CrossTable, first: Grouping, second: Grouping) -> None:
        table, counts, metrics = self.table, cross.counts(self.document.students), self.fontMetrics()
        table.clear()
        table.setRowCount(len(cross.rows))
        table.setColumnCount(len(cross.columns))
        table.horizontalHeader().setDefaultSectionSize(
            metrics.horizontalAdvance(f"{max(counts.max(), 1000):,}") + 12
        )
        for number, (name, meaning) in enumerate(titles(cross.rows, first)):
            text = metrics.elidedText(
                " ".join(f"{name} · {meaning}".split()), Qt.TextElideMode.ElideRight, ROW_TITLE_PIXELS
            )
            table.setVerticalHeaderItem(number, header_item(text, f"{name}: {meaning}"))
        for number, (name, meaning) in enumerate(titles(cross.columns, second)):
            table.setHorizontalHeaderItem(number, header_item(name, f"{name}: {meaning}"))
        text_colour = theme.text()
        for row, cells in enumerate(counts.tolist()):
            for place, count in enumerate(cells):
                if count:
                    item = put(table, row, place, f"{count:,}", text_colour, tip="")
                    item.setTextAlignment(CENTRE)
                    item.setBackground(shade(count / sum(cells)))

    def show_selection(self) -> None:
        if self.cross is None:
            return
        selection, roster = self.document.selection, self.document.roster
        counts, here = self.cross.counts(selection), (self.table.currentRow(), self.table.currentColumn())
        marked = self.table.font()
        marked.setBold(True)
        marked.setUnderline(True)
        for row, place in zip(*self.cross.counts().nonzero(), strict=True):
            if item := self.table.item(row, place):
                item.setFont(marked if counts[row, place] else self.table.font())
        names = [roster.name(student) for student in roster.in_order(selection)[:MOST_NAMES].tolist()]
        more = f" and {len(selection) - len(names):,} more" * (len(selection) > len(names))
        lines = [f"{counted(len(selection), 'student')}: {', '.join(names)}{more}"]
        if self.table.selectedIndexes() and 0 < counts[here] == len(selection):
            lines.insert(0, self._describe_move(*here))
        else:
            self.table.clearSelection()
        self.students.setPlainText("\n".join(lines) if names else "")

    def _describe_move(self, row: int, place: int) -> str:
        assert self.cross and self._shown
        start, end = (
            titles(self.cross.rows, self._shown[0])[row],
            titles(self.cross.columns, self._shown[1])[place],
        )
        return "From {} ({}) to {} ({})".format(*start, *end)

    def _select_current(self) -> None:
        for index in self.table.selectedIndexes():
            self._select_cell(index.row(), index.column())

    def _select_cell(self, row: int, place: int) -> None:
        if self.cross:
            self.document.select(self.cross.students(row, place))


def titles(side: Side, grouping: Grouping) -> list[tuple[str, str]]:
    """Each row's or column's short name, and what it stands for."""
    named = [
        (grouping.groups.name(group), grouping.describe(group, with_count=True))
        for group in side.groups.tolist()
    ]
    return named + [("Rest", counted(side.others, "other group"))] * bool(side.others)
