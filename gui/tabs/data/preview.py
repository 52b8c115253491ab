"""The file as it is, with what each row and column is taken for, and the controls to say otherwise."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from engine.model.layout import Role, RowRole, Shape
from engine.model.levels import Level
from engine.model.results import without_quotes
from engine.model.source import Source
from engine.model.source_table import column_letters
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.privacy import may_show
from engine.reading.results.redetect import with_header_row
from gui.tabs.data.corrector import Corrector
from gui.tabs.data.tables import Index, Item, choose, labelled, plain_table, selected_ranges, selected_rows
from gui.widgets import theme
from gui.widgets.basics import STRETCH, column, label, row, tooltip

FIRST_ROWS, LAST_ROWS, ROWS_AROUND_TROUBLE = 500, 50, 5
STUDENT, HEADINGS = "A student's row", "The headings"
SHORT_ROLES = {
    Role.DETAIL: "Detail",
    Role.ANSWER: "Answer",
    Role.MAXIMUM: "Maximum",
    Role.OVERRIDE: "By hand",
    Role.ORDER: "Order",
    Role.STATUS: "Status",
    Role.MAIN: "Main item",
    Role.ASIDE: "Not needed",
}
LOG_ONLY = (Role.ITEM, Role.MAIN)


class PreviewModel(QAbstractTableModel):
    """A long file shows its start, its end, and the rows around any trouble."""

    def __init__(self) -> None:
        super().__init__()
        self.source: Source | None = None
        self.rows: list[int] = []
        self.trouble: tuple[int, int] | None = None
        self.asked_rows: Sequence[int] = ()
        self.asked_columns: Sequence[int] = ()
        self.names_hidden = False

    def show(self, source: Source, question: AmbiguousLayout | None, names_hidden: bool) -> bool:
        """Whether the model was reset. A change of layout keeps the selection and the scroll position."""
        height, trouble = source.table.height, question.cell if question else None
        self.asked_rows, self.asked_columns = (question.rows, question.columns) if question else ((), ())
        rows = {
            *self.asked_rows[:200],
            *range(FIRST_ROWS),
            *range(height - LAST_ROWS, height),
            *sorted(source.layout.row_roles)[:200],
        }
        if trouble:
            rows.update(range(trouble[0] - ROWS_AROUND_TROUBLE, trouble[0] + ROWS_AROUND_TROUBLE + 1))
        shown = sorted(row for row in rows if 0 <= row < height)
        is_new = self.source is None or self.source.table is not source.table or shown != self.rows
        if is_new:
            self.beginResetModel()
        self.source, self.rows, self.trouble, self.names_hidden = source, shown, trouble, names_hidden
        if is_new:
            self.endResetModel()
        else:
            self.dataChanged.emit(self.index(0, 0), self.index(len(shown) - 1, source.table.width - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, source.table.width - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(shown) - 1)
        return is_new

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.source.table.width if self.source else 0

    def row_role(self, row: int) -> str:
        assert self.source is not None
        layout = self.source.layout
        if row == layout.header_row:
            return HEADINGS
        default = RowRole.SKIP.value if row < layout.first_row else STUDENT
        return layout.row_roles[row].value if row in layout.row_roles else default

    def data(self, index: Index, role: int = Item.DisplayRole) -> object:
        assert self.source is not None
        row, place = self.rows[index.row()], index.column()
        if role in (Item.DisplayRole, Item.ToolTipRole):
            text = self.source.table.columns[place][row][:1000]
            # These rows are in the register's order, so even a score would tell who is who.
            is_hidden = self.names_hidden and (
                self.row_role(row) == STUDENT or not may_show(self.source, row, place)
            )
            if is_hidden and text.strip():
                return "•••"
            return " ".join(text.split()) if role == Item.DisplayRole else tooltip(text)
        if role == Item.BackgroundRole:
            return self._background(row, place)
        if role == Item.ForegroundRole:
            return theme.muted() if self._is_left_out(row, place) else None
        if role == Item.FontRole and row == self.source.layout.header_row:
            font = QFont()
            font.setBold(True)
            return font
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Item.DisplayRole) -> object:
        if role not in (Item.DisplayRole, Item.ToolTipRole) or self.source is None:
            return None
        if role == Item.ToolTipRole:
            layout, is_column = self.source.layout, orientation == Qt.Orientation.Horizontal
            reason = layout.uses[section].reason if is_column else layout.row_reason(self.rows[section])
            meaning = layout.uses[section].role.value if is_column else self.row_role(self.rows[section])
            return tooltip(f"{meaning}. {without_quotes(reason) if self.names_hidden else reason}".strip())
        turned = self.source.table.turned
        if orientation == Qt.Orientation.Horizontal:
            use = self.source.layout.uses[section].role
            place = section + 1 if turned else column_letters(section)
            return f"{place}\n{SHORT_ROLES.get(use, use.value)}"
        row = self.rows[section]
        meaning = {STUDENT: "", HEADINGS: "Headings"}.get(self.row_role(row), self.row_role(row))
        return f"{column_letters(row) if turned else row + 1}  {meaning}".strip()

    def _is_left_out(self, row: int, place: int) -> bool:
        assert self.source is not None
        is_unused = self.source.layout.uses[place].role in (Role.IGNORE, Role.ASIDE)
        return is_unused or self.row_role(row) == RowRole.SKIP.value

    def _background(self, row: int, place: int) -> QColor | None:
        assert self.source is not None
        use = self.source.layout.uses[place].role
        if (row, place) == self.trouble:
            return theme.level_colour(Level.NOT_YET)
        is_asked = row in self.asked_rows if self.asked_rows else place in self.asked_columns
        if is_asked or use is Role.UNDECIDED:
            return theme.blend(theme.paper(), theme.level_colour(Level.NOT_YET), 0.25)
        if self._is_left_out(row, place):
            return theme.blend(theme.paper(), theme.text(), 0.06)
        if use in (Role.SCORE, Role.ANSWER):
            return theme.blend(theme.paper(), theme.accent(), 0.1 if self.row_role(row) == STUDENT else 0.25)
        return None


class Preview(QWidget):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.corrector, self.model = corrector, PreviewModel()
        self.table = plain_table(self.model, "The file's cells")
        self.table.horizontalHeader().setDefaultSectionSize(104)
        self.table.selectionModel().selectionChanged.connect(self._show_choices)
        self.column_role, self.row_role, self.name = QComboBox(), QComboBox(), QLineEdit()
        self.column_label = labelled("&Column is", self.column_role)
        self.row_label = labelled("&Row is", self.row_role)
        self.row_role.addItems([STUDENT, HEADINGS, *(role.value for role in RowRole)])
        self.name.setMaximumWidth(190)
        self.column_role.setMinimumWidth(200)
        self.column_role.activated.connect(self._set_column_role)
        self.row_role.activated.connect(self._set_row_role)
        self.name.editingFinished.connect(self._set_name)
        self.hint = label(role="muted")
        controls = row(
            self.column_label,
            self.column_role,
            labelled("&named", self.name),
            self.name,
            STRETCH,
            self.row_label,
            self.row_role,
        )
        self.setLayout(column(controls, self.table, self.hint))

    def show_source(self, source: Source, question: AmbiguousLayout | None, names_hidden: bool) -> None:
        trouble = question.cell if question else None
        moved = trouble != self.model.trouble
        was_reset = self.model.show(source, question, names_hidden)
        if trouble and (moved or was_reset):
            self._go_to(self.model.rows.index(trouble[0]), trouble[1])
        elif was_reset:
            self._go_to(0, 0)
        self.column_role.clear()
        for role in Role:
            if source.layout.shape is Shape.LOG or role not in LOG_ONLY:
                self.column_role.addItem(role.value)
        part = f" Showing {len(self.model.rows):,} of {source.table.height:,} rows."
        is_partial = len(self.model.rows) < source.table.height
        self.hint.setText(f"Select cells, then say above what their columns or rows are.{part * is_partial}")
        self._show_choices()

    def _go_to(self, row: int, place: int) -> None:
        index = self.model.index(row, place)
        self.table.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.table.scrollTo(index)

    def _selected(self) -> tuple[list[int], list[int]]:
        """Rows and columns of the file."""
        ranges = selected_ranges(self.table)
        rows = [self.model.rows[row] for row in selected_rows(self.table)]
        return rows, sorted({place for part in ranges for place in range(part.left(), part.right() + 1)})

    def _show_choices(self) -> None:
        source, (rows, columns) = self.model.source, self._selected()
        self.column_role.setEnabled(bool(columns))
        self.row_role.setEnabled(bool(rows))
        self.name.setEnabled(len(columns) == 1)
        if source is None or not columns:
            return
        uses = [source.layout.uses[place] for place in columns]
        choose(self.column_role, {use.role.value for use in uses})
        choose(self.row_role, {self.model.row_role(row) for row in rows})
        header = source.layout.header_row
        is_secret = (
            self.model.names_hidden and header is not None and not may_show(source, header, columns[0])
        )
        self.name.setText(uses[0].name if len(uses) == 1 and not is_secret else "")
        self.name.setCursorPosition(0)
        first_column, first_row = source.table.column_name(columns[0]), source.table.row_name(rows[0])
        self.column_label.setText(
            f"{len(columns)} &columns are"
            if len(columns) > 1
            else f"&{first_column[0].upper()}{first_column[1:]} is"
        )
        self.row_label.setText(
            f"{len(rows)} &rows are" if len(rows) > 1 else f"&{first_row[0].upper()}{first_row[1:]} is"
        )

    def _set_column_role(self) -> None:
        columns, role = self._selected()[1], Role(self.column_role.currentText())
        self.corrector.edit("Change a column's role", lambda layout: layout.with_role(columns, role))

    def _set_row_role(self) -> None:
        rows, text = self._selected()[0], self.row_role.currentText()
        if text == HEADINGS:
            self.corrector.correct("Change the header row", partial(with_header_row, rows[0]))
        else:
            role = None if text == STUDENT else RowRole(text)
            self.corrector.edit("Change a row's role", lambda layout: layout.with_chosen_rows(rows, role))

    def _set_name(self) -> None:
        columns, name = self._selected()[1], self.name.text().strip()
        if self.name.isModified() and name and len(columns) == 1:
            self.name.setModified(False)
            self.corrector.edit("Rename a column", lambda layout: layout.with_name(columns[0], name))
