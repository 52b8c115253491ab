"""The account of a file, and its questions, in the window."""

import pytest

from tests.gui.driving import answering, click_button, drop_files, open_tab, settle, type_path, visible_text
from tests.gui.test_data_tab import shares, turn_to
from tests.reading_samples import write

STUDENTS = [f"S{number},Pupil{number} Lee" for number in range(101, 121)]


def marks(*cells, more=""):
    rows = (f"{who},{cells[place % len(cells)]}" for place, who in enumerate(STUDENTS))
    return "|".join(["Student ID,Name,Q1,Q2,Q3", *rows]) + more


@pytest.fixture
def opened(window, tmp_path):
    def open_text(text):
        drop_files(window, write(tmp_path, text))
        settle(window)
        return open_tab(window, "Data")

    return open_text


def test_the_sum_is_shown_and_all_that_was_left_out_is_listed(window, opened):
    tab = opened("Unit 3 for Ann Lee|" + marks("1,0,1", "0,0,1", more="|Average,,0.5,0,1" * 15))
    assert "37 rows: 20 students, a heading, a title, 15 averages" in tab.counts.toolTip() + tab.counts.text()
    turn_to(tab, tab.account)
    lines = [tab.account.model.line(line) for line in range(tab.account.model.rowCount())]
    assert [line[0] for line in lines] == ["Row 1", *(f"Row {row}" for row in range(23, 38))]
    assert lines[0][1:3] == ("Unit 3 for Ann Lee", "Title") and all(line[3] for line in lines)
    assert " more" not in visible_text(tab)
    window.document.hide_names(True)
    settle(window)
    assert "Lee" not in str(tab.account.model.line(0))


def test_a_question_shows_its_cells_and_its_answer_can_be_changed(window, opened):
    tab = opened(marks("1,2,1", "2,2,1"))
    assert "no 0 anywhere" in visible_text(tab) and tab.preview.isVisible()
    assert list(tab.preview.model.asked_columns) == [2, 3, 4]
    click_button(tab, "1 is right and 2 is wrong")
    assert shares(window)["S101"] == [1, 0, 1]
    assert "You answered: 1 is right and 2 is wrong." in visible_text(tab)
    click_button(tab, "Ask me again")
    settle(window)
    click_button(tab, "2 is right and 1 is wrong")
    assert shares(window)["S101"] == [0, 1, 0]


def test_a_class_that_repeats_the_students_becomes_a_later_test(window, opened, tmp_path):
    tab = opened(marks("1,0,0", "0,0,1"))
    first = window.document.project.results
    with answering(type_path(write(tmp_path, marks("1,1,0", "0,1,1"), "spring.csv"))):
        click_button(tab, "Add another class")
    settle(window)
    assert tab.trouble.fixes[0].text() == "This is a later test"
    click_button(tab, "This is a later test")
    assert shares(window)["S101"] == [1, 1, 0]
    assert [each.results is first for each in window.document.project.assessments] == [True, False]


def test_a_skill_map_that_raises_a_question_brings_it_to_the_data_tab(window, opened, tmp_path):
    tab = opened(marks("1,0,1", "0,1,1"))
    open_tab(window, "Q-matrix")
    drop_files(window, write(tmp_path, "Item,Points,Skill|Q1,4,Add|Q2,4,Add|Q3,4,Divide", "map.csv"))
    settle(window)
    click_button(tab, "1 means full marks")
    assert shares(window)["S101"] == [1, 0, 1] and window.document.project.q.skills == ("Add", "Divide")
