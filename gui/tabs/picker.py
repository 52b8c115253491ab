"""The strip above the tabs that chooses the assessment. It stays hidden while there is only one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.model.assessment import Assessment
from engine.model.project import STANDING, Project
from gui.actions.assessment_actions import AssessmentActions
from gui.widgets.basics import PAGE_MARGIN, ElidedLabel, button, choice, label, literal, row, set_role

if TYPE_CHECKING:
    from engine.history.matching import Mismatches

MATCHING = "matching students"
LONGEST_TITLE = 24


class Picker(QWidget):
    def __init__(self, actions: AssessmentActions) -> None:
        super().__init__()
        self.document = actions.document
        self.choice = choice("Assessment", 32)
        self.choice.setMaxVisibleItems(20)
        self.choice.activated.connect(lambda index: self.document.choose(self.choice.itemData(index)))
        title = label("A&ssessment", wrap=False)
        title.setBuddy(self.choice)
        self.describe = button("Name and date…", actions.describe)
        self.matched, self.match = ElidedLabel(role="muted"), button("Match…", actions.match)
        self.reuse = button(
            "",
            lambda: actions.reuse_q(self._same_paper) if self._same_paper else None,
            tip="Only if these are the same questions: another test's Q1 is not this one's.",
        )
        add = button("Add a later test…", actions.add_later_test)
        layout = row(title, self.choice, self.describe, self.match, self.matched, self.reuse, add)
        layout.setStretchFactor(self.matched, 1)
        layout.setContentsMargins(PAGE_MARGIN, 6, PAGE_MARGIN, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._entries: list[tuple[str, int]] = []
        self._same_paper: Assessment | None = None
        self._matched_for: object = None
        self._found: Mismatches | None = None
        self.hide()
        self.document.jobs.stopped_by_user.connect(self._refresh)
        self.document.changed.connect(self._refresh)

    def _refresh(self) -> None:
        document, project = self.document, self.document.project
        self.setVisible(len(project.assessments) > 1)
        if len(project.assessments) == 1:
            self._matched_for = self._found = self._same_paper = None
            return
        entries = [(self._words(project.choosing(each.id)), each.id) for each in project.assessments]
        entries.append(("Current standing: every skill so far", STANDING))
        if entries != self._entries:
            self._entries = entries
            self.choice.clear()
            for entry in entries:
                self.choice.addItem(*entry)
        self.choice.setCurrentIndex(self.choice.findData(document.wanted))
        self.describe.setVisible(not project.shows_standing)
        self._offer_q(project)
        self._follow_matches(project)

    def _words(self, project: Project) -> str:
        from engine.tables.hidden_names import shown_title

        title, day = shown_title(project, self.document.names_hidden), project.assessment.date
        return f"{title} · {day.day} {day:%b %Y}" if day else title

    def _offer_q(self, project: Project) -> None:
        from engine.pipeline.assessments import with_same_items
        from engine.tables.hidden_names import shown_title

        self._same_paper = None if project.q or self.document.draft else with_same_items(project)
        self.reuse.setVisible(self._same_paper is not None)
        if self._same_paper:
            title = shown_title(project.choosing(self._same_paper.id), self.document.names_hidden)
            title = title[:LONGEST_TITLE] + "…" * (len(title) > LONGEST_TITLE)
            self.reuse.setText(literal(f"Same paper as {title}? Use its skills"))

    def _follow_matches(self, project: Project) -> None:
        from engine.history.matching import mismatches

        facts = project.chosen, [(each.results, each.known_as) for each in project.assessments]
        if facts == self._matched_for:
            if self._found:
                self._show_matches(self._found)
            return
        self._matched_for, self._found = facts, None
        self.matched.setText("")
        self.match.hide()
        self.document.jobs.cancel(MATCHING)
        if project.chosen not in (STANDING, project.assessments[0].id):
            self.document.jobs.start(MATCHING, "Matching", lambda _: mismatches(project), self._show_matches)

    def _show_matches(self, found: Mismatches) -> None:
        self._found = found = found.with_skills_of(self.document.project)
        self.matched.setText(found.summary)
        set_role(self.matched, "warning" if found.needs_a_look else "muted")
        self.match.show()
