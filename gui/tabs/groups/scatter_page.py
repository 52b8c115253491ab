"""The scatter plot with its choice of skills."""

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QComboBox, QToolTip

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.model.grouping import Grouping
from engine.qmatrix.descriptions import descriptions_of, in_short
from engine.tables.skill_labels import SkillLabels
from gui.app.document import Document
from gui.grids.students import student_in_full
from gui.plots.scatter import SYMBOLS, ScatterPlot
from gui.tabs.base import View
from gui.tabs.groups.finder import Finder
from gui.widgets import theme
from gui.widgets.basics import choice, column, label, row, tooltip


class ScatterPage(View):
    def __init__(self, document: Document, finder: Finder) -> None:
        super().__init__(document)
        self.finder = finder
        self.grouping: Grouping | None = None
        self._names: tuple[str, ...] = ()
        self._drawn: tuple[object, ...] = ()
        self._among: Ints | None = None
        self.across, self.up = choice("Skill across"), choice("Skill up")
        self.plot, self.key = ScatterPlot(), label(role="muted")
        skills = row(label("Across", wrap=False), self.across, label("Up", wrap=False), self.up)
        for place in (1, 3):
            skills.setStretch(place, 1)
        self.setLayout(column(skills, self.plot, self.key, spacing=6))
        for source in (self.across.activated, self.up.activated, finder.changed):
            source.connect(self.redraw)
        self.plot.picked.connect(document.select)
        self.plot.hovered.connect(self._name_student)

    def refresh(self) -> None:
        grouping = self.document.grouping
        if grouping is None:
            return
        descriptions = descriptions_of(self.document.project)
        names = tuple(in_short(skill, descriptions) for skill in grouping.skills)
        if names != self._names:
            self._names = names
            fill(self.across, names, 0)
            fill(self.up, names, 1)
        self.grouping, among = grouping, self.finder.students
        wanted = (grouping, names, self.across.currentIndex(), self.up.currentIndex(), theme.is_dark())
        if wanted != self._drawn or among is not self._among:
            self._drawn, self._among = wanted, among
            self.plot.show_students(
                grouping, self.across.currentIndex(), self.up.currentIndex(), among, names
            )
            self.key.setText(self._explain(grouping, among))

    def show_selection(self) -> None:
        self.plot.highlight(self.document.selection)

    def _explain(self, grouping: Grouping, among: Ints) -> str:
        assert self.plot.content is not None
        placed, drawn = len(self.plot.content.students), len(self.plot.content.drawn)
        sentences = [
            "Each small mark is a student, shaken a little. Click one, or draw round several.",
            "A large mark is a group's final centre"
            + ", and × is where it started" * (grouping.start_centres is not None)
            + ".",
            f"Only the {len(SYMBOLS)} largest groups are coloured." * (len(grouping.groups) > len(SYMBOLS)),
            f"{counted(len(among) - placed, 'student')} without a score here not shown."
            * (placed < len(among)),
            f"{drawn:,} of {placed:,} are drawn, but a region selects from all." * (drawn < placed),
        ]
        return " ".join(filter(None, sentences))

    def _name_student(self, student: int | None) -> None:
        if student is None or self.grouping is None or self.grouping is not self.document.grouping:
            QToolTip.hideText()
        else:
            labels = SkillLabels(self.document.project, self.grouping.skills)
            text = student_in_full(self.grouping, self.document.roster, student, labels.reworded)
            QToolTip.showText(QCursor.pos(), tooltip(text), self.plot)


def fill(box: QComboBox, skills: tuple[str, ...], place: int) -> None:
    box.clear()
    box.addItems(skills)
    box.setCurrentIndex(min(place, len(skills) - 1))
