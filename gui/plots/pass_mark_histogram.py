"""A histogram whose bars are stacked by level, and whose one line is the skill's pass mark."""

from itertools import pairwise

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.common.words import counted
from engine.methods.subspace.bands import POINT, Band, bands_between, steps_to_reach, whole_percent
from engine.methods.subspace.cuts import SkillCuts
from engine.methods.subspace.wording import bar_words, marks_words, percent
from engine.model.levels import LEVEL_WORDS
from engine.tables.level_histograms import STACKED, LevelStacks, MarkedSkill
from engine.tables.level_marks import LEVEL_MARKS
from gui.plots import histogram_scale as scale
from gui.plots.histogram_editing import EditableHistogram
from gui.plots.histogram_labels import Labels, band_colour
from gui.widgets import theme


class PassMarkLabels(Labels):
    """The counts above the bars are those of the levels, which no line parts."""

    def band_boxes(self) -> list[QRectF]:
        area, count = self.plot.box.geometry(), len(self.plot.bands)
        edges = [area.left() + area.width() * place / count for place in range(count + 1)]
        return [QRectF(a, self.bands_top, b - a, self.bands_height) for a, b in pairwise(edges)]

    def headroom(self) -> float:
        return 2.2 * self.line if self.large else 0.6 * self.line

    def tint_bands(self, painter: QPainter) -> None:
        area, [x] = self.plot.box.geometry(), self.line_xs()
        painter.fillRect(area.adjusted(x - area.left(), 0, 0, 0), theme.blend(self.paper, self.ink, 0.05))

    def band_tally(self, band: Band) -> list[str]:
        if band.level is None or self.large:
            return super().band_tally(band)
        mark, is_few = LEVEL_MARKS[band.level], self.plot.cuts.histogram.distribution.students < 1000
        return [f"{mark} {band.students}" if is_few else f"{mark} {band.share:.0%}"]

    def band_names(self, band: Band) -> list[str]:
        if band.level is None:
            return super().band_names(band)
        return [f"{LEVEL_MARKS[band.level]} {LEVEL_WORDS[band.level].capitalize()}"]

    def handle_label(self, cutpoint: float) -> str:
        return percent(cutpoint)


class PassMarkHistogram(EditableHistogram):
    labels_type = PassMarkLabels

    @property
    def stacks(self) -> LevelStacks | None:
        return self.cuts.stacks if isinstance(self.cuts, MarkedSkill) else None

    def caption(self) -> str:
        [mark] = self.cuts.cutpoints
        words = f"{'Its own pass mark' if self.cuts.by_hand else 'Pass mark'} {percent(mark)}"
        if not self.distribution.students:
            return "Nobody has a score"
        if not self.distribution.in_marks:
            return words
        least = marks_words(self.distribution, steps_to_reach(self.distribution, mark))
        return f"{words} ({least} of {self.distribution.marks.points:g} points)"

    def bands_and_places(self, cuts: SkillCuts) -> tuple[list[Band], list[float]]:
        bands = self.stacks.tallies if self.stacks else bands_between(self.distribution, ())
        return bands, list(cuts.cutpoints)

    def band_words(self, band: Band) -> str:
        name = "With a score" if band.level is None else LEVEL_WORDS[band.level].capitalize()
        return f"{name}: {counted(band.students, 'student')} ({band.share:.0%})"

    def bar_words(self, bar: int) -> str:
        stacked = zip(STACKED, self.stacks.counts, strict=True) if self.stacks else ()
        levels = ", ".join(
            f"{counts[bar]:,} {LEVEL_WORDS[level]}" for level, counts in stacked if counts[bar]
        )
        return f"{bar_words(self.cuts.histogram, bar)}\n{levels}".strip()

    def line_words(self, line: int) -> str:
        return f"{self.caption()}. Drag to move it."

    def draw_bars(self) -> None:
        histogram, stacks = self.cuts.histogram, self.stacks
        layers = [(band_colour(self.bands[0]), histogram.counts)]
        if stacks:
            layers = list(zip(map(theme.level_colour, STACKED), stacks.counts, strict=True))
        pieces = []
        for bar, (left, right) in enumerate(scale.bar_spans(histogram)):
            foot = 0
            for colour, counts in layers:
                if counts[bar]:
                    pieces.append((left, right, foot, counts[bar], pg.mkBrush(colour)))
                    foot += counts[bar]
        self.show_pieces(pieces)

    def band_at(self, point: QPointF) -> int | None:
        return None if self.box.geometry().contains(point) else super().band_at(point)

    def pick_band(self, band: int) -> None:
        if (level := self.bands[band].level) is not None:
            self.level_picked.emit(self.cuts.skill, level)

    def cutpoint_at(self, score: float, start: float) -> float:
        """An estimate can fall between two possible scores, so every percentage counts."""
        return whole_percent(score)

    def nudge(self, direction: int, gesture: object) -> None:
        self.move_active(whole_percent(self.cuts.cutpoints[0] + direction * POINT), gesture)

    def add(self, cutpoint: float | None) -> None:
        """A skill has one pass mark."""

    def delete_active(self) -> None:
        """A skill has one pass mark."""
