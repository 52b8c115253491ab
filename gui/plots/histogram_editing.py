"""A histogram that answers the mouse and the keys. It asks for changes, and makes none itself."""

from bisect import bisect
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from engine.methods.subspace.bands import Cutpoints, divide_alike, nudged, snapped, spare_cutpoint
from engine.methods.subspace.cuts import SkillCuts
from engine.methods.subspace.histograms import Distribution
from engine.methods.subspace.wording import bar_words, range_words
from gui.plots import histogram_scale as scale
from gui.plots.histogram import HistogramPlot
from gui.widgets.basics import tooltip

GRIP = 7  # pixels on either side of a line
LEFT_BUTTON = Qt.MouseButton.LeftButton


@dataclass
class Drag:
    start: float  # the cutpoint before the drag
    others: Cutpoints
    grip: float  # pixels from the pointer to the line
    cutpoint: float


class EditableHistogram(HistogramPlot):
    pressed = Signal(str)  # every signal begins with the skill
    previewed = Signal(str, object, int)  # the cutpoints during a drag, and which one is held
    edited = Signal(str, object, str, object)  # the new cutpoints, what was done, and the gesture
    picked = Signal(str, object, int)  # a bar or band: the scores that part them, and its index
    unpicked = Signal(str)  # the last click was only the first half of a double click
    level_picked = Signal(str, int)  # where the counts are those of levels, and not of bands
    released = Signal()  # a drag ended, whether or not the line moved
    active_changed = Signal()

    def __init__(self, large: bool) -> None:
        super().__init__(large)
        self._drag: Drag | None = None
        self._click: QPointF | None = None
        self._just_picked = False
        self._nudging = object()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if large else Qt.FocusPolicy.NoFocus)

    @property
    def distribution(self) -> Distribution:
        return self.cuts.histogram.distribution

    def show_cuts(self, cuts: SkillCuts) -> None:
        """A drag goes on while only the counts change."""
        was = self.given
        if was is None or (cuts.histogram, cuts.cutpoints) != (was.histogram, was.cutpoints):
            self._drag = self._click = None
        super().show_cuts(cuts)
        if self._drag:
            self.preview(tuple(sorted({self._drag.cutpoint, *self._drag.others})))

    def activate(self, index: int) -> None:
        self.active = index
        self.viewport().update()
        self.active_changed.emit()

    def add(self, cutpoint: float | None) -> None:
        present = self.cuts.cutpoints
        if cutpoint and not any(divide_alike(self.distribution, cutpoint, other) for other in present):
            self._ask_for(cutpoint, present, "Add a cutpoint")

    def add_anywhere(self) -> None:
        self.add(spare_cutpoint(self.distribution, self.cuts.cutpoints))

    def move_active(self, cutpoint: float, gesture: object = None) -> None:
        """Refuses another cutpoint's place, which would swallow that one."""
        if self.cuts.cutpoints and cutpoint not in self.cuts.cutpoints:
            self._ask_for(cutpoint, self._others(), "Move a cutpoint", gesture)

    def delete_active(self) -> None:
        if self.cuts.cutpoints:
            self.edited.emit(self.cuts.skill, self._others(), "Delete a cutpoint", None)

    def _others(self) -> Cutpoints:
        return self.cuts.cutpoints[: self.active] + self.cuts.cutpoints[self.active + 1 :]

    def _ask_for(self, cutpoint: float, others: Cutpoints, action: str, gesture: object = None) -> None:
        cutpoints = tuple(sorted({cutpoint, *others}))
        self.edited.emit(self.cuts.skill, cutpoints, action, gesture)
        self.activate(cutpoints.index(cutpoint))

    def _line_at(self, point: QPointF) -> int | None:
        for index, handle in enumerate(self.labels.handles()):
            if handle.contains(point):
                return index
        gaps = [abs(x - point.x()) for x in self.labels.line_xs()]
        if gaps and min(gaps) <= GRIP and point.y() >= self.box.geometry().top():
            return gaps.index(min(gaps))
        return None

    def _bar_at(self, point: QPointF) -> int | None:
        histogram, score = self.cuts.histogram, self.score_at(point.x())
        for bar, (left, right) in enumerate(scale.bar_spans(histogram)):
            count = histogram.counts[bar]
            if count and left <= score <= right and self.y_of(count) - GRIP <= point.y() <= self.y_of(0):
                return bar
        return None

    def band_at(self, point: QPointF) -> int | None:
        if self.box.geometry().contains(point):
            return bisect(self.places, self.score_at(point.x()))
        return next((band for band, box in enumerate(self.labels.band_boxes()) if box.contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != LEFT_BUTTON:
            return
        point, self._just_picked = event.position(), False
        line, was_enlarged = self._line_at(point), self.large or self.border > 1
        self.pressed.emit(self.cuts.skill)
        if line is None:
            self._click = point if was_enlarged else None
            return
        self.activate(line)
        cutpoint = self.cuts.cutpoints[line]
        self._drag = Drag(cutpoint, self._others(), self.x_of(self.places[line]) - point.x(), cutpoint)
        self.previewed.emit(self.cuts.skill, self.cuts.cutpoints, line)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag_to(self._drag, event.position().x() + self._drag.grip)
        elif self._line_at(event.position()) is not None:
            self.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        else:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def _drag_to(self, drag: Drag, x: float) -> None:
        score = min(max(self.score_at(x), 0), 1)
        drag.cutpoint = self.cutpoint_at(score, drag.start)
        cutpoints = tuple(sorted({drag.cutpoint, *drag.others}))
        self.active = cutpoints.index(drag.cutpoint)
        self.preview(cutpoints)
        if drag.cutpoint not in drag.others:
            # The line follows the pointer smoothly, and settles between two marks when it is let go.
            self.lines[self.active].setValue(score)
        self.previewed.emit(self.cuts.skill, cutpoints, self.active)

    def cutpoint_at(self, score: float, start: float) -> float:
        """For a line that was dragged from `start` to `score`."""
        cutpoint = snapped(self.distribution, score)
        return start if divide_alike(self.distribution, cutpoint, start) else cutpoint

    def pick_band(self, band: int) -> None:
        self.picked.emit(self.cuts.skill, self.cuts.cutpoints, band)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != LEFT_BUTTON:
            return
        drag, click, self._drag, self._click = self._drag, self._click, None, None
        if drag:
            self.draw(self.cuts)
            if drag.cutpoint != drag.start:
                self._ask_for(drag.cutpoint, drag.others, "Move a cutpoint")
            self.released.emit()
        elif click and (event.position() - click).manhattanLength() < QApplication.startDragDistance():
            if (bar := self._bar_at(click)) is not None:
                self.picked.emit(self.cuts.skill, self.cuts.histogram.starts, bar)
            elif (band := self.band_at(click)) is not None:
                self.pick_band(band)
            self._just_picked = self.band_at(click) is not None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._line_at(point) is not None or not self.box.geometry().contains(point):
            self.mousePressEvent(event)
        elif event.button() == LEFT_BUTTON:
            if self._just_picked:
                self.unpicked.emit(self.cuts.skill)
            self.add(snapped(self.distribution, self.score_at(point.x())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cutpoints = event.key(), self.cuts.cutpoints
        if self._drag:
            return
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and cutpoints:
            if not event.isAutoRepeat():
                self._nudging = object()
            self.nudge(1 if key == Qt.Key.Key_Right else -1, self._nudging)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and cutpoints:
            self.activate((self.active + (1 if key == Qt.Key.Key_Up else -1)) % len(cutpoints))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_active()
        elif key in (Qt.Key.Key_Insert, Qt.Key.Key_Plus):
            self.add_anywhere()
        elif 0 <= key - Qt.Key.Key_1 < min(len(self.bands), 9):
            self.pick_band(key - Qt.Key.Key_1)
        else:
            event.ignore()

    def nudge(self, direction: int, gesture: object) -> None:
        """Stops short of a neighbour."""
        cutpoint = nudged(self.distribution, self.cuts.cutpoints[self.active], direction)
        if not any(divide_alike(self.distribution, cutpoint, other) for other in self._others()):
            self.move_active(cutpoint, gesture)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.setAccepted(self._drag is not None)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.words_at(QPointF(event.pos()))), self)
            return True
        return super().viewportEvent(event)

    def words_at(self, point: QPointF) -> str:
        if (line := self._line_at(point)) is not None:
            return self.line_words(line)
        if (bar := self._bar_at(point)) is not None:
            return self.bar_words(bar)
        if (band := self.band_at(point)) is not None:
            return self.band_words(self.bands[band])
        return f"{self.cuts.skill}\n{self.caption()}"

    def line_words(self, line: int) -> str:
        above = range_words(self.distribution, self.cuts.cutpoints[line], None)
        return f"Students with {above} are above this cutpoint. Drag to move it."

    def bar_words(self, bar: int) -> str:
        return bar_words(self.cuts.histogram, bar)
