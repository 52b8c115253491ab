"""The skills as boxes, with an arrow from each to those that need it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QWidget

from engine.model.levels import Level
from engine.model.skill_graph import Link, graph_of, places_on_map
from engine.qmatrix.descriptions import in_full, in_short
from gui.plots.pictures import descriptions_around, offer_picture
from gui.widgets import theme
from gui.widgets.basics import literal, tooltip
from gui.widgets.slides import Key, Slide, draw_widget

NARROWEST, WIDEST = 118, 200
MARGIN, GAP_ACROSS, GAP_DOWN, PADDING, ARROW = 12, 44, 14, 5, 7


class Standing(NamedTuple):
    words: str
    share: float | None = None  # of students who have the skill


class SkillBox(QAbstractButton):
    def __init__(self, parent: QWidget, skill: str) -> None:
        super().__init__(parent)
        self.skill, self.standing = skill, Standing("")
        self.setText(literal(skill))
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_standing(self, standing: Standing) -> None:
        self.standing = standing
        self.setToolTip(
            tooltip(f"{in_full(self.skill, descriptions_around(self))}\n{standing.words}".strip())
        )
        self.setAccessibleDescription(standing.words)

    def paintEvent(self, event: QPaintEvent) -> None:
        words, share = self.standing
        fill = theme.blend(theme.paper(), theme.level_colour(Level.MASTERED), share or 0)
        edge = QPen(theme.accent(), 3) if self.isChecked() else QPen(theme.muted(), 1)
        if self.hasFocus() and not self.isChecked():
            edge = QPen(theme.text(), 1.5, Qt.PenStyle.DashLine)
        area = QRectF(self.rect()).adjusted(PADDING, PADDING, -PADDING, -PADDING)
        metrics, centred = self.fontMetrics(), Qt.AlignmentFlag.AlignHCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(edge)
            painter.setBrush(fill)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6)
            painter.setPen(theme.text())
            painter.drawText(area, centred | Qt.AlignmentFlag.AlignBottom, words)
            area.setBottom(area.bottom() - metrics.height() * bool(words))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self._in_two_lines(int(area.width())))

    def _in_two_lines(self, width: int) -> str:
        metrics, words = self.fontMetrics(), in_short(self.skill, descriptions_around(self)).split()
        fitting = sum(metrics.horizontalAdvance(" ".join(words[: n + 1])) <= width for n in range(len(words)))
        lines = " ".join(words[: max(fitting, 1)]), " ".join(words[max(fitting, 1) :])
        return "\n".join(
            metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in lines if line
        )


class Arrows(QWidget):
    """What the boxes stand on."""

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, SkillBox] = {}
        self.links: Sequence[Link] = ()
        self.contradicted: set[Link] = set()
        self.current: Link | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.paper())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for link in self.links:
                self._draw(painter, link)

    def _draw(self, painter: QPainter, link: Link) -> None:
        later, first = (QRectF(self.boxes[skill].geometry()) for skill in link)
        start, end = QPointF(first.right(), first.center().y()), QPointF(later.left(), later.center().y())
        is_wrong, bend = link in self.contradicted, QPointF(GAP_ACROSS / 2, 0)
        colour = theme.warning() if is_wrong else theme.accent() if link == self.current else theme.muted()
        path = QPainterPath(start)
        if end.x() - start.x() > 2 * GAP_ACROSS:
            # It passes other columns in the gap between two rows, and not behind their boxes.
            lane = later.top() - GAP_DOWN / 2 if start.y() < end.y() else later.bottom() + GAP_DOWN / 2
            entry = QPointF(start.x() + GAP_ACROSS, lane)
            path.cubicTo(start + bend, entry - bend, entry)
            path.lineTo(start := QPointF(end.x() - GAP_ACROSS, lane))
        path.cubicTo(start + bend, end - bend, end - QPointF(ARROW, 0))
        style = Qt.PenStyle.DashLine if is_wrong else Qt.PenStyle.SolidLine
        painter.strokePath(path, QPen(colour, 3 if link == self.current else 1.6, style))
        painter.setPen(colour)
        painter.setBrush(colour)
        painter.drawPolygon([end, end - QPointF(ARROW, ARROW / 1.6), end - QPointF(ARROW, -ARROW / 1.6)])


class SkillMapView(QScrollArea):
    """A click picks a skill, and a second click names the one that it needs first."""

    paired = Signal(str, str)
    picked_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Map of the prerequisites")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.arrows, self.picked = Arrows(), ""
        self.setWidget(self.arrows)
        self.setProperty("unfiltered", True)
        offer_picture(self)

    def slide(self) -> Slide:
        key: Key = [
            (theme.level_colour(Level.MASTERED), "the deeper, the more students have the skill"),
            (None, "An arrow leads to a skill that needs this one first"),
            *[(theme.warning(), "contradicted by the answers")] * bool(self.arrows.contradicted),
        ]
        return Slide(
            self.accessibleName(), key, partial(draw_widget, self.arrows, self.arrows.childrenRect())
        )

    def show_skills(self, standings: Mapping[str, Standing], links: Sequence[Link]) -> None:
        boxes = self.arrows.boxes
        for skill in boxes.keys() - standings.keys():
            boxes[skill].hide()
            boxes.pop(skill).deleteLater()
        for skill, standing in standings.items():
            boxes[skill] = boxes.pop(skill) if skill in boxes else self._new_box(skill)  # in the given order
            boxes[skill].show_standing(standing)
        self.arrows.links = links
        self.pick(self.picked if self.picked in boxes else "")
        self._arrange()

    def pick(self, skill: str) -> None:
        self.picked = skill
        for name, box in self.arrows.boxes.items():
            box.setChecked(name == skill)
        self.picked_changed.emit()

    def _new_box(self, skill: str) -> SkillBox:
        box = SkillBox(self.arrows, skill)
        box.clicked.connect(lambda: self._click(skill))
        box.show()
        return box

    def _click(self, skill: str) -> None:
        picked = self.picked
        self.pick("" if picked else skill)
        if picked and picked != skill:
            self.paired.emit(picked, skill)

    def _arrange(self) -> None:
        """The skills with no arrow fill the rows below the others."""
        boxes, room = self.arrows.boxes, self.maximumViewportSize()
        across = room.width() - self.verticalScrollBar().sizeHint().width() - 2 * MARGIN + GAP_ACROSS
        places = places_on_map(graph_of(self.arrows.links))
        columns, rows = (max((place[axis] + 1 for place in places.values()), default=0) for axis in (0, 1))
        width = max(NARROWEST, min(WIDEST, across // max(columns, 5) - GAP_ACROSS))
        height = 3 * self.fontMetrics().height() + 2 * PADDING
        fitting = max(1, across // (width + GAP_ACROSS))
        for number, skill in enumerate([skill for skill in boxes if skill not in places]):
            places[skill] = number % fitting, rows + number // fitting
        for skill, (column, row) in places.items():
            left, top = MARGIN + column * (width + GAP_ACROSS), MARGIN + row * (height + GAP_DOWN)
            boxes[skill].setGeometry(left, top, width, height)
        used = self.arrows.childrenRect()
        self.arrows.setMinimumSize(used.right() + MARGIN, used.bottom() + MARGIN)
        self.setWidgetResizable(True)
        self.arrows.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def event(self, event: QEvent) -> bool:
        """While a skill is picked, Esc is not the window's shortcut."""
        if not (isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.picked):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.pick("")
        event.accept()
        return True
