"""Setting the pass mark, for all skills or for one, as the Cluster and Cutpoints tabs both do."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from engine.model.project import Project
from engine.tables.level_basis import MASTERED_MEANS, own_marks_words
from gui.app.document import Document
from gui.tabs.base import View
from gui.widgets.basics import button, choice, column, heading, label, row, tooltip

CARRIES = "It holds for every test in this project. Nothing is fitted again when it changes."


def with_pass_mark(project: Project, skill: str | None, mark: float) -> Project:
    """For one skill, or for all that have none of their own. A skill at the usual mark follows it again."""
    if skill is None:
        return replace(project, pass_mark=mark)
    own = None if mark == project.pass_mark else mark
    return project.with_skill(replace(project.skill(skill), pass_mark=own))


def set_pass_mark(document: Document, skill: str | None, mark: float, gesture: object = None) -> None:
    document.edit("Change the pass mark", with_pass_mark(document.project, skill, mark), gesture)
    if document.analysis is None and not document.is_updating:
        document.run()


def drop_own_marks(document: Document) -> None:
    project = document.project
    for skill in project.q.skills if project.q else ():
        project = with_pass_mark(project, skill, project.pass_mark)
    document.edit("Use one pass mark for all skills", project)


class PassMarkBox(QSpinBox):
    """For the skill that `skill` gives, or for all if it gives None. A run of steps is one undo step."""

    def __init__(self, document: Document, name: str, skill: Callable[[], str | None]) -> None:
        super().__init__(minimum=1, maximum=100, singleStep=5, suffix="%")
        self.document, self.skill = document, skill
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(CARRIES))
        self._gesture = object()
        self.valueChanged.connect(self._apply)
        self.editingFinished.connect(self._end_gesture)

    def show_mark(self) -> None:
        project, skill = self.document.project, self.skill()
        percent = round(100 * ((skill and project.skill(skill).pass_mark) or project.pass_mark))
        # Setting the same value again would wipe out what is being typed.
        if percent != self.value():
            with QSignalBlocker(self):
                self.setValue(percent)

    def _apply(self, percent: int) -> None:
        set_pass_mark(self.document, self.skill(), percent / 100, (self._gesture, self.skill()))

    def _end_gesture(self) -> None:
        self._gesture = object()


class PassMarkControls(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._skills: tuple[str, ...] = ()
        self.applies_to = choice("The skills that the pass mark is for")
        self.applies_to.addItem("all skills", None)
        self.mark = PassMarkBox(document, "Pass mark", self.applies_to.currentData)
        self.applies_to.activated.connect(self.mark.show_mark)
        self.own_marks = label()
        self.reset = button("Reset", lambda: drop_own_marks(document), tip="One pass mark for all skills")
        top = row(heading("Pass mark", 1, wrap=False), self.mark, label("for", wrap=False), self.applies_to)
        top.setStretchFactor(self.applies_to, 1)
        exceptions = row(self.own_marks, self.reset)
        exceptions.setStretchFactor(self.own_marks, 1)
        self.meaning = label(role="muted")
        self.setLayout(column(top, self.meaning, exceptions, spacing=6))

    def refresh(self) -> None:
        project = self.document.project
        if (skills := project.q.skills if project.q else ()) != self._skills:
            self._skills = skills
            self.applies_to.clear()
            for skill in (None, *skills):
                self.applies_to.addItem(skill or "all skills", skill)
        self.mark.show_mark()
        tests = len(project.assessments)
        self.meaning.setText(MASTERED_MEANS + f" A change applies to all {tests} tests." * (tests > 1))
        self.own_marks.setText(own_marks_words(project))
        for widget in (self.own_marks, self.reset):
            widget.setVisible(bool(self.own_marks.text()))
