"""Other methods on the open results: what each finds, and how far it agrees with the current one."""

import math
from functools import partial

from PySide6.QtCore import Qt

from engine.model.project import Project
from engine.pipeline.analysis import same_scores
from engine.study.comparison import Comparison, compare, current_variant
from engine.study.variants import VARIANTS, Variant
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.compare.cross_view import CrossView
from gui.tabs.compare.live_job import LiveJob
from gui.widgets import theme
from gui.widgets.basics import PAGE_MARGIN, STRETCH, button, column, heading, label, row
from gui.widgets.tables import CELL_PADDING, list_table, put

COMPARING = "comparing"
METHOD, GROUPS, TIME, LEVELS, AGREEMENT = range(5)
FIGURES = (GROUPS, TIME, LEVELS, AGREEMENT)
COLUMNS = (
    ("Method", "Tick the methods to run. The current one always runs.", 33),
    ("Groups", "The number of groups that the method found", 7),
    ("Time", "How long it took on this PC", 8),
    ("Same levels", "How many of the students’ levels, such as “not yet”, both methods give alike", 11),
    ("Agreement of groups", "The adjusted Rand index (ARI): 1 for the same groups, near 0 for chance", 0),
)
ROWS = tuple(VARIANTS.values())


class MethodsPage(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.job = LiveJob[Comparison](document.jobs, COMPARING, self.redraw)
        self._asked_of: Project | None = None
        self._asked: list[Variant] = []
        self.run_button = button("Compare methods", self._compare, "primary")
        self.table = list_table("Methods side by side", COLUMNS)
        self.table.setRowCount(len(ROWS))
        self.table.setWordWrap(True)
        for number in range(len(ROWS)):
            put(self.table, number, METHOD, "").setCheckState(Qt.CheckState.Checked)
        self.explanation = label(role="muted")
        self.adopt_button = button("Make this the current result", self._adopt)
        self.cross = CrossView(document)
        self.status = label(role="muted")

        methods = column(self.table, self.explanation, row(self.adopt_button, STRETCH))
        body = row(methods, self.cross, spacing=16)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        top = row(self.run_button, self.status, spacing=12)
        top.setStretch(1, 1)
        layout = column(heading("Would another method give other groups?"), top, body, margin=PAGE_MARGIN)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.table.setCurrentCell(1, METHOD)
        self.table.currentCellChanged.connect(self.refresh)
        self.table.horizontalHeader().sectionResized.connect(self._fit_rows)
        document.changed.connect(self._drop_if_data_changed)

    @property
    def comparison(self) -> Comparison:
        return (self.job.latest or Comparison()).holding_for(self.document.project)

    @property
    def chosen(self) -> Variant:
        return ROWS[self.table.currentRow()]

    def refresh(self) -> None:
        comparison, current = self.comparison, current_variant(self.document.project)
        analyses = comparison.analyses
        reference = current if current in analyses else next(iter(analyses), None)
        self.table.clearSpans()
        for number, variant in enumerate(ROWS):
            title = variant.title + " (current)" * (variant is current)
            item = put(self.table, number, METHOD, title, tip=variant.explanation)
            font = self.table.font()
            font.setBold(variant is current)
            item.setFont(font)
            self._fill_row(number, comparison, reference)
        self._fit_rows()
        self.status.setText(self._status(comparison, reference))
        self.explanation.setText(self.chosen.explanation)
        in_use = self.chosen is current and self.document.analysis is not None
        self.adopt_button.setEnabled(self.chosen in analyses and not in_use)
        if reference and self.chosen in analyses and self.chosen is not reference:
            self.cross.show_pair(reference.name, analyses[reference], self.chosen.name, analyses[self.chosen])
        else:
            self.cross.show_nothing()

    def _fill_row(self, number: int, comparison: Comparison, reference: Variant | None) -> None:
        variant = ROWS[number]
        tried = comparison.attempts.get(variant)
        for place in FIGURES:
            put(self.table, number, place, "")
        if tried and tried.analysis:
            put(self.table, number, GROUPS, f"{len(tried.analysis.estimate.groups):,}", tip="")
            put(self.table, number, TIME, f"{max(tried.seconds, 0.01):.2f} s", tip="")
            if reference and variant is not reference:
                agreement = comparison.agreement[frozenset({variant, reference})]
                # Rounded down, so that 100% means all.
                put(self.table, number, LEVELS, f"{math.floor(100 * agreement.share_of_levels)}%", tip="")
                put(self.table, number, AGREEMENT, f"{agreement.ari:z.2f}  {agreement.words}", tip="")
            else:
                put(self.table, number, AGREEMENT, "Others are compared with it", theme.muted())
            return
        # A row without figures has one sentence across their columns.
        self.table.setSpan(number, GROUPS, 1, len(FIGURES))
        if tried:
            put(self.table, number, GROUPS, f"Cannot run. {tried.problem}", theme.warning())
        elif self.job.latest and variant in self.job.latest.attempts:
            put(self.table, number, GROUPS, "Out of date: its settings have changed.", theme.muted())
        elif self.job.is_running and variant in self._asked:
            put(self.table, number, GROUPS, "Waiting…", theme.muted())

    def _status(self, comparison: Comparison, reference: Variant | None) -> str:
        if self.job.is_running:
            return "Running the ticked methods…"
        if self._asked and not self.job.complete:
            return "Stopped before every method had run."
        if reference is None:
            return "Runs the ticked methods on your results. Your groups stay as they are."
        focus = " Groups here are on all skills, not just the focus skills." * bool(
            self.document.project.assessment.focus
        )
        return f"Agreement is with {reference.name}. It does not say which is right.{focus}"

    def _fit_rows(self) -> None:
        """Qt does not size a row by the text of a cell that spans columns."""
        metrics, width = self.table.fontMetrics(), sum(map(self.table.columnWidth, FIGURES)) - CELL_PADDING
        for number in range(len(ROWS)):
            if item := self.table.item(number, GROUPS):
                text = metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, item.text() or " ")
                self.table.setRowHeight(number, text.height() + CELL_PADDING)

    def _is_ticked(self, number: int) -> bool:
        item = self.table.item(number, METHOD)
        return item is not None and item.checkState() is Qt.CheckState.Checked

    def _compare(self) -> None:
        self._asked_of = project = self.document.project
        ticked = [variant for number, variant in enumerate(ROWS) if self._is_ticked(number)]
        self._asked = [current_variant(project), *ticked]
        self.job.start("Comparing methods", partial(compare, project, ticked))

    def _adopt(self) -> None:
        self.document.adopt(self.comparison.to_adopt(self.chosen, self.document.project))

    def _drop_if_data_changed(self) -> None:
        if self._asked_of and not same_scores(self._asked_of, self.document.project):
            self._asked_of, self._asked = None, []
            self.job.clear()
            # At once, since a hidden child is shown before its parent is refreshed.
            self.cross.show_nothing()
            self.redraw()
