"""Stating prerequisites and expected profiles in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.model.levels import Level
from engine.model.settings import Settings
from engine.qmatrix.prerequisites import add_links, links_of
from gui.tabs.groups.student_card import StudentCard
from tests.gui.driving import (
    LEFT,
    answering,
    click,
    click_button,
    click_cell,
    load,
    open_tab,
    settle,
    shortcut,
    type_path,
    visible_text,
)
from tests.samples import project_of, students_keeping_to

SKILLS = ("Adding", "Denominators", "Multiples", "Area & <b>shape")
CHAIN = [("Adding", "Denominators"), ("Denominators", "Multiples")]


def theory(window, links=(), **settings):
    project = project_of(*students_keeping_to([(1, 2), (0, 1)], 200, 4)[:2], SKILLS)
    load(window, add_links(project, links).edited(settings=Settings(**settings)))
    tab = open_tab(window, "Q-matrix")
    click_button(tab, "Prerequisites")
    settle(window)
    return tab.theory


def pair(window, page, *skills):
    for skill in skills:
        click(page.map.arrows.boxes[skill])
    settle(window)


def test_two_clicks_state_one_and_a_circle_is_refused(window):
    page, document = theory(window).prerequisites, window.document
    before = document.grouping
    pair(window, page, "Adding")
    assert "that “Adding” needs first" in page.hint.text()
    pair(window, page, "Denominators", "Denominators", "Multiples")
    assert links_of(document.project) == CHAIN and (document.grouping.levels != before.levels).any()
    boxes = page.map.arrows.boxes
    assert boxes["Multiples"].x() < boxes["Denominators"].x() < boxes["Adding"].x()
    share = np.mean(document.grouping.levels[:, 2] == Level.MASTERED)
    assert boxes["Multiples"].standing == (f"{share:.0%} have it", pytest.approx(share))
    assert "is ruled out" in visible_text(page) and page.title.text() == "2 prerequisites"

    pair(window, page, "Multiples", "Adding")
    assert "circle" in visible_text(window) and links_of(document.project) == CHAIN
    pair(window, page, "Adding", "Denominators")
    assert links_of(document.project) == CHAIN[1:]
    shortcut(window, "Ctrl+Z")
    click_button(page, "Remove all")
    settle(window)
    assert (document.grouping.levels == before.levels).all()
    click_button(window, "Back to the ticks")
    assert open_tab(window, "Q-matrix").grid.isVisible()


def test_the_keyboard_does_as_much(window):
    page = theory(window).prerequisites
    page.map.arrows.boxes["Adding"].setFocus()
    for key in ("Space", "Escape", "Tab", "Space", "Tab", "Space"):
        QTest.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{key}"))
    assert links_of(window.document.project) == [("Denominators", "Multiples")]


def test_a_list_is_opened_and_an_unknown_name_is_pointed_out(window, tmp_path):
    page = theory(window, model="gradual").prerequisites
    (tmp_path / "p.csv").write_text("Skill,Needs first\nadding,Halves\nHalves,Multiples\n")
    with answering(type_path(tmp_path / "p.csv")):
        click_button(page, "Open a list")
    settle(window)
    assert page.map.arrows.boxes["Halves"].standing.words == "not in this test"
    assert "“Halves”, which no test has" in visible_text(page) and "change no level" in visible_text(page)
    assert "“Adding” needs “Multiples” first, by way of" in page.list.item(2).text()


def test_a_contradiction_lists_its_students_and_can_be_removed(window):
    page, document = theory(window, [*CHAIN, (SKILLS[3], "Adding")]).prerequisites, window.document
    assert page.title.text() == "3 prerequisites, 1 contradicted"
    assert page.map.arrows.contradicted == {(SKILLS[3], "Adding")}
    click_button(page, "Select them")
    scores = document.scores.capability[document.selection]
    assert len(scores) == page.students.lines.rowCount() > 20 and (scores[:, 3] > scores[:, 0]).mean() > 0.9
    assert page.students.lines.index(0).data().startswith(document.roster.name(document.selection[0]))
    click(page.remove)
    settle(window)
    assert links_of(document.project) == CHAIN and page.title.text() == "2 prerequisites"


def test_a_students_card_says_what_they_are_ready_for(window):
    theory(window, CHAIN)
    tab = open_tab(window, "Groups")
    window.document.select(np.flatnonzero((window.document.grouping.levels == Level.NOT_YET).all(axis=1))[:1])
    settle(window)
    text = tab.findChild(StudentCard).toPlainText()
    assert f"Needs: Multiples; Denominators; Adding; {SKILLS[3]}" in text
    assert f"Ready to learn next: Multiples; {SKILLS[3]}" in text


@pytest.fixture
def profiles(window):
    pages = theory(window)
    bar = pages.tabs.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(1).center())
    return pages.profiles


def test_a_profile_is_typed_changed_and_removed(window, profiles):
    def typed(name, *rows):
        def answer(dialog):
            click_button(dialog, "OK")
            assert "needs a name" in dialog.problem.text()
            QTest.keyClicks(dialog.name, name)
            for row in rows:
                click_cell(dialog.skills, row)
                QTest.keyClick(dialog.skills, Qt.Key.Key_Space)
            click_button(dialog, "OK")

        return answer

    for answer in (typed("Beginning"), typed("Counts on", 1, 2)):
        with answering(answer):
            click_button(profiles, "Add")
    settle(window)
    assert window.document.project.expected[1].skills == ("Denominators", "Multiples")
    assert set(window.document.grouping.groups.names) == {"Beginning", "Counts on"}
    click_cell(profiles.table, 0)
    with answering(lambda dialog: (QTest.keyClicks(dialog.name, "New"), click_button(dialog, "OK"))):
        click(profiles.change)
    click_cell(profiles.table, 1)
    click(profiles.remove)
    assert [each.name for each in window.document.project.assessment.expected] == ["New"]


def test_opened_profiles_show_what_became_of_them(window, profiles, tmp_path):
    (tmp_path / "p.csv").write_text(
        "Profile,Skills\nNew,\nSecure,Adding; Denominators; Multiples\nOdd,Adding\n"
    )
    with answering(type_path(tmp_path / "p.csv")):
        click_button(profiles, "Open a list")
    settle(window)
    groups = window.document.grouping.groups
    assert profiles.table.item(1, 1).text() == str(groups.sizes[groups.names.index("Secure")])
    assert f"%, on {SKILLS[3]}" in profiles.table.item(1, 3).text()
    far = sum(int(profiles.table.item(row, 2).text() or 0) for row in range(3))
    assert profiles.far.title.text() == f"{far} students far from every profile"
    assert "placed in" in profiles.far.lines.index(0).data()
    assert "of 3 expected" in visible_text(open_tab(window, "Cluster"))
