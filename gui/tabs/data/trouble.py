"""Says what stopped a table from being read, with a button for each likely answer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from gui.tabs.data.corrector import Corrector
from gui.tabs.data.reading import Draft
from gui.widgets.basics import STRETCH, button, column, label, literal, row

MOST_FIXES = 5


class TroubleBar(QFrame):
    def __init__(self, corrector: Corrector) -> None:
        super().__init__()
        self.corrector = corrector
        self.setProperty("role", "banner")
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fixes: list[QPushButton] = [
            button("", partial(self._apply, place)) for place in range(MOST_FIXES)
        ]
        self.discard = button("", corrector.discard_draft)
        self.setLayout(column(self.message, row(*self.fixes, STRETCH, self.discard), margin=10))

    def show_draft(self, draft: Draft) -> None:
        document = self.corrector.document
        self.message.setText(draft.trouble.without_names if document.names_hidden else str(draft.trouble))
        answers = list(draft.trouble.fixes)
        for place, fix in enumerate(self.fixes):
            fix.setText(literal(answers[place]) if place < len(answers) else "")
            fix.setVisible(place < len(answers))
        self.discard.setText("Back to the open results" if document.project.results else "Close this file")

    def _apply(self, place: int) -> None:
        if draft := self.corrector.draft:
            answer, fixed = list(draft.trouble.fixes.items())[place]
            self.corrector.chosen = draft.trouble.source
            self.corrector.edit(answer, lambda layout: fixed)
