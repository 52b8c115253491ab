"""The papers' simulation studies, as a table and a plot."""

import math
from functools import partial

from PySide6.QtWidgets import QComboBox

from engine.common.progress import silent
from engine.common.words import counted
from engine.export.study_table import write_study_csv
from engine.study.presets import PRESETS
from engine.study.studies import Spread, Study, StudyRow, empty_rows, run_study
from gui.actions.file_actions import FileActions
from gui.actions.file_dialogs import ask_save_path
from gui.actions.number_formats import number_format
from gui.actions.questions import may_replace_inputs, spared_files
from gui.app.document import Document
from gui.app.jobs import WRITING
from gui.plots.spreads import SpreadPlot
from gui.tabs.base import View
from gui.tabs.compare.live_job import LiveJob
from gui.widgets import theme
from gui.widgets.basics import PAGE_MARGIN, STRETCH, button, column, heading, label, row
from gui.widgets.tables import list_table, put

STUDYING = "studying"
TERMS = "Each draw is a new set of students. Agreement with the truth runs from 0 (chance) to 1 (perfect)."
COLUMNS = (
    ("Design", "", 34),
    ("Method", "", 35),
    ("Percent correct", "Students put with their true profile: the mean ± one standard deviation", 15),
    ("Agreement (ARI)", "The adjusted Rand index with the true profiles: 1 is perfect, 0 is chance", 16),
    ("Levels right", "Of all students’ levels, those on the true side. “Unclear” counts as wrong", 12),
    ("Groups (true)", "The mean number of groups found, and of true profiles", 15),
    ("Notes", "", 0),
)


class StudiesPage(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self.files = files
        self.job = LiveJob[tuple[StudyRow, ...]](document.jobs, STUDYING, self.redraw)
        self.presets = QComboBox(maxVisibleItems=len(PRESETS))
        self.presets.setAccessibleName("Study")
        for name, study in PRESETS.items():
            self.presets.addItem(study.title, name)
        self.run_button = button("Run the study", self._run, "primary")
        self.open_button = button(
            "Open a simulated set", self._open_set, tip="Opens the first draw of the selected design as data"
        )
        self.export_button = button("Export table…", self._export)
        self.status, self.blurb = label(role="muted", wrap=False), label(role="muted")
        self.table = list_table("Each method's recovery of the true profiles", COLUMNS)
        self.plot = SpreadPlot()
        top = row(self.presets, self.run_button, self.status, STRETCH, self.open_button, self.export_button)
        title = heading("How well does each method find profiles that are known?")
        layout = column(title, top, self.blurb, self.table, self.plot, margin=PAGE_MARGIN, spacing=6)
        layout.setStretch(3, 6)
        layout.setStretch(4, 5)
        self.setLayout(layout)
        self.presets.currentIndexChanged.connect(self._change_study)
        self.table.currentCellChanged.connect(self._draw)

    @property
    def study(self) -> Study:
        return PRESETS[self.presets.currentData()]

    @property
    def rows(self) -> tuple[StudyRow, ...]:
        return self.job.latest or empty_rows(self.study)

    @property
    def chosen(self) -> StudyRow:
        return self.rows[max(self.table.currentRow(), 0)]

    def refresh(self) -> None:
        rows = self.rows
        self.blurb.setText(f"Simulated: {self.study.blurb} {TERMS}")
        draws, planned = rows[-1].draws, self.study.repetitions
        if self.job.complete or not (self.job.is_running or self.job.latest):
            self.status.setText(counted(planned, "draw"))
        else:
            self.status.setText(
                f"{'Done' if self.job.is_running else 'Stopped after'} {draws} of {planned} draws"
            )
        self.export_button.setEnabled(self.job.latest is not None and not self.job.is_running)
        self.table.setColumnHidden(0, len(self.study.cases) == 1)
        self.table.setRowCount(len(rows))
        for number, found in enumerate(rows):
            first = number == 0 or found.case is not rows[number - 1].case
            put(self.table, number, 0, found.case.title, None if first else theme.muted())
            for place, text in enumerate(cells_of(found), 1):
                put(self.table, number, place, text)
        self._draw()

    def _draw(self) -> None:
        case = self.chosen.case
        self.plot.show_rows(case.title, [found for found in self.rows if found.case is case])

    def _change_study(self) -> None:
        self.job.clear()
        self.table.setCurrentCell(-1, -1)
        self.table.scrollToTop()
        self.refresh()

    def _run(self) -> None:
        self.job.start("Starting the study", partial(run_study, self.study))

    def _open_set(self) -> None:
        case, seed = self.chosen.case, self.study.seed
        self.files.open_simulated(lambda: case.draw(seed, 0, silent)[1])

    def _export(self) -> None:
        rows, document = self.rows, self.document
        path = ask_save_path(self, "Export table", f"{self.presets.currentData()}.csv", "CSV (*.csv)")
        if path and may_replace_inputs(self, spared_files(document), [path]):
            document.jobs.start(
                WRITING,
                "Exporting",
                lambda _: write_study_csv(path, rows, number_format()),
                lambda _: document.notice.emit(f"Exported {path.name}"),
            )


def cells_of(found: StudyRow) -> list[str]:
    """Every column after the design."""
    groups, profiles, cut = (found.spread(name).mean for name in ("groups", "true_profiles", "skills_cut"))
    notes = []
    if found.in_paper:
        notes.append("The paper’s one draw: {}%, ARI {}.".format(*found.paper))
    if not math.isnan(cut):
        notes.append(f"Cut {cut:.1f} skills on average.")
    if found.problems:
        notes.append(
            f"Failed on {len(found.problems)} of {counted(found.draws, 'draw')}. {found.problems[0]}"
        )
    return [
        found.title,
        mean_and_sd(found.spread("percent_correct"), 1),
        mean_and_sd(found.spread("ari"), 2),
        mean_and_sd(found.spread("levels_right"), 1),
        f"{groups:,.1f} ({profiles:,.1f})" if found.outcomes else "",
        " ".join(notes),
    ]


def mean_and_sd(spread: Spread, decimals: int) -> str:
    return " ± ".join(f"{value:.{decimals}f}" for value in (spread.mean, spread.sd) if not math.isnan(value))
