"""Each item's maximum points and right answer, where they come from, and a way to type others."""

import re

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from engine.common.words import counted
from engine.reading.cells import number
from engine.reading.results.item_summary import ItemSummary
from gui.tabs.data.corrector import Corrector
from gui.tabs.data.tables import Index, Item, labelled, plain_table, selected_rows
from gui.widgets.basics import STRETCH, column, label, row, tooltip

HEADERS = ("Item", "Maximum points", "Taken from", "Right answer")
NAME, MAXIMUM, ORIGIN, KEY = range(4)


class ItemsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.items: list[ItemSummary] = []

    def show(self, items: list[ItemSummary]) -> None:
        if [item.name for item in items] != [item.name for item in self.items]:
            self.beginResetModel()
            self.items = items
            self.endResetModel()
        elif items:
            self.items = items
            self.dataChanged.emit(self.index(0, 0), self.index(len(items) - 1, KEY))

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADERS)

    def data(self, index: Index, role: int = Item.DisplayRole) -> object:
        item = self.items[index.row()]
        text = (
            item.name,
            "" if item.maximum is None else f"{item.maximum:g}",
            item.origin,
            "Not needed" if item.key is None else item.key,
        )[index.column()]
        return text if role == Item.DisplayRole else tooltip(text) if role == Item.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Item.DisplayRole) -> object:
        return (
            HEADERS[section]
            if orientation == Qt.Orientation.Horizontal and role == Item.DisplayRole
            else None
        )


class ItemsPage(QWidget):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.corrector, self.model = corrector, ItemsModel()
        self.table = plain_table(self.model, "Items")
        self.table.verticalHeader().hide()
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        header = self.table.horizontalHeader()
        header.setSectionsClickable(False)
        header.setDefaultSectionSize(170)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.maximum, self.key = QLineEdit(), QLineEdit()
        self.maximum.setMaximumWidth(80)
        self.key.setMinimumWidth(240)
        self.key_label = labelled("Right &answer", self.key)
        self.scope, self.hint = label(wrap=False), label(role="muted")
        self.maximum.editingFinished.connect(self._set_maximum)
        self.key.editingFinished.connect(self._set_key)
        self.table.selectionModel().selectionChanged.connect(self._show_choices)
        self.table.activated.connect(
            lambda index: (self.key if index.column() == KEY else self.maximum).setFocus()
        )
        controls = row(
            self.scope,
            labelled("&Maximum points", self.maximum),
            self.maximum,
            self.key_label,
            self.key,
            STRETCH,
        )
        self.setLayout(column(controls, self.table, self.hint))

    def show_items(self, items: list[ItemSummary]) -> None:
        self.model.show(items)
        has_answers = any(item.key is not None for item in items)
        self.table.setColumnHidden(KEY, not has_answers)
        self.key.setVisible(has_answers)
        self.key_label.setVisible(has_answers)
        self._show_choices()

    def _chosen(self) -> list[ItemSummary]:
        """The selected items, or all of them where none is."""
        return [self.model.items[row] for row in selected_rows(self.table)] or self.model.items

    def _show_choices(self) -> None:
        items = self._chosen()
        is_all = len(items) == len(self.model.items) > 1
        self.scope.setText(
            f"For {'all ' * is_all}{counted(len(items), 'item' if is_all else 'selected item')}:"
        )
        maxima = {item.maximum for item in items}
        self.maximum.setText(f"{maxima.pop():g}" if len(maxima) == 1 and None not in maxima else "")
        self.key.setText((items[0].key or "") if len(items) == 1 else "")
        self.key.setPlaceholderText("All in order, such as BDAC" if len(items) > 1 else "")
        self.maximum.setEnabled(bool(items))
        advice = "Select items, type a value and press Enter. An empty value goes back to what the file says."
        self.hint.setText(advice)

    def _set_maximum(self) -> None:
        if not self.maximum.isModified():
            return
        self.maximum.setModified(False)
        text, names = self.maximum.text().strip(), [item.name for item in self._chosen()]
        points = number(text)
        if text and (points is None or points <= 0):
            self.hint.setText(f"“{text}” cannot be a maximum. Type a number above 0.")
        else:
            self.corrector.edit("Change the maximum", lambda layout: layout.with_maxima(names, points), True)

    def _set_key(self) -> None:
        if not self.key.isModified():
            return
        self.key.setModified(False)
        text, names = self.key.text().strip(), [item.name for item in self._chosen() if item.key is not None]
        answers = [text] * len(names) if len(names) == 1 or not text else re.split(r"\s*[,;\t]\s*", text)
        if len(answers) != len(names):
            answers = text.split() if " " in text else list(text) if len(answers) == 1 else answers
        if len(answers) == len(names):
            keys = dict(zip(names, answers, strict=True))
            self.corrector.edit("Change the key", lambda layout: layout.with_keys(keys), True)
        else:
            self.hint.setText(f"That is {counted(len(answers), 'answer')} for {counted(len(names), 'item')}.")
