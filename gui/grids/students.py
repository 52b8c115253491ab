"""A row for each student."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from engine.common.arrays import Floats, Ints
from engine.model.grouping import Grouping
from engine.model.levels import LEVEL_WORDS, Level, is_needed
from engine.model.roster import Roster
from engine.tables import browsing
from engine.tables.level_marks import LEVEL_MARKS
from engine.tables.level_reasons import is_close
from engine.teaching.order import ready_words
from gui.app.jobs import JobRunner
from gui.grids.grid import Cell, Grid, GridModel

SAMPLED_FOR_WIDTH = 40
NAMES_WIDTH = 130
UNCLEAR = int(Level.UNCLEAR)


@dataclass(frozen=True)
class TextColumn:
    header: str
    text: Callable[[int], str]
    order: Callable[[], Ints | Floats]
    width: int = 0  # 0 fits the text

    @property
    def lists_skills(self) -> bool:
        return self.width < 0


def needs_words(grouping: Grouping, student: int) -> str:
    return grouping.skill_words(is_needed(grouping.levels[student]))


def check_words(grouping: Grouping, student: int) -> str:
    return grouping.skill_words(grouping.check[student])


def student_in_full(
    grouping: Grouping, roster: Roster, student: int, reworded: Callable[[str], str] = str
) -> str:
    lines = [roster.name(student), grouping.groups.name(int(grouping.groups.labels[student]))]
    if grouping.scores.tested[student]:
        needs, check = needs_words(grouping, student), check_words(grouping, student)
        ready = ready_words(grouping, student)
        lines += [
            f"Needs: {reworded(needs)}" if needs else "No clear need",
            ready and f"Ready to learn next: {reworded(ready)}",
            check and f"Check: {reworded(check)}",
        ]
    return "\n".join(filter(None, lines))


def level_in_full(grouping: Grouping, student: int, skill: int) -> str:
    level = grouping.levels[student, skill]
    words = LEVEL_WORDS[level]
    if level == Level.NO_EVIDENCE:
        return words
    if grouping.probabilities is not None and level != Level.UNCLEAR:
        chance = grouping.probabilities[student, skill]
        sure = min(chance if level == Level.MASTERED else 1 - chance, 0.99)
        words += ", near the line" if is_close(grouping, student, skill) else f", {sure:.0%} sure"
    return f"{words} · score {grouping.scores.capability[student, skill]:.0%}"


def text_columns(grouping: Grouping, roster: Roster, with_needs: bool) -> list[TextColumn]:
    def from_cells(header: str, cells: tuple[str, ...]) -> TextColumn:
        return TextColumn(header, cells.__getitem__, lambda: browsing.text_order(cells))

    labels = grouping.groups.labels
    columns = [
        from_cells("Student", roster.ids),
        *(from_cells(header, cells) for header, cells in roster.columns.items()),
        TextColumn(
            "Group", lambda s: grouping.groups.name(int(labels[s])), lambda: browsing.group_order(grouping)
        ),
    ]
    if with_needs:
        columns += [
            TextColumn(
                "Needs", lambda s: needs_words(grouping, s), lambda: browsing.needs_order(grouping), -200
            ),
            TextColumn(
                "Check", lambda s: check_words(grouping, s), lambda: browsing.check_order(grouping), -120
            ),
        ]
    return columns


class StudentsModel(GridModel):
    def __init__(self, grid: "StudentGrid", grouping: Grouping, roster: Roster, students: Ints) -> None:
        self.grouping, self.roster, self.students = grouping, roster, students
        self.columns = text_columns(grouping, roster, not grid.with_levels)
        self.is_selected = np.zeros(len(roster), bool)
        sample = range(0, len(roster), max(1, len(roster) // SAMPLED_FOR_WIDTH))

        def fitted(column: TextColumn) -> int:
            texts = {column.header, *map(column.text, sample)}
            return min(150, max(map(grid.fontMetrics().horizontalAdvance, texts)) + 16)

        headers = [column.header for column in self.columns] + list(
            grouping.skills if grid.with_levels else ()
        )
        super().__init__(len(students), headers, [column.width or fitted(column) for column in self.columns])

    def cell(self, row: int, column: int) -> Cell:
        student, skill = int(self.students[row]), column - len(self.columns)
        if skill < 0:
            text = self.columns[column].text(student)
            return Cell(self.reworded(text) if self.columns[column].lists_skills else text)
        level = int(self.grouping.levels[student, skill])
        near_the_line = level < UNCLEAR and is_close(self.grouping, student, skill)
        return Cell(LEVEL_MARKS[level] + "?" * bool(near_the_line), fill=self.inks.levels[level])

    def explain(self, row: int, column: int) -> str:
        student, skill = int(self.students[row]), column - len(self.columns)
        if skill >= 0:
            return (
                f"{self.in_full(self.grouping.skills[skill])}\n{level_in_full(self.grouping, student, skill)}"
            )
        if column == 0:
            return student_in_full(self.grouping, self.roster, student, self.reworded)
        return super().explain(row, column)

    def row_title(self, row: int) -> str:
        return self.roster.name(int(self.students[row]))

    def selected_share(self, row: int) -> float:
        return float(self.is_selected[self.students[row]])

    def order(self, column: int) -> Ints | Floats:
        skill = column - len(self.columns)
        return self.columns[column].order() if skill < 0 else browsing.skill_order(self.grouping, skill)


class StudentGrid(Grid):
    """Shows each skill's level in colour or, without `with_levels`, the needs in words. Headers sort."""

    content: StudentsModel

    def __init__(self, name: str, jobs: JobRunner, with_levels: bool) -> None:
        super().__init__(name)
        self.jobs, self.with_levels = jobs, with_levels
        self._beside_card = False
        self._known_order: tuple[object, Ints | Floats] | None = None
        self.make_sortable(self._sort)
        self.verticalHeader().setFixedWidth(NAMES_WIDTH)
        self.verticalHeader().setSectionsClickable(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setCornerButtonEnabled(False)
        self.horizontalScrollBar().valueChanged.connect(self._keep_names_in_sight)

    def show_students(self, grouping: Grouping, roster: Roster, students: Ints) -> None:
        model = StudentsModel(self, grouping, roster, students)
        sorted_by = self.header.sortIndicatorSection() if model.headers == self.content.headers else -1
        self.bring_forward(None)
        for place in range(self.header.first_skill):
            self.showColumn(place)
        self.show_model(model)
        self.header.setSortIndicator(sorted_by, self.header.sortIndicatorOrder())
        self._sort()

    def stand_beside_card(self, is_open: bool) -> None:
        """A student's card has their roster cells, so those columns can give way to the skills."""
        if is_open != self._beside_card:
            self._beside_card = is_open
            self._fit_columns()

    def make_room(self, lacking: int) -> int:
        model, freed = self.content, 0
        if not isinstance(model, StudentsModel):
            return 0
        roster = model.roster
        details = [
            place for place, header in enumerate(roster.columns, 1) if header not in roster.name_columns
        ]
        # The last first, but the class after the other details, and then the id where names stand beside it.
        details.sort(key=lambda place: (model.headers[place] == roster.class_column, -place))
        spare = [*details, len(model.columns) - 1, *[0] * bool(roster.name_columns)]
        hidden = set()
        for place in spare:
            if self._beside_card and freed < lacking:
                hidden.add(place)
                freed += model.widths[place]
        for place in range(len(model.columns)):
            self.setColumnHidden(place, place in hidden)
        return freed

    def bring_forward(self, skill: int | None) -> None:
        """Puts one skill's column before the other skills', or with None puts it back."""
        header, first = self.header, self.header.first_skill
        if first < header.count():
            header.moveSection(first, header.logicalIndex(first))
        if skill is not None:
            header.moveSection(first + skill, first)
            self.horizontalScrollBar().setValue(0)

    def highlight(self, selection: Ints) -> None:
        self.content.is_selected[:] = False
        self.content.is_selected[selection] = True
        self.viewport().update()

    def _keep_names_in_sight(self, scrolled: int) -> None:
        # Only where there is far to scroll, since the names' own room changes how far that is.
        is_wide = self.header.length() > self.width() + NAMES_WIDTH
        self.verticalHeader().setVisible(is_wide and scrolled > NAMES_WIDTH)

    def _sort(self) -> None:
        """A column's order is worked out in the background, and kept while the list is only filtered."""
        model, column = self.content, self.header.sortIndicatorSection()
        self.jobs.cancel(self.accessibleName())
        if not model.rows:
            return
        wanted = model.grouping, model.roster, column
        if column < 0:
            self._arrange(wanted, np.zeros(len(model.roster)))
        elif self._known_order and self._known_order[0] == wanted:
            self._arrange(*self._known_order)
        else:
            self.jobs.start(
                self.accessibleName(),
                "Sorting",
                lambda _: model.order(column),
                partial(self._arrange, wanted),
            )

    def _arrange(self, source: object, order: Ints | Floats) -> None:
        self._known_order = source, order
        descending = (
            self.header.sortIndicatorSection() >= 0
            and self.header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        )
        self.content.students = browsing.in_order(
            self.content.roster.in_order(self.content.students), order, descending
        )
        self.clearSelection()
        self.viewport().update()
        self.verticalHeader().viewport().update()
