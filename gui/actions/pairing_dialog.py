"""Lists the students and skills that did not match an earlier assessment's, for the user to pair."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QLineEdit, QListView, QTabWidget, QWidget

from engine.common.errors import InputError
from engine.common.progress import Progress
from engine.common.words import counted
from engine.history.matching import Mismatches, Pair, mismatches
from engine.model.project import Project
from engine.pipeline.linking import with_hand_matches
from engine.tables.browsing import indexed
from gui.app.background import edit_in_background
from gui.app.document import Document
from gui.widgets.basics import STRETCH, button, column, label, row
from gui.widgets.question import Question

PAIRING = "pairing"
MOST_LINES = 10_000
Proposals = dict[str, list[Pair]]  # a button's text -> the pairs that it makes


def open_pairing(window: QWidget, document: Document) -> None:
    def work(project: Project, _: Progress) -> tuple[Mismatches, tuple[list[str], list[str]], Proposals]:
        found = mismatches(project, undoing_hand_matches=True)
        proposals = {"Match by &name": found.pairs_by_name()}
        if found.are_numbered:
            proposals["They are in the same &order"] = found.pairs_by_row()
        return found, found.student_lines(), proposals

    if document.names_hidden:
        document.problem.emit("Students cannot be matched while names are hidden.")
    else:
        if document.project.shows_standing:  # which has no students of its own to match
            document.choose(document.project.assessments[-1].id)
        edit_in_background(
            document, PAIRING, "Matching", work, lambda made: PairingDialog(window, document, *made).open()
        )


class Choices(QListView):
    """Some of `lines`, known by their places among them."""

    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True, layoutMode=QListView.LayoutMode.Batched)
        self.setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.title, self.places, self._lines = label(wrap=False), list[int](), QStringListModel(self)
        self.setModel(self._lines)

    @property
    def chosen(self) -> int | None:
        return next((self.places[index.row()] for index in self.selectedIndexes()), None)

    def show_lines(self, lines: dict[int, str], sought: str) -> None:
        found = (place for place, line in lines.items() if sought in line.casefold())
        self.places = list(islice(found, MOST_LINES))
        self._lines.setStringList([lines[place] for place in self.places])
        more = ". Use Find to see more" * (len(self.places) == MOST_LINES)
        self.title.setText(f"{self.accessibleName()} ({len(lines):,}){more}")


class PairingPage(QWidget):
    def __init__(
        self,
        advice: str,
        ours: Sequence[str],
        theirs: Sequence[str],
        pairs: Iterable[Pair],
        offers: Proposals,
    ) -> None:
        super().__init__()
        self.ours, self.theirs, self.pairs = ours, theirs, dict(pairs)
        self.lists = (
            Choices("Only in this test"),
            Choices("Only in earlier tests"),
            Choices("Matched by hand"),
        )
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setAccessibleName("Find")
        self.search.textChanged.connect(self._show)
        self.join, self.part = button("&Match these two", self._join), button("&Unmatch", self._part)
        buttons = [
            button(f"{text} ({len(made):,})", partial(self._add, made))
            for text, made in offers.items()
            if made
        ]
        lists = row(*(column(each.title, each, spacing=4) for each in self.lists))
        top = row(label(advice), self.search)
        top.setStretch(0, 3)
        top.setStretch(1, 1)
        self.setLayout(column(top, lists, row(self.join, *buttons, STRETCH, self.part), margin=8))
        for each in self.lists:
            each.selectionModel().selectionChanged.connect(self._enable)
        self.lists[1].doubleClicked.connect(self._join)
        self._show()

    def _show(self) -> None:
        taken, sought = set(self.pairs.values()), self.search.text().strip().casefold()
        new, gone, paired = self.lists
        new.show_lines({n: line for n, line in enumerate(self.ours) if n not in self.pairs}, sought)
        gone.show_lines({n: line for n, line in enumerate(self.theirs) if n not in taken}, sought)
        paired.show_lines({n: f"{self.ours[n]}  =  {self.theirs[m]}" for n, m in self.pairs.items()}, sought)
        self._enable()

    def _enable(self) -> None:
        self.join.setEnabled(None not in (self.lists[0].chosen, self.lists[1].chosen))
        self.part.setEnabled(self.lists[2].chosen is not None)

    def _add(self, pairs: Iterable[Pair]) -> None:
        taken = set(self.pairs.values())
        self.pairs |= {new: old for new, old in pairs if new not in self.pairs and old not in taken}
        self._show()

    def _join(self) -> None:
        new, old = self.lists[0].chosen, self.lists[1].chosen
        if new is not None and old is not None:
            self._add([(new, old)])

    def _part(self) -> None:
        if (new := self.lists[2].chosen) is not None:
            del self.pairs[new]
            self._show()


class PairingDialog(Question):
    def __init__(
        self,
        parent: QWidget,
        document: Document,
        found: Mismatches,
        lines: tuple[list[str], list[str]],
        proposals: Proposals,
    ) -> None:
        super().__init__(parent, "Match students and skills", "Use these matches", self._apply)
        self.document, self.found, self.project = document, found, document.project
        advice = (
            "This file has no ids, so nobody was matched."
            if found.are_numbered
            else "Students match by id, unless their names are wholly different."
        )
        advice += " Pick one from each list to match them. Leave those who joined or left."
        self.students = PairingPage(advice, *lines, found.by_hand, proposals)
        advice = "Skills match by name. A skill that you match takes the earlier name; Undo parts them again."
        self.skills = PairingPage(advice, found.new_skills, found.missing_skills, (), {})
        self.pages = QTabWidget()
        self.pages.addTab(self.students, counted(len(found.new_rows), "student"))
        self.pages.addTab(self.skills, counted(len(found.new_skills), "skill"))
        self.pages.setCurrentIndex(int(bool(found.new_skills and not found.new_rows)))
        self.fill(self.pages)
        self.resize(1000, 520)

    def _apply(self) -> None:
        students, skills = list(self.students.pairs.items()), list(self.skills.pairs.items())

        def work(project: Project, progress: Progress) -> Project:
            if project.results is not self.project.results or project.q is not self.project.q:
                raise InputError("The assessment changed while it was being matched. Please try again.")
            return indexed(with_hand_matches(project, self.found, students, skills, progress), progress)

        done: Callable[[Project], None] = partial(self.document.edit, "Match students and skills")
        if skills or dict(students) != dict(self.found.by_hand):
            edit_in_background(self.document, PAIRING, "Matching", work, done)
