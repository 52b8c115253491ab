"""Did it work? Each skill before and after, for everyone and for classes, schools or teaching groups."""

from collections.abc import Sequence
from functools import partial
from itertools import dropwhile

from PySide6.QtWidgets import QComboBox, QSizePolicy, QStackedLayout

from engine.common.arrays import Ints
from engine.common.progress import Progress
from engine.history.change import SkillChange
from engine.history.track import Year
from engine.model.project import STANDING
from engine.pipeline.year import changes_in, has_earlier_test
from engine.qmatrix.descriptions import descriptions_of, in_short
from engine.tables.hidden_names import shown_title
from engine.tables.progress import ChangeRow, Scope, Split, splits_of
from gui.actions.assessment_actions import AssessmentActions
from gui.actions.file_actions import FileActions
from gui.app.document import Document
from gui.grids.grid import Grid
from gui.plots.pictures import offer_picture
from gui.tabs.base import View
from gui.tabs.progress.detail import Detail
from gui.tabs.progress.grids import ChangeModel
from gui.widgets.basics import PAGE_MARGIN, choice, column, label, panel, row
from gui.widgets.empty_state import EmptyState

COMPARING, SPLITTING = "comparing before and after", "splitting the change"
CAUTION = "An easier test looks like learning, and a harder one like loss: compare the parts."


class ProgressTab(View):
    def __init__(self, document: Document, files: FileActions) -> None:
        super().__init__(document)
        self.assessments = AssessmentActions(files)
        self.since, self.split = choice("Compare with"), choice("Split by")
        for box in (self.since, self.split):
            box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.skills, self.parts = Grid("Skills before and after"), Grid("The chosen skill, split")
        for grid in (self.skills, self.parts):
            offer_picture(grid)
            grid.set_row_padding(12)
            grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.detail, self.empty = Detail(document), EmptyState()
        tables = column(
            row(label("Compare with", wrap=False), self.since),
            self.skills,
            row(label("Split by", wrap=False), self.split),
            self.parts,
            label(CAUTION, "muted"),
            spacing=6,
        )
        layout = row(tables, self.detail, margin=PAGE_MARGIN)
        layout.setStretch(0, 3)
        layout.setStretch(1, 4)
        self.page, self._pages = panel(layout), QStackedLayout(self)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.page)

        self._wanted: tuple[object, ...] = ()
        self._changes: tuple[tuple[object, ...], list[SkillChange]] = (), []
        self._scope: Scope | None = None
        self._rows: list[ChangeRow] = []
        self._splits: list[Split] = []
        self._skill = ""
        document.jobs.stopped_by_user.connect(self._note_cancel)
        self.since.activated.connect(self.redraw)
        self.split.activated.connect(self._start_split)
        self.skills.picked.connect(self._pick_skill)
        self.parts.picked.connect(self._pick_part)

    def refresh(self) -> None:
        document, project = self.document, self.document.project
        if not has_earlier_test(project):
            self._say_what_is_missing()
        elif (year := document.year.get()) is None or document.analysis is None:
            self._wait(document.year.failure)
        else:
            self._offer_earlier_tests(year)
            since, students, hidden = self.since.currentData(), document.students, document.names_hidden
            plans = [(each.teaching, each.hand_edits) for each in project.assessments]
            wanted = year, project.chosen, since, hidden, id(students), document.roster, plans
            if wanted != self._wanted:
                # The old figures may be of other rows, or show names that are now hidden.
                if wanted[:4] != self._wanted[:4]:
                    self._wait()
                self._wanted = wanted
                self._start(Scope(document.analysis, year, students, hidden, document.filter), since)

    def show_selection(self) -> None:
        self.detail.highlight()

    def _note_cancel(self) -> None:
        if self._wanted and self._changes[0] != self._wanted[:3]:
            wanted = self._wanted
            self._wait("The comparison was cancelled.")
            self._wanted = wanted

    def _wait(self, failure: str = "") -> None:
        def again() -> None:
            self._wanted = ()
            self.document.year.try_again()

        self._wanted = ()
        self.document.jobs.cancel(COMPARING)
        self.document.jobs.cancel(SPLITTING)
        self._pages.setCurrentWidget(self.empty)
        if failure:
            self.empty.say("Nothing to compare yet", failure, "Try again", again)
        else:
            self.empty.say("Working…")

    def _say_what_is_missing(self) -> None:
        self._wait()
        document, project = self.document, self.document.project
        after = list(dropwhile(lambda each: each.id != project.chosen, project.assessments))
        later = [each for each in after if has_earlier_test(project.choosing(each.id))]
        if later:
            explanation = f"No assessment before {document.title} tested its skills."
            self.empty.say(
                "Nothing came before",
                explanation,
                "Show the next test",
                partial(document.choose, later[0].id),
            )
        elif len(project.assessments) > 1 and project.chosen not in (STANDING, project.assessments[0].id):
            explanation = (
                "No skill has been tested twice. Skills match by name, or you can match them by hand."
            )
            self.empty.say("No skill in common", explanation, "Match…", self.assessments.match)
        else:
            explanation = (
                "Add a re-test or the next benchmark, to see who gained each skill and who still needs it."
            )
            self.empty.say("Did it work?", explanation, "Add a later test…", self.assessments.add_later_test)

    def _offer_earlier_tests(self, year: Year) -> None:
        project, hidden = self.document.project, self.document.names_hidden
        earlier = (
            () if project.shows_standing else year.people.assessments[: year.people.place(project.chosen)]
        )
        entries = [(shown_title(project.choosing(each.id), hidden), each.id) for each in earlier if each.q]
        everything = (
            "The evidence before each skill's latest test" if project.shows_standing else "All earlier tests"
        )
        fill(self.since, entries if len(entries) == 1 else [(everything, None), *entries])

    def _start(self, scope: Scope, since: int | None) -> None:
        key, (known_key, known) = self._wanted[:3], self._changes

        def work(progress: Progress) -> tuple[list[SkillChange], list[ChangeRow], list[Split]]:
            project = scope.analysis.project
            changes = known if key == known_key else changes_in(project, scope.year, since, progress)
            return changes, scope.skill_rows(changes, progress), splits_of(scope)

        def done(outcome: tuple[list[SkillChange], list[ChangeRow], list[Split]]) -> None:
            changes, self._rows, self._splits = outcome
            self._changes, self._scope = (key, changes), scope
            self._show_skills()

        self.document.jobs.start(COMPARING, "Comparing before and after", work, done)

    def _show_skills(self) -> None:
        if not self._rows:
            explanation = "Nobody in view was tested twice on a skill. Students match by id, or by hand."
            self.empty.say("No student in common", explanation, "Match…", self.assessments.match)
            self._pages.setCurrentWidget(self.empty)
            return
        descriptions = descriptions_of(self.document.project)
        names = [each.change.skill for each in self._rows]
        self.skills.show_model(
            ChangeModel("Skill", self._rows, [in_short(name, descriptions) for name in names])
        )
        fill(self.split, [(split.title, split.title) for split in self._splits])
        self._pages.setCurrentWidget(self.page)
        self._show_skill(names.index(self._skill) if self._skill in names else 0)

    def _pick_skill(self, rows: Ints) -> None:
        if len(rows):
            self._show_skill(int(rows[0]))

    def _show_skill(self, number: int) -> None:
        self._skill = self._rows[number].change.skill
        light(self.skills, number)
        self._show_detail(self._rows[number], in_short(self._skill, descriptions_of(self.document.project)))
        self._start_split()

    def _start_split(self) -> None:
        self.parts.show_model(ChangeModel("", [], []))
        self.document.jobs.cancel(SPLITTING)
        if self._splits and self._scope:
            split = self._splits[self.split.currentIndex()]
            change = next(each.change for each in self._rows if each.change.skill == self._skill)

            def done(rows: list[ChangeRow]) -> None:
                self.parts.show_model(ChangeModel(self._skill, rows, [each.name for each in rows]))

            self.document.jobs.start(
                SPLITTING, "Comparing before and after", partial(split.rows, change), done
            )

    def _pick_part(self, rows: Ints) -> None:
        if len(rows) and isinstance(model := self.parts.content, ChangeModel):
            light(self.parts, int(rows[0]))
            part = model.changes[rows[0]]
            self._show_detail(part, f"{self._skill}: {part.name}")

    def _show_detail(self, shown: ChangeRow, title: str) -> None:
        assert self._scope is not None
        people = self._scope.year.people
        self.detail.show_row(shown, title, (shown.tests(people, 0), shown.tests(people, 1)))


def fill(box: QComboBox, entries: Sequence[tuple[str, object]]) -> None:
    """What was chosen stays chosen, if it is still on offer."""
    if [(box.itemText(n), box.itemData(n)) for n in range(box.count())] != list(entries):
        was = box.currentText() if box.count() > 1 else ""
        box.clear()
        for entry in entries:
            box.addItem(*entry)
        box.setCurrentIndex(max(box.findText(was), 0))
    box.setEnabled(bool(entries))


def light(grid: Grid, number: int) -> None:
    if isinstance(grid.content, ChangeModel):
        grid.content.chosen = number
        grid.viewport().update()
