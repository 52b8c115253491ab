"""Check my test: how often each skill would be called correctly."""

import math
from functools import partial

from engine.model.project import Project
from engine.pipeline.analysis import same_scores
from engine.study.dependability import Dependability, check_test
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.compare.live_job import LiveJob
from gui.widgets import theme
from gui.widgets.basics import PAGE_MARGIN, button, column, heading, label, panel, row
from gui.widgets.tables import list_table, put

CHECKING = "checking the test"
COLUMNS = (
    ("Skill", "", 42),
    ("Items", "The items that need the skill", 8),
    ("On it alone", "The items that need no other skill. They tell the most about it.", 13),
    ("Needs found", "Of the students who lack the skill, those who are marked as needing it", 14),
    ("False alarms", "Of the students who have the skill, those who are marked as needing it", 14),
    ("Called correctly", "A level of “unclear” counts as not correct", 0),
)
SKILL, VERDICT = 0, len(COLUMNS) - 1
INVITATION = "Gives your test to simulated students, and counts how often their skills are called correctly."


def same_rule(one: Project, other: Project) -> bool:
    return (one.pass_marks, one.settings.model) == (other.pass_marks, other.settings.model)


class CheckPage(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.job = LiveJob[Dependability](document.jobs, CHECKING, self.redraw)
        self._asked_of: Project | None = None
        self.run_button = button("Check my test", self._check, "primary")
        self.status, self.basis = label(role="muted"), label(role="muted")
        self.headline = heading(scale=1)
        self.table = list_table("How often each skill would be called correctly", COLUMNS)
        self.findings = panel(column(self.headline, self.table, self.basis))
        top = row(self.run_button, self.status, spacing=12)
        top.setStretch(1, 1)
        title = heading("Is my test long enough to trust?")
        layout = column(title, top, self.findings, margin=PAGE_MARGIN)
        layout.setStretch(2, 1)
        layout.addStretch(0)
        self.setLayout(layout)
        document.changed.connect(self._drop_if_data_changed)

    def refresh(self) -> None:
        check = self.job.latest
        if self.job.is_running:
            self.status.setText("Simulating… The figures settle as more students are added.")
        elif check and not self.job.complete:
            self.status.setText("Stopped early, so these figures are rough.")
        else:
            self.status.setText(INVITATION)
        self.findings.setVisible(check is not None)
        if check is None:
            return
        self.headline.setText(check.headline)
        self.basis.setText(check.basis)
        self.table.setRowCount(len(check.skills))
        rates, weak = (check.percent_needs_found, check.percent_false_alarms), check.weak
        for skill, name in enumerate(check.skills):
            put(self.table, skill, SKILL, name)
            put(self.table, skill, VERDICT, check.verdict(skill), theme.warning() if weak[skill] else None)
            figures = [str(check.items[skill]), str(check.items_alone[skill])]
            figures += ["" if math.isnan(rate[skill]) else f"{rate[skill]:.0f}%" for rate in rates]
            for place, figure in enumerate(figures, SKILL + 1):
                put(self.table, skill, place, figure, tip="")

    def _check(self) -> None:
        self._asked_of = project = self.document.project
        self.job.start(
            "Checking the test", partial(check_test, project, list(self.document.analyses.values()))
        )

    def _drop_if_data_changed(self) -> None:
        asked, now = self._asked_of, self.document.project
        if asked and not (same_scores(asked, now) and same_rule(asked, now)):
            self._asked_of = None
            self.job.clear()
            self.redraw()
