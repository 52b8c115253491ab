"""The pass mark and the choice of method on the left, and their result on the right."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QRadioButton, QWidget

from engine.methods.catalogue import METHODS
from engine.model.settings import AUTO, OWN_SCORE, Settings
from engine.qmatrix.reach import check_reach
from engine.tables.level_basis import MODEL_TITLES, against_own_scores, model_words
from engine.tables.overview import low_score_note
from gui.actions.file_actions import FileActions
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.cluster.outcome import Outcome
from gui.tabs.cutpoints.controls import SubspaceControls
from gui.tabs.lazy_view import LazyView, Requirement
from gui.tabs.pass_marks import PassMarkControls
from gui.widgets.basics import (
    PAGE_MARGIN,
    STRETCH,
    card,
    choice,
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
DESCRIBING = "describing the result"
REFINE_TIP = (
    "Weighs each item by how well it tells students apart, and gives an estimate and a probability for "
    "every skill. Unticked, the method is exactly the published one."
)
MODEL_TIP = "Left to itself, the program takes the model that better predicts answers that it has not seen."
# Each choice's title and sentence.
CHOICES = {
    "kmeans": (METHODS["kmeans"].title, METHODS["kmeans"].sentence),
    OWN_SCORE: (
        "The school's own rule",
        "Mastered when the student's own score reaches the pass mark, with no model and no exception.",
    ),
    "subspace": (METHODS["subspace"].title, METHODS["subspace"].sentence),
}


def choice_in(settings: Settings) -> str:
    is_plain_rule = settings.method == "kmeans" and settings.refine and settings.model == OWN_SCORE
    return OWN_SCORE if is_plain_rule else settings.method


def with_choice(settings: Settings, key: str) -> Settings:
    if key == OWN_SCORE:
        return replace(settings, method="kmeans", refine=True, model=OWN_SCORE)
    return replace(settings, method=key, model=AUTO if settings.model == OWN_SCORE else settings.model)


class ClusterTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self._described: object = None
        self.pass_marks = PassMarkControls(document)
        self.refine = QCheckBox("Refine")
        self.refine.setToolTip(tooltip(REFINE_TIP))
        self.refine.clicked.connect(self._set_refine)
        self.model = choice("The model that refines the groups")
        self.model.setToolTip(tooltip(MODEL_TIP))
        for key, title in MODEL_TITLES.items():
            self.model.addItem(title, key)
        self.model.activated.connect(self._set_model)
        refining = row(self.refine, self.model)
        refining.setStretchFactor(self.model, 1)
        controls: dict[str, list[QWidget]] = {
            "kmeans": [panel(refining)],
            "subspace": [SubspaceControls(document)],
        }
        self.choices: dict[str, QRadioButton] = {}
        self.options: dict[str, QWidget] = {}  # each shows only under the choice that is made
        self._one_of = QButtonGroup(self)
        for key, (title, sentence) in CHOICES.items():
            self.choices[key] = radio = QRadioButton(title)
            embolden(radio)
            radio.setToolTip(tooltip(sentence))
            radio.clicked.connect(partial(self._choose, key))
            self._one_of.addButton(radio)
            self.options[key] = panel(column(label(sentence, "muted"), *controls.get(key, ()), spacing=6))
        methods = card(*(part for key in CHOICES for part in (self.choices[key], self.options[key])))
        self.notes_heading, self.notes = heading("About this result", 1), label()
        side = scrolling(
            panel(column(card(self.pass_marks), methods, self.notes_heading, self.notes, STRETCH))
        )
        side.setFixedWidth(SIDE_WIDTH)
        self.outcome = LazyView(document, files, Requirement.GROUPS, partial(Outcome, document, files.go_to))
        self.setLayout(row(side, self.outcome, margin=PAGE_MARGIN, spacing=PAGE_MARGIN))

    def refresh(self) -> None:
        settings = self.document.project.settings
        # A method taken over from the Compare tab has no button here.
        self._one_of.setExclusive(False)
        for key, radio in self.choices.items():
            radio.setChecked(key == choice_in(settings))
            self.options[key].setVisible(key == choice_in(settings))
        self._one_of.setExclusive(True)
        self.refine.setChecked(settings.refine)
        self.model.setEnabled(settings.refine)
        self.model.setCurrentIndex(max(self.model.findData(settings.model), 0))
        self._describe()

    def _describe(self) -> None:
        """It takes a pass over every level, which is kept off the GUI thread."""
        document, project, grouping = self.document, self.document.project, self.document.grouping
        if grouping is self._described:
            return
        self._described = grouping
        self._show_notes([])
        if grouping is None or (results := project.results) is None:
            document.jobs.cancel(DESCRIBING)
            return

        def describe(_: object) -> list[str]:
            limits = [finding.message for finding in check_reach(grouping, results)]
            basis = [model_words(grouping, project.settings.model), against_own_scores(grouping)]
            return [*basis, *limits, *grouping.notes, low_score_note(grouping)]

        document.jobs.start(DESCRIBING, "Describing the result", describe, self._show_notes)

    def _show_notes(self, notes: list[str]) -> None:
        self.notes.setText("\n\n".join(filter(None, notes)))
        self.notes_heading.setVisible(bool(self.notes.text()))

    def _choose(self, key: str) -> None:
        self.document.change_settings(
            f"Use {CHOICES[key][0]}", with_choice(self.document.project.settings, key)
        )

    def _set_refine(self, refine: bool) -> None:
        settings = replace(with_choice(self.document.project.settings, "kmeans"), refine=refine)
        self.document.change_settings("Turn refinement " + ("on" if refine else "off"), settings)

    def _set_model(self) -> None:
        settings = replace(self.document.project.settings, model=self.model.currentData())
        self.document.change_settings("Change the model", settings)
