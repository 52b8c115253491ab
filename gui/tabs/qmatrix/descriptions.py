"""The dialog in which skills get the words that pages and tabs show beside their codes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from engine.qmatrix.descriptions import with_descriptions
from gui.app.document import Document
from gui.widgets.basics import label
from gui.widgets.question import Question

PROMPT = "Say what each skill is, in a few words that a teacher or parent knows, such as “Place value”."


class DescriptionsDialog(Question):
    def __init__(self, parent: QWidget, document: Document, skills: tuple[str, ...], first: int) -> None:
        super().__init__(parent, "Describe the skills", "&Save", self._save)
        self.document, self.skills = document, skills
        self.table = table = QTableWidget(len(skills), 2)
        table.setAccessibleName("Descriptions of the skills")
        table.setHorizontalHeaderLabels(["Skill", "Description"])
        table.horizontalHeader().setStretchLastSection(True)
        table.verticalHeader().hide()
        table.setColumnWidth(0, 170)
        table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.cells = [QTableWidgetItem(document.project.skill(name).description) for name in skills]
        for place, (name, cell) in enumerate(zip(skills, self.cells, strict=True)):
            code = QTableWidgetItem(name)
            code.setFlags(Qt.ItemFlag.NoItemFlags)
            code.setForeground(self.palette().text())
            table.setItem(place, 0, code)
            table.setItem(place, 1, cell)
        self.fill(label(PROMPT), table)
        self.resize(720, 420)
        table.setFocus()
        table.setCurrentCell(first, 1)

    def _save(self) -> None:
        self.table.setCurrentCell(-1, -1)  # takes in the cell that is being typed
        typed = {name: cell.text() for name, cell in zip(self.skills, self.cells, strict=True)}
        self.document.edit("Describe skills", with_descriptions(self.document.project, typed))
