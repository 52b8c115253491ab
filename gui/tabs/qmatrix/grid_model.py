"""The Q-matrix as a table: a row for each item, a column for its problems, then one for each skill."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from engine.common.words import counted
from engine.model.qmatrix import QMatrix
from engine.qmatrix.checks import Finding
from engine.qmatrix.descriptions import in_full, in_short
from gui.widgets import theme
from gui.widgets.basics import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
FIRST_SKILL = 1
WARNING_SIGN, LIMIT_SIGN = "⚠", "†"


def sign(findings: Sequence[Finding]) -> str:
    return WARNING_SIGN if any(finding.is_serious for finding in findings) else LIMIT_SIGN


class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.q = QMatrix((), (), np.zeros((0, 0), bool))
        self.descriptions: dict[str, str] = {}
        self._item_findings: dict[int, list[Finding]] = {}
        self.skill_findings: dict[int, list[Finding]] = {}

    def show_q(self, q: QMatrix) -> None:
        """The selection and the scroll position stay while the grid keeps its items and skills."""
        if (q.items, q.skills) == (self.q.items, self.q.skills):
            self.q = q
            self._redraw()
        else:
            self.beginResetModel()
            self.q, self._item_findings, self.skill_findings = q, {}, {}
            self.endResetModel()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        self._item_findings, self.skill_findings = defaultdict(list), defaultdict(list)
        for finding in findings:
            for item in finding.items:
                self._item_findings[item].append(finding)
            for skill in finding.skills:
                self.skill_findings[skill].append(finding)
        self._redraw()

    def _redraw(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.q.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return FIRST_SKILL + len(self.q.skills)

    def is_left_out(self, item: int) -> bool:
        return self.q.items[item] in self.q.left_out

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        item, skill = index.row(), index.column() - FIRST_SKILL
        if skill < 0:
            return self._item_status(item, role)
        if role not in (Role.ToolTipRole, Role.AccessibleTextRole):
            return None
        needs = "needs" if self.q.ticks[item, skill] else "does not need"
        text = f"{self.q.items[item]} {needs} {in_full(self.q.skills[skill], self.descriptions)}"
        return tooltip(text) if role == Role.ToolTipRole else text

    def _item_status(self, item: int, role: int) -> object:
        findings = self._item_findings.get(item, [])
        if role == Role.ForegroundRole:
            return theme.muted() if self.is_left_out(item) else theme.warning()
        if role == Role.ToolTipRole:
            return tooltip("\n".join(finding.message for finding in findings))
        if role != Role.DisplayRole:
            return None
        if self.is_left_out(item):
            return "Left out"
        return f"{sign(findings)} {', '.join(finding.label for finding in findings)}" if findings else ""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role == Role.ForegroundRole and orientation is Qt.Orientation.Vertical:
            # The item's name stays in sight when its problem has scrolled away.
            return self._item_status(section, role) if self._item_status(section, Role.DisplayRole) else None
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation is Qt.Orientation.Vertical:
            item = self.q.items[section]
            match = f"\nIn the skill map: {self.q.matches[item]}" if item in self.q.matches else ""
            return " ".join(item.split()) if role == Role.DisplayRole else tooltip(item + match)
        if section < FIRST_SKILL:
            return "Check" if role == Role.DisplayRole else None
        skill = section - FIRST_SKILL
        name, findings = self.q.skills[skill], self.skill_findings.get(skill, [])
        if role == Role.DisplayRole:
            return in_short(name, self.descriptions)
        count = counted(int(self.q.used_ticks[:, skill].sum()), "item")
        return tooltip(
            "\n".join(
                [f"{in_full(name, self.descriptions)} ({count})", *(finding.message for finding in findings)]
            )
        )
