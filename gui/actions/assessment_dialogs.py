"""Naming and dating an assessment, and bringing one in from another project."""

import datetime
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCheckBox, QDateEdit, QFormLayout, QLineEdit, QListWidget, QWidget

from engine.common.errors import InputError
from engine.common.progress import Progress
from engine.model.project import Project
from engine.pipeline.analysis import Analysis
from engine.pipeline.assessments import described, with_assessment_of
from engine.project_file import load_project
from engine.tables.browsing import indexed
from gui.app.background import edit_in_background
from gui.app.document import Document
from gui.widgets.basics import label, row
from gui.widgets.question import Question

BRINGING = "bringing in"


class DescribeDialog(Question):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Name and date", "OK", self._apply)
        self.document, assessment = document, document.project.assessment
        self.name = QLineEdit(assessment.name, placeholderText=document.title)
        self.date = QDateEdit()
        self.date.setCalendarPopup(True)
        self.date.setDisplayFormat("d MMM yyyy")
        self.date.setAccessibleName("The day that it was sat")
        day = assessment.date or datetime.date.today()
        self.date.setDate(QDate(day.year, day.month, day.day))
        self.undated = QCheckBox("No date")
        self.undated.setChecked(assessment.date is None)
        self.date.dateChanged.connect(lambda: self.undated.setChecked(False))
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow("Sat on", row(self.date, self.undated))
        self.fill(form, label("Dates put the assessments in order.", "muted"))
        self.resize(420, 0)
        self.name.selectAll()

    def _apply(self) -> None:
        day = self.date.date()
        date = None if self.undated.isChecked() else datetime.date(day.year(), day.month(), day.day())
        self.document.edit("Name and date", described(self.document.project, self.name.text(), date))


def bring_in(window: QWidget, document: Document, path: Path) -> None:
    def loaded(contents: tuple[Project, tuple[Analysis, ...]]) -> None:
        if len(contents[0].assessments) == 1:
            add_from(document, path, *contents, [contents[0].assessments[0].id])
        else:
            BringDialog(window, contents[0], partial(add_from, document, path, *contents)).open()

    document.jobs.start(BRINGING, "Opening the project", partial(load_project, path), loaded)


def add_from(
    document: Document, path: Path, other: Project, analyses: tuple[Analysis, ...], wanted: list[int]
) -> None:
    """Their results come too, so the groups that were handed out stay as they were."""

    def work(project: Project, progress: Progress) -> tuple[Project, list[Analysis]]:
        brought = []
        for its_id in wanted:
            project = with_assessment_of(project, other.choosing(its_id))
            for analysis in (each for each in analyses if each.project.chosen == its_id):
                then = replace(analysis.project.assessment, id=project.chosen)
                made_for = replace(analysis.project, assessments=(then,), chosen=then.id, standing=None)
                brought.append(replace(analysis, project=made_for))
        return indexed(replace(project, input_paths=project.input_paths | {path}), progress), brought

    def done(outcome: tuple[Project, list[Analysis]]) -> None:
        document.remember(outcome[1])
        document.edit("Bring in an assessment", outcome[0])

    edit_in_background(document, BRINGING, "Adding the assessment", work, done)


class BringDialog(Question):
    def __init__(self, parent: QWidget, other: Project, add: partial[None]) -> None:
        super().__init__(parent, "Bring in assessments", "Bring in", self._apply)
        self.other, self._add = other, add
        self.list = QListWidget()
        self.list.setAccessibleName("The other project's assessments")
        self.list.addItems([each.title for each in other.assessments])
        for number in range(self.list.count()):
            self.list.item(number).setCheckState(Qt.CheckState.Checked)
        self.fill(label("Which of that project's assessments do you want?"), self.list)

    def _apply(self) -> None:
        ticks = (self.list.item(number).checkState() for number in range(self.list.count()))
        pairs = zip(self.other.assessments, ticks, strict=True)
        wanted = [each.id for each, tick in pairs if tick == Qt.CheckState.Checked]
        if not wanted:
            raise InputError("Tick at least one.")
        self._add(wanted)
