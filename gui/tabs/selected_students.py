"""A short list of the selected students, to stand under whatever selected them."""

from collections.abc import Callable

from engine.common.words import counted
from gui.app.document import Document
from gui.grids.students import StudentGrid
from gui.tabs.base import View
from gui.widgets.basics import STRETCH, button, column, heading, row

HEIGHT = 200


class SelectedStudents(View):
    def __init__(self, document: Document, go_to: Callable[[str], None]) -> None:
        super().__init__(document)
        self.grid = StudentGrid("Selected students", document.jobs, with_levels=False)
        self.grid.setSelectionMode(StudentGrid.SelectionMode.NoSelection)
        self.heading = heading(scale=1, wrap=False)
        inspect = button("See their answers", lambda: go_to("Groups"))
        self.setLayout(column(row(self.heading, STRETCH, inspect), self.grid, spacing=4))
        self.setFixedHeight(HEIGHT)

    def show_selection(self) -> None:
        if grouping := self.document.grouping:
            self.heading.setText(f"{counted(self.document.selected_count, 'student')} selected")
            self.grid.describe_skills(self.document.project)
            self.grid.show_students(grouping, self.document.roster, self.document.selection)
