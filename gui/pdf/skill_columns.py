"""The skill columns of a printed grid: their width, and their names across the top."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import pairwise

from gui.pdf.canvas import ELLIPSIS, Canvas, FigureRow, Style
from gui.pdf.flow import SMALL, SMALL_NOTE, WIDTH, Block, lines_of

MOST_COLUMNS = 28
NARROWEST, WIDEST_SLANTED, WIDEST_LEVEL = 13, 32, 64
LONGEST_SLANT, SLANT = 130, 60
NUMBER = Style(7, bold=True)
NUMBERS_HEIGHT = 11


def panels(skills: int) -> list[range]:
    """More skills than fit across a page are shared evenly between several."""
    width = math.ceil(skills / math.ceil(skills / MOST_COLUMNS))
    return [range(start, min(start + width, skills)) for start in range(0, skills, width)]


class SkillColumns:
    """Starts at `left` and is about `room` wide. Names lie level where they fit, and slant otherwise."""

    def __init__(self, canvas: Canvas, skills: Sequence[str], shown: range, left: float, room: float) -> None:
        self.canvas, self.shown, self.left = canvas, shown, left
        self.names = [skills[k] for k in shown]
        self.cell = max(min(room / len(shown), WIDEST_LEVEL), NARROWEST)
        self.level = all(self._fits_level(name) for name in self.names)
        if not self.level:
            self.cell = min(self.cell, WIDEST_SLANTED)
        self.right = left + self.cell * len(shown)
        # Slanted names lean past the last column, so they stand upright when the page ends there.
        self.angle = SLANT if self.right + LONGEST_SLANT * math.cos(math.radians(SLANT)) <= WIDTH else 90
        if self.level:
            self.labels = [canvas.wrapped(name, SMALL, self.cell - 3) for name in self.names]
            rise = SMALL.leading * max(map(len, self.labels))
        else:
            sine = math.sin(math.radians(self.angle))
            most = max(int(self.cell * sine / SMALL.leading), 1)
            self.labels = [self._slanted_label(name, most) for name in self.names]
            longest = max((canvas.width(line, SMALL) for label in self.labels for line in label), default=0)
            rise = longest * sine + 4 * max(map(len, self.labels))
        self.height = rise + NUMBERS_HEIGHT + 4
        self._figure_row = cache(self._make_figure_row)

    def _fits_level(self, name: str) -> bool:
        words_fit = all(self.canvas.width(word, SMALL) <= self.cell - 3 for word in name.split())
        return words_fit and len(self.canvas.wrapped(name, SMALL, self.cell - 3)) <= 4

    def _slanted_label(self, name: str, most: int) -> tuple[str, ...]:
        if most == 1:
            return (self.canvas.elided(name, SMALL, LONGEST_SLANT),)
        return self.canvas.wrapped(name, SMALL, LONGEST_SLANT, most)

    def x(self, place: float) -> float:
        return self.left + place * self.cell

    def draw(self, top: float) -> None:
        canvas, base = self.canvas, top + self.height - NUMBERS_HEIGHT
        self.write(base + 1, (str(skill + 1) for skill in self.shown), NUMBER)
        labels = [(self.x(place + 0.5), label) for place, label in enumerate(self.labels)]
        if self.level:
            for middle, label in labels:
                canvas.lines(middle, base - len(label) * SMALL.leading, label, SMALL, align=0.5)
        else:
            canvas.slanted([(x, base - 2 * len(label), label) for x, label in labels], self.angle, SMALL)

    def write(self, top: float, figures: Iterable[str], style: Style) -> None:
        """One in each column."""
        self._figure_row(style).write(top, figures)

    def _make_figure_row(self, style: Style) -> FigureRow:
        cells = pairwise(map(self.x, range(len(self.shown) + 1)))
        return self.canvas.figure_row(
            list(cells), style._replace(size=min(style.size, round(self.cell / 2, 1)))
        )

    @cached_property
    def key(self) -> list[Block]:
        """The names that the header cuts short, in full. A teacher may be given only this page."""
        cut = [
            f"{skill + 1}. {name}"
            for skill, name, label in zip(self.shown, self.names, self.labels, strict=True)
            if label and label[-1].endswith(ELLIPSIS)
        ]
        return lines_of(self.canvas, " · ".join(cut), SMALL_NOTE, above=6)
