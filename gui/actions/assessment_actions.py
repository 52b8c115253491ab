"""Adding, naming, matching and removing assessments. The modules that do the work load on first use."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from engine.model.assessment import Assessment
from gui.actions.file_actions import FileActions
from gui.actions.file_dialogs import PROJECT_FILES, ask_open_paths
from gui.app.background import edit_in_background


class AssessmentActions:
    def __init__(self, files: FileActions) -> None:
        self.window, self.document, self.go_to = files.window, files.document, files.go_to

    def add_later_test(self) -> None:
        from gui.actions.results import add_later_files

        if paths := ask_open_paths(self.window, "Add a later test", several=True):
            add_later_files(self.document, paths)
            self.go_to("Data")

    def paste_later_test(self) -> None:
        from gui.actions.results import paste_results

        paste_results(self.document, QGuiApplication.clipboard().text(), is_later_test=True)
        self.go_to("Data")

    def bring_in(self) -> None:
        from gui.actions.assessment_dialogs import bring_in

        for path in ask_open_paths(self.window, "Bring in another project's assessment", PROJECT_FILES):
            bring_in(self.window, self.document, path)

    def describe(self) -> None:
        from gui.actions.assessment_dialogs import DescribeDialog

        DescribeDialog(self.window, self.document).open()

    def match(self) -> None:
        from gui.actions.pairing_dialog import open_pairing

        open_pairing(self.window, self.document)

    def remove(self) -> None:
        from engine.pipeline.assessments import without_chosen

        title = self.document.title
        self.document.edit("Remove an assessment", without_chosen(self.document.project))
        self.document.notice.emit(f"Removed {title}. Ctrl+Z brings it back.")

    def reuse_q(self, other: Assessment) -> None:
        from engine.pipeline.linking import with_q_of

        done = partial(self.document.edit, "Use an earlier Q-matrix")
        edit_in_background(
            self.document,
            "reusing",
            "Matching the items",
            lambda now, step: with_q_of(now, other, step),
            done,
        )
