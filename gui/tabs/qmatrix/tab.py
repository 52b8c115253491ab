"""The Q-matrix tab."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedLayout, QWidget

from engine.common.progress import Progress
from engine.common.words import counted
from engine.export.q_matrix import save_q
from engine.model.qmatrix import SkillMap
from engine.qmatrix.checks import Finding, check_q
from engine.qmatrix.matching import describe_matching, without_skill_map
from engine.qmatrix.reach import check_reach
from gui.actions.file_actions import FileActions
from gui.actions.number_formats import number_format
from gui.actions.questions import choose_file, may_replace_inputs, spared_files
from gui.actions.skill_maps import mend_matches, offer
from gui.app.document import Document
from gui.app.jobs import WRITING
from gui.tabs.base import View
from gui.tabs.qmatrix.advice import ChecksPanel, SuggestionsPanel
from gui.tabs.qmatrix.editor import Editor, apply
from gui.tabs.qmatrix.grid_model import FIRST_SKILL
from gui.tabs.qmatrix.start import StartPage
from gui.widgets.basics import PAGE_MARGIN, ElidedLabel, button, column, heading, panel, row

CHECKING, FINDING_TAGS = "checking the Q-matrix", "finding tags"
SIDE_WIDTH = 330


class QMatrixTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        # What the findings on show are about, and what the running check is about.
        self._checked: object = None
        self._checking: object = None
        self._tags: Sequence[SkillMap] = ()
        self._tags_of: object = None

        self.start = StartPage(document, files.choose_q, self._use_tags)
        self.editor, self.checks, self.suggestions = (
            Editor(document),
            ChecksPanel(document),
            SuggestionsPanel(document),
        )
        self.grid = self.editor.grid
        self.checks.pointed_at.connect(self.grid.point_at)
        self.suggestions.pointed_at.connect(self.grid.point_at)
        self.size_label, self.origin = heading(wrap=False), ElidedLabel()
        self.match = button(
            "Match items…", partial(mend_matches, self, document), tip="See or change the matches"
        )
        self.other_tags = button("Results' tags…", self._use_tags, tip="Take the skills from the results")
        top = row(
            self.size_label,
            self.origin,
            self.match,
            self.other_tags,
            button(
                "Prerequisites…",
                self._show_theory,
                tip="Which skills come first, and which profiles to expect",
            ),
            button("Open…", files.choose_q, tip="Replace the Q-matrix with one from a file"),
            button("Save Q-matrix…", self._save, tip="Keep it for the next class that takes this test"),
            button("Start again", partial(apply, document, "Clear the Q-matrix", without_skill_map)),
        )
        top.setStretch(1, 1)
        advice = column(self.checks, self.suggestions, spacing=14)
        advice.setStretch(0, 1)
        side = panel(advice)
        side.setFixedWidth(SIDE_WIDTH)
        self._editing = panel(column(top, row(self.editor, side, spacing=14), margin=PAGE_MARGIN, spacing=10))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.start)
        self._pages.addWidget(self._editing)
        self.theory: QWidget | None = None  # built on first use

    def refresh(self) -> None:
        project = self.document.project
        if project.results is None:
            return
        self._find_tags()
        if project.q is None:
            self.start.refresh(bool(self._tags))
            self._pages.setCurrentWidget(self.start)
            return

        if self._pages.currentWidget() is self.theory:
            return
        was_editing = self._pages.currentWidget() is self._editing
        self.grid.delegate.take_colours()
        if self.grid.ticks.q is not project.q:
            self.grid.show_q(project.q)
            self.editor.enable_actions()
        self.size_label.setText(
            f"{counted(len(project.q.items), 'item')}, {counted(len(project.q.skills), 'skill')}"
        )
        self.match.setVisible(project.assessment.skill_map is not None)
        self.other_tags.setVisible(len(self._tags) > 1)
        self.suggestions.refresh()
        self._check()
        self._pages.setCurrentWidget(self._editing)
        if not was_editing:
            self.grid.setCurrentIndex(self.grid.ticks.index(0, FIRST_SKILL))
            self.grid.setFocus()

    def _show_theory(self) -> None:
        from gui.tabs.qmatrix.theory.pages import TheoryPages

        if self.theory is None:
            self.theory = TheoryPages(self.document, self._show_ticks)
            self._pages.addWidget(self.theory)
        self._pages.setCurrentWidget(self.theory)

    def _show_ticks(self) -> None:
        self._pages.setCurrentWidget(self._editing)
        self.redraw()
        self.grid.setFocus()

    def _check(self) -> None:
        project, grouping = self.document.project, self.document.grouping
        key = project.q, project.results, grouping
        if key == self._checked:
            return

        def check(progress: Progress) -> tuple[str, Sequence[Finding]]:
            reach = check_reach(grouping, project.results) if grouping and project.results else ()
            return describe_matching(project), (*check_q(project, progress), *reach)

        def show(checked: tuple[str, Sequence[Finding]]) -> None:
            origin, findings = checked
            if project.q and self.grid.ticks.q is project.q:
                self._checked = key
                self.origin.setText(origin)
                self.grid.show_findings(findings)
                self.checks.show_findings(findings, project.q.notes)

        if key != self._checking or not self.document.jobs.is_running(CHECKING):
            self._checking, self._checked = key, None
            self.checks.forget_causes()
            self.document.jobs.start(CHECKING, "Checking the Q-matrix", check, show)

    def _find_tags(self) -> None:
        sources = self.document.project.assessment.sources
        if sources is self._tags_of:
            return
        self._tags_of, self._tags = sources, ()

        def find(progress: Progress) -> Sequence[SkillMap]:
            from engine.reading.skill_maps.in_results import tag_candidates

            return tag_candidates(sources)

        def found(tags: Sequence[SkillMap]) -> None:
            if sources is self._tags_of:
                self._tags = tags
                self.redraw()

        if sources:
            # Tags that cannot be read are simply not offered.
            self.document.jobs.start(
                FINDING_TAGS, "Looking for skill tags", find, found, lambda problem: None
            )

    def _use_tags(self) -> None:
        offer(self, self.document, self._tags)

    def _save(self) -> None:
        document, project = self.document, self.document.project
        assert project.results is not None
        name = f"{Path(project.results.source).stem} Q-matrix.csv"
        path = choose_file(self, "Save the Q-matrix", name, "CSV (*.csv)")
        if path and may_replace_inputs(self, spared_files(document), [path]):
            document.jobs.start(
                WRITING,
                "Saving the Q-matrix",
                lambda progress: save_q(project, path, number_format()),
                lambda _: document.notice.emit(f"Saved the Q-matrix as {path.name}"),
            )
