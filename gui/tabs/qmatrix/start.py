"""What the tab shows until there is a Q-matrix: the ways to make one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from engine.common.words import counted, listed
from engine.qmatrix.edits import each_item_a_skill
from gui.actions.skill_maps import mend_matches
from gui.app.document import Document
from gui.tabs.qmatrix.editor import apply, ask_for_skills, paste
from gui.widgets.basics import STRETCH, ElidedLabel, button, card, column, heading, label, row

CARD_WIDTH = 760


class StartPage(QWidget):
    def __init__(
        self, document: Document, choose_file: Callable[[], None], use_tags: Callable[[], None]
    ) -> None:
        super().__init__()
        self.document = document
        self.items = ElidedLabel(role="muted")
        self._ways = QGridLayout()
        self._ways.setSpacing(14)
        self._ways.setColumnStretch(1, 1)
        self._way(
            button("Open a skill map…", choose_file, "primary"),
            "A list of each item's standards, a blueprint, or a grid of ticks. Or drop the file here.",
        )
        self._tags = self._way(
            button("Use the results' own tags", use_tags), "The results name each item's skills."
        )
        self._unmatched = self._way(button("Match the items…", partial(mend_matches, self, document)), "")
        self._way(
            button("Type the skills…", partial(ask_for_skills, self, document)),
            "No file? Name the skills, then tick the items that need each one.",
        )
        self._way(
            button("Paste", partial(paste, self, document)),
            "Items and their skills, copied from a spreadsheet.",
        )
        self._way(
            button(
                "Each column is a skill",
                partial(apply, document, "Make each column a skill", each_item_a_skill),
            ),
            "For results that hold a score for each strand or topic, not for each question.",
        )
        self._ways.setContentsMargins(8, 8, 8, 8)
        ways = card(self._ways)
        ways.setFixedWidth(CARD_WIDTH)
        self.items.setFixedWidth(CARD_WIDTH)
        title = heading("Which skills does each item test?", 1.4, wrap=False)
        explanation = label("The answer is a grid of items and skills, known as a Q-matrix.", wrap=False)
        self.setLayout(
            row(STRETCH, column(STRETCH, title, explanation, ways, self.items, STRETCH, STRETCH), STRETCH)
        )
        QShortcut(QKeySequence.StandardKey.Paste, self, partial(paste, self, document))

    def _way(self, start: QPushButton, explanation: str) -> tuple[QPushButton, QLabel]:
        place, text = self._ways.rowCount(), label(explanation)
        start.setMinimumHeight(start.sizeHint().height() + 8)
        self._ways.addWidget(start, place, 0)
        self._ways.addWidget(text, place, 1)
        return start, text

    def refresh(self, has_tags: bool) -> None:
        results, skill_map = self.document.project.results, self.document.project.assessment.skill_map
        assert results is not None
        self.items.setText(
            f"{self.document.title} has {counted(len(results.items), 'item')}: {listed(results.items, 8)}."
        )
        for part in self._tags:
            part.setVisible(has_tags)
        for part in self._unmatched:
            part.setVisible(skill_map is not None)
        if skill_map:
            self._unmatched[1].setText(
                f"The items in {skill_map.source} have other names than these results' items."
            )
