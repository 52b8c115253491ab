"""Small read-only tables."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from gui.widgets import theme
from gui.widgets.basics import tooltip

CELL_PADDING = 10
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def read_only_table(name: str) -> QTableWidget:
    table = QTableWidget()
    table.setAccessibleName(name)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.horizontalHeader().setHighlightSections(False)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + CELL_PADDING)
    return table


def list_table(name: str, columns: Sequence[tuple[str, str, int]]) -> QTableWidget:
    """Each column is a title, a tooltip and a width in letters. The last takes the spare room."""
    table = read_only_table(name)
    table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
    table.setShowGrid(False)
    table.verticalHeader().hide()
    table.setColumnCount(len(columns))
    table.horizontalHeader().setDefaultAlignment(LEFT)
    for number, (title, tip, letters) in enumerate(columns):
        table.setHorizontalHeaderItem(number, header_item(title, tip))
        table.setColumnWidth(number, letters * table.fontMetrics().horizontalAdvance("n"))
    table.horizontalHeader().setSectionResizeMode(len(columns) - 1, QHeaderView.ResizeMode.Stretch)
    return table


def header_item(text: str, tip: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tooltip(tip))
    return item


def put(
    table: QTableWidget,
    row: int,
    column: int,
    text: str,
    colour: QColor | None = None,
    tip: str | None = None,
) -> QTableWidgetItem:
    """Fills a cell in place, so that the selection and any tick stay. The tooltip defaults to the text."""
    item = table.item(row, column)
    if item is None:
        table.setItem(row, column, item := QTableWidgetItem())
    item.setText(text)
    item.setForeground(colour or theme.text())
    item.setToolTip(tooltip(text if tip is None else tip))
    return item
