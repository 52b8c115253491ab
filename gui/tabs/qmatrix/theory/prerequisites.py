"""The page on which the user says which skills need which first."""

from collections.abc import Sequence
from functools import partial

from engine.common.arrays import NOBODY
from engine.common.words import counted
from engine.methods.contradictions import LinkCheck, check_links
from engine.model.project import Project
from engine.model.scores import Scores
from engine.model.skill_graph import Link
from engine.qmatrix.prerequisites import add_links, known_skills, links_of, remove_links, untested_note
from engine.reading.skill_lists import read_prerequisites
from engine.tables.theory import effect_of_prerequisites, shares_with_skill
from gui.actions.file_dialogs import ask_open_paths
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.qmatrix.editor import apply
from gui.tabs.qmatrix.sentence_list import SentenceList
from gui.tabs.qmatrix.theory.skill_map import SkillMapView, Standing
from gui.tabs.qmatrix.theory.students import StudentList
from gui.widgets.basics import STRETCH, ElidedLabel, button, column, heading, label, panel, row, set_role

CHECKING, READING = "checking the prerequisites", "reading the prerequisites"
SIDE_WIDTH = 380
HINT = "Click a skill, then one that it needs first. Arrows run in teaching order."


class PrerequisitesPage(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._checks: Sequence[LinkCheck] = ()
        self._checked: Scores | None = None  # what they are of
        self._checking: Scores | None = None
        self._rows: list[tuple[Link, LinkCheck | None]] = []
        self.map, self.hint, self.effect = SkillMapView(), ElidedLabel(HINT), label(role="muted")
        self.title, self.list = heading(), SentenceList("Prerequisites, and what the answers say of them")
        self.untested, self.students = label(role="warning"), StudentList(document)
        self.remove = button("&Remove", self._remove, tip="Remove the selected prerequisite")
        self.clear = button("Remove all", self._clear)
        opener = button("Open a list…", self._open, tip="Columns headed “Skill” and “Needs first”")
        buttons = row(opener, self.remove, self.clear, STRETCH)
        side = panel(column(self.title, self.untested, self.list, buttons, self.students, spacing=6))
        self.students.setToolTip(
            "Scores leave out the items that need a third skill, if the student is weak on it"
        )
        side.setFixedWidth(SIDE_WIDTH)
        self.setLayout(row(column(self.hint, self.map, self.effect, spacing=6), side, spacing=14))
        self.map.paired.connect(self._toggle)
        self.map.picked_changed.connect(self._prompt)
        self.list.currentRowChanged.connect(self._show_current)

    def refresh(self) -> None:
        project, scores = self.document.project, self.document.scores
        if project.q is None:
            return
        links = links_of(project)
        self.map.show_skills(self._standings(project), links)
        self.effect.setText(effect_of_prerequisites(project, self.document.grouping))
        self.untested.setText(untested_note(project))
        self.untested.setVisible(bool(self.untested.text()))
        self.clear.setEnabled(bool(links))
        self._list(links, self._checks if scores is self._checked else ())
        is_checking = scores is self._checking and self.document.jobs.is_running(CHECKING)
        if scores and scores.prerequisites and scores is not self._checked and not is_checking:
            self._checking, work = scores, partial(check_links, scores)
            self.document.jobs.start(
                CHECKING, "Checking the prerequisites", work, partial(self._take, scores)
            )

    def _take(self, scores: Scores, checks: Sequence[LinkCheck]) -> None:
        self._checked, self._checks = scores, checks
        self.redraw()

    def _standings(self, project: Project) -> dict[str, Standing]:
        assert project.q is not None
        grouping, linked = self.document.grouping, {name for link in links_of(project) for name in link}
        shares = shares_with_skill(grouping) if grouping else {}
        unknown = Standing("no evidence" if grouping else "")
        own = {
            s: Standing(f"{shares[s]:.0%} have it", shares[s]) if s in shares else unknown
            for s in project.q.skills
        }
        return own | {
            s: Standing("not in this test") for s in known_skills(project) if s in linked - own.keys()
        }

    def _list(self, links: list[Link], checks: Sequence[LinkCheck]) -> None:
        """The contradicted first. A check may be of a link that runs through skills which this test lacks."""
        current, found = self._current()[0], {(check.skill, check.first): check for check in checks}
        wrong = [link for link, check in found.items() if check.is_contradicted]
        rows = [(link, found.get(link)) for link in dict.fromkeys([*wrong, *links, *found])]
        self.map.arrows.contradicted = set(wrong)
        stated = counted(len(links), "prerequisite") if links else "No prerequisites yet"
        self.title.setText(stated + f", {len(wrong)} contradicted" * bool(wrong))
        set_role(self.title, "warning" if wrong else "")
        if rows != self._rows:
            self._rows = []
            self.list.clear()
            for link, check in rows:
                said = (
                    f"“{link[0]}” needs “{link[1]}” first{', by way of other skills' * (link not in links)}."
                )
                title = "⚠ The answers contradict this" * (link in wrong)
                self.list.add(title, f"{said} {check.sentence if check else ''}".strip(), link in wrong)
            self._rows, order = rows, [link for link, _ in rows]
            self.list.setCurrentRow(order.index(current) if current in order and not wrong else 0)
        self._show_current()

    def _current(self) -> tuple[Link | None, LinkCheck | None]:
        return (
            self._rows[self.list.currentRow()]
            if 0 <= self.list.currentRow() < len(self._rows)
            else (None, None)
        )

    def _show_current(self) -> None:
        link, check = self._current()
        self.remove.setEnabled(link in links_of(self.document.project))
        self.map.arrows.current = link
        self.map.arrows.update()
        if check:
            self.students.show_students(check.students, "against it", check.of_student)
        else:
            self.students.show_students(NOBODY)

    def _prompt(self) -> None:
        picked = self.map.picked
        self.hint.setText(
            f"Now click the skill that “{picked}” needs first. Esc cancels." if picked else HINT
        )

    def _toggle(self, skill: str, first: str) -> None:
        is_stated = (skill, first) in links_of(self.document.project)
        title, change = ("Remove", remove_links) if is_stated else ("Add", add_links)
        apply(self.document, f"{title} a prerequisite", lambda project: change(project, [(skill, first)]))

    def _remove(self) -> None:
        if link := self._current()[0]:
            self._toggle(*link)

    def _clear(self) -> None:
        apply(
            self.document,
            "Remove all prerequisites",
            lambda project: remove_links(project, links_of(project)),
        )

    def _open(self) -> None:
        if not (paths := ask_open_paths(self, "Open a list of prerequisites")):
            return

        def add(links: list[Link]) -> None:
            change = partial(add_links, links=links, cause=paths[0].name)
            apply(self.document, "Open prerequisites", lambda project: change(project).sparing(paths[0]))

        read = partial(read_prerequisites, paths[0], known_skills(self.document.project))
        self.document.jobs.start(READING, "Reading the prerequisites", read, add)
