"""A row for each item, beside the answers that were given to the chosen one."""

from math import isnan

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress, portion
from engine.common.words import counted
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.qmatrix.item_statistics import item_statistics
from engine.tables.browsing import text_order
from engine.tables.items import ItemReport, item_report
from gui.app.document import Document
from gui.grids.grid import Cell, Grid, GridModel
from gui.plots.pictures import offer_picture
from gui.tabs.breakdown.answers_card import AnswersCard
from gui.tabs.breakdown.counted_page import CountedPage
from gui.widgets import theme
from gui.widgets.basics import PAGE_MARGIN, column, embolden, label, row, tooltip
from gui.widgets.slides import Key

COLUMNS = {"Item": 90, "Skills": -110, "Score": 110, "Discrimination": 112, "Blank": 56, "Worth a look": -270}
ITEM, SKILLS, SCORE, DISCRIMINATION, BLANK, REMARK = range(len(COLUMNS))
EXPLANATION = (
    "Discrimination is how well an item goes with the rest of the test: 0.3 is good, and under 0.1 is poor. "
    "Click an item to see its answers, or a heading to sort."
)
RELIABILITY_TIP = (
    "Cronbach's alpha: how closely total scores would agree with those on a second, similar test."
)


class ItemsModel(GridModel):
    def __init__(self, report: ItemReport, grouping: Grouping) -> None:
        self.report, self.grouping, self.items = report, grouping, report.statistics.results.items
        self.order: Ints = np.arange(len(self.items))
        self.chosen = 0
        super().__init__(len(self.items), list(COLUMNS), list(COLUMNS.values()))
        self.title = "How each item went"
        self.figures = {SCORE: report.scores, DISCRIMINATION: report.discrimination, BLANK: report.blank}

    def words(self, item: int, column: int) -> str:
        if column == SKILLS:
            return "; ".join(
                self.in_short(self.grouping.skills[k]) for k in self.grouping.scores.q[item].nonzero()[0]
            )
        return self.items[item] if column == ITEM else self.report.remark(item)

    def cell(self, row: int, column: int) -> Cell:
        item = int(self.order[row])
        if column not in self.figures:
            is_alarm = column == REMARK and item in self.report.suspects
            return Cell(self.words(item, column), ink=theme.warning() if is_alarm else None)
        figure = float(self.figures[column][item])
        if isnan(figure):
            return Cell(aside="–", ink=theme.muted())
        if column == DISCRIMINATION:
            return Cell(aside=f"{figure:z.2f}", ink=theme.warning() if figure < 0 else None)
        bar = [(figure, self.inks.levels[Level.MASTERED])] * (column == SCORE)
        return Cell(
            aside=f"{figure:.0%}",
            bar=bar,
            is_thick=True,
            ink=theme.muted() if figure == 0 and not bar else None,
        )

    def explain(self, row: int, column: int) -> str:
        scored = counted(int(self.report.statistics.scored[self.order[row]]), "student")
        more = {SCORE: f"of the points, among {scored}", BLANK: "skipped it, or have no score on it"}
        return f"{super().explain(row, column)} {more.get(column, '')}".strip()

    def selected_share(self, row: int) -> float:
        return float(self.order[row] == self.chosen)

    def sort_keys(self, column: int) -> Floats | Ints:
        if column in self.figures:
            return self.figures[column]
        if column == REMARK:
            return np.array(
                [-2 * (n in self.report.suspects) - bool(self.report.remark(n)) for n in range(self.rows)]
            )
        return text_order([self.words(item, column) for item in range(self.rows)])

    def key(self) -> Key:
        said = (self.report.reliability_in_words, "Discrimination: correlation with the rest of the test")
        return [
            (theme.level_colour(Level.MASTERED), "share of the points earned"),
            *((None, text) for text in said if text),
        ]


class ItemsPage(CountedPage):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Counting the answers")
        self.grid, self.card = Grid("Items"), AnswersCard(document)
        self.items: ItemsModel | None = None
        self._chosen = ""
        self.grid.set_row_padding(10)
        self.grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.grid.make_sortable(self._sort)
        self.grid.picked.connect(self._pick)
        embolden(self.summary)
        listing = column(self.summary, self.grid, label(EXPLANATION, "muted"), spacing=6)
        self.setLayout(row(listing, self.card, spacing=PAGE_MARGIN))
        offer_picture(self.grid)

    def clear(self) -> None:
        self.items = None
        self.grid.clear()
        self.card.hide()

    def refresh(self) -> None:
        grouping, results, q = self.document.grouping, self.document.project.results, self.document.project.q
        if grouping is None or results is None:
            return
        audience = self.audience
        self.grid.describe_skills(self.document.project)

        def count(progress: Progress) -> ItemReport:
            everyone = item_statistics(results, q, None, portion(progress, 0, 0.4))
            return item_report(results, q, grouping, audience, portion(progress, 0.4, 1), everyone)

        self.count((grouping, results, audience), count, lambda report: self._show(report, grouping))

    def show_selection(self) -> None:
        if self.items and self.items.grouping is self.document.grouping:
            self.card.show_item(self.items.report, self.items.grouping, self.items.chosen)

    def _show(self, report: ItemReport, grouping: Grouping) -> None:
        self.items = model = ItemsModel(report, grouping)
        is_known = self._chosen in model.items
        model.chosen = model.items.index(self._chosen) if is_known else next(iter(report.suspects), 0)
        self._chosen = model.items[model.chosen]
        self.grid.show_model(model)
        self._sort()
        said = (counted(len(model.items), "item"), report.reliability_in_words, report.suspects_in_words)
        self.summary.setText(" · ".join(filter(None, said)))
        self.summary.setToolTip(tooltip(RELIABILITY_TIP))

    def _sort(self) -> None:
        if model := self.items:
            model.order = self.grid.in_sorted_order(
                model.sort_keys(max(self.grid.header.sortIndicatorSection(), 0))
            )
            self.grid.setCurrentIndex(model.index(int((model.order == model.chosen).argmax()), 0))

    def _pick(self, rows: Ints) -> None:
        if self.items and len(rows):
            self.items.chosen = int(self.items.order[rows[0]])
            self._chosen = self.items.items[self.items.chosen]
            self.grid.viewport().update()
            self.show_selection()
