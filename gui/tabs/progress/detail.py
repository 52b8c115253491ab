"""One skill for one set of students: the flow between levels, and the students in any part of it."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.history.change import OUTCOME_WORDS, Outcome
from engine.tables.progress import ChangeRow
from gui.app.document import Document
from gui.grids.grid import Grid, GridModel
from gui.plots.flow import FlowPicture, Levels, flow_words
from gui.tabs.progress.grids import MoversModel
from gui.widgets.basics import ElidedLabel, button, card, column, embolden, label, panel, row

SHOWN_OUTCOMES = (
    Outcome.STILL_NEEDS,
    Outcome.LOST,
    Outcome.GAINED,
    Outcome.MAY_HAVE_GAINED,
    Outcome.KEPT,
    Outcome.UNSURE,
)


class Detail(QWidget):
    """A click selects the students as well as listing them, so that they can be copied or exported."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.title, self.sentence, self.listing = ElidedLabel(), label(), ElidedLabel()
        embolden(self.title, 1.15)
        embolden(self.listing)
        self.flow, self.students = FlowPicture(), Grid("The students in the chosen part")
        self.outcomes = {each: button("", partial(self._pick, each)) for each in SHOWN_OUTCOMES}
        buttons = QGridLayout()
        buttons.setSpacing(4)
        for place, each in enumerate(self.outcomes.values()):
            each.setCheckable(True)
            buttons.addWidget(each, place // 2, place % 2)
        picture = column(self.title, self.sentence, self.flow, buttons, spacing=6)
        picture.setStretchFactor(self.flow, 1)
        layout = row(card(picture), panel(column(self.listing, self.students, spacing=6)))
        layout.setStretch(0, 9)
        layout.setStretch(1, 11)
        self.setLayout(layout)
        self._row: ChangeRow | None = None
        self._tests = "", ""
        self._part: Outcome | Levels = Outcome.STILL_NEEDS
        self.flow.picked.connect(self._pick)
        self.students.picked.connect(lambda rows: document.select(self._listed[rows]))

    @property
    def _listed(self) -> Ints:
        model = self.students.content
        return model.students if isinstance(model, MoversModel) else np.zeros(0, np.intp)

    def show_row(self, shown: ChangeRow, title: str, tests: tuple[str, str]) -> None:
        self._row, self._tests = shown, tests
        self.title.setText(title)
        self.flow.subject = title
        self.sentence.setText(shown.sentence)
        self._show_part()

    def _show_part(self) -> None:
        shown, part = self._row, self._part
        assert shown is not None
        change, entries = shown.change, shown.entries[: 0 if shown.is_withheld else None]
        self.flow.show_flows(
            change.flows(entries), self._tests, part if isinstance(part, tuple) else (None, None)
        )
        for outcome, each in self.outcomes.items():
            count = "" if shown.is_withheld else f": {shown.summary.outcomes[outcome]:,}"
            each.setText(f"{OUTCOME_WORDS[outcome].capitalize()}{count}")
            each.setChecked(outcome is part)
        if isinstance(part, tuple):
            words, entries = flow_words(part), change.with_levels(entries, *part)
        else:
            words, entries = OUTCOME_WORDS[part].capitalize(), entries[change.outcomes[entries] == part]
        self.listing.setText("" if shown.is_withheld else f"{words}: {counted(len(entries), 'student')}")
        self.students.show_model(MoversModel(change, entries, self.document.roster))
        self.highlight()

    def _pick(self, part: Outcome | Levels) -> None:
        self._part = part
        self._show_part()
        self.document.select(self._listed)

    def highlight(self) -> None:
        model: GridModel = self.students.content
        if isinstance(model, MoversModel) and len(model.roster) == len(self.document.roster):
            model.is_selected[:] = False
            model.is_selected[self.document.selection] = True
            self.students.viewport().update()
