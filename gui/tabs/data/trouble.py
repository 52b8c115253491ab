"""Says what stopped a table from being read, with a button for each likely answer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from engine.model.results import hiding
from engine.pipeline.answering import answered
from gui.actions.results import Draft
from gui.tabs.data.corrector import Corrector
from gui.widgets.basics import STRETCH, button, column, label, literal, row

MOST_FIXES, FIXES_IN_LINE = 8, 4


class TroubleBar(QFrame):
    def __init__(
        self, corrector: Corrector, open_q: Callable[[Path], None], choose_q: Callable[[], None]
    ) -> None:
        super().__init__()
        self.corrector, self._open_q = corrector, open_q
        self.setProperty("role", "banner")
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fixes: list[QPushButton] = [
            button("", partial(self._apply, place)) for place in range(MOST_FIXES)
        ]
        self.discard = button("", corrector.discard_draft)
        self.as_q = button("Use it as the Q-matrix", self._use_as_q, "primary")
        self.open_key = button("Open a blueprint with the key…", choose_q, "primary")
        first = row(self.as_q, self.open_key, *self.fixes[:FIXES_IN_LINE], STRETCH, self.discard)
        self.setLayout(column(self.message, first, row(*self.fixes[FIXES_IN_LINE:], STRETCH), margin=10))

    def show_draft(self, draft: Draft) -> None:
        document = self.corrector.document
        message = str(draft.trouble)
        if document.names_hidden:
            message = hiding(draft.trouble.without_names, (one.table.title for one in draft.inputs.sources))
        has_results = document.project.results is not None or self._has_other_files(draft)
        if draft.map_path:
            advice = "" if has_results else " Open the results first, and then this file."
            message = f"This may be a list of items and their skills, and not results.{advice}\n{message}"
        self.message.setText(message)
        self.as_q.setVisible(draft.map_path is not None and has_results)
        self.open_key.setVisible(draft.needs_key and draft.takes_a_map and not draft.map_path)
        answers = list(draft.trouble.fixes)
        for place, fix in enumerate(self.fixes):
            fix.setText(literal(answers[place]) if place < len(answers) else "")
            fix.setVisible(place < len(answers))
        self.discard.setText("Back to the open results" if document.project.results else "Close this file")

    def _has_other_files(self, draft: Draft) -> bool:
        return any(source.path != draft.map_path for source in draft.inputs.sources)

    def _use_as_q(self) -> None:
        if (draft := self.corrector.draft) and draft.map_path:
            if not self._has_other_files(draft):
                self.corrector.discard_draft()
            self._open_q(draft.map_path)

    def _apply(self, place: int) -> None:
        if draft := self.corrector.draft:
            answer = list(draft.trouble.fixes)[place]
            # From the draft itself, so that a second click gives the same answer and not a further one.
            self.corrector.change_inputs(
                answer,
                lambda _, project, progress: answered(draft.inputs, draft.trouble, answer, project, progress),
            )
