"""The grid with its buttons: every way to change the Q-matrix by hand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from engine.common.errors import InputError
from engine.common.words import counted, listed
from engine.model.project import Project
from engine.qmatrix import edits
from engine.qmatrix.descriptions import descriptions_of
from engine.reading.skill_maps.pasted_ticks import copied_text, paste_ticks, pasted_ticks
from gui.actions.skill_maps import open_pasted_map
from gui.app.document import Document
from gui.tabs.qmatrix.descriptions import DescriptionsDialog
from gui.tabs.qmatrix.grid import TickGrid
from gui.tabs.qmatrix.grid_model import FIRST_SKILL
from gui.tabs.qmatrix.questions import NameDialog, SkillsDialog
from gui.widgets.basics import STRETCH, ElidedLabel, column, label, row

HINT = (
    "Click a box to tick it, or drag over several and press Space. Click a name to select its skill or item."
)


def apply(document: Document, title: str, change: Callable[[Project], Project]) -> None:
    try:
        document.edit(title, change(document.project))
    except InputError as error:
        document.problem.emit(str(error))


def ask_for_skills(parent: QWidget, document: Document) -> None:
    SkillsDialog(
        parent, lambda names: document.edit("Add skills", edits.add_skills(document.project, names))
    ).open()


def paste(parent: QWidget, document: Document, grid: TickGrid | None = None) -> None:
    """Bare ticks go where the selection is. Anything else is read as a whole skill map."""
    text = QGuiApplication.clipboard().text()
    block = pasted_ticks(text)
    if block is None or grid is None:
        open_pasted_map(parent, document, text)
    else:
        apply(document, "Paste ticks", lambda project: paste_ticks(project, block, grid.selected_cells()))


class Editor(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.grid = document, TickGrid()
        grid = self.grid
        self.menu = QMenu(self)
        self.add = self._action("Add…", "Add skills", partial(ask_for_skills, self, document), "Ins")
        self.rename = self._action("Rename…", "Rename the selected skill", self._rename, "F2")
        self.describe = self._action("Describe…", "Say in words what each skill is", self._describe, "Ctrl+D")
        self.merge = self._action("Merge…", "Join the selected skills into one", self._merge, "Ctrl+M")
        self.drop = self._action("Drop", "Remove the selected skills", self._drop, "Ctrl+-")
        self.left = self._action("Move left", "Reorder the skills", partial(self._move, -1), "Alt+Left")
        self.right = self._action("Move right", "Reorder the skills", partial(self._move, 1), "Alt+Right")
        self.menu.addSeparator()
        self.leave_out = self._action(
            "Leave out", "A left-out item keeps its ticks, but takes no part", self._leave_out, "Ctrl+L"
        )
        for_skills = map(
            action_button,
            (self.add, self.rename, self.describe, self.merge, self.drop, self.left, self.right),
        )
        for_items = row(label("Items:", wrap=False), action_button(self.leave_out), spacing=4)
        tools = row(row(label("Skills:", wrap=False), *for_skills, spacing=4), for_items, STRETCH, spacing=14)
        self.setLayout(column(tools, grid, ElidedLabel(HINT, "muted"), spacing=6))

        document.changed.connect(self._show_descriptions)
        self._show_descriptions()
        grid.toggle_asked.connect(self._toggle)
        grid.set_asked.connect(self._set)
        grid.copy_asked.connect(self._copy)
        grid.paste_asked.connect(partial(paste, self, document, grid))
        grid.header.sectionDoubleClicked.connect(lambda: self.rename.trigger())
        grid.selectionModel().selectionChanged.connect(self.enable_actions)
        for part in (grid, grid.header, grid.verticalHeader()):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(partial(self._show_menu, part))

    def _action(self, text: str, tip: str, act: Callable[[], object], keys: str) -> QAction:
        action = self.menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(f"{tip} ({keys})")
        action.triggered.connect(lambda: act())
        self.addAction(action)
        return action

    def enable_actions(self) -> None:
        skills, items = self.grid.selected_skills(), self.grid.selected_items()
        self.rename.setEnabled(len(skills) == 1)
        self.describe.setEnabled(bool(self.grid.ticks.q.skills))
        self.merge.setEnabled(len(skills) > 1)
        self.drop.setEnabled(bool(skills))
        self.left.setEnabled(bool(skills) and skills[0] > 0)
        self.right.setEnabled(bool(skills) and skills[0] + len(skills) < len(self.grid.ticks.q.skills))
        self.leave_out.setEnabled(bool(items))
        self.leave_out.setText("Put back" if items and self._all_left_out() else "Leave out")

    def _show_menu(self, part: QWidget, point: QPoint) -> None:
        grid = self.grid
        skill, item = grid.columnAt(point.x()) - FIRST_SKILL, grid.rowAt(point.y())
        if part is grid.header and skill >= 0 and skill not in grid.selected_skills():
            grid.point_at([], [skill])
        elif part is grid.verticalHeader() and item >= 0 and item not in grid.selected_items():
            grid.point_at([item], [])
        self.menu.popup((grid.viewport() if part is grid else part).mapToGlobal(point))

    def _toggle(self) -> None:
        apply(self.document, "Change ticks", partial(edits.toggle_ticks, cells=self.grid.selected_cells()))

    def _set(self, ticked: bool) -> None:
        change = partial(edits.set_ticks, cells=self.grid.selected_cells(), values=ticked)
        apply(self.document, "Change ticks", change)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(copied_text(self.grid.ticks.q.ticks, self.grid.selected_cells()))

    def _rename(self) -> None:
        self._ask_name("Rename", "The skill's new name:")

    def _describe(self) -> None:
        first = next(iter(self.grid.selected_skills()), 0)
        DescriptionsDialog(self, self.document, self.grid.ticks.q.skills, first).open()

    def _show_descriptions(self) -> None:
        descriptions = descriptions_of(self.document.project)
        if descriptions != self.grid.ticks.descriptions:
            self.grid.describe_skills(descriptions)

    def _merge(self) -> None:
        names = listed([f"“{self.grid.ticks.q.skills[skill]}”" for skill in self.grid.selected_skills()])
        self._ask_name("Merge", f"{names} become one skill, with all of their items. Its name:")

    def _ask_name(self, action: str, prompt: str) -> None:
        skills, asked_of = self.grid.selected_skills(), self.document.project.q

        def use(name: str) -> None:
            if self.document.project.q is not asked_of:
                raise InputError("The Q-matrix has changed meanwhile. Cancel, and choose the skills again.")
            merged = edits.merge_skills(self.document.project, skills, name)
            self.document.edit(f"{action} {'skills' if skills[1:] else 'skill'}", merged)
            self.grid.point_at([], skills[:1])

        NameDialog(self, action, prompt, self.grid.ticks.q.skills[skills[0]], use).open()

    def _drop(self) -> None:
        skills = self.grid.selected_skills()
        apply(
            self.document, f"Drop {counted(len(skills), 'skill')}", partial(edits.drop_skills, skills=skills)
        )

    def _move(self, step: int) -> None:
        skills = self.grid.selected_skills()
        to = skills[0] + step
        apply(self.document, "Reorder skills", partial(edits.move_skills, skills=skills, to=to))
        self.grid.point_at([], range(to, to + len(skills)))

    def _all_left_out(self) -> bool:
        return all(map(self.grid.ticks.is_left_out, self.grid.selected_items()))

    def _leave_out(self) -> None:
        items, leaving = self.grid.selected_items(), not self._all_left_out()
        title = f"{'Leave out' if leaving else 'Put back'} {counted(len(items), 'item')}"
        apply(self.document, title, partial(edits.leave_out, items=items, is_left_out=leaving))


def action_button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    action.setIconText(action.text() if action.text().endswith("…") else "")
    return button
