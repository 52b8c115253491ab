"""Who chose what on one item, as bars, with what is worth noticing in them."""

from math import isnan

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QFrame

from engine.common.words import counted
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.tables.items import (
    Choices,
    Choosers,
    ItemReport,
    choices_of,
    choosers,
    choosers_by_level,
    points_of,
)
from engine.tables.skill_labels import SkillLabels
from engine.tables.small_groups import WHY_WITHHELD, WITHHELD_NOTE
from gui.actions.remarking import RemarkButton
from gui.app.document import Document
from gui.grids.grid import Cell, Grid, GridModel
from gui.plots.pictures import offer_picture
from gui.widgets import theme
from gui.widgets.basics import STRETCH, ElidedLabel, column, embolden, label, row
from gui.widgets.slides import Key

CARD_WIDTH = 470
MOST_ANSWERS = 8
LONGEST_SKILLS = 200


class AnswersModel(GridModel):
    """A row for each common answer, then one that counts the students in each column."""

    def __init__(self, item: str, choices: Choices, columns: list[Choosers], first_header: str) -> None:
        self.choices, self.columns, self.answers = choices, columns, choices.commonest(MOST_ANSWERS).tolist()
        headers = [first_header, *(each.title for each in columns)]
        super().__init__(len(self.answers) + 1, headers, [-80])
        self.title = f"{item}: who chose what" if first_header == "Answer" else f"{item}: points earned"

    def cell(self, row: int, column: int) -> Cell:
        counts = self.columns[column - 1].counts
        if row == len(self.answers):
            total = "withheld" if counts is None else f"{counts.sum():,}"
            return Cell(total if column else "Students", ink=theme.muted())
        answer = self.answers[row]
        is_right = self.choices.is_right(answer)
        if column == 0:
            return Cell(self.choices.name(answer), "✓" * is_right, is_bold=is_right)
        if counts is None or not counts.any():
            return Cell()
        share, is_shared = counts[answer] / counts.sum(), answer == self.columns[column - 1].mistake
        level = Level.MASTERED if is_right else Level.NOT_YET if is_shared else Level.UNCLEAR
        return Cell(
            aside=f"{share:.0%}", bar=[(share, self.inks.levels[level])], is_bold=is_shared, is_thick=True
        )

    def explain(self, row: int, column: int) -> str:
        if column == 0 or row == len(self.answers):
            return super().explain(row, column)
        who, answer = self.columns[column - 1], self.answers[row]
        if who.counts is None:
            return WITHHELD_NOTE
        return (
            f"{self.choices.name(answer)}: {who.counts[answer]:,} of {who.who}, who are {who.counts.sum():,}"
        )

    def key(self) -> Key:
        words = {
            Level.MASTERED: "right",
            Level.UNCLEAR: "wrong",
            Level.NOT_YET: "a wrong answer that they share",
        }
        shared = any(each.mistake is not None for each in self.columns)
        return [(theme.level_colour(n), text) for n, text in words.items() if shared or n != Level.NOT_YET]


class AnswersCard(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.setProperty("role", "card")
        self.setFixedWidth(CARD_WIDTH)
        self.title, self.skills, self.alarm = ElidedLabel(), label(role="muted"), label(role="warning")
        self.remark, self.grid = RemarkButton(document), Grid("Who chose what")
        self.notes, self.hint = label(), label(role="muted")
        self._shown: tuple[object, ...] = ()
        embolden(self.title, 1.15)
        self.grid.setFrameShape(QFrame.Shape.NoFrame)
        self.grid.set_row_padding(12)
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        for chosen in (self.grid.clicked, self.grid.activated):
            chosen.connect(self._pick)
        warning = row(self.alarm, self.remark)
        warning.setStretch(0, 1)
        parts = (self.title, self.skills, warning, self.grid, self.notes, STRETCH, self.hint)
        self.setLayout(column(*parts, margin=10, spacing=6))
        offer_picture(self.grid)

    def show_item(self, report: ItemReport, grouping: Grouping, item: int) -> None:
        project, selection = self.document.project, self.document.selection
        wanted = (report, item, project.skills, selection.tobytes())
        if wanted == self._shown:
            return
        self._shown, results, audience = wanted, report.statistics.results, report.audience
        name, suspect = results.items[item], report.suspects.get(item)
        self.title.setText(name)
        labels = SkillLabels(project, grouping.skills).full
        skills = "; ".join(labels[skill] for skill in grouping.scores.q[item].nonzero()[0])
        self.skills.setText(skills[:LONGEST_SKILLS] + "…" * (len(skills) > LONGEST_SKILLS) or "No skill")
        self.alarm.setText(report.remark(item) if suspect else "")
        self.alarm.setVisible(suspect is not None)
        self.remark.offer(name, suspect)

        answers = choices_of(results, item, audience)
        choices = answers or points_of(results, item, audience.students)
        columns = choosers_by_level(choices, audience, grouping, item)
        if len(selection):
            columns.append(choosers(choices, audience, selection, "Selected", "the selected students"))
        self.show()
        self._show_bars(
            AnswersModel(name, choices, columns, "Answer" if answers else "Points"), report.withheld[item]
        )
        notes = [each.mistake_in_words(choices) for each in columns if answers and not suspect]
        notes = [WHY_WITHHELD] if report.withheld[item] else [*notes, slip_and_guess(grouping, item)]
        self.notes.setText("\n".join(filter(None, notes)))
        self.hint.setText(hint(choices, bool(answers)))

    def _show_bars(self, model: AnswersModel, is_withheld: bool) -> None:
        self.grid.show_model(GridModel(0, (), ()) if is_withheld else model)
        self.grid.setVisible(not is_withheld)
        self.grid.setFixedHeight(self.grid.verticalHeader().length() + 2 * self.fontMetrics().height() + 16)

    def _pick(self, index: QModelIndex) -> None:
        model = self.grid.content
        if isinstance(model, AnswersModel) and index.row() < len(model.answers):
            who = model.columns[max(index.column() - 1, 0)]
            if who.counts is not None:
                place = index.row(), index.column()
                self.document.select(model.choices.who_gave(model.answers[index.row()], who.students))
                self.grid.setCurrentIndex(self.grid.content.index(*place))


def slip_and_guess(grouping: Grouping, item: int) -> str:
    fit = grouping.fit
    if fit is None or isnan(fit.slip[item]):
        return ""
    return (
        f"By the model, {fit.slip[item]:.0%} of those with the skills get it wrong (slip), "
        f"and {fit.guess[item]:.0%} of those without them get it right (guess)."
    )


def hint(choices: Choices, has_answers: bool) -> str:
    rare = int((choices.count(choices.students) > 0).sum()) - MOST_ANSWERS
    said = [
        "Click a bar to select its students.",
        f"Not shown: {counted(rare, 'rarer answer')}." * (rare > 0),
        "The file has only the score on this item, and not the answers." * (not has_answers),
    ]
    return " ".join(filter(None, said))
