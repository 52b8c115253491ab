"""The page on which the user lists the profiles that they expect, and sees what became of them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from engine.common.arrays import NOBODY
from engine.model.expected import ExpectedProfile
from engine.model.grouping import SKILL_SEPARATOR, Grouping
from engine.qmatrix.expected import with_expected
from engine.reading.skill_lists import read_profiles
from engine.tables.theory import Findings, effect_of_profiles, findings_of
from gui.actions.file_dialogs import ask_open_paths
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.qmatrix.editor import apply
from gui.tabs.qmatrix.theory.students import StudentList
from gui.widgets import theme
from gui.widgets.basics import STRETCH, button, column, label, row
from gui.widgets.question import Question
from gui.widgets.tables import list_table, put

READING, WEIGHING = "reading the profiles", "weighing the profiles"
COLUMNS = (
    ("Profile", "Its group takes this name", 24),
    ("Students", "Those who ended in its group", 14),
    ("Far from all", "Its members whose scores are far from every profile", 12),
    (
        "Centre moved",
        "How far the group's mean scores ended from the expected ones, and on which skill most",
        50,
    ),
    ("Has", "It lacks the other skills", 20),
)


class ProfilesPage(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._findings: Findings | None = None
        self._found_in: Grouping | None = None
        self._finding_in: Grouping | None = None
        self.table, self.far = list_table("Expected profiles", COLUMNS), StudentList(document)
        self.effect = label(role="muted")
        self.change = button("&Change…", lambda: self._ask(self.table.currentRow()))
        self.remove = button("&Remove", self._remove)
        self.clear = button("Remove all", partial(self._use, "Remove all profiles", []))
        opener = button("Open a list…", self._open, tip="Columns headed “Profile” and “Skills”")
        add = button("&Add…", lambda: self._ask(len(self.profiles)))
        buttons = row(add, self.change, self.remove, self.clear, opener, STRETCH)
        self.setLayout(column(buttons, self.table, self.far, self.effect, spacing=6))
        self.table.itemSelectionChanged.connect(self._enable)
        self.table.activated.connect(lambda index: self._ask(index.row()))

    @property
    def profiles(self) -> list[ExpectedProfile]:
        return list(self.document.project.assessment.expected)

    def refresh(self) -> None:
        document, profiles = self.document, self.profiles
        grouping = document.analysis and document.analysis.estimate
        findings = self._findings if grouping and grouping is self._found_in else None
        outcomes = {outcome.name: outcome for outcome in findings.outcomes} if findings else {}
        self.table.setRowCount(len(profiles))
        for number, profile in enumerate(profiles):
            outcome = outcomes.get(profile.name)
            ink = theme.warning() if outcome and not outcome.students else None
            cells = outcome.in_words if outcome else ("", "", "")
            for place, text in enumerate(
                (profile.name, *cells, SKILL_SEPARATOR.join(profile.skills) or "No skill")
            ):
                put(self.table, number, place, text, ink)
        if findings:
            self.far.show_students(findings.far, "far from every profile", findings.why_far)
        else:
            self.far.show_students(NOBODY)
        self.effect.setText(effect_of_profiles(document.project))
        self._enable()
        is_finding = grouping is self._finding_in and document.jobs.is_running(WEIGHING)
        if grouping and grouping.named and not findings and not is_finding:
            self._finding_in, work = grouping, partial(findings_of, grouping)
            document.jobs.start(WEIGHING, "Weighing the profiles", work, partial(self._take, grouping))

    def _take(self, grouping: Grouping, findings: Findings) -> None:
        self._found_in, self._findings = grouping, findings
        self.redraw()

    def _enable(self) -> None:
        for part in (self.change, self.remove):
            part.setEnabled(bool(self.table.selectedItems()))
        self.clear.setEnabled(bool(self.profiles))

    def _use(self, title: str, profiles: list[ExpectedProfile]) -> None:
        apply(self.document, title, partial(with_expected, profiles=profiles))

    def _remove(self) -> None:
        profiles = self.profiles
        del profiles[self.table.currentRow()]
        self._use("Remove a profile", profiles)

    def _ask(self, place: int) -> None:
        if q := self.document.project.q:
            ProfileDialog(self, self.document, q.skills, place).open()

    def _open(self) -> None:
        paths, q = ask_open_paths(self, "Open a list of expected profiles"), self.document.project.q
        if not (paths and q):
            return

        def use(profiles: list[ExpectedProfile]) -> None:
            apply(
                self.document,
                "Open profiles",
                lambda project: with_expected(project, profiles).sparing(paths[0]),
            )

        self.document.jobs.start(
            READING, "Reading the profiles", partial(read_profiles, paths[0], q.skills), use
        )


class ProfileDialog(Question):
    """For the profile at `place` in the list, or a new one at its end."""

    def __init__(self, parent: QWidget, document: Document, skills: tuple[str, ...], place: int) -> None:
        super().__init__(parent, "Expected profile", "OK", self._use)
        self.document, self.place = document, place
        profile = (*document.project.assessment.expected, ExpectedProfile(""))[place]
        self.name = QLineEdit(profile.name, placeholderText="For example, Knows place value")
        self.name.setAccessibleName("Name of the profile")
        self.skills = QListWidget()
        self.skills.setAccessibleName("The skills that it has")
        for skill in skills:
            entry = QListWidgetItem(skill, self.skills)
            entry.setCheckState(Qt.CheckState.Checked if skill in profile.skills else Qt.CheckState.Unchecked)
        self.fill(label("Name:"), self.name, label("Tick the skills that such a student has:"), self.skills)
        self.resize(460, 420)
        self.name.setFocus()

    def _use(self) -> None:
        entries = map(self.skills.item, range(self.skills.count()))
        ticked = tuple(entry.text() for entry in entries if entry.checkState() == Qt.CheckState.Checked)
        profiles = list(self.document.project.assessment.expected)
        title = "Change a profile" if self.place < len(profiles) else "Add a profile"
        profiles[self.place : self.place + 1] = [ExpectedProfile(self.name.text(), ticked)]
        self.document.edit(title, with_expected(self.document.project, profiles))
