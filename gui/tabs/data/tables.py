"""Small pieces that the Data tab's pages share."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionRange, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QLabel, QTableView, QWidget

from engine.common.arrays import Ints

Index = QModelIndex | QPersistentModelIndex
Item = Qt.ItemDataRole


def plain_table(model: QAbstractTableModel, name: str) -> QTableView:
    table = QTableView()
    table.setModel(model)
    table.setAccessibleName(name)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 8)
    for header in (table.horizontalHeader(), table.verticalHeader()):
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(50)
    return table


def selected_ranges(table: QTableView) -> list[QItemSelectionRange]:
    selection = table.selectionModel().selection()
    return [selection.at(place) for place in range(selection.count())]


def selected_rows(table: QTableView) -> Ints:
    """From the ranges, since asking Qt for each selected cell is slow."""
    is_selected = np.zeros(table.model().rowCount(), bool)
    for part in selected_ranges(table):
        is_selected[part.top() : part.bottom() + 1] = True
    return np.flatnonzero(is_selected)


def labelled(text: str, control: QWidget) -> QLabel:
    """A label that names the control for screen readers, and leads to it by its shortcut."""
    caption = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    caption.setBuddy(control)
    control.setAccessibleName(text.replace("&", ""))
    return caption


def choose(box: QComboBox, texts: set[str]) -> None:
    """Shows the one text, or nothing where there are several."""
    box.setCurrentIndex(box.findText(next(iter(texts))) if len(texts) == 1 else -1)
