"""Levels on paper, each with a shade and a shape."""

from collections import defaultdict

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from engine.model.levels import Level
from engine.tables.level_marks import PAPER_FILLS
from gui.pdf.canvas import FINE, INK, MUTED, WHITE, Canvas

PENS = {Level.MASTERED: "#2f6ba0", Level.NO_EVIDENCE: MUTED}
# Strokes in points about the cell's centre. They are drawn, since a PC's fonts may not have these signs.
Strokes = list[list[tuple[float, float]]]
STROKES: dict[Level, Strokes] = {
    Level.NOT_YET: [[(-2, -2), (2, 2)], [(-2, 2), (2, -2)]],
    Level.PARTLY: [[(-2.5, 2), (0, -2.3), (2.5, 2), (-2.5, 2)]],
    Level.MASTERED: [[(-2.4, 0.2), (-0.8, 2), (2.4, -2.2)]],
    Level.NO_EVIDENCE: [[(-1.8, 0), (1.8, 0)]],
}
QUESTION_MARK: Strokes = [
    [(-1.7, -1.5), (-1.2, -2.6), (0, -3), (1.2, -2.6), (1.7, -1.6), (1.2, -0.6), (0, 0.3), (0, 1.1)],
    [(0, 2.8), (0, 3)],
]
GAP = 0.4


def sign(level: int, check: bool) -> QPainterPath:
    path = QPainterPath()
    doubtful = level == Level.UNCLEAR or (check and level != Level.NO_EVIDENCE)
    for (x, y), *rest in QUESTION_MARK if doubtful else STROKES[Level(level)]:
        path.moveTo(x * FINE, y * FINE)
        for x, y in rest:
            path.lineTo(x * FINE, y * FINE)
    return path


class Cells:
    """Gathers coloured cells and draws those of one kind together, for speed and a smaller file."""

    def __init__(self) -> None:
        self._boxes: dict[tuple[int, bool], list[QRectF]] = defaultdict(list)

    def add(self, x: float, y: float, width: float, height: float, level: int, check: bool) -> None:
        self._boxes[level, check].append(
            QRectF((x + GAP) * FINE, (y + GAP) * FINE, (width - 2 * GAP) * FINE, (height - 2 * GAP) * FINE)
        )

    def draw(self, canvas: Canvas) -> None:
        painter = canvas.painter
        for (level, check), boxes in self._boxes.items():
            shape, fills, signs = sign(level, check), QPainterPath(), QPainterPath()
            for box in boxes:
                fills.addRect(box)
                signs.addPath(shape.translated(box.center()))
            painter.fillPath(fills, QColor(PAPER_FILLS[level]))
            if check and level <= Level.PARTLY:
                # On a dark cell a small question mark would pass for a cross.
                discs = QPainterPath()
                for box in boxes:
                    discs.addEllipse(box.center(), 3.6 * FINE, 4.7 * FINE)
                painter.fillPath(discs, QColor(WHITE))
            colour = INK if check and level == Level.MASTERED else PENS.get(Level(level), INK)
            pen = QPen(QColor(colour), FINE * (0.8 if level == Level.MASTERED and not check else 1.1))
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(signs, pen)
