import csv
import io
import zipfile
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.common import limits
from engine.common.errors import InputError
from engine.common.progress import Cancelled
from engine.reading.formats import delimited
from engine.reading.formats.open_tables import read_tables, table_from_text

ROWS = [["student", "Q1", "Q2"], ["Zoë, O’Neil", "1", "0,5"], ["007", "", "NA"]]


def as_text(rows, separator=",", line_end="\r\n"):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


def rows_of(folder, data, **options):
    path = folder / "results.csv"
    path.write_bytes(data)
    return read_tables(path, **options)[0].rows()


@pytest.fixture(params=["one block", "a block for each line"])
def any_blocks(request, monkeypatch):
    if request.param != "one block":
        monkeypatch.setattr(delimited, "BLOCK_BYTES", 0)
        monkeypatch.setattr(delimited, "LEAST_BLOCK_ROWS", 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_every_usual_way_of_saving_gives_the_same_cells(tmp_path, any_blocks, encoding, separator, line_end):
    assert rows_of(tmp_path, as_text(ROWS, separator, line_end).encode(encoding)) == ROWS


@pytest.mark.parametrize("name", ["Иван", "✓", "李明", "€"])
def test_short_unicode_files_are_not_taken_for_western_text(tmp_path, name):
    assert rows_of(tmp_path, f"student,Q1\n{name},1\n".encode())[1][0] == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("block", [16, 18, 22, 26])
def test_an_accent_far_down_a_large_file_settles_its_encoding(tmp_path, monkeypatch, encoding, block):
    monkeypatch.setattr("engine.reading.formats.decoding.BLOCK_BYTES", block)
    rows = [["plain", "1"]] * 20 + [["Núñez €éè", "0"]] * 20
    assert rows_of(tmp_path, as_text(rows).encode(encoding)) == rows


def test_the_user_can_choose_the_encoding(tmp_path):
    assert rows_of(tmp_path, "Иван,1".encode("cp1251"), encoding="cp1251")[0][0] == "Иван"


def test_titles_empty_rows_and_late_long_cells_keep_their_places(tmp_path, any_blocks):
    long = "a much longer cell than any before"
    rows = rows_of(tmp_path, f"Quiz, term 1\n\na;b\n1;0,5\n01;\n{long};2\n;{long}\n1;2;3\n".encode())
    assert rows == [
        ["Quiz, term 1", "", ""], ["", "", ""], ["a", "b", ""], ["1", "0,5", ""], ["01", "", ""],
        [long, "2", ""], ["", long, ""], ["1", "2", "3"],
    ]  # fmt: skip


def test_cells_that_outgrow_the_first_rows_are_whole(tmp_path, any_blocks):
    rows = [["a", "b"], ["1", "2"], ["007", "2"], ["x" * 8, "2"], ["1", "é" * 40], ["", ""], ["1", "y" * 9]]
    assert rows_of(tmp_path, as_text(rows).encode()) == rows


def test_a_column_of_serial_numbers_survives(tmp_path, monkeypatch):
    rows = [["n", "kind"], *([f"é{number:05}", f"kind number {number % 3}"] for number in range(30_000))]
    assert rows_of(tmp_path, as_text(rows).encode()) == rows
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 600_000)
    assert rows_of(tmp_path, as_text(rows).encode()) == rows


@given(st.lists(st.lists(st.text('a1 ,;"\né'), min_size=3, max_size=3), min_size=1, max_size=5))
def test_quoted_cells_come_back_as_typed(cells):
    rows = [["a", "b", "c"]] * 6 + cells
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    assert table_from_text(text.getvalue(), "pasted").rows() == rows


CELLS = st.text('ab1 ,;"é', max_size=20) | st.sampled_from(["0", "1", "", "x" * 70, "One, two\nand three"])


@given(st.lists(st.lists(CELLS, max_size=3), max_size=30), st.sampled_from(",;\t"), st.integers(0, 200))
def test_what_the_csv_module_writes_comes_back_in_blocks_of_any_size(cells, separator, block):
    rows = [list("abcde")] * 40 + [["S1", "7A", *row] for row in cells]
    with patch.multiple(delimited, BLOCK_BYTES=block, LEAST_BLOCK_ROWS=0):
        table = table_from_text(as_text(rows, separator), "pasted")
    assert table.rows() == [row + [""] * (5 - len(row)) for row in rows]


@given(
    st.dictionaries(
        st.tuples(st.integers(1, 11), st.integers(1, 2)), st.sampled_from(['"', '"Cara', 'Finn"', '5"'])
    ),
    st.sampled_from(",;\t"),
)
def test_quotation_marks_never_join_rows(typed, separator):
    rows = [[f"S{row}", "Ann", "7A", "1", "0", "1"] for row in range(12)]
    for (row, column), text in typed.items():
        # On one line, a mark that opens and one that closes do enclose a cell.
        if (
            column == 1
            or (not rows[row][1].startswith('"') and (row, 1) not in typed)
            or text == typed[row, 1] == '"'
        ):
            rows[row][column] = text
    assert table_from_text("\n".join(map(separator.join, rows)), "pasted").rows() == rows


def test_a_cell_of_several_lines_stays_whole(tmp_path, any_blocks):
    rows = [
        ["id", "Q1", "Comment"],
        ["S1", "1", "Good, I think,\nbut slow, very, very slow"],
        ["S2", "0", "\nNo"],
    ]
    assert rows_of(tmp_path, as_text(rows).encode()) == rows


def test_spaces_part_numbers_and_quoted_names_but_not_bare_names(tmp_path):
    assert rows_of(tmp_path, b'"a" "b"\n"Ann Lee"  1 NA \n') == [["", "a", "b"], ["Ann Lee", "1", "NA"]]
    assert rows_of(tmp_path, b"Full name\nAnn Lee\n") == [["Full name"], ["Ann Lee"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b"<html><table><tr><td>1,2</td></tr></table>", "web page"),
        pytest.param(b"a,b\n1," + b"x" * 200_000, "too long, in row 2", id="a long cell"),
        (b"%PDF-1.4\n", "not a table"),
        (b"\x89PNG\0\0\0", "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
    ],
)
def test_unreadable_files_are_refused_by_name(tmp_path, any_blocks, data, cause):
    with pytest.raises(InputError, match=f"results.csv.*{cause}"):
        rows_of(tmp_path, data)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "marks.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", " " * 2_000_000)
    with pytest.raises(InputError, match=r"unpacked.*limit is 1 MB"):
        read_tables(tmp_path / "marks.xlsx")


def test_reading_can_be_cancelled(tmp_path, any_blocks):
    def cancel(share, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        rows_of(tmp_path, b"a,b\n1,2\n", progress=cancel)
