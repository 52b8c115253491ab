"""The skills' names, under a strip for each skill's problem. It is always there, so rows never jump."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QTableView

from gui.tabs.qmatrix.grid_model import FIRST_SKILL, GridModel, sign
from gui.widgets import theme
from gui.widgets.skill_header import SkillHeader


class GridHeader(SkillHeader):
    def __init__(self, table: QTableView, ticks: GridModel) -> None:
        super().__init__(table)
        self.ticks, self.first_skill = ticks, FIRST_SKILL

    @property
    def strip_height(self) -> int:
        return self.fontMetrics().height() + 4

    def share_out(self, room: int) -> None:
        super().share_out(room)
        self.setFixedHeight(self.minimumHeight() + self.strip_height)
        self.table.updateGeometries()

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        super().paintSection(painter, rect.adjusted(0, self.strip_height, 0, 0), section)
        strip = QRect(rect.x(), rect.y(), rect.width(), self.strip_height)
        painter.save()
        painter.fillRect(strip, theme.paper())
        if findings := self.ticks.skill_findings.get(section - FIRST_SKILL):
            text = f"{sign(findings)} {findings[0].label}"
            has_room = self.fontMetrics().horizontalAdvance(text) < strip.width()
            painter.setPen(theme.warning() if findings[0].is_serious else theme.muted())
            painter.drawText(strip, Qt.AlignmentFlag.AlignCenter, text if has_room else sign(findings))
        painter.restore()
