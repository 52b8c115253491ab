"""The two strips that every tab shares: problems above, and the current result and running work below."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QStatusBar

from engine.common.words import counted
from gui.app.document import Document
from gui.widgets.basics import STRETCH, ElidedLabel, button, label, panel, row, tooltip

PROGRESS_INTERVAL_MS = 100
NOTICE_MS = 10_000
LONGEST_PROBLEM = 700


class Banner(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self.message, button("Dismiss", self.hide), margin=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        document.problem.connect(self.say)
        for moved_on in (document.started, document.notice, document.undo_stack.indexChanged):
            moved_on.connect(self.hide)

    def say(self, problem: str) -> None:
        self.message.setText(problem[:LONGEST_PROBLEM] + "…" * (len(problem) > LONGEST_PROBLEM))
        self.message.setToolTip(tooltip(problem))
        self.show()


class ResultBar(QStatusBar):
    def __init__(self, document: Document) -> None:
        super().__init__(sizeGripEnabled=False)
        self.document = document
        self.result, self.notice, self.step = (
            ElidedLabel(),
            ElidedLabel(role="muted"),
            ElidedLabel(role="muted"),
        )
        self.clear_selection = button("", document.select, tip="Clear the selection (Esc)")
        self.clear_selection.setFlat(True)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedSize(140, 10)
        self.cancel = button("Cancel", document.jobs.stop)
        self.work = panel(row(STRETCH, self.step, self.progress, self.cancel))
        self.setContentsMargins(8, 0, 8, 0)
        self.setFixedHeight(self.cancel.sizeHint().height() + 8)
        self.addWidget(panel(row(self.result, self.clear_selection, spacing=16)))
        self.addPermanentWidget(self.notice)
        self.addPermanentWidget(self.work)
        self.work.hide()

        # Polling also keeps the bar from flashing for work that ends within one interval.
        self._poll = QTimer(self, interval=PROGRESS_INTERVAL_MS)
        self._poll.timeout.connect(self._show_work)
        self._notice_timer = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self._notice_timer.timeout.connect(lambda: self.notice.setText(""))
        document.jobs.changed.connect(self._follow_jobs)
        document.changed.connect(self._show_result)
        document.selection_changed.connect(self._show_selection)
        document.notice.connect(self._show_notice)
        self._show_result()
        self._show_selection()

    def _follow_jobs(self) -> None:
        if not self.document.jobs.active:
            self._poll.stop()
            self.work.hide()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_work(self) -> None:
        self.work.setVisible(bool(self.document.jobs.active))
        for job in self.document.jobs.active[:1]:
            self.step.setText(job.step)
            self.progress.setValue(round(job.share * self.progress.maximum()))

    def _show_notice(self, notice: str) -> None:
        self.notice.setText(notice)
        self._notice_timer.start()

    def _show_selection(self) -> None:
        count = self.document.selected_count
        self.clear_selection.setText(f"{counted(count, 'student')} selected  ×")
        self.clear_selection.setVisible(count > 0)

    def _show_result(self) -> None:
        document = self.document
        if analysis := document.analysis:
            from engine.tables.level_basis import marks_in_brief

            marks = marks_in_brief(analysis.grouping)
            groups, students = len(analysis.grouping.groups), counted(len(document.roster), "student")
            if document.filter:
                from engine.tables.group_rows import groups_among

                groups = groups_among(analysis.grouping.groups, document.students)
                students = f"{len(document.students):,} of {students}"
            origin = (
                "As an earlier release saved it (F5 runs it again)"
                if analysis.is_migrated
                else "Current result"
            )
            what = (
                analysis.method_title
                if document.project.shows_standing
                else f"{origin}: {analysis.method_title}"
            )
            misfits = analysis.misfits_among(document.students if document.filter else None)
            parts = (what, marks, students, counted(groups, "profile group"), misfits)
            self.result.setText(" · ".join(filter(None, parts)))
        elif document.is_updating:
            self.result.setText("Finding groups…")
        elif document.last_analysis:
            self.result.setText("No current result: the data or the settings have changed")
        else:
            self.result.setText("No groups yet")
