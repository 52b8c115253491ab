"""The Breakdown tab, the filter that every tab follows, descriptions, and pictures for slides."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.model.project import STANDING
from engine.model.settings import TeachingPlan
from engine.study.examples import EXAMPLES
from engine.tables.filters import Condition
from gui.actions.filter_picker import FilterPicker
from gui.plots.pictures import picture_of, save_picture
from gui.tabs.cutpoints.pass_marks_page import PassMarksPage
from gui.tabs.qmatrix.descriptions import DescriptionsDialog
from tests.breakdowns import MISKEYED, POPULAR, SKILLS, answer_sheet, district, key_of
from tests.gui.driving import (
    LEFT,
    answering,
    click,
    click_button,
    click_cell,
    load,
    open_tab,
    press,
    settle,
    shortcut,
    type_path,
    visible_text,
)
from tests.handouts import school
from tests.samples import project_of

SHEET, PEOPLE = answer_sheet()
NORTH_EL = [Condition("School", ("North",)), Condition("EL", ("Y",))]
IS_NORTH_EL = ((PEOPLE["School"] == "North") & (PEOPLE["EL"] == "Y")).to_numpy()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return district(tmp_path_factory.mktemp("district"))


@pytest.fixture
def tab(window, project):
    load(window, project)
    return open_tab(window, "Breakdown")


def turn_to(window, title):
    tab = open_tab(window, "Breakdown")
    bar = tab.pages.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(list(tab.parts).index(title)).center())
    settle(window)
    return tab.parts[title]


def cells(grid, column):
    found = (grid.content.cell(row, column) for row in range(grid.content.rows))
    return [f"{cell.text} {cell.aside}".strip() for cell in found]


def titles(grid):
    return [grid.content.row_title(row) for row in range(grid.content.rows)]


def click_header(grid, section):
    middle = grid.header.sectionViewportPosition(section) + grid.header.sectionSize(section) // 2
    QTest.mouseClick(grid.header.viewport(), LEFT, pos=QPoint(middle, grid.header.height() - 8))


def choose(window, box, text):
    QTest.keyClicks(box, text)
    settle(window)


def test_a_click_on_a_skill_lists_those_who_need_it(window, tab):
    assert cells(tab.skills.grid, 0)[0] == "5.NBT.A.1 Place value"
    click_cell(tab.skills.grid, 0)
    needing = np.flatnonzero(window.document.grouping.levels[:, 0] <= 1)
    assert tab.chosen.grid.isVisible() and tab.chosen.grid.content.students.tolist() == needing.tolist()


@pytest.mark.parametrize("settings", [{}, {"refine": False}, {"method": "subspace"}])
def test_items_are_listed_under_every_method_and_sort(window, project, settings):
    load(window, project.edited(settings=replace(project.settings, **settings)))
    page, scores = turn_to(window, "Items"), (key_of(SHEET) == SHEET).mean()
    assert cells(page.grid, 2) == [f"{score:.0%}" for score in scores]
    assert page.summary.text() == "12 items · Reliability 0.76 (fair) · Check the key of Q3"
    click_header(page.grid, 2)
    assert cells(page.grid, 0) == scores.sort_values(kind="stable").index.tolist()


def test_bars_show_who_chose_what_and_select_them(window, tab):
    page = turn_to(window, "Items")
    click_cell(page.grid, POPULAR)
    bars, answers = page.card.grid, SHEET["Q6"]
    assert cells(bars, 0) == ["A", "B ✓", "C", "D", "Students"]
    needs = window.document.grouping.levels[:, POPULAR % 3] <= 1
    assert cells(bars, 2)[:4] == [f"{(answers[needs] == letter).mean():.0%}" for letter in "ABCD"]
    assert "of those who need the skill chose D." in page.card.notes.text()
    click_cell(bars, 3, 2)
    assert window.document.selection.tolist() == np.flatnonzero(needs & (answers == "D")).tolist()
    assert bars.content.headers[-1] == "Selected" and cells(bars, 4)[3] == "100%"


def test_with_only_scores_the_bars_are_of_points(window):
    load(window, school())
    page = turn_to(window, "Items")
    assert cells(page.card.grid, 0) == ["1 of 1 ✓", "0 of 1", "Students"]
    assert cells(page.card.grid, 1)[-1] == "23"


@pytest.mark.parametrize("where", ["Breakdown", "Q-matrix"])
def test_a_wrong_key_is_remarked_and_undone(window, tab, project, where):
    view = turn_to(window, "Items") if where == "Breakdown" else open_tab(window, where)
    click_button(view, "Re-mark Q3 with C")
    settle(window)
    assert window.document.project.results.shares[:, MISKEYED].tolist() == (SHEET["Q3"] == "C").tolist()
    assert (view.card if where == "Breakdown" else view.checks).remark.isHidden()
    shortcut(window, "Ctrl+Z")
    assert window.document.project.results is project.results


def test_schools_and_subgroups_compare_with_gaps_and_a_click_selects(window, tab):
    page, scores = turn_to(window, "Schools and subgroups"), window.document.grouping.scores.capability[:, 0]
    means = [100 * part.mean() for part in (scores, scores[:120], scores[120:])]
    assert titles(page.grid) == ["Everyone", "North", "South"]
    assert cells(page.grid, 1) == [
        f"{mean:.0f}{mark}" for mean, mark in zip(means, ("", "▲", "▼"), strict=True)
    ]
    assert not any("▲" in text or "▼" in text for text in cells(page.grid, 2))
    click(page.as_gaps)
    settle(window)
    assert cells(page.grid, 1)[1] == f"+{means[1] - means[0]:.0f}▲"
    click(page.as_gaps)
    choose(window, page.second, "EL")
    choose(window, page.measure, "Share")
    assert cells(page.grid, 0) == ["240", "96", "24", "96", "24"]
    rows = zip(titles(page.grid), *(cells(page.grid, column) for column in (1, 2, 3)), strict=True)
    marked = [title for title, *texts in rows if set("".join(texts)) & set("▲▼")]
    click(page.only_marked)
    settle(window)
    assert titles(page.grid)[1:] == marked and 0 < len(marked) < 4
    click(page.only_marked)
    settle(window)
    mastered = window.document.grouping.levels[IS_NORTH_EL, 1] == 2
    assert cells(page.grid, 2)[2] == str(int(100 * mastered.mean() + 0.5))
    click_header(page.grid, 0)
    click_cell(page.grid, titles(page.grid).index("North · EL Y"), 1)
    assert window.document.selection.tolist() == np.flatnonzero(IS_NORTH_EL).tolist()


def test_items_by_class(window, tab):
    page = turn_to(window, "Items by class")
    by_class = (SHEET["Q2"] == "B").groupby([PEOPLE["Class"], PEOPLE["School"]]).mean()
    assert titles(page.grid)[1:] == [", ".join(pair) for pair in by_class.index]
    assert cells(page.grid, 2)[1:] == [str(int(100 * share + 0.5)) for share in by_class]


def test_hidden_names_withhold_small_groups_and_number_teachers(window, tab):
    page = turn_to(window, "Schools and subgroups")
    choose(window, page.first, "Teacher")
    choose(window, page.second, "EL")
    click(window.hide_names)
    assert "Ms" not in "".join(titles(page.grid))
    settle(window)
    assert titles(page.grid)[1:3] == ["Teacher 1 · EL N", "Teacher 1 · EL Y"]
    assert set(cells(page.grid, 1)[1:]) == {"*"} and "%" not in page.grid.content.explain(2, 1)
    click_cell(page.grid, 2, 1)
    assert window.document.selected_count == 0


def test_with_no_roster_columns_it_offers_to_add_some(window):
    load(window, project_of(np.tri(12, 4), np.eye(2).repeat(2, axis=0)))
    page = turn_to(window, "Schools and subgroups")
    assert titles(page.grid) == ["Everyone"] and page.add_roster.isVisible()


def tick(picker, column, value):
    click_cell(picker.columns, picker.headers.index(column))
    (entry,) = picker.values.findItems(f"{value}  (", Qt.MatchFlag.MatchStartsWith)
    click_cell(picker.values, picker.values.row(entry))
    return entry


def test_conditions_combine_and_every_tab_counts_by_them(window, project):
    load(window, project.edited(teaching=TeachingPlan("count", 2, "Class")))
    document, cluster = window.document, open_tab(window, "Cluster").outcome.view
    click(window.filter)
    picker = window.findChild(FilterPicker)
    tick(picker, "School", "North")
    assert tick(picker, "EL", "Y").text() == "Y  (24)"
    click_button(picker, "Done")
    assert "Showing 24 of 240 students" in visible_text(window)

    sizes = np.bincount(document.grouping.groups.labels[IS_NORTH_EL])
    lines = cluster.heat_map.content.lines
    assert [lines[row].size for row in range(len(lines))] == sorted(sizes[sizes > 0], reverse=True)
    assert cluster.headline.text().startswith("24 students in")
    groups = open_tab(window, "Groups")
    assert groups.students.grid.content.students.tolist() == np.flatnonzero(IS_NORTH_EL).tolist()
    groups.show_part("Teaching groups")
    assert [page.title for page in groups.teaching.pages.pages] == [f"7{name}, North" for name in "ABCD"]
    assert sum(len(card.group.members) for card in groups.teaching.shown_cards) == 6
    assert open_tab(window, "Data").scores.model.rowCount() == 24
    assert turn_to(window, "Skills by need").grid.content.needs.by_level[0].sum() == 24
    assert cells(turn_to(window, "Items").grid, 2)[1] == f"{(SHEET['Q2'][IS_NORTH_EL] == 'B').mean():.0%}"
    assert cells(turn_to(window, "Schools and subgroups").grid, 0) == ["24", "24"]

    click_button(window.filter_bar, "EL: Y")
    assert len(document.students) == 120
    click_button(window.filter_bar, "Show everyone")
    assert len(document.students) == 240 and window.filter_bar.isHidden()


def test_with_names_hidden_a_filter_cannot_single_out_a_few(window, tab):
    window.document.set_filter([Condition("Teacher", ("Ms Ash",))])
    click(window.hide_names)
    assert window.document.filter.in_words == "Teacher: Teacher 1"
    click(window.filter)
    picker = window.findChild(FilterPicker)
    assert tick(picker, "EL", "Y").checkState() == Qt.CheckState.Unchecked
    assert "under 10" in picker.message.text() and len(window.document.students) == 30
    click_button(picker, "Done")


@pytest.mark.parametrize(
    ("only", "rows", "name"), [(False, 240, "groups.csv"), (True, 24, "groups (filtered).csv")]
)
def test_an_export_follows_the_filter_only_when_asked(window, tab, tmp_path, only, rows, name):
    def choose_students(dialog):
        assert dialog.options.only_filtered.text() == "Only the 24 students in the fil&ter, of 240"
        click_button(dialog, "One table")
        if only:
            click(dialog.options.only_filtered)
        press("Export")(dialog)

    def name_the_file(dialog):
        assert dialog.selectedFiles()[0].endswith(f"autumn {name}")
        type_path(tmp_path / "out.csv")(dialog)

    window.document.set_filter(NORTH_EL)
    with answering(choose_students, name_the_file):
        click(window.export)
    settle(window)
    assert len(pd.read_csv(tmp_path / "out.csv")) == rows


def test_a_description_is_typed_on_the_q_matrix_tab_and_shows_elsewhere(window, tab):
    editor = open_tab(window, "Q-matrix").editor
    click_button(editor, "Describe")
    dialog = window.findChild(DescriptionsDialog)
    click_cell(dialog.table, 2, 1)
    QTest.keyClicks(dialog.table.focusWidget(), "<b>Cubes")
    click_button(dialog, "Save")
    assert window.document.project.skill(SKILLS[2]).description == "<b>Cubes"
    for grid in (editor.grid, open_tab(window, "Cluster").outcome.view.heat_map):
        assert (
            grid.model().headerData(3, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
            == "5.MD.C.3 <b>Cubes"
        )
    shortcut(window, "Ctrl+Z")
    assert window.document.project.skill(SKILLS[2]).description == "Volume"


def words_in(plot, path):
    save_picture(plot, path)
    return " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())


def test_every_plot_has_a_picture_with_its_title_legend_and_filter(window, tab, tmp_path):
    window.document.set_filter(NORTH_EL[:1])
    path = tmp_path / "picture.svg"
    words = words_in(turn_to(window, "Schools and subgroups").grid, path)
    assert all(
        text in words for text in ("Mean score (%), by School", "Only School: North", "more than chance")
    )
    assert "Q3: who chose what" in words_in(turn_to(window, "Items").card.grid, path)
    assert "mastered" in words_in(open_tab(window, "Cluster").outcome.view.heat_map, path)
    histogram = open_tab(window, "Cutpoints").findChild(PassMarksPage).plot
    assert "Scores on 5.NBT.A.1 Place value" in words_in(histogram, path)
    groups = open_tab(window, "Groups")
    groups.show_part("Scatter plot")
    assert "against 5.NBT.A.1" in words_in(groups.scatter.view.plot, path)
    assert "<image" not in path.read_text(encoding="utf-8")


def test_a_picture_is_the_same_whatever_the_window_is_like(window, tab, tmp_path):
    grid, light = turn_to(window, "Schools and subgroups").grid, QApplication.palette()
    with answering(type_path(tmp_path / "slide.png")):
        tab.pages.cornerWidget().menu().actions()[1].trigger()
    saved = QImage(str(tmp_path / "slide.png"))
    assert saved.size().toTuple() == (1920, 1080)
    window.resize(1000, 600)
    QApplication.setPalette(QPalette(QColor("#303030")))
    try:
        settle(window)
        assert picture_of(grid) == saved
    finally:
        QApplication.setPalette(light)


def test_progress_has_pictures_and_current_standing_breaks_down_without_items(window, tmp_path):
    window.files.open_example(EXAMPLES[1])
    settle(window)
    click_button(progress := open_tab(window, "Progress"), "Show the next test")
    settle(window)
    words = words_in(progress.detail.flow, tmp_path / "flow.svg")
    assert progress.detail.title.text() in words and "now mastered" in words
    assert "allowing for chance" in words_in(progress.skills, tmp_path / "skills.svg")

    document, items = window.document, turn_to(window, "Items")
    column = document.roster.class_column
    document.set_filter([Condition(column, document.roster.classes(column)[0][:2])])
    document.choose(STANDING)
    settle(window)
    tab = open_tab(window, "Breakdown")
    assert not items.isVisible() and tab.pages.tabBar().isTabVisible(1)
    grid = turn_to(window, "Schools and subgroups").grid
    assert grid.content.headers[1:] == list(document.grouping.skills)
    assert cells(grid, 0)[0] == str(len(document.students)) != str(len(document.roster))
