"""The key to the colours and marks of levels."""

from PySide6.QtWidgets import QLabel

from engine.model.grouping import Grouping
from engine.model.levels import LEVEL_WORDS, Level
from engine.model.settings import OWN_SCORE
from engine.tables.level_marks import LEVEL_MARKS
from gui.widgets import theme

SHOWN_ORDER = (Level.MASTERED, Level.PARTLY, Level.NOT_YET, Level.UNCLEAR, Level.NO_EVIDENCE)
MEANINGS = (
    "<p><b>partly</b>: on the way, or reached the pass mark here without being secure.<br>"
    "<b>unclear</b>: the method and the student's answers disagree.<br>"
    "<b>no evidence</b>: the student answered no item that needs the skill.<br>"
    "<b>near the line</b>: the chance of reaching the pass mark is between 30% and 70%.</p>"
)


def level_chip(level: int, mark: str = "") -> str:
    mark = mark or LEVEL_MARKS[level]
    return f"<span style='background: {theme.level_colour(level).name()}'>&nbsp;{mark}&nbsp;</span>"


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setToolTip(MEANINGS)

    def describe(self, grouping: Grouping, *more: str) -> None:
        """`more` are further entries, in the program's own words."""
        has_partly = grouping.cutpoints or grouping.model_name != OWN_SCORE
        levels = [level for level in SHOWN_ORDER if level != Level.PARTLY or has_partly]
        entries = [
            f"{level_chip(level)}&nbsp;{LEVEL_WORDS[level].replace(' ', '&nbsp;')}" for level in levels
        ]
        self.setText(" &nbsp; ".join([*entries, *more]))
