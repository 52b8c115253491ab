"""The random walk, with the errands of a school year mixed in, which chance alone would seldom finish."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QMenu, QMessageBox

from engine.common.errors import InputError
from engine.model.project import Project
from engine.pipeline.analysis import analyse
from engine.project_file import load_project, save_project
from engine.tables.filters import Condition, comparable_columns, subgroup_roster
from gui.actions.export_dialog import ExportDialog
from gui.grids.grid import Grid
from gui.tabs.pass_marks import set_pass_mark
from gui.widgets.question import Question
from tests.gui.driving import click, settle
from tests.gui.random_walk import Walker
from tests.years import all_or_nothing, one_skill_items, write_map, write_test

NAME = "Pupil"  # begins every student's name, and nothing else
LISTS = {
    "needs.csv": "Skill,Needs first\nRatio,Divide\nDivide,Add\n",
    "profiles.csv": "Profile,Skills\nNew,\nAdds,Add\nSecure,Add; Divide; Ratio\n",
    "roster.csv": "Student ID,School,Teacher,Support\n"
    + "".join(f"s{n},{'North' if n % 2 else 'South'},T{n % 4},{'NY'[n % 3 == 0]}\n" for n in range(3, 80)),
}
# Each sitting's students and skills.
SITTINGS = {
    "autumn": (range(60), ("Add", "Divide", "Ratio")),
    "late": (range(60, 64), ("Add", "Divide", "Ratio")),
    "again": (range(5, 45), ("Add", "Divide", "Ratio")),
    "winter": (range(10, 75), ("Ratio", "Angles")),
}


def write_school(folder):
    rng = np.random.default_rng(0)
    for name, (students, skills) in SITTINGS.items():
        q = one_skill_items(len(skills), 5)
        shares = all_or_nothing(rng, rng.random((len(students), len(skills))) < 0.6, q)
        ids, names = [f"s{n}" for n in students], [f"{NAME} {n}" for n in students]
        write_test(
            folder / f"{name}.csv", shares, ids, Name=names, Class=[f"7{'ABC'[n % 3]}" for n in students]
        )
        write_map(folder / f"{name} skills.csv", q, skills)
    for name, text in LISTS.items():
        (folder / name).write_text(text)


def outcome(analysis):
    groups = analysis.teaching.groups if analysis.teaching else ()
    return analysis.grouping.levels.tolist(), [(group.name, group.members.tolist()) for group in groups]


class ErrandWalker(Walker):
    def __init__(self, window, folder, seed):
        super().__init__(window, folder, seed)
        write_school(folder)
        self.means_it, self.wanted_file = False, None
        self.errands = {
            self.begin_the_year: 1, self.add_a_later_test: 3, self.add_late_students: 2, self.add_a_roster: 2,
            self.correct_a_score: 3, self.make_or_regroup: 4, self.change_a_pass_mark: 2,
            self.change_the_model: 3, self.open_a_theory: 3, self.filter: 3, self.hide_or_show_names: 2,
            self.switch_assessment: 5, self.manage_assessments: 2, self.visit_a_page: 5, self.export: 4,
            self.save_and_reopen: 2, self.undo_and_redo: 2,
        }  # fmt: skip
        self.moves[self.run_an_errand] = 40

    def run_an_errand(self):
        if self.random.random() < 0.7:
            self.wait()
        errand = self.random.choices(list(self.errands), list(self.errands.values()))[0]
        self.means_it = True
        (errand if self.document.project.results else self.begin_the_year)()
        self.let_events_run()
        self.means_it, self.wanted_file = False, None

    def check(self):
        super().check()
        document = self.document
        if document.names_hidden and not document.is_updating:
            texts = [label.text() for label in self.window.findChildren(QLabel) if label.isVisible()]
            for model in (grid.model() for grid in self.window.findChildren(Grid) if grid.isVisible()):
                texts += [str(model.index(0, column).data()) for column in range(model.columnCount())]
            assert not [text for text in texts if NAME in text]

    def answer(self):
        dialog = QApplication.activeModalWidget()
        if (
            not self.means_it
            or QApplication.activePopupWidget()
            or isinstance(dialog, QFileDialog | QMessageBox)
        ):
            super().answer()
        elif isinstance(dialog, ExportDialog):
            self.random.choice([dialog.one_table, *dialog.documents.values()]).click()
            dialog.tables.setCurrentIndex(self.random.randrange(dialog.tables.count()))
            for _ in range(3):
                self.use_a_control(dialog.options)
            dialog.accept()
        elif isinstance(dialog, Question) and self.random.random() < 0.5:
            dialog.agree.click()
        else:
            super().answer()

    def any_file(self):
        if self.wanted_file:
            return self.folder / self.wanted_file
        if self.random.random() < 0.5:
            return self.folder / self.random.choice([*LISTS, *(f"{name}.csv" for name in SITTINGS)])
        return super().any_file()

    def choose(self, text, file=None):
        """From the menu bar, if it is on offer."""
        self.wanted_file = file
        menus = self.window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
        (action,) = (a for menu in menus for a in menu.actions() if a.text().replace("&", "") == text)
        action.trigger()

    def press(self, parent, *texts):
        for button in parent.findChildren(QAbstractButton) if parent else ():
            if button.isVisible() and button.isEnabled() and button.text().replace("&", "").startswith(texts):
                click(button)
                return

    def view(self, title, part=""):
        """None unless the tab has what it needs."""
        self.window.go_to(title, part)
        view = self.window.views[title].view
        return view if view and view.isVisible() else None

    def sit(self, how, name):
        self.choose(how, f"{name}.csv")
        self.wait()
        self.choose("Open Q-matrix…", f"{name} skills.csv")

    def begin_the_year(self):
        self.document.start(Project())
        self.sit("Open results…", "autumn")

    def add_a_later_test(self):
        if len(self.document.project.assessments) < 4:
            self.sit("Add a later test…", self.random.choice(["again", "winter"]))

    def add_late_students(self):
        self.choose("Add more results…", "late.csv")

    def add_a_roster(self):
        self.choose("Add a roster…", "roster.csv")

    def correct_a_score(self):
        if (data := self.view("Data")) and not self.document.draft:
            data.pages.setCurrentWidget(data.scores)
            table, model = data.scores.table, data.scores.model
            table.setCurrentIndex(
                model.index(self.random.randrange(model.rowCount()), model.columnCount() - 1)
            )
            table.edit(table.currentIndex())
            if editor := table.indexWidget(table.currentIndex()):
                editor.setText(self.random.choice(["0", "1", "", "A", "7"]))
                QTest.keyClick(editor, Qt.Key.Key_Return)

    def make_or_regroup(self):
        self.press(self.view("Groups", "Teaching groups"), "Make teaching groups", "Regroup")
        self.wait()

    def change_a_pass_mark(self):
        if q := self.document.project.q:
            set_pass_mark(
                self.document, self.random.choice([None, *q.skills]), self.random.choice([0.4, 0.7, 1])
            )

    def change_the_model(self):
        if cluster := self.view("Cluster"):
            self.random.choice([*cluster.choices.values(), cluster.choices["kmeans"]]).click()
            QTest.keyClick(cluster.model, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))

    def open_a_theory(self):
        tab = self.view("Q-matrix")
        self.press(tab, "Prerequisites")
        if tab and tab.theory and tab.theory.isVisible():
            page = self.random.randrange(2)
            tab.theory.tabs.setCurrentIndex(page)
            self.wanted_file = ("needs.csv", "profiles.csv")[page]
            self.press(tab.theory, "Open a list")

    def filter(self):
        roster = subgroup_roster(self.document.project, self.document.names_hidden)
        columns = [column for column in comparable_columns(roster) if self.random.random() < 0.4]
        try:
            self.document.set_filter(
                [Condition(c, (self.random.choice(roster.classes(c)[0]),)) for c in columns]
            )
        except InputError:
            self.window.filter.click()

    def hide_or_show_names(self):
        self.choose("Hide names")

    def switch_assessment(self):
        if (choice := self.window.picker.choice).isVisible():
            QTest.keyClick(choice, self.random.choice([Qt.Key.Key_Home, Qt.Key.Key_Up, Qt.Key.Key_End]))

    def manage_assessments(self):
        entries = "Name and date…", "Match students and skills…", "Remove this assessment"
        self.choose(self.random.choice([*entries, "Bring in from another project…"]), "saved.skillprofile")
        self.wait()

    def visit_a_page(self):
        title = self.random.choice(["Breakdown", "Progress"])
        if (view := self.view(title)) and title == "Breakdown":
            view.show_part(self.random.choice(list(view.parts)))
        self.wait()
        self.use_a_control()

    def export(self):
        if self.document.analysis:
            self.choose("Export…")

    def save_and_reopen(self):
        """The same levels and teaching groups must come back."""
        path = self.folder / "saved.skillprofile"
        self.choose("Save project as…")
        if shown := self.document.analysis:
            save_project(self.folder / "copy", self.document.project, tuple(self.document.analyses.values()))
            project, analyses = load_project(self.folder / "copy")
            assert outcome(analyse(project, earlier=analyses)) == outcome(shown)
        self.wait()
        self.choose("Open project…", path.name)

    def undo_and_redo(self):
        """Together they change nothing."""
        shown, stack = self.document.analysis, self.document.undo_stack
        if shown and stack.canUndo() and not self.document.jobs.active:
            for step in (stack.undo, stack.redo):
                step()
                self.document.run()
                settle(self.window)
            if self.document.project.chosen == shown.project.chosen:
                assert outcome(self.document.analysis) == outcome(shown), stack.undoText()
