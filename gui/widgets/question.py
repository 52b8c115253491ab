"""A dialog that acts on its answer before it closes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLayout,
    QWidget,
)

from engine.common.errors import InputError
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
