"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from engine.study.examples import EXAMPLES
from gui.actions.assessment_actions import AssessmentActions
from gui.actions.file_actions import FileActions, recent_files
from gui.widgets.basics import literal


class Menus:
    def __init__(
        self, window: QMainWindow, files: FileActions, tabs: list[str], find_groups: Callable[[], None]
    ) -> None:
        self.window, self.document, self.files = window, files.document, files
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"), find_groups)
        self._fill_assessments(bar.addMenu("&Assessments"))
        self._fill_view(bar.addMenu("&View"), tabs)
        self.document.changed.connect(self._enable)
        self._enable()

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str = "",
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        if when:
            self._conditions.append((action, when))
        return action

    def _enable(self) -> None:
        for action, condition in self._conditions:
            action.setEnabled(bool(condition()))
        self.hide_names.setChecked(self.document.names_hidden)

    def _has_results(self) -> bool:
        return self.document.project.results is not None

    def _shows_a_test(self) -> bool:
        return self._has_results() and not self.document.project.shows_standing

    def _has_groups(self) -> bool:
        return self.document.analysis is not None

    def _fill_file(self, menu: QMenu) -> None:
        files, add = self.files, partial(self._add, menu)
        add("&Open results…", files.choose_results, "Ctrl+O")
        add("Open pro&ject…", files.choose_project, "Ctrl+Shift+O")
        self.recent = menu.addMenu("Open &recent")
        menu.aboutToShow.connect(self._fill_recent)
        examples = menu.addMenu("Open a simulated exa&mple")
        for example in EXAMPLES:
            self._add(examples, example.title, partial(files.open_example, example))
        add("Paste re&sults", files.paste_results, "Ctrl+Shift+V")
        menu.addSeparator()
        add("Open &Q-matrix…", files.choose_q, "Ctrl+K", lambda: self._shows_a_test() or self.document.draft)
        add("A&dd more results…", files.choose_more_results, "", self._shows_a_test)
        add("Add a ros&ter…", files.choose_roster, "", self._shows_a_test)
        add(
            "&Use this set-up on new results…",
            files.reuse_set_up,
            "",
            lambda: self._shows_a_test() and self.document.project.q,
        )
        menu.addSeparator()
        add("Sa&ve project", files.save, "Ctrl+S", self._has_results)
        add("Save project &as…", partial(files.save, choose_path=True), "Ctrl+Shift+S", self._has_results)
        add("&Export…", files.export, "Ctrl+E", self._has_groups)
        add("&Print…", files.print_report, "Ctrl+P", self._has_groups)
        menu.addSeparator()
        add("E&xit", self.window.close, "Ctrl+Q")

    def _fill_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            self._add(self.recent, literal(path.name), partial(self.files.open_paths, [path]))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _fill_edit(self, menu: QMenu, find_groups: Callable[[], None]) -> None:
        stack = self.document.undo_stack
        undo, redo = stack.createUndoAction(menu, "&Undo"), stack.createRedoAction(menu, "&Redo")
        undo.setShortcut(QKeySequence("Ctrl+Z"))
        redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        menu.addActions([undo, redo])
        menu.addSeparator()
        self._add(menu, "&Copy students", self.files.copy_students, "Ctrl+Shift+C", self._has_groups)
        self._add(menu, "C&lear the selection", self.document.select, "Esc")
        menu.addSeparator()

        def find_afresh() -> None:
            self.document.forget_fit()
            find_groups()

        self._add(menu, "&Find groups", find_afresh, "F5", lambda: self.document.project.can_run)

    def _fill_assessments(self, menu: QMenu) -> None:
        actions, add, document = AssessmentActions(self.files), partial(self._add, menu), self.document

        def has_others() -> bool:
            return self._shows_a_test() and len(document.project.assessments) > 1

        def is_later() -> bool:
            return has_others() and document.project.chosen != document.project.assessments[0].id

        add("&Add a later test…", actions.add_later_test, "Ctrl+L", self._has_results)
        add("&Paste a later test", actions.paste_later_test, "", self._has_results)
        add("&Bring in from another project…", actions.bring_in, "", self._has_results)
        menu.addSeparator()
        add("&Name and date…", actions.describe, "", self._shows_a_test)
        add("&Match students and skills…", actions.match, "", is_later)
        add("&Remove this assessment", actions.remove, "", has_others)

    def _fill_view(self, menu: QMenu, tabs: list[str]) -> None:
        for number, title in enumerate(tabs, start=1):
            self._add(menu, f"&{number} {title}", partial(self.files.go_to, title), f"Ctrl+{number}")
        menu.addSeparator()
        self.hide_names = self._add(
            menu, "&Hide names", lambda: self.document.hide_names(not self.document.names_hidden), "Ctrl+H"
        )
        self.hide_names.setCheckable(True)
