"""The key to the colours and marks of levels."""

from html import escape

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from engine.model.grouping import Grouping
from engine.model.levels import LEVEL_WORDS, Level
from engine.model.settings import OWN_SCORE
from engine.tables.level_marks import LEVEL_MARKS
from gui.widgets import theme
from gui.widgets.slides import Key

SHOWN_ORDER = (Level.MASTERED, Level.PARTLY, Level.NOT_YET, Level.UNCLEAR, Level.NO_EVIDENCE)
MEANINGS = (
    "<p><b>partly</b>: on the way, or reached the pass mark here without being secure.<br>"
    "<b>unclear</b>: the method and the student's answers disagree.<br>"
    "<b>no evidence</b>: the student answered no item that needs the skill.<br>"
    "<b>near the line</b>: the chance of reaching the pass mark is between 30% and 70%.</p>"
)


def chip(colour: QColor, mark: str) -> str:
    return f"<span style='background: {colour.name()}'>&nbsp;{mark}&nbsp;</span>"


def level_chip(level: int, mark: str = "") -> str:
    return chip(theme.level_colour(level), mark or LEVEL_MARKS[level])


def shown_levels(grouping: Grouping) -> list[Level]:
    has_partly = grouping.cutpoints or grouping.model_name != OWN_SCORE
    return [level for level in SHOWN_ORDER if level != Level.PARTLY or has_partly]


def level_key(grouping: Grouping) -> Key:
    return [(theme.level_colour(n), f"{LEVEL_MARKS[n]} {LEVEL_WORDS[n]}") for n in shown_levels(grouping)]


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setToolTip(MEANINGS)

    def describe(self, grouping: Grouping, *more: str) -> None:
        """`more` are further entries, in the program's own words."""
        self._list([(level_chip(level), LEVEL_WORDS[level]) for level in shown_levels(grouping)], more)

    def list_entries(self, key: Key, *more: str) -> None:
        self._list([(chip(colour, "&nbsp;") if colour else "", escape(text)) for colour, text in key], more)

    def _list(self, entries: list[tuple[str, str]], more: tuple[str, ...]) -> None:
        unbroken = (f"{mark}&nbsp;{text.replace(' ', '&nbsp;')}" if mark else text for mark, text in entries)
        self.setText(" &nbsp; ".join([*unbroken, *more]))
