import pytest

from engine.export.csv_file import clipboard_text, csv_line, write_table
from engine.model.settings import Settings
from engine.pipeline.analysis import analyse
from engine.tables.groups_table import groups_table
from engine.tables.handout import hand_out
from engine.tables.number_format import COMMA, COMMAND_LINE, POINT
from engine.tables.spreadsheet_changes import changed_by_spreadsheets
from tests.samples import project_of


def one_student(skills=("Add", "Divide"), ids=("Ann",), **columns):
    project = project_of([[1, 0, 0, 0]], [[1, 0]] * 3 + [[0, 1]], skills, ids, **columns)
    return analyse(project.edited(settings=Settings(refine=False)))


@pytest.mark.parametrize(
    ("numbers", "needs", "score"),
    [
        (COMMAND_LINE, ",Add; Divide,", ",0.333,"),
        (POINT, ',"Add; Divide",', ",0.333,"),
        (COMMA, ';"Add; Divide";', ";0,333;"),
    ],
)
def test_numbers_and_lists_are_written_for_the_readers_spreadsheet(tmp_path, numbers, needs, score):
    write_table(tmp_path / "out.csv", groups_table(hand_out(one_student())), numbers=numbers)
    line = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1]
    assert needs in line and score in line


def test_the_clipboard_and_plain_rows_take_the_decimal_mark():
    assert "\t0,333\t" in clipboard_text(groups_table(hand_out(one_student())), numbers=COMMA)
    assert csv_line(["5.1", 2.5, None], COMMA) == "5.1;2,5;\r\n"


@pytest.mark.parametrize(
    "cell", ["007", "5.10", "7E1", "3-4", "1/2", "9:30", "Mar-1", "7 A", "50%", "+44 1", "2" * 16]
)
def test_text_that_a_spreadsheet_would_change_is_found_wherever_it_stands(cell):
    for place in ({"ids": [cell]}, {"Class": [cell]}, {"skills": [cell, "Add"]}):
        assert changed_by_spreadsheets(one_student(**place)) == cell


@pytest.mark.parametrize("cell", ["701", "-", "0", "7A", "5.NBT.A.1", "Room 007", "May", "Mark 1", "S007"])
def test_other_text_is_left_alone(cell):
    assert changed_by_spreadsheets(one_student(ids=[cell])) == ""
