"""How teaching groups are to be formed."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSpinBox

from engine.common.limits import MAX_STUDENTS
from engine.model.settings import HandEdits, TeachingPlan
from engine.pipeline.kept_groups import regrouped
from gui.app.document import Document
from gui.tabs.base import View
from gui.tabs.groups.regrouping import offer_regrouping
from gui.widgets.basics import STRETCH, button, choice, row
from gui.widgets.skill_picker import SkillPicker

KINDS = {"count": "Number of groups", "size": "Largest group size", "skill": "One group for each skill"}


class PlanControls(View):
    """Until the groups are first made the plan is only a draft here. After that, each change is an edit."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._draft: TeachingPlan | None = None
        self.kind, self.by = choice("Kind of plan", 20), choice("Where groups are formed", 18)
        for kind, title in KINDS.items():
            self.kind.addItem(title, kind)
        self.number = QSpinBox(minimum=1, maximum=MAX_STUDENTS)
        self.number.setKeyboardTracking(False)
        self.number.setAccessibleName("Number")
        self.skills = SkillPicker("Teach")
        self.make = button("Make teaching groups", self._make, "primary")
        self.reset = button("Undo all moves", self._forget_moves)
        self.regroup = button(
            "Regroup…", partial(offer_regrouping, self, document), tip="See who would move, then decide"
        )
        self.misfits = button("", self._select_misfits, tip="Their needs have changed. Click to select them")
        self.misfits.setFlat(True)
        plan = (self.kind, self.number, self.by, self.skills, self.make)
        self.setLayout(row(*plan, self.regroup, self.misfits, STRETCH, self.reset))
        self.kind.activated.connect(lambda: self._change(replace(self.plan, kind=self.kind.currentData())))
        self.by.activated.connect(lambda: self._change(replace(self.plan, by=self.by.currentData())))
        self.number.valueChanged.connect(lambda number: self._change(replace(self.plan, number=number)))
        self.skills.chosen.connect(lambda skills: self._change(replace(self.plan, skills=skills)))
        document.started.connect(self._drop_draft)

    @property
    def plan(self) -> TeachingPlan:
        project = self.document.project
        if project.assessment.teaching:
            return project.assessment.teaching
        usual = project.assessment.usual_plan
        return project.edited(teaching=self._draft or usual).with_q(project.q).assessment.teaching or usual

    def refresh(self) -> None:
        plan, project = self.plan, self.document.project
        self.kind.setCurrentIndex(self.kind.findData(plan.kind))
        self.number.setVisible(plan.kind != "skill")
        self.number.blockSignals(True)
        self.number.setValue(plan.number)
        self.number.blockSignals(False)
        self.by.clear()
        self.by.addItem("across all students", None)
        for header in project.results.roster.columns if project.results else ():
            if project.results and header != plan.by and not project.results.roster.forms_classes(header):
                continue
            self.by.addItem(f"within each {header}", header)
        self.by.setCurrentIndex(max(self.by.findData(plan.by), 0))
        self.by.setVisible(self.by.count() > 1)
        self.skills.show_skills(project.q.skills if project.q else (), plan.skills)
        self.make.setVisible(project.assessment.teaching is None)
        analysis = self.document.analysis
        self.regroup.setVisible(project.assessment.teaching is not None)
        self.misfits.setText(analysis.misfits_among(self.document.students) if analysis else "")
        self.misfits.setVisible(bool(self.misfits.text()))
        self.reset.setVisible(bool(project.assessment.hand_edits.moves))

    def _change(self, plan: TeachingPlan) -> None:
        if self.document.project.assessment.teaching is None:
            self._draft = plan
            self.refresh()
        elif plan != self.plan:
            self.document.edit("Change the teaching groups", regrouped(self.document.project, plan))

    def _make(self) -> None:
        self.document.edit("Make teaching groups", self.document.project.edited(teaching=self.plan))
        self.document.run()
        # Left to Qt, the keyboard would pass to the first group's name, where a stray key renames it.
        self.regroup.setFocus()

    def _select_misfits(self) -> None:
        if (analysis := self.document.analysis) and analysis.allocation:
            self.document.select(analysis.allocation.misfits)

    def _forget_moves(self) -> None:
        project = self.document.project
        self.document.edit(
            "Undo all moves", project.edited(hand_edits=HandEdits(names=project.assessment.hand_edits.names))
        )

    def _drop_draft(self) -> None:
        self._draft = None
        self.redraw()
