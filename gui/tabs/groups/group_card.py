"""One teaching group: its name, what it needs, and members that can be dragged to another."""

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.model.grouping import SKILL_SEPARATOR, Grouping
from engine.model.project import Project
from engine.model.roster import Roster
from engine.model.teaching import TeachingGroup
from gui.grids.grid import Cell, Grid, GridModel
from gui.grids.students import student_in_full
from gui.widgets import theme
from gui.widgets.basics import STRETCH, column, embolden, label, row

MOVED, SPARE, CHECK = "↪", "○", "?"
MOST_ROWS = 12
LONGEST_LINE = 90


class MembersModel(GridModel):
    def __init__(self, group: TeachingGroup, grouping: Grouping, roster: Roster) -> None:
        super().__init__(len(group.members), ["Student"], [-60])
        self.group, self.grouping, self.roster = group, grouping, roster
        self.is_selected = np.zeros(self.rows, bool)

    def cell(self, row: int, column: int) -> Cell:
        student = int(self.group.members[row])
        doubtful = self.grouping.scores.tested[student] and self.grouping.check[student].any()
        marks = [
            MOVED * bool(self.group.moved[row]),
            SPARE * bool(self.group.spare[row]),
            CHECK * bool(doubtful),
        ]
        return Cell(self.roster.name(student), " ".join(filter(None, marks)))

    def explain(self, row: int, column: int) -> str:
        text = student_in_full(self.grouping, self.roster, int(self.group.members[row]), self.reworded)
        text += "\nMoved here by hand" * bool(self.group.moved[row])
        return text + "\nDoes not need this group's first lesson" * bool(self.group.spare[row])

    def selected_share(self, row: int) -> float:
        return float(self.is_selected[row])


class Members(Grid):
    content: MembersModel
    dragged = Signal(QPoint)  # the pointer, on the screen
    dropped = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__("Members", header=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.set_row_padding(6)
        self.setAutoScroll(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        # So that Qt keeps a selection of several when one of them is pressed.
        self.setDragEnabled(True)
        self._pressed_at: QPoint | None = None
        self._dragging = False

    def chosen_students(self) -> Ints:
        return self.content.group.members[self.chosen_rows()]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        on_student = (
            event.button() == Qt.MouseButton.LeftButton and self.indexAt(event.position().toPoint()).isValid()
        )
        self._pressed_at = event.position().toPoint() if on_student else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            return
        distance = (event.position().toPoint() - self._pressed_at).manhattanLength()
        if not self._dragging and distance >= QApplication.startDragDistance():
            self._dragging = True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.picked.emit(self.chosen_rows())
        if self._dragging:
            self.dragged.emit(event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_dragging, self._dragging, self._pressed_at = self._dragging, False, None
        self.unsetCursor()
        if was_dragging:
            self.dropped.emit(event.globalPosition().toPoint())
        else:
            super().mouseReleaseEvent(event)


class GroupCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.name = QLineEdit(frame=False)
        self.name.setAccessibleName("Group name")
        self.name.setToolTip("Type to rename the group")
        embolden(self.name, 1.1)
        self.size_label, self.title, self.members = label(role="muted", wrap=False), label(), Members()
        self.title.setMinimumWidth(120)
        self.setLayout(
            column(row(self.name, self.size_label), self.title, self.members, STRETCH, margin=8, spacing=4)
        )

    @property
    def group(self) -> TeachingGroup:
        return self.members.content.group

    def show_group(self, group: TeachingGroup, grouping: Grouping, roster: Roster, project: Project) -> None:
        self.name.setText(group.name)
        self.name.setCursorPosition(0)
        self.name.setReadOnly(not group.key)
        self.size_label.setText(counted(len(group.members), "student"))
        self.members.describe_skills(project)
        self.members.show_model(MembersModel(group, grouping, roster))
        lines = list(map(self.members.content.reworded, group.title.split(SKILL_SEPARATOR)))
        half = LONGEST_LINE // 2
        self.title.setText(
            "\n".join(t if len(t) <= LONGEST_LINE else f"{t[:half]}…{t[-half:]}" for t in lines)
        )
        self.title.setStyleSheet(f"color: {(theme.accent() if group.key else theme.muted()).name()}")
        self.members.setAccessibleName(f"Members of {group.name}")
        rows = min(max(len(group.members), 1), MOST_ROWS)
        self.members.setFixedHeight(rows * self.members.verticalHeader().defaultSectionSize() + 2)

    def highlight(self, selection: Ints) -> None:
        self.members.content.is_selected = np.isin(self.group.members, selection)
        self.members.viewport().update()

    def show_as_target(self, is_target: bool) -> None:
        self.setStyleSheet(f"GroupCard {{ border: 2px solid {theme.accent().name()}; }}" if is_target else "")
