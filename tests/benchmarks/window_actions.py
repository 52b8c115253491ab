"""Every action in the real window, on the files in one folder. Prints a line of JSON for each."""

import json
import sys
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.export.catalogue import EXPORTS, worth_offering
from engine.model.expected import ExpectedProfile
from engine.model.project import STANDING
from engine.qmatrix.expected import with_expected
from engine.qmatrix.prerequisites import add_links
from engine.tables.filters import Condition
from engine.tables.handout import hand_out, usual_class_column
from gui.actions.export_dialog import write_one_file
from gui.actions.recovery import Recovery
from gui.startup.application import open_window, prepare
from gui.startup.warm_up import warm_up
from tests.benchmarks.meter import Figure, measure, peak_mb, run_until
from tests.gui.driving import LEFT, choose_from_menu, click, click_button, click_cell

TO_THE_END = 600  # seconds
# Actions that begin with these words are cancelled after so many seconds.
PATIENCE = {"export": 2, "cancel": 0.5}
BREAKDOWN_PAGES = ("Skills by need", "Schools and subgroups", "Items", "Items by class")


def started_window(folder):
    """As a user has it by the time that they have chosen a file, and what keeps its recovery copy."""
    prepare(QApplication([]))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    window = open_window()
    window.showNormal()
    window.resize(1366, 740)
    warm_up(window)
    pause = QTimer(singleShot=True, interval=2500)
    run_until(pause.start, lambda: not pause.isActive())
    return window, Recovery(window.files, folder / "recovery")


class Actions:
    """Each method yields the names of actions, with what the user does."""

    def __init__(self, window, folder):
        self.window, self.document, self.folder = window, window.document, folder

    def view(self, title):
        return self.window.views[title].view

    def to_tab(self, title, part=""):
        return f"tab: {part or title}", partial(self.window.go_to, title, part)

    def handout(self):
        analysis = self.document.analysis
        return hand_out(analysis, class_column=usual_class_column(analysis))

    def export(self, key, verb="export"):
        kind = EXPORTS[key]
        path = self.folder / kind.name_for(self.document.analysis, kind.suffixes[0])
        return f"{verb}: {kind.title}", partial(
            write_one_file, self.window, self.document, kind, self.handout, path
        )

    def opening(self):
        files = self.window.files
        yield "open results", partial(files.open_paths, [self.folder / "results.csv"])
        yield "open Q-matrix, refined k-means", partial(files.open_q, self.folder / "q.csv")

    def one_test(self):
        yield from self.methods()
        yield from self.browsing()
        yield from self.teaching()
        for part in BREAKDOWN_PAGES:
            yield self.to_tab("Breakdown", part)
        yield from map(self.to_tab, ("Compare", "Data", "Q-matrix"))
        yield from (self.export(kind.key) for kind in worth_offering(self.document.analysis))
        yield from self.saving()

    def dragging(self, plot, what):
        def at(score):
            return QPoint(round(plot.x_of(score)), round(plot.y_of(0)) - 20)

        if what == "cutpoint":
            yield f"add a {what}", lambda: QTest.mouseDClick(plot.viewport(), LEFT, pos=at(0.93))
        QTest.mousePress(plot.viewport(), LEFT, pos=at(plot.places[-1]))
        yield f"drag a {what}", lambda: QTest.mouseMove(plot.viewport(), at(0.78))
        yield f"release a {what}", lambda: QTest.mouseRelease(plot.viewport(), LEFT, pos=at(0.78))

    def methods(self):
        yield self.to_tab("Cluster")
        cluster = self.view("Cluster")
        yield "select a group", partial(click_cell, cluster.outcome.view.heat_map, 0)
        yield "pass mark for all", partial(QTest.keyClick, cluster.pass_marks.mark, Qt.Key.Key_Down)
        yield "refinement off", partial(click, cluster.refine)
        yield "undo", self.document.undo_stack.undo
        yield self.to_tab("Cutpoints")
        yield from self.dragging(self.view("Cutpoints").page.plot, "pass mark")
        subspace = replace(self.document.project.settings, method="subspace")
        yield "subspace", partial(self.document.change_settings, "Use subspace clustering", subspace)
        yield from self.dragging(self.view("Cutpoints").page.plot, "cutpoint")
        yield "back to k-means", partial(click_button, self.view("Cutpoints"), "Back to")

    def browsing(self):
        yield self.to_tab("Groups")
        document, groups, roster = self.document, self.view("Groups"), self.document.roster
        yield self.to_tab("Groups", "Scatter plot")
        yield self.to_tab("Groups", "Students")
        header = groups.students.grid.header
        yield "clear the selection", partial(document.select, [])
        yield "sort by name", partial(sort_by, header, 1)
        yield "sort by a skill", partial(sort_by, header, header.first_skill)
        yield "search", partial(groups.finder.search.setText, "student 1")
        yield "clear the search", groups.finder.search.clear
        one_class = Condition(roster.class_column, roster.classes(roster.class_column)[0][:1])
        yield "filter by class", partial(document.set_filter, [one_class])
        yield "clear the filter", document.set_filter
        yield "select a skill", partial(click_cell, groups.overview.skills, 0)
        yield "select a student", partial(click_cell, groups.students.grid, 0)
        yield "hide names", partial(click, self.window.hide_names)
        yield "show names", partial(click, self.window.hide_names)
        yield (
            "focus",
            partial(document.edit, "Focus", document.project.edited(focus=document.project.q.skills[:3])),
        )

    def teaching(self):
        yield self.to_tab("Groups", "Teaching groups")
        groups = self.view("Groups")
        yield "teaching groups", partial(click_button, groups, "Make teaching groups")
        yield "rename a group", partial(QTest.keyClicks, groups.teaching.shown_cards[0].name, "A\r")

    def saving(self):
        document = self.document
        document.path = self.folder / "work.skillprofile"
        yield "save", self.window.files.save
        yield "reopen", partial(self.window.files.open_paths, [document.path])

    def long_exports(self):
        return (self.export(key, "to the end") for key in ("pages", "workbook"))

    def changes(self):
        from gui.actions.results import add_roster_file, stack_results_files

        document, skills = self.document, self.document.project.q.skills
        yield "tab: Data again", partial(self.window.go_to, "Data")
        model = self.view("Data").scores.model
        cell = model.index(0, model.columnCount() - 1)
        yield "correct a score", partial(model.setData, cell, "1" if cell.data() == "0" else "0")
        yield "late students", partial(stack_results_files, document, [self.folder / "late.csv"])
        yield "add a roster", partial(add_roster_file, document, self.folder / "roster.csv")
        if document.analysis.teaching:
            yield "tab: Teaching groups again", partial(self.window.go_to, "Groups", "Teaching groups")
            yield "regroup", partial(click_button, self.view("Groups"), "Regroup")
            if dialog := QApplication.activeModalWidget():
                dialog.accept()
        linked = add_links(document.project, [(skills[1], skills[0])])
        yield "add a prerequisite", partial(document.edit, "Add a prerequisite", linked)
        profiles = [ExpectedProfile(f"Has {count}", skills[:count]) for count in range(4)]
        yield "cancel: expected profiles", partial(document.edit, "Profiles", with_expected(linked, profiles))
        yield "undo and run", lambda: (document.undo_stack.undo(), document.run())

    def the_year(self):
        from gui.actions.results import add_later_files

        document, later = self.document, self.folder / "later"
        yield "add a later test", partial(add_later_files, document, [later / "results.csv"])
        yield "open its Q-matrix", partial(self.window.files.open_q, later / "q.csv")
        yield self.to_tab("Progress")
        yield from map(self.export, ("change", "standing"))
        yield "current standing", partial(document.choose, STANDING)
        yield "tab: Groups, standing", partial(self.window.go_to, "Groups", "Students")
        yield "switch assessment", partial(document.choose, document.project.ids[0])
        yield "remove an assessment", partial(choose_from_menu, self.window, "Remove this assessment")


def sort_by(header, section):
    spot = QPoint(header.sectionViewportPosition(section) + 10, header.height() // 2)
    QTest.mouseClick(header.viewport(), LEFT, pos=spot)


def figures(window, folder, parts):
    actions = Actions(window, folder)
    for part in ("opening", *parts):
        for action, act in getattr(actions, part)():
            yield measure(window, action, act, PATIENCE.get(action[:6], TO_THE_END))
        if part == "long_exports":
            from tests.benchmarks.bare_workbook import bare_seconds

            yield Figure("bare XlsxWriter", bare_seconds(actions.handout(), folder / "bare.xlsx"), peak_mb())


def main(folder, parts):
    window, recovery = started_window(folder)
    for figure in figures(window, folder, parts):
        print(json.dumps(asdict(figure)), flush=True)
    window.document.jobs.shut_down()
    recovery.finish()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
