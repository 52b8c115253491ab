"""A button that opens a list of skills to tick."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidgetAction

from engine.common.words import counted
from gui.widgets.basics import STRETCH, button, column, panel, row, tooltip

TICKED, UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class SkillPicker(QPushButton):
    """No ticks means every skill. The choice is reported once, when the list closes."""

    chosen = Signal(object)

    def __init__(self, purpose: str) -> None:
        super().__init__()
        self.purpose = purpose
        self.skills: tuple[str, ...] = ()
        self.ticked: tuple[str, ...] = ()
        self.list = QListWidget()
        self.list.setAccessibleName(purpose)
        self.list.setFixedSize(340, 260)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._toggle)
        self.list.itemActivated.connect(lambda: self.menu().close())
        self.list.itemPressed.connect(self._note_state)
        self._state_at_press = UNTICKED
        menu = QMenu(self)
        content = QWidgetAction(menu)
        buttons = row(button("Use all skills", self._use_all), STRETCH, button("Done", menu.close, "primary"))
        content.setDefaultWidget(panel(column(self.list, buttons, margin=8)))
        menu.addAction(content)
        menu.aboutToShow.connect(self._fill)
        menu.aboutToHide.connect(self._report)
        self.setMenu(menu)

    def show_skills(self, skills: tuple[str, ...], ticked: tuple[str, ...]) -> None:
        self.skills, self.ticked = skills, ticked
        self.setText(f"{self.purpose}: {counted(len(ticked), 'skill') if ticked else 'all skills'}")

    def _fill(self) -> None:
        self.list.clear()
        for skill in self.skills:
            entry = QListWidgetItem(skill, self.list)
            entry.setToolTip(tooltip(skill))
            entry.setCheckState(TICKED if skill in self.ticked else UNTICKED)
        self.list.setFocus()

    def _note_state(self, entry: QListWidgetItem) -> None:
        self._state_at_press = entry.checkState()

    def _toggle(self, entry: QListWidgetItem) -> None:
        """Qt ticks only on a click in the box itself; a click on the name should too."""
        entry.setCheckState(UNTICKED if self._state_at_press == TICKED else TICKED)

    def _use_all(self) -> None:
        self.list.clear()
        self.menu().close()

    def _report(self) -> None:
        entries = (self.list.item(place) for place in range(self.list.count()))
        ticked = tuple(entry.text() for entry in entries if entry.checkState() == TICKED)
        if ticked != self.ticked:
            self.chosen.emit(ticked)
