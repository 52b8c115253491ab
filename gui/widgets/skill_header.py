"""A table header for skill names: wrapped where columns are wide, and on their side where narrow."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionHeader, QTableView

from gui.widgets import theme

MOST_LINES = 4
PADDING = 4
NARROWEST, WIDEST = 28, 150
UPRIGHT_FROM = 64
LONGEST_ON_SIDE = 130


class SkillHeader(QHeaderView):
    """The columns from `first_skill` on are skills. `share_out` gives them the room that is left."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self.table = table
        self.first_skill = 0
        self.narrowest = NARROWEST
        self._on_side = False
        self.setMinimumSectionSize(NARROWEST)
        self.setSectionsClickable(True)
        table.setHorizontalHeader(self)

    def share_out(self, room: int) -> None:
        skills = range(self.first_skill, self.count())
        width = max(self.narrowest, min(WIDEST, room // max(len(skills), 1)))
        widest_name = max((self.fontMetrics().horizontalAdvance(self._title(k)) for k in skills), default=0)
        self._on_side = width < min(UPRIGHT_FROM, widest_name + 2 * PADDING)
        for section, fitted in zip(skills, self._widths(skills, width), strict=True):
            self.resizeSection(section, fitted)
        lines = max((len(self._lines(section)) for section in range(self.count())), default=1)
        height = min(widest_name, LONGEST_ON_SIDE) if self._on_side else lines * self.fontMetrics().height()
        self.setFixedHeight(max(height, self.fontMetrics().height()) + 3 * PADDING)
        self.table.updateGeometries()

    def _widths(self, skills: range, width: int) -> list[int]:
        """Even, unless a long word would be cut: then it takes room from the columns that can spare it."""
        needs = [] if self._on_side else [self._longest_word(section) + 2 * PADDING for section in skills]
        widths, room = [width] * len(skills), width * len(skills)
        if max(needs, default=0) > width:
            # The least demanding go first, so that what they leave goes to the others.
            for served, place in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
                spare = max(0, room - sum(sorted(needs)[served:])) // (len(needs) - served)
                widths[place] = max(NARROWEST, min(needs[place] + spare, room // (len(needs) - served)))
                room -= widths[place]
        return widths

    def _longest_word(self, section: int) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, self._title(section).split()), default=0) + 1

    def sectionSizeFromContents(self, section: int) -> QSize:
        return QSize(self.sectionSize(section), self.minimumHeight())

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        background = QStyleOptionHeader()
        self.initStyleOption(background)
        background.rect = rect
        self.style().drawControl(QStyle.ControlElement.CE_HeaderSection, background, painter, self)
        painter.save()
        is_sorted = self.isSortIndicatorShown() and self.sortIndicatorSection() == section
        painter.setPen(theme.accent() if is_sorted else theme.text())
        if is_sorted:
            ascending = self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            painter.fillRect(
                rect.x(), rect.top() if ascending else rect.bottom() - 2, rect.width(), 3, theme.accent()
            )
        area = rect.adjusted(PADDING, PADDING, -PADDING, -PADDING)
        is_skill = section >= self.first_skill
        if is_skill and self._on_side:
            painter.translate(rect.left(), area.bottom())
            painter.rotate(-90)
            lines = self._wrap(
                self._title(section), area.height(), rect.width() // self.fontMetrics().height()
            )
            painter.drawText(
                QRect(0, 0, area.height(), rect.width()), Qt.AlignmentFlag.AlignVCenter, "\n".join(lines)
            )
        else:
            across = Qt.AlignmentFlag.AlignHCenter if is_skill else Qt.AlignmentFlag.AlignLeft
            painter.drawText(area, across | Qt.AlignmentFlag.AlignBottom, "\n".join(self._lines(section)))
        painter.restore()

    def _title(self, section: int) -> str:
        title = " ".join(str(self.model().headerData(section, self.orientation()) or "").split())
        # Standards' codes differ only at the end, so they may break after any dot.
        return title.replace(".", ".\N{ZERO WIDTH SPACE}")

    def _lines(self, section: int) -> list[str]:
        most = MOST_LINES if section >= self.first_skill else 1
        return self._wrap(self._title(section), self.sectionSize(section) - 2 * PADDING, most)

    def _wrap(self, title: str, width: int, most_lines: int) -> list[str]:
        layout, option = QTextLayout(title, self.font()), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WordWrap)
        layout.setTextOption(option)
        layout.beginLayout()
        starts = [0]
        while len(starts) < most_lines and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            starts.append(line.textStart() + line.textLength())
        layout.endLayout()
        pieces = [title[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]
        return [
            self.fontMetrics().elidedText(piece, Qt.TextElideMode.ElideRight, width)
            for piece in pieces
            if piece
        ]
