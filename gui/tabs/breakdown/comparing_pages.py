"""Roster columns against the skills, and against the items."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox

from engine.common.arrays import Ints
from engine.common.words import counted
from engine.model.grouping import Grouping
from engine.model.roster import Roster
from engine.tables.breakdown import (
    Breakdown,
    Measure,
    break_down,
    item_scores,
    mastery,
    mean_scores,
    subgroups_of,
)
from engine.tables.filters import comparable_columns
from gui.app.document import Document
from gui.grids.legend import Legend
from gui.plots.pictures import offer_picture
from gui.tabs.breakdown.counted_page import CountedPage
from gui.tabs.breakdown.heat_map import HeatMap, HeatMapModel
from gui.widgets.basics import button, choice, column, label, row

HINT = "Click a row to select its students, or a heading to sort."


class ComparingPage(CountedPage):
    def __init__(self, document: Document, name: str, add_roster: Callable[[], object]) -> None:
        super().__init__(document, f"Comparing {name.lower()}")
        self.grid, self.legend = HeatMap(name), Legend()
        self.legend.setToolTip("")
        self.first, self.second = choice("Compare by", 12), choice("And by", 12)
        self.measure, self.as_gaps = choice("Figure to show", 13), QCheckBox("As gaps from everyone")
        self.only_marked = QCheckBox("Only rows with ▲ or ▼")
        self.add_roster = button("Add a roster…", add_roster)
        self._roster: Roster | None = None
        self._by, self._and = label("By", wrap=False), label("and", wrap=False)
        controls = (
            self._by,
            self.first,
            self._and,
            self.second,
            self.measure,
            self.as_gaps,
            self.only_marked,
        )
        top = row(*controls, self.summary, self.add_roster)
        top.setStretchFactor(self.summary, 1)
        top.insertSpacing(len(controls), 12)
        self.setLayout(column(top, self.grid, self.legend, spacing=6))
        for changed in (
            self.first.activated,
            self.second.activated,
            self.measure.activated,
            self.as_gaps.clicked,
            self.only_marked.clicked,
        ):
            changed.connect(self.redraw)
        self.grid.picked.connect(self._pick)
        document.started.connect(self._forget_columns)
        offer_picture(self.grid)

    def usual_column(self, roster: Roster) -> str | None:
        raise NotImplementedError

    def measured(self, grouping: Grouping) -> Measure:
        raise NotImplementedError

    def clear(self) -> None:
        self.grid.clear()
        self.legend.clear()

    def refresh(self) -> None:
        grouping = self.document.grouping
        if grouping is None:
            return
        audience = self.audience
        if audience.roster is not self._roster:
            self._list_columns(audience.roster)
        by = [box.currentData() for box in (self.first, self.second) if box.currentData()]
        measure, title, as_gaps = (
            self.measured(grouping),
            self.measure.currentText(),
            self.as_gaps.isChecked(),
        )
        self.count(
            (grouping, audience, by, title, as_gaps, self.only_marked.isChecked()),
            lambda progress: break_down(subgroups_of(audience, by), measure, progress),
            lambda found: self._show(found, title, as_gaps),
        )
        if self.grid.has_figures:
            self.legend.list_entries(self.grid.content.key(), HINT)

    def show_selection(self) -> None:
        self.grid.highlight(self.document.selection)

    def _show(self, found: Breakdown, measure: str, as_gaps: bool) -> None:
        model, by = (
            HeatMapModel(found, measure, as_gaps, self.only_marked.isChecked()),
            " and ".join(found.subgroups.by),
        )
        model.title = f"{measure} ({'points from everyone' if as_gaps else '%'})" + f", by {by}" * bool(by)
        model.title += ": those with a clear gap" * self.only_marked.isChecked()
        self.grid.show_breakdown(model)
        if not by:
            self.summary.setText("To compare schools, classes or subgroups, add a roster that names them.")
        else:
            gaps = counted(found.clear_gaps, "gap") if found.clear_gaps else "no gap"
            self.summary.setText(f"{counted(len(found.subgroups), 'group')}; {gaps} beyond chance")

    def _pick(self, rows: Ints) -> None:
        if self.grid.has_figures:
            self.document.select(self.grid.students_of(rows))

    def _forget_columns(self) -> None:
        self._roster = None
        for box in (self.first, self.second):
            box.clear()

    def _list_columns(self, roster: Roster) -> None:
        self._roster, columns = roster, comparable_columns(roster)
        fill(self.first, columns, self.first.currentData() or self.usual_column(roster))
        fill(self.second, [None, *columns], self.second.currentData())
        for part in (self._by, self.first, self.as_gaps, self.only_marked):
            part.setVisible(bool(columns))
        for part in (self._and, self.second):
            part.setVisible(len(columns) > 1)
        self.add_roster.setVisible(not columns)


def fill(box: QComboBox, columns: Sequence[str | None], chosen: str | None) -> None:
    box.clear()
    for header in columns:
        box.addItem(header or "Nothing else", header)
    box.setCurrentIndex(max(box.findData(chosen), 0))


class SubgroupsPage(ComparingPage):
    MEASURES = (("Mean score", mean_scores), ("Share mastered", mastery))

    def __init__(self, document: Document, add_roster: Callable[[], object]) -> None:
        super().__init__(document, "Schools and subgroups", add_roster)
        self.measure.addItems([title for title, _ in self.MEASURES])

    def usual_column(self, roster: Roster) -> str | None:
        return roster.school_column

    def measured(self, grouping: Grouping) -> Measure:
        return self.MEASURES[self.measure.currentIndex()][1](grouping)

    def refresh(self) -> None:
        self.grid.describe_skills(self.document.project)
        super().refresh()


class ItemsByClassPage(ComparingPage):
    def __init__(self, document: Document, add_roster: Callable[[], object]) -> None:
        super().__init__(document, "Items by class", add_roster)
        self.measure.addItem("Score on each item")
        self.measure.hide()

    def usual_column(self, roster: Roster) -> str | None:
        return roster.class_column

    def measured(self, grouping: Grouping) -> Measure:
        assert self.document.project.results is not None
        return item_scores(self.document.project.results)
