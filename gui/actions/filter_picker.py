"""The pop-up in which the filter is set: a roster column, and ticks for its values."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from engine.common.errors import InputError
from engine.tables.filters import Condition, comparable_columns, subgroup_roster, value_counts, with_condition
from gui.app.document import Document
from gui.widgets.basics import STRETCH, button, column, label, row, set_role

HINT = "Tick values in any columns. A student must match one tick in each."
NO_COLUMNS = "These results have no school, class or flag to filter by. File, Add a roster gives them some."
MOST_LISTED = 500
VALUE = Qt.ItemDataRole.UserRole


class FilterPicker(QDialog):
    """Each tick takes effect at once."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("popup")
        self.document, self.roster = document, subgroup_roster(document.project, document.names_hidden)
        self.headers = comparable_columns(self.roster)
        self.columns, self.values = QListWidget(), TickList()
        self.search = QLineEdit(placeholderText="Find a value", clearButtonEnabled=True)
        for widget, name in (
            (self.columns, "Column"),
            (self.values, "Values"),
            (self.search, "Find a value"),
        ):
            widget.setAccessibleName(name)
            widget.setVisible(bool(self.headers))
        self.message = label(HINT if self.headers else NO_COLUMNS, "muted")
        self.columns.setFixedWidth(170)
        self.columns.addItems(self.headers)
        self.columns.setCurrentRow(0)
        buttons = row(button("Show everyone", self._clear), STRETCH, button("Done", self.accept, "primary"))
        lists = row(self.columns, column(self.search, self.values, spacing=4))
        self.setLayout(column(lists, self.message, buttons, margin=10))
        self.resize(480, 380 if self.headers else 100)
        self.columns.currentRowChanged.connect(self._turn)
        self.search.textChanged.connect(self._list_values)
        self.values.itemChanged.connect(self._tick)
        self._list_values()

    def open_under(self, widget: QWidget) -> None:
        corner = widget.mapToGlobal(widget.rect().bottomRight())
        self.move(max(corner.x() - self.width(), widget.window().x()), corner.y() + 2)
        self.show()
        self.columns.setFocus()

    @property
    def _conditions(self) -> tuple[Condition, ...]:
        return self.document.filter.conditions if self.document.filter else ()

    def _ticked(self, header: str) -> tuple[str, ...]:
        return next((condition.values for condition in self._conditions if condition.column == header), ())

    def _turn(self) -> None:
        self.search.clear()
        self._list_values()

    def _list_values(self) -> None:
        if not self.headers:
            return
        header, wanted = self.headers[self.columns.currentRow()], self.search.text().strip().casefold()
        counts, ticked = value_counts(self.roster, self._conditions, header), self._ticked(header)
        found = [
            value for value in counts if (counts[value] or value in ticked) and wanted in value.casefold()
        ]
        with QSignalBlocker(self.values):
            self.values.clear()
            for value in dict.fromkeys([*found[:MOST_LISTED], *(each for each in ticked if each in found)]):
                entry = QListWidgetItem(f"{value}  ({counts[value]:,})", self.values)
                entry.setData(VALUE, value)
                entry.setCheckState(Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked)
        if len(found) > MOST_LISTED:
            self._say(f"The first {MOST_LISTED} of {len(found):,} are listed. Type above to find others.")
        self._mark_columns()

    def _mark_columns(self) -> None:
        for place, header in enumerate(self.headers):
            count = len(self._ticked(header))
            self.columns.item(place).setText(f"{header}  ({count} ticked)" if count else header)

    def _tick(self, entry: QListWidgetItem) -> None:
        header, value = self.headers[self.columns.currentRow()], entry.data(VALUE)
        before = self._ticked(header)
        values = tuple(each for each in before if each != value) if value in before else (*before, value)
        try:
            self.document.set_filter(with_condition(self._conditions, Condition(header, values)))
            self._say(HINT)
        except InputError as error:
            self._say(str(error), "warning")
            with QSignalBlocker(self.values):
                entry.setCheckState(Qt.CheckState.Checked if value in before else Qt.CheckState.Unchecked)
        self._mark_columns()

    def _say(self, text: str, role: str = "muted") -> None:
        self.message.setText(text)
        set_role(self.message, role)

    def _clear(self) -> None:
        self.document.set_filter()
        self.accept()


class TickList(QListWidget):
    """A click anywhere on a line ticks it."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        entry = self.itemAt(event.position().toPoint())
        if entry and event.button() == Qt.MouseButton.LeftButton:
            is_ticked = entry.checkState() == Qt.CheckState.Checked
            entry.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)
