"""The choice of method on the left, and its result on the right."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QRadioButton

from engine.methods.catalogue import MAIN_METHODS, METHODS
from engine.tables.overview import low_score_note
from gui.actions.file_actions import FileActions
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.cluster.outcome import Outcome
from gui.tabs.cutpoints.controls import SubspaceControls
from gui.tabs.lazy_view import LazyView, Requirement
from gui.widgets.basics import (
    PAGE_MARGIN,
    STRETCH,
    card,
    column,
    embolden,
    heading,
    label,
    panel,
    row,
    scrolling,
    tooltip,
)

SIDE_WIDTH = 340
REFINE_TIP = (
    "Weighs each item by how well it tells students apart, and gives a probability for every skill. "
    "Unticked, the method is exactly the published one."
)


class ClusterTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self.refine = QCheckBox("Refine the groups (recommended)")
        self.refine.setToolTip(tooltip(REFINE_TIP))
        self.refine.clicked.connect(self._set_refine)
        self.options = {"kmeans": self.refine, "subspace": SubspaceControls(document)}
        self.choices = {key: QRadioButton(METHODS[key].title) for key in MAIN_METHODS}
        self._one_of = QButtonGroup(self)
        cards = []
        for key, choice in self.choices.items():
            embolden(choice)
            self._one_of.addButton(choice)
            choice.clicked.connect(partial(self._choose, key))
            cards.append(card(choice, label(METHODS[key].sentence, "muted"), self.options[key]))
        self.notes_heading, self.notes = heading("About this result", 1), label()
        side = scrolling(panel(column(*cards, self.notes_heading, self.notes, STRETCH)))
        side.setFixedWidth(SIDE_WIDTH)
        self.outcome = LazyView(document, files, Requirement.GROUPS, partial(Outcome, document, files.go_to))
        self.setLayout(row(side, self.outcome, margin=PAGE_MARGIN, spacing=PAGE_MARGIN))

    def refresh(self) -> None:
        document, settings = self.document, self.document.project.settings
        # A method taken over from the Compare tab has no button here.
        self._one_of.setExclusive(False)
        for key, choice in self.choices.items():
            choice.setChecked(key == settings.method)
            self.options[key].setVisible(key == settings.method)
        self._one_of.setExclusive(True)
        self.refine.setChecked(settings.refine)
        grouping = document.grouping
        self.notes.setText(
            "\n\n".join(filter(None, [*grouping.notes, low_score_note(grouping)] if grouping else []))
        )
        self.notes_heading.setVisible(bool(self.notes.text()))

    def _choose(self, method: str) -> None:
        settings = replace(self.document.project.settings, method=method)
        self.document.change_settings(f"Use {METHODS[method].title}", settings)

    def _set_refine(self, refine: bool) -> None:
        settings = replace(self.document.project.settings, refine=refine)
        self.document.change_settings("Turn refinement " + ("on" if refine else "off"), settings)
