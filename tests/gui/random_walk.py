"""Rough handling: seeded random clicks, drags, keys and menu choices that do not wait for work to end."""

import random
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QScrollArea,
    QSlider,
    QTabBar,
    QWidget,
)

from engine.methods.scoring import score
from engine.study.examples import EXAMPLES
from gui.actions.file_actions import WAITING_MS
from gui.app.jobs import WRITING
from gui.grids.grid import Grid
from tests.gui.awkward import ODD_NAMES, awkward_projects
from tests.gui.driving import LEFT, PLAIN, drop_files, settle

KEYS = ["Up", "Down", "Left", "Right", "Space", "Del", "Return", "Ctrl+A", "Ctrl+C", "Ctrl+V", "Tab", "Esc"]
FILES = {
    "grid.csv": "id,Name,Class,Q1,Q2,Q3,Q4\n1,A,x,1,1,0,0\n2,B,x,0,0,1,2\n3,C,y,1,,0,0\n4,D,y,1,1,1,1\n",
    "more.csv": "id,Name,Class,Q1,Q2,Q3,Q4\n5,E,z,0,1,0,2\n6,F,z,,,,\n",
    "log.csv": "student,item,correct,skill\n1,a,1,Add\n1,b,0,Divide\n2,a,0,Add\n2,b,1,Divide\n",
    "unclear.csv": "id,Q1,Q2,Q3\n1,1,0,1\n2,0,99,1\n3,1,1o,0\n",
    "q.csv": "item,Add,Divide\nQ1,1,0\nQ2,1,0\nQ3,0,1\nQ4,1,1\n",
    "empty.csv": "",
}
CONTROLS = (QAbstractButton, QAbstractScrollArea, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTabBar)


class Walker(QObject):
    def __init__(self, window, folder, seed):
        super().__init__()
        self.window, self.document, self.folder = window, window.document, folder
        self.random = random.Random(seed)
        self.projects = [*(example.project() for example in EXAMPLES), *awkward_projects().values()]
        self.projects.append(EXAMPLES[1].project(tests=3))
        self.stray_windows = []
        for name, text in FILES.items():
            (folder / name).write_text(text)
        self.moves = {
            self.use_a_control: 50, self.switch_tab: 10, self.choose_from_a_menu: 8, self.undo_or_redo: 6,
            self.wait: 14, self.load: 2, self.drop_a_file: 1, self.cancel: 1, self.delete_a_skill: 1,
            self.close_during_an_export: 0.5, self.choose_an_assessment: 3,
        }  # fmt: skip

    def walk(self, steps):
        answering = QTimer(interval=2)
        answering.timeout.connect(lambda: QTimer.singleShot(0, self.answer))
        answering.start()
        QApplication.instance().focusWindowChanged.connect(self.note_window)
        try:
            for _ in range(steps):
                self.random.choices(list(self.moves), list(self.moves.values()))[0]()
                self.let_events_run()
                self.check()
            # A save that ends, or an export that was waiting for the groups, may yet ask something.
            for _ in range(2):
                self.document.jobs.stop()
                settle(self.window)
                QTest.qWait(3 * WAITING_MS)
                self.let_events_run()
        finally:
            QApplication.instance().focusWindowChanged.disconnect(self.note_window)
            answering.stop()

    def choose_an_assessment(self):
        if self.window.picker.isVisible():
            picker = self.window.picker.choice
            self.document.choose(picker.itemData(self.random.randrange(picker.count())))

    def let_events_run(self):
        QApplication.processEvents()
        while QApplication.activePopupWidget() or QApplication.activeModalWidget():
            self.answer()
            QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def note_window(self, window):
        """A widget that is shown before it has a parent flashes up as a window."""
        if window and window.type() == Qt.WindowType.Window and window != self.window.windowHandle():
            self.stray_windows += [] if window.transientParent() else [window.objectName()]

    def check(self):
        document, project = self.document, self.document.project
        assert not self.stray_windows
        assert (document.selection < len(document.roster)).all()
        if grouping := document.grouping:
            fresh = score(
                project.results.shares, project.q.used_ticks, project.q.skills, points=project.results.maxima
            )
            assert grouping.skills == project.q.skills
            assert np.array_equal(grouping.scores.capability, fresh.capability, equal_nan=True)
        if not document.jobs.active:
            for grid in self.window.findChildren(Grid):
                if grid.isVisible() and hasattr(grid.content, "grouping"):
                    assert grid.content.grouping is grouping, f"{grid.accessibleName()} is stale"
                    assert getattr(grid.content, "roster", document.roster) is document.roster

    def answer(self):
        """Deals with whatever menu or dialog is open."""
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if popup:
            actions = (
                [a for a in popup.actions() if a.isEnabled() and a.text()] if isinstance(popup, QMenu) else []
            )
            if not actions:
                self.use_a_control(popup)
            popup.close()
            if actions:
                self.random.choice(actions).trigger()
        elif isinstance(dialog, QFileDialog):
            self.answer_with_a_file(dialog)
        elif isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QDialog):
            if dialog.inherits("QPrintDialog") or self.random.random() < 0.15:
                dialog.reject()
            else:
                self.use_a_control(dialog)

    def answer_with_a_file(self, dialog):
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.folder
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"saved.{dialog.defaultSuffix()}"
        else:
            path = self.any_file()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        QDialog.accept(dialog)

    def any_file(self):
        return self.folder / self.random.choice([*FILES, "saved.skillprofile", "saved.csv"])

    def anywhere(self, widget):
        area = widget.visibleRegion().boundingRect()
        # Towards the top, where a short list has its rows.
        down = self.random.random() ** 2
        return area.topLeft() + QPoint(int(area.width() * self.random.random()), int(area.height() * down))

    def use_a_control(self, parent=None):
        parent = parent or self.window.tabs.currentWidget()
        controls = [
            widget
            for widget in parent.findChildren(QWidget)
            if isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled()
            if not isinstance(widget, QScrollArea)
        ]
        if not controls:
            return
        control = self.random.choice(controls)
        if isinstance(control, QAbstractButton):
            QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        elif isinstance(control, QLineEdit):
            control.selectAll()
            control.insert(self.random.choice(["", "1", "3", "50", "Add", *ODD_NAMES]))
            QTest.keyClick(control, Qt.Key.Key_Return)
        elif isinstance(control, QAbstractScrollArea):
            self.use_a_surface(control)
        elif isinstance(control, QTabBar):
            QTest.mouseClick(control, LEFT, pos=self.anywhere(control))
        else:
            QTest.keySequence(control, QKeySequence(self.random.choice(["Up", "Down", "PgUp", "Home"])))

    def use_a_surface(self, view):
        surface, gesture = (
            view.viewport(),
            self.random.choice(["click", "click", "double", "drag", "key", "menu"]),
        )
        spot, end = self.anywhere(surface), self.anywhere(surface)
        if gesture == "click":
            QTest.mouseClick(surface, LEFT, pos=spot)
        elif gesture == "double":
            QTest.mouseDClick(surface, LEFT, pos=spot)
        elif gesture == "key" and not isinstance(view, QHeaderView):
            QTest.keySequence(view, QKeySequence(self.random.choice(KEYS)))
        elif gesture == "menu":
            QApplication.sendEvent(surface, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot))
        else:
            QTest.mousePress(surface, LEFT, PLAIN, spot)
            QTest.mouseMove(surface, (spot + end) / 2)
            if self.random.random() < 0.3:
                self.undo_or_redo()
            QTest.mouseMove(surface, end)
            QTest.mouseRelease(surface, LEFT, PLAIN, end)

    def switch_tab(self):
        self.window.go_to(self.random.choice(list(self.window.views)))

    def choose_from_a_menu(self):
        menus = self.window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
        actions = [
            a for menu in menus for a in menu.actions() if a.isEnabled() and a.text() not in ("", "E&xit")
        ]
        self.random.choice(actions).trigger()

    def undo_or_redo(self):
        stack = self.document.undo_stack
        self.random.choice([stack.undo, stack.undo, stack.redo])()

    def wait(self):
        """Long enough for a small run, but not for a whole simulation study."""
        for _ in range(30):
            if self.document.jobs.active:
                QTest.qWait(5)

    def load(self):
        self.document.start(self.random.choice(self.projects))

    def drop_a_file(self):
        drop_files(self.window, self.any_file())

    def cancel(self):
        self.document.jobs.stop()

    def delete_a_skill(self):
        # The standing has no Q-matrix tab.
        if (q := self.document.project.q) and not self.document.project.shows_standing:
            fewer = replace(q, skills=q.skills[:-1], ticks=q.ticks[:, :-1])
            self.document.edit("Delete a skill", self.document.project.with_q(fewer))

    def close_during_an_export(self):
        if self.document.analysis:
            self.window.files.export()
        self.window.close()
        self.let_events_run()
        while self.document.jobs.is_running(WRITING):
            self.let_events_run()
        assert not list(self.folder.glob("*.part"))
        if not self.window.isVisible():
            self.window.show()
            self.document.run()
