"""The scrolling grid of histograms. Only those in sight exist, so 200 skills cost no more than 12."""

from collections.abc import Callable, Sequence
from math import ceil

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from engine.methods.subspace.cuts import SkillCuts
from gui.plots.histogram_editing import EditableHistogram

GAP = 8
MADE_AT_ONCE = 4  # further tiles are made one at a time, so that the window never stalls
# In lines of text.
LEAST_WIDTH, LEAST_HEIGHT, MOST_HEIGHT = 12.5, 8.5, 20


class HistogramGrid(QAbstractScrollArea):
    chosen = Signal(str)  # a skill, by the arrow keys
    tiles_changed = Signal()

    def __init__(self, make_tile: Callable[[], EditableHistogram]) -> None:
        super().__init__()
        self._make_tile = make_tile
        self._cuts: Sequence[SkillCuts] = []
        self._current = 0
        self._columns, self._row_height = 1, 1
        self._spare: list[EditableHistogram] = []
        self.tiles: dict[str, EditableHistogram] = {}  # those in sight, by skill
        self._next_tile = QTimer(self, singleShot=True)
        self._next_tile.timeout.connect(self._add_tile)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.setAccessibleName("Skills. The arrow keys choose the one to enlarge.")

    def show_cuts(self, cuts: Sequence[SkillCuts], current: int) -> None:
        self._cuts, self._current = cuts, current
        self.setAccessibleDescription(cuts[current].skill)
        self._measure()

    def bring_current_into_sight(self) -> None:
        bar, top = self.verticalScrollBar(), self._current // self._columns * self._row_height
        lowest = top + self._row_height - GAP - self.viewport().height()
        bar.setValue(min(max(bar.value(), lowest), top))

    def _measure(self) -> None:
        """Takes the fewest columns that show every skill, or else as many as fit."""
        line, count, height = self.fontMetrics().height(), len(self._cuts), self.viewport().height() + GAP
        most_columns = max(1, int(self.width() / (LEAST_WIDTH * line + GAP)))
        rows_in_sight = max(1, int(height / (LEAST_HEIGHT * line + GAP)))
        self._columns = max(1, min(most_columns, ceil(count / rows_in_sight)))
        rows = max(1, ceil(count / self._columns))
        # Part of a further row shows that there is more below.
        shown = rows if rows <= rows_in_sight else rows_in_sight + 0.2
        self._row_height = max(1, int(min(height / shown, MOST_HEIGHT * line)))
        bar = self.verticalScrollBar()
        bar.setSingleStep(2 * line)
        bar.setPageStep(height)
        bar.setMaximum(max(0, rows * self._row_height - height))
        self._place_tiles()

    def _place_tiles(self) -> None:
        top, columns, viewport = self.verticalScrollBar().value(), self._columns, self.viewport()
        first, last = top // self._row_height, (top + viewport.height()) // self._row_height
        in_sight = range(first * columns, min((last + 1) * columns, len(self._cuts)))
        wanted = {self._cuts[index].skill for index in in_sight}
        self._spare += [self.tiles.pop(skill) for skill in set(self.tiles) - wanted]
        width = (viewport.width() + (0 if self.verticalScrollBar().maximum() else GAP)) // columns
        for index in in_sight:
            cuts, (row, column) = self._cuts[index], divmod(index, columns)
            if cuts.skill not in self.tiles:
                if not self._spare and len(self.tiles) >= MADE_AT_ONCE:
                    self._next_tile.start()
                    continue
                self.tiles[cuts.skill] = self._spare.pop() if self._spare else self._new_tile()
            tile = self.tiles[cuts.skill]
            tile.setGeometry(
                QRect(column * width, row * self._row_height - top, width - GAP, self._row_height - GAP)
            )
            tile.show_cuts(cuts)
            tile.outline(1 if index != self._current else 4 if self.hasFocus() else 2)
            tile.show()
        for tile in self._spare:
            tile.hide()
        self.tiles_changed.emit()

    def _add_tile(self) -> None:
        self._spare.append(self._new_tile())
        self._place_tiles()

    def _new_tile(self) -> EditableHistogram:
        tile = self._make_tile()
        tile.setParent(self.viewport())
        return tile

    def scrollContentsBy(self, across: int, down: int) -> None:
        self._place_tiles()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._place_tiles()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._place_tiles()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        moves: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -self._columns,
            Qt.Key.Key_Down: self._columns,
            Qt.Key.Key_Home: -len(self._cuts),
            Qt.Key.Key_End: len(self._cuts),
        }
        if event.key() not in moves:
            super().keyPressEvent(event)
            return
        index = min(max(self._current + moves[event.key()], 0), len(self._cuts) - 1)
        self.chosen.emit(self._cuts[index].skill)
        self.bring_current_into_sight()
