"""A likely wrong key, said beside the results that it spoils, until it is corrected or confirmed."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QSizePolicy

from engine.common.progress import Progress
from engine.model.assessment import Assessment
from gui.app.document import Document
from gui.widgets.basics import button, label, literal, row

if TYPE_CHECKING:
    from engine.qmatrix.wrong_keys import SuspectKey

CHECKING = "checking the key"
Doubt = tuple[int, str, "SuspectKey"]  # with the assessment's id and the item's name


class KeyBar(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.setProperty("role", "banner")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.message, self.mend = label(), button("", self._mend, "primary")
        layout = row(self.message, self.mend, button("The key is right", self._confirm), margin=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._checked: list[tuple[object, ...]] = []
        self._doubts: list[Doubt] = []
        self._confirmed: set[Doubt] = set()
        self._applies = False
        self.hide()
        document.started.connect(self._confirmed.clear)

    def follow(self, applies: bool) -> None:
        """`applies` says whether the open tab shows results. The current standing rests on every test."""
        project, self._applies = self.document.project, applies
        tests = project.assessments if project.shows_standing else (project.assessment,)
        tests = tuple(each for each in tests if each.results and each.q and each.results.answers)
        facts = [(each.id, each.results, each.q and each.q.left_out) for each in tests]
        if facts != self._checked:
            self._checked, self._doubts = [], []
            self.document.jobs.cancel(CHECKING)
            if tests and applies and self.document.analysis:
                self._checked = list(facts)
                self.document.jobs.start(CHECKING, "Checking the key", partial(doubts_in, tests), self._take)
        self._show()

    @property
    def _open(self) -> list[Doubt]:
        return [doubt for doubt in self._doubts if doubt not in self._confirmed]

    def _take(self, doubts: list[Doubt]) -> None:
        self._doubts = doubts
        self._show()

    def _show(self) -> None:
        doubts, project = self._open, self.document.project
        self.setVisible(self._applies and bool(doubts))
        if not doubts:
            return
        from engine.tables.hidden_names import shown_title
        from gui.actions.remarking import cut_short, remark_words

        test, item, suspect = doubts[0]
        title = shown_title(project.choosing(test), self.document.names_hidden)
        where = f" of {title}" * project.shows_standing
        others = f" ({len(doubts) - 1:,} more to check)" * (len(doubts) > 1)
        self.message.setText(
            f"The key to {cut_short(item)}{where} looks wrong. {suspect.in_words} Levels rest on it.{others}"
        )
        self.mend.setText(
            "Show that test" if project.shows_standing else literal(remark_words(item, suspect))
        )
        self.mend.setVisible(project.shows_standing or suspect.can_remark)

    def _mend(self) -> None:
        from gui.actions.remarking import remark

        for test, item, suspect in self._open[:1]:
            if self.document.project.shows_standing:
                self.document.choose(test)
            else:
                remark(self.document, item, suspect.answer)

    def _confirm(self) -> None:
        self._confirmed.update(self._open[:1])
        self._show()


def doubts_in(tests: tuple[Assessment, ...], progress: Progress) -> list[Doubt]:
    """Only where one other answer stands out. The Q-matrix tab lists the vaguer doubts too."""
    from engine.qmatrix.item_statistics import item_statistics
    from engine.qmatrix.wrong_keys import suspect_keys

    return [
        (test.id, test.results.items[suspect.item], suspect)
        for test in tests
        if test.results
        for suspect in suspect_keys(item_statistics(test.results, test.q, None, progress), progress)
        if suspect.answer
    ]
