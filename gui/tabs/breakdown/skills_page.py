"""The skills, the most needed first."""

from gui.app.document import Document
from gui.grids.legend import Legend
from gui.grids.skills import SkillGrid
from gui.plots.pictures import offer_picture
from gui.tabs.base import View
from gui.widgets.basics import column


class SkillsPage(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.grid, self.legend = SkillGrid("Skills by need", in_full=True), Legend()
        self.setLayout(column(self.grid, self.legend, spacing=6))
        self.grid.picked.connect(lambda rows: document.select(self.grid.students_of(rows)))
        offer_picture(self.grid)

    def refresh(self) -> None:
        if grouping := self.document.grouping:
            self.grid.describe_skills(self.document.project)
            self.grid.show_skills(grouping, self.document.students)
            self.legend.describe(grouping, "Click a skill to list the students who need it.")

    def show_selection(self) -> None:
        if self.document.grouping:
            self.grid.highlight(self.document.selection)
