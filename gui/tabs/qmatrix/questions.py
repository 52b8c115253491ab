"""The small dialogs of the Q-matrix tab."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QWidget,
)

from engine.common.errors import InputError
from engine.common.words import counted, listed
from engine.model.qmatrix import SkillMap
from gui.widgets.basics import PAGE_MARGIN, column, label


class Question(QDialog):
    """Stays open, saying why, if `answer` raises InputError."""

    def __init__(self, parent: QWidget | None, title: str, action: str, answer: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._answer = answer
        self.problem = label(role="warning")
        self.problem.hide()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.agree = self.buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *parts: QWidget | QLayout) -> None:
        self.setLayout(column(*parts, self.problem, self.buttons, margin=PAGE_MARGIN))
        self.agree.setDefault(True)

    def accept(self) -> None:
        try:
            self._answer()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            super().accept()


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


class ChoiceDialog(Question):
    def __init__(
        self, parent: QWidget | None, candidates: Sequence[SkillMap], use: Callable[[SkillMap], object]
    ) -> None:
        super().__init__(
            parent, "Choose the skills", "Use these", lambda: use(candidates[self.list.currentRow()])
        )
        self.list = QListWidget()
        self.list.setAccessibleName("Ways to read the skills")
        self.list.setSpacing(4)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for candidate in candidates:
            size = f"{counted(len(candidate.items), 'item')}, {counted(len(candidate.skills), 'skill')}"
            self.list.addItem(f"{candidate.source}\n{size}: {listed(candidate.skills, 4)}")
        self.list.setCurrentRow(0)
        self.list.itemDoubleClicked.connect(self.accept)
        self.fill(label("The skills can be read in more than one way. Which do you want?"), self.list)
        self.resize(680, 300)
        self.list.setFocus()
