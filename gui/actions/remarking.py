"""The offer to mark an item again, by the answer that strong students chose."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from engine.qmatrix.wrong_keys import SuspectKey
from engine.tables.corrections import with_key
from gui.actions.results import start_reading
from gui.app.document import Document
from gui.widgets.basics import literal, tooltip

LONGEST = 12


def cut_short(text: str) -> str:
    return text[:LONGEST] + "…" * (len(text) > LONGEST)


def remark_words(item: str, suspect: SuspectKey) -> str:
    return f"Re-mark {cut_short(item)} with {cut_short(suspect.answer)}"


def remark(document: Document, item: str, answer: str) -> None:
    start_reading(document, literal(f"Re-mark {item}"), partial(with_key, item, answer))


class RemarkButton(QPushButton):
    """Hidden while it has nothing to offer."""

    def __init__(self, document: Document) -> None:
        super().__init__(autoDefault=True)
        self.document = document
        self._item = self._answer = ""
        self._offered_for: object = None
        self.clicked.connect(self._remark)
        self.hide()

    def offer(self, item: str, suspect: SuspectKey | None) -> None:
        self.setVisible(suspect is not None and suspect.can_remark)
        if suspect:
            self._item, self._answer, self._offered_for = item, suspect.answer, self.document.project.results
            self.setText(literal(remark_words(item, suspect)))
            self.setToolTip(tooltip(f"Make {suspect.answer} the right answer to {item}. Undo takes it back."))

    def _remark(self) -> None:
        if self._offered_for is self.document.project.results:
            remark(self.document, self._item, self._answer)
