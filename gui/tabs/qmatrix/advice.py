"""The panel beside the grid: how the map was read, what the checks found, and suggestions."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.common.progress import Progress, portion
from engine.common.words import counted
from engine.model.qmatrix import QMatrix
from engine.model.results import Results
from engine.pipeline.analysis import score_project
from engine.qmatrix.checks import Finding
from engine.qmatrix.named_suggestions import Offer, accept_offer, offers_from
from gui.actions.remarking import RemarkButton
from gui.app.document import Document
from gui.tabs.qmatrix.grid_model import sign
from gui.tabs.qmatrix.sentence_list import SentenceList
from gui.widgets.basics import STRETCH, button, column, heading, label, row, set_role

SUGGESTING = "suggesting"
MOST_SHOWN = 200
MOST_ANSWERS_UNASKED = 1_000_000  # past this the search takes long enough to wait for its button
SUGGESTIONS_HEIGHT = 170
INVITATION = (
    "The students' answers can show where a tick is missing or wrong. Nothing changes until you accept."
)


class ChecksPanel(QWidget):
    pointed_at = Signal(object, object)  # items, skills

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.remark = document, RemarkButton(document)
        self.title = heading("Checks")
        self.list = SentenceList("Checks on the Q-matrix")
        self._findings: dict[int, Finding] = {}  # by row of the list
        self.list.currentRowChanged.connect(self._point)
        self.list.clicked.connect(lambda index: self._point(index.row()))
        self.setLayout(column(self.title, self.list, row(self.remark, STRETCH), spacing=6))

    def show_findings(self, findings: Sequence[Finding], notes: Sequence[str]) -> None:
        """Likely mistakes, then how the map was read, then the limits of the test."""
        serious = sum(finding.is_serious for finding in findings)
        found = counted(serious, "problem") if serious else counted(len(findings), "caution")
        self.title.setText(f"Checks: {found if findings else 'passed'}")
        self.list.clear()
        self._findings = {}
        if not findings:
            self.list.add("", "✓ Every item has a skill, and the test can tell all the skills apart.")
        self._add(findings[:serious])
        for number, note in enumerate(notes):
            self.list.add("" if number else "How it was read", note)
        self._add(findings[serious:])
        self._offer(next((finding for finding in findings if finding.suspect), None))

    def _add(self, findings: Sequence[Finding]) -> None:
        for finding in findings:
            self._findings[self.list.count()] = finding
            self.list.add(f"{sign([finding])} {finding.label}", finding.message, finding.is_serious)

    def forget_causes(self) -> None:
        """The sentences stay until new ones come, but the grid has changed under them."""
        self._findings = {}
        self._offer(None)

    def _offer(self, finding: Finding | None) -> None:
        suspect, q = finding.suspect if finding else None, self.document.project.q
        self.remark.offer(q.items[suspect.item] if q and suspect else "", suspect)

    def _point(self, row: int) -> None:
        if (finding := self._findings.get(row)) and (finding.items or finding.skills):
            self.pointed_at.emit(finding.items, finding.skills)
        if finding and finding.suspect:
            self._offer(finding)


class SuggestionsPanel(QWidget):
    pointed_at = Signal(object, object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.shown: list[Offer] = []
        self._found: Sequence[Offer] | None = None
        self._found_in: Results | None = None
        self._found_for: QMatrix | None = None
        self._asked_of: QMatrix | None = None
        self._dismissed: set[Offer] = set()
        self.look = button("Look for wrong ticks", partial(self._look, asked=True))
        self.title, self.status = heading("Suggestions"), label(role="muted")
        self.list = SentenceList("Suggestions, the strongest evidence first")
        self.list.setMaximumHeight(SUGGESTIONS_HEIGHT)
        self.accept = button("&Accept", self._accept)
        self.dismiss = button("&Dismiss", self._dismiss)
        self.list.currentRowChanged.connect(self._point)
        self.list.clicked.connect(lambda index: self._point(index.row()))
        buttons = row(self.accept, self.dismiss, self.look, STRETCH)
        self.setLayout(column(self.title, self.status, self.list, buttons, spacing=6))
        document.jobs.changed.connect(self._show_status)

    def refresh(self) -> None:
        """A suggestion goes once its item's ticks change, and comes back if that is undone."""
        project = self.document.project
        if self._found_in and not (project.results and project.results.shares is self._found_in.shares):
            self._found = self._found_in = self._found_for = self._asked_of = None
            self._dismissed = set()
        shown = [
            offer
            for offer in self._found or ()
            if offer not in self._dismissed and project.q and offer.holds_for(project.q)
        ]
        if shown != self.shown:
            current, self.shown = max(self.list.currentRow(), 0), shown
            self.list.blockSignals(True)
            self.list.clear()
            for offer in shown:
                self.list.add("", offer.sentence)
            self.list.setCurrentRow(min(current, len(shown) - 1))
            self.list.blockSignals(False)
        is_small = project.results and project.results.shares.size <= MOST_ANSWERS_UNASKED
        if is_small and self.document.grouping and not shown and self._asked_of is not project.q:
            self._look(asked=False)
        self._show_status()

    def _show_status(self) -> None:
        is_looking = self.document.jobs.is_running(SUGGESTING)
        if is_looking:
            self.status.setText("Comparing the ticks with the answers…")
        elif self.shown:
            self.status.setText("Strongest evidence first. Accept only what makes sense for the item.")
        elif self._found:
            self.status.setText("No more suggestions.")
        elif self._found_for is not self.document.project.q:
            self.status.setText(INVITATION)
        elif self._found is None:
            self.status.setText(
                "There are too few students, or too few items a skill, to judge the ticks by."
            )
        else:
            self.status.setText("The answers give no clear reason to change a tick.")
        self.title.setText(counted(len(self.shown), "suggestion") if self.shown else "Suggestions")
        set_role(self.title, "warning" if self.shown else "")
        for part in (self.list, self.accept, self.dismiss):
            part.setVisible(bool(self.shown))
        self.look.setText("Look again" if self.shown else "Look for wrong ticks")
        self.look.setEnabled(self.document.project.can_run and not is_looking)

    def _look(self, asked: bool) -> None:
        """Unasked, it leaves the selection and the keyboard where the user has them."""
        document = self.document
        project, scores, analysis = document.project, document.scores, document.analysis
        self._asked_of = project.q

        def search(progress: Progress) -> Sequence[Offer] | None:
            from engine.methods.refinement.refining import obstacle
            from engine.methods.refinement.suggestions import suggest

            assert project.q is not None
            scored = scores or score_project(project, portion(progress, 0, 0.05))
            if obstacle(scored):
                return None
            found = suggest(scored, portion(progress, 0.05, 1), analysis.estimate if analysis else None)
            return offers_from(found[:MOST_SHOWN], project.q)

        def show(offers: Sequence[Offer] | None) -> None:
            self._found, self._found_in, self._found_for = offers, project.results, project.q
            self.refresh()
            if asked and self.isVisible():
                self._point(self.list.currentRow())
                (self.list if self.shown else self.look).setFocus()

        document.jobs.start(SUGGESTING, "Looking for wrong ticks", search, show)

    def _point(self, row: int) -> None:
        q = self.document.project.q
        if q and 0 <= row < len(self.shown):
            offer = self.shown[row]
            self.pointed_at.emit([q.items.index(offer.item)], [q.skills.index(offer.changed[0])])

    def _accept(self) -> None:
        offer = self.shown[self.list.currentRow()]
        self.document.edit("Accept a suggestion", accept_offer(self.document.project, offer))
        self._point(self.list.currentRow())

    def _dismiss(self) -> None:
        self._dismissed.add(self.shown[self.list.currentRow()])
        self.refresh()
        self._point(self.list.currentRow())
