"""The small dialogs of the Q-matrix tab."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from gui.widgets.basics import label
from gui.widgets.question import Question


class NameDialog(Question):
    def __init__(
        self, parent: QWidget, action: str, prompt: str, name: str, use: Callable[[str], object]
    ) -> None:
        super().__init__(parent, action, action, lambda: use(self.name.text()))
        self.name = QLineEdit(name)
        self.name.setAccessibleName("Name of the skill")
        self.name.setMinimumWidth(420)
        self.name.selectAll()
        self.fill(label(prompt), self.name)
        self.name.setFocus()


class SkillsDialog(Question):
    def __init__(self, parent: QWidget, use: Callable[[list[str]], object]) -> None:
        super().__init__(parent, "Add skills", "&Add", lambda: use(self.typed()))
        self.names = QPlainTextEdit(tabChangesFocus=True)
        self.names.setAccessibleName("Skills, one on each line")
        self.names.setPlaceholderText("For example, Place value")
        self.fill(label("Type or paste the skills, one on each line."), self.names)
        self.resize(460, 320)
        self.names.setFocus()

    def typed(self) -> list[str]:
        return self.names.toPlainText().replace("\t", "\n").splitlines()
