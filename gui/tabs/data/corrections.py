"""All that the user has said against the files, with a way to take any of it back."""

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from engine.tables.corrections import ListedCorrection
from gui.tabs.data.corrector import Corrector
from gui.widgets.basics import STRETCH, button, column, row

MOST_SHOWN = 2000


class CorrectionsPage(QWidget):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.corrector = corrector
        self._listed: list[ListedCorrection] = []
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName("Corrections")
        self.list.setHeaderLabels(["What", "As read", "Now"])
        self.list.setColumnWidth(0, 380)
        self.list.setColumnWidth(1, 220)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.take_back = button("&Take back", self._take_back, tip="Go back to what was read from the file")
        self.list.itemSelectionChanged.connect(self._enable)
        self.setLayout(column(self.list, row(self.take_back, STRETCH)))

    def show_corrections(self, listed: list[ListedCorrection]) -> None:
        self._listed = listed
        self.list.clear()
        self.list.addTopLevelItems(
            [QTreeWidgetItem([one.what, one.as_read, one.now]) for one in listed[:MOST_SHOWN]]
        )
        self._enable()

    def _enable(self) -> None:
        self.take_back.setEnabled(bool(self.list.selectedItems()))

    def _take_back(self) -> None:
        chosen = [self._listed[self.list.indexOfTopLevelItem(item)] for item in self.list.selectedItems()]
        for one in chosen:
            self.corrector.change_inputs("Take back a correction", one.take_back)
