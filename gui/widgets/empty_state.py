"""What a view shows while it lacks something: what that is, and the button for it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gui.widgets.basics import STRETCH, button, column, heading, label, row


class EmptyState(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.explanation = heading(scale=1.4), label(role="muted")
        for text in (self.title, self.explanation):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._action: Callable[[], object] | None = None
        self.button = button("", lambda: self._action and self._action(), "primary")
        action_row = row(STRETCH, self.button, STRETCH)
        self.setLayout(column(STRETCH, self.title, self.explanation, action_row, STRETCH, margin=40))

    def say(
        self,
        title: str,
        explanation: str = "",
        action_text: str = "",
        action: Callable[[], object] | None = None,
    ) -> None:
        self.title.setText(title)
        self.explanation.setText(explanation)
        self.button.setText(action_text)
        self.button.setVisible(action is not None)
        self._action = action
