"""How many students went from each level to each other, as ribbons between two stacked bars."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.model.levels import LEVEL_WORDS, Level
from engine.tables.level_marks import LEVEL_MARKS
from gui.plots.pictures import offer_picture
from gui.widgets import theme
from gui.widgets.basics import tooltip
from gui.widgets.slides import Key, Slide

ORDER = (Level.MASTERED, Level.UNCLEAR, Level.PARTLY, Level.NOT_YET)
BAR, MARGIN, LEAST_THICKNESS = 14, 6, 3.0
SLIDE_ZOOM = 1.6
Levels = tuple[Level | None, Level | None]  # before and after; None is any


@dataclass(frozen=True)
class Shape:
    levels: Levels
    count: int
    path: QPainterPath

    @property
    def words(self) -> str:
        return f"{flow_words(self.levels)}: {counted(self.count, 'student')}"


def flow_words(levels: Levels) -> str:
    before, after = (None if level is None else LEVEL_WORDS[level] for level in levels)
    if before and after:
        return f"From {before} to {after}"
    return f"Before: {before}" if before else f"After: {after}"


class FlowPicture(QWidget):
    picked = Signal(object)  # Levels

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Levels before and after")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(300, 200)
        self.flows: Ints = np.zeros((len(Level), len(Level)), int)
        self.titles = "", ""
        self.chosen: Levels = None, None
        self.subject = ""  # the skill and the students, for a slide
        offer_picture(self)

    def show_flows(self, flows: Ints, titles: tuple[str, str], chosen: Levels) -> None:
        self.flows, self.titles, self.chosen = flows, titles, chosen
        self.setAccessibleDescription(". ".join(shape.words for shape in self.shapes()))
        self.update()

    def slide(self) -> Slide:
        def draw(painter: QPainter, area: QRect) -> None:
            copy = FlowPicture()
            copy.show_flows(self.flows, self.titles, (None, None))
            copy.resize(area.size() / SLIDE_ZOOM)
            painter.translate(area.topLeft())
            painter.scale(SLIDE_ZOOM, SLIDE_ZOOM)
            painter.setFont(copy.font())
            copy.draw(painter)
            copy.deleteLater()

        key: Key = [(theme.level_colour(level), f"now {LEVEL_WORDS[level]}") for level in ORDER]
        key.append((None, "A ribbon is as thick as its number of students"))
        return Slide(self.subject or self.accessibleName(), key, draw)

    def shapes(self) -> list[Shape]:
        """The ribbons, thickest first, and then the bars."""
        metrics = self.fontMetrics()
        line, label_room = metrics.height(), metrics.horizontalAdvance("✓ mastered") + 2 * MARGIN
        top, gap = 2.8 * line + MARGIN, 1.6 * line
        room = self.height() - top - line - gap * (len(ORDER) - 1) - LEAST_THICKNESS * len(ORDER)
        sizes = self.flows * max(room, 1) / max(int(self.flows.sum()), 1)
        sizes = np.where(self.flows > 0, np.maximum(sizes, LEAST_THICKNESS), 0)
        lefts, bars, edges = (label_room, self.width() - label_room - BAR), [], []
        for side in (0, 1):
            heights, counts, y = sizes.sum(axis=1 - side), self.flows.sum(axis=1 - side), top
            edges.append(dict[Level, float]())
            for level in (level for level in ORDER if counts[level]):
                path = QPainterPath()
                path.addRect(lefts[side], y, BAR, heights[level])
                bars.append(Shape((None, level) if side else (level, None), int(counts[level]), path))
                edges[side][level], y = y, y + heights[level] + gap
        ribbons = []
        for before, after in ((one, other) for one in ORDER for other in ORDER if self.flows[one, other]):
            start, end = QPointF(lefts[0] + BAR, edges[0][before]), QPointF(lefts[1], edges[1][after])
            size = float(sizes[before, after])
            ribbons.append(Shape((before, after), int(self.flows[before, after]), ribbon(start, end, size)))
            edges[0][before] += size
            edges[1][after] += size
        return sorted(ribbons, key=lambda shape: -shape.count) + bars

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)
            if self.hasFocus() and self.chosen == (None, None):
                painter.setPen(theme.accent())
                painter.drawRect(self.rect())

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_titles(painter)
        for shape in self.shapes():
            before, after = shape.levels
            colour = theme.level_colour((before or 0) if after is None else after)
            if before is None or after is None:
                self._paint_label(painter, shape)
            else:
                colour.setAlpha(110 if before == after else 190)
            painter.fillPath(shape.path, colour)
            if shape.levels == self.chosen:
                painter.strokePath(shape.path, QPen(theme.selected(), 2))

    def _paint_titles(self, painter: QPainter) -> None:
        metrics, half = self.fontMetrics(), self.width() / 2 - MARGIN
        sides = (
            ("Before", 0.0, Qt.AlignmentFlag.AlignLeft),
            ("After", half + 2 * MARGIN, Qt.AlignmentFlag.AlignRight),
        )
        painter.setPen(theme.muted())
        for (word, x, align), title in zip(sides, self.titles, strict=True):
            text = metrics.elidedText(title, Qt.TextElideMode.ElideRight, int(half))
            painter.drawText(QRectF(x, 0, half, 2 * metrics.height() + 2), align, f"{word}\n{text}")

    def _paint_label(self, painter: QPainter, bar: Shape) -> None:
        (before, after), area = bar.levels, bar.path.boundingRect()
        level, line = before if after is None else after, self.fontMetrics().height()
        assert level is not None
        x, width = (0.0, area.left() - MARGIN) if after is None else (area.right() + MARGIN, self.width())
        align = Qt.AlignmentFlag.AlignRight if after is None else Qt.AlignmentFlag.AlignLeft
        painter.setPen(theme.text())
        painter.drawText(
            QRectF(x, area.center().y() - line, width, 2 * line + 2),
            align,
            f"{LEVEL_MARKS[level]} {LEVEL_WORDS[level]}\n{bar.count:,}",
        )

    def shape_at(self, point: QPointF) -> Shape | None:
        """A bar's label counts as the bar."""
        for shape in reversed(self.shapes()):
            before, after = shape.levels
            reach, far = self.fontMetrics().height() * 0.8, self.width()
            area = shape.path.boundingRect().adjusted(
                -far * (after is None), -reach, far * (before is None), reach
            )
            if area.contains(point) if None in shape.levels else shape.path.contains(point):
                return shape
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape = self.shape_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if shape else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(shape.words) if shape else "", self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (shape := self.shape_at(event.position())):
            self.picked.emit(shape.levels)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1}
        parts = [shape.levels for shape in self.shapes()]
        if parts and (key := Qt.Key(event.key())) in step:
            place = parts.index(self.chosen) + step[key] if self.chosen in parts else 0
            self.picked.emit(parts[place % len(parts)])
        else:
            super().keyPressEvent(event)


def ribbon(start: QPointF, end: QPointF, thickness: float) -> QPainterPath:
    middle, down = (start.x() + end.x()) / 2, QPointF(0, thickness)
    bends = QPointF(middle, start.y()), QPointF(middle, end.y())
    path = QPainterPath(start)
    path.cubicTo(*bends, end)
    path.lineTo(end + down)
    path.cubicTo(bends[1] + down, bends[0] + down, start + down)
    path.closeSubpath()
    return path
