"""The main window: the tabs, with the bars and buttons that they share."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QMainWindow, QTabWidget

from engine.common.paths import PROJECT_SUFFIX
from gui.actions.assessment_actions import AssessmentActions
from gui.actions.file_actions import FileActions, add_recent
from gui.app.document import Document
from gui.app.jobs import WRITING
from gui.filter_bar import FilterBar
from gui.key_bar import KeyBar
from gui.menus import Menus
from gui.status import Banner, ResultBar
from gui.tabs.base import View
from gui.tabs.catalogue import TABS
from gui.tabs.lazy_view import LazyView, Requirement
from gui.tabs.picker import Picker
from gui.welcome import Welcome
from gui.widgets.basics import button, column, panel, row, set_role

APPLICATION = "Skill Profiler"
FILTER_TIP = "Show only some schools, classes or subgroups, on every tab (Ctrl+Shift+L)"


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document = document = Document(self)
        self.files = FileActions(self, document, self.go_to)
        self.welcome = Welcome(self.files)
        self.tabs = QTabWidget()
        self.tabs.setProperty("role", "main")
        self.views: dict[str, LazyView] = {}
        for entry in TABS:
            instead = self.welcome if entry.need is Requirement.TABLE else None
            build = partial(entry.build, document, self.files)
            self.views[entry.title] = LazyView(
                document, self.files, entry.need, build, instead, entry.of_one_test
            )
            self.tabs.setTabToolTip(self.tabs.addTab(self.views[entry.title], entry.title), entry.question)

        self.hide_names = QCheckBox("Hide names")
        self.hide_names.setToolTip("For meetings and projectors (Ctrl+H)")
        self.hide_names.clicked.connect(document.hide_names)
        self.next_step = button("", self._take_next_step, "primary")
        self.export = button("Export…", self.files.export, "primary")
        self.filter_bar = FilterBar(document)
        self.filter = button("Filter…", lambda: self.filter_bar.open_picker(self.filter), tip=FILTER_TIP)
        self.filter.setShortcut("Ctrl+Shift+L")
        corner = row(self.filter, self.hide_names, self.next_step, self.export, spacing=12)
        corner.setContentsMargins(0, 0, 12, 4)
        self.tabs.setCornerWidget(panel(corner))
        self.banner, self.result_bar = Banner(document), ResultBar(document)
        self.picker = Picker(AssessmentActions(self.files))
        self.key_bar = KeyBar(document)
        bars = self.banner, self.picker, self.filter_bar
        self.setCentralWidget(panel(column(*bars, self.tabs, self.key_bar, spacing=0)))
        self.setStatusBar(self.result_bar)
        self.menus = Menus(self, self.files, list(self.views), self.find_groups)

        self._closing = False
        self._listed_path: Path | None = None
        document.changed.connect(self._refresh)
        document.started.connect(self._show_saved_groups)
        document.jobs.changed.connect(self._close_once_written)
        document.problem.connect(self._stay_open)
        self.tabs.currentChanged.connect(self._refresh)
        self.setAcceptDrops(True)
        self.resize(1340, 700)
        self._refresh()

    def go_to(self, title: str, part: str = "") -> None:
        gate = self.views[title]
        self.tabs.setCurrentWidget(gate)
        if part and isinstance(gate.view, View):
            gate.view.show_part(part)

    def is_on(self, *titles: str) -> bool:
        return any(self.tabs.currentWidget() is self.views[title] for title in titles)

    def find_groups(self) -> None:
        self.document.run()
        if self.is_on("Data", "Q-matrix"):
            self.go_to("Cluster")

    def _take_next_step(self) -> None:
        if not self.is_on("Data", "Q-matrix"):
            project = self.document.project
            self.document.edit("Make teaching groups", project.edited(teaching=project.assessment.usual_plan))
            self.document.run()
            self.go_to("Groups", part="Teaching groups")
            self.tabs.setFocus()  # and not whatever follows this button, which a stray key would press
        elif self.document.project.can_run:
            self.find_groups()
        else:
            self.go_to("Q-matrix")

    def _offer_next_step(self, is_setting_up: bool) -> None:
        project = self.document.project
        skills_are_next = self.is_on("Data") and not project.can_run
        teaching_is_next = self.is_on("Cluster") and project.can_run and project.assessment.teaching is None
        step = "choose the skills" if skills_are_next else "see the groups"
        self.next_step.setText(f"Next: {step if is_setting_up else 'teaching groups'}")
        is_a_test = project.results is not None and not project.shows_standing
        self.next_step.setVisible(is_a_test and (is_setting_up or teaching_is_next))
        self.next_step.setEnabled(project.can_run or skills_are_next)

    def _refresh(self) -> None:
        document, project = self.document, self.document.project
        name = document.path.stem if document.path else document.title if project.results else ""
        self.setWindowTitle(f"{name}[*] – {APPLICATION}" if name else f"{APPLICATION}[*]")
        self.setWindowModified(document.has_unsaved_work)
        self.hide_names.setChecked(document.names_hidden)
        is_setting_up = self.is_on("Data", "Q-matrix")
        self._offer_next_step(is_setting_up)
        self.filter.setVisible(project.results is not None and not is_setting_up)
        self.key_bar.follow(document.draft is None and not self.is_on("Q-matrix", "Compare"))
        self.filter_bar.say_whether_it_applies(not self.is_on("Q-matrix", "Compare"))
        self.export.setVisible(project.can_run)
        self.export.setEnabled(document.analysis is not None)
        set_role(self.export, "primary" if self.next_step.isHidden() else "")
        if document.path and document.path != self._listed_path:
            self._listed_path = document.path
            add_recent(document.path)

    def _show_saved_groups(self) -> None:
        if self.document.path:
            self.go_to("Groups" if self.document.analysis else "Data")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        paths = accept_copy(event)
        if not paths:
            return
        is_project = paths[0].suffix.lower() == PROJECT_SUFFIX
        if self.is_on("Q-matrix") and self.views["Q-matrix"].is_open and not is_project:
            self.files.open_q(paths[0])
        else:
            self.files.open_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing:
            self.files.after_saving_work(self._agree_to_close)
        if self._closing and not self.document.jobs.is_running(WRITING):
            self.document.jobs.cancel_all_but_writing()
            self._closing = False
        else:
            event.ignore()

    def _agree_to_close(self) -> None:
        self._closing = True

    def _stay_open(self) -> None:
        """A save or export that fails while the window waits to close must be seen."""
        self._closing = False

    def _close_once_written(self) -> None:
        if self._closing and self.isVisible() and not self.document.jobs.is_running(WRITING):
            self.close()


def accept_copy(event: QDropEvent) -> list[Path]:
    """The dragged files. Shift proposes a move, after which Windows would delete the originals."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(paths) and event.dropAction() == Qt.DropAction.CopyAction)
    return paths if event.isAccepted() else []
