"""The choice of focus skills, wherever profile groups are listed."""

from PySide6.QtCore import QObject

from gui.app.document import Document
from gui.widgets.basics import tooltip
from gui.widgets.skill_picker import SkillPicker


def focus_picker(document: Document) -> SkillPicker:
    picker = SkillPicker("Focus")
    picker.setToolTip(tooltip("Regroup the students on a few skills. Their levels stay as they are."))

    def follow() -> None:
        project = document.project
        picker.show_skills(project.q.skills if project.q else (), project.assessment.focus)

    picker.chosen.connect(
        lambda skills: document.edit("Choose focus skills", document.project.edited(focus=skills))
    )
    connection = document.changed.connect(follow)
    picker.destroyed.connect(lambda: QObject.disconnect(connection))
    follow()
    return picker
