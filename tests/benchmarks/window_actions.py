"""Every action in the real window, on the files in one folder. Prints a line of JSON for each."""

import json
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSettings, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.export.catalogue import EXPORTS
from engine.tables.filters import Condition
from engine.tables.handout import hand_out, usual_class_column
from gui.actions.export_dialog import write_one_file
from gui.startup.application import open_window, prepare
from gui.startup.warm_up import warm_up
from tests.benchmarks.meter import measure, run_until
from tests.gui.driving import LEFT, click, click_button, click_cell

ESTIMATING_SECONDS, EXPORTING_SECONDS = 600, 10


def actions(window, folder):
    """Each action's name, what the user does, and how long to wait before cancelling it."""
    document = window.document

    def view(title):
        return window.views[title].view

    def to_tab(title, part=""):
        return f"tab: {part or title}", partial(window.go_to, title, part)

    yield "open results", partial(window.files.open_paths, [folder / "results.csv"])
    yield "open Q-matrix, refined k-means", partial(window.files.open_q, folder / "q.csv")
    yield to_tab("Cluster")
    cluster = view("Cluster")
    yield "select a group", partial(click_cell, cluster.outcome.view.heat_map, 0)
    yield "refinement off", partial(click, cluster.refine)
    yield "undo", document.undo_stack.undo
    yield "subspace", partial(click, cluster.choices["subspace"])
    yield to_tab("Cutpoints")
    plot = view("Cutpoints").page.plot

    def at(score):
        return QPoint(round(plot.x_of(score)), round(plot.y_of(0)) - 20)

    yield "add a cutpoint", lambda: QTest.mouseDClick(plot.viewport(), LEFT, pos=at(0.93))
    QTest.mousePress(plot.viewport(), LEFT, pos=at(plot.places[-1]))
    yield "drag step", lambda: QTest.mouseMove(plot.viewport(), at(0.72))
    yield "release a cutpoint", lambda: QTest.mouseRelease(plot.viewport(), LEFT, pos=at(0.72))
    yield "back to k-means", partial(click_button, view("Cutpoints"), "Back to")

    yield to_tab("Groups")
    groups = view("Groups")
    header = groups.students.grid.header
    yield "clear the selection", partial(document.select, [])
    yield "sort by name", partial(sort_by, header, 1)
    yield "sort by a skill", partial(sort_by, header, header.first_skill)
    yield "search", partial(groups.finder.search.setText, "student 1")
    yield "clear the search", groups.finder.search.clear
    roster, document = groups.document.roster, groups.document
    one_class = Condition(roster.class_column, roster.classes(roster.class_column)[0][:1])
    yield "filter by class", partial(document.set_filter, [one_class])
    yield "clear the filter", document.set_filter
    yield "select a skill", partial(click_cell, groups.overview.skills, 0)
    yield to_tab("Groups", "Scatter plot")
    yield to_tab("Groups", "Students")
    yield "select a student", partial(click_cell, groups.students.grid, 0)
    yield "hide names", partial(click, window.hide_names)
    yield "show names", partial(click, window.hide_names)
    yield (
        "focus",
        lambda: document.edit("Focus", document.project.edited(focus=document.project.q.skills[:3])),
    )
    yield to_tab("Groups", "Teaching groups")
    yield "teaching groups", partial(click_button, groups, "Make teaching groups")
    name = groups.teaching.shown_cards[0].name
    yield "rename a group", partial(QTest.keyClicks, name, "A\r")
    for part in ("Skills by need", "Schools and subgroups", "Items", "Items by class"):
        yield to_tab("Breakdown", part)
    for title in ("Compare", "Data", "Q-matrix"):
        yield to_tab(title)

    def handout():
        return hand_out(analysis, class_column=usual_class_column(analysis))

    analysis = document.analysis
    for kind in [each for each in EXPORTS.values() if not each.obstacle(analysis)]:
        exporting = partial(
            write_one_file,
            window,
            document,
            kind,
            handout,
            folder / kind.name_for(analysis, kind.suffixes[0]),
        )
        yield f"export: {kind.title}", exporting
    document.path = folder / "work.skillprofile"
    yield "save", window.files.save
    yield "reopen", partial(window.files.open_paths, [document.path])
    yield "cancel a run", partial(document.start, document.project)


def sort_by(header, section):
    spot = QPoint(header.sectionViewportPosition(section) + 10, header.height() // 2)
    QTest.mouseClick(header.viewport(), LEFT, pos=spot)


def main(folder):
    application = QApplication([])
    prepare(application)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    window = open_window()
    window.showNormal()
    window.resize(1366, 740)
    warm_up(window)
    # As long as a quick user takes to choose a file.
    pause = QTimer(singleShot=True, interval=2500)
    run_until(pause.start, lambda: not pause.isActive())
    for action, act in actions(window, folder):
        patience = {"export": EXPORTING_SECONDS, "cancel": 1}.get(action[:6], ESTIMATING_SECONDS)
        print(json.dumps(asdict(measure(window, action, act, patience))), flush=True)
    window.document.jobs.shut_down()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
