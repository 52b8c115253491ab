import csv
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from engine.common import limits
from engine.common.errors import InputError
from engine.common.progress import Cancelled
from engine.reading.formats import large_text, open_tables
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


@pytest.fixture(params=["careful parser", "quick parser"])
def either_parser(request, monkeypatch):
    if request.param == "quick parser":
        monkeypatch.setattr(open_tables, "LARGE_BYTES", 0)
        monkeypatch.setattr(open_tables, "BLOCK_ROWS", 2)
        monkeypatch.setattr(large_text, "BLOCK_ROWS", 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_every_usual_way_of_saving_gives_the_same_cells(
    tmp_path, either_parser, encoding, separator, line_end
):
    assert rows_of(tmp_path, as_text(ROWS, separator, line_end).encode(encoding)) == ROWS


@pytest.mark.parametrize("name", ["Иван", "✓", "李明", "€"])
def test_short_unicode_files_are_not_taken_for_western_text(tmp_path, name):
    assert rows_of(tmp_path, f"student,Q1\n{name},1\n".encode())[1][0] == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("block", [16, 18, 22, 26])
def test_an_accent_far_down_a_large_file_settles_its_encoding(tmp_path, monkeypatch, encoding, block):
    monkeypatch.setattr("engine.reading.formats.delimited.BLOCK_BYTES", block)
    rows = [["plain", "1"]] * 20 + [["Núñez €éè", "0"]] * 20
    assert rows_of(tmp_path, as_text(rows).encode(encoding)) == rows


def test_the_user_can_choose_the_encoding(tmp_path):
    assert rows_of(tmp_path, "Иван,1".encode("cp1251"), encoding="cp1251")[0][0] == "Иван"


def test_titles_empty_rows_and_late_long_cells_keep_their_places(tmp_path, either_parser):
    long = "a much longer cell than any before"
    rows = rows_of(tmp_path, f"Quiz, term 1\n\na;b\n1;0,5\n01;\n{long};2\n;{long}\n1;2;3\n".encode())
    assert rows == [
        ["Quiz, term 1", "", ""], ["", "", ""], ["a", "b", ""], ["1", "0,5", ""], ["01", "", ""],
        [long, "2", ""], ["", long, ""], ["1", "2", "3"],
    ]  # fmt: skip


def test_cells_that_outgrow_the_first_rows_are_whole(tmp_path, either_parser):
    rows = [["a", "b"], ["1", "2"], ["007", "2"], ["x" * 8, "2"], ["1", "é" * 40], ["", ""], ["1", "y" * 9]]
    assert rows_of(tmp_path, as_text(rows).encode()) == rows


def test_a_column_of_serial_numbers_survives(tmp_path, monkeypatch):
    rows = [["n", "kind"], *([f"é{number:05}", f"kind number {number % 3}"] for number in range(30_000))]
    assert rows_of(tmp_path, as_text(rows).encode()) == rows
    monkeypatch.setattr(open_tables, "LARGE_BYTES", 0)
    assert rows_of(tmp_path, as_text(rows).encode()) == rows


@given(st.lists(st.lists(st.text('a1 ,;"\né'), min_size=3, max_size=3), min_size=1, max_size=5))
def test_quoted_cells_come_back_as_typed(cells):
    rows = [["a", "b", "c"], *cells]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    assert table_from_text(text.getvalue(), "pasted").rows() == rows


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b",,\n,,\n", "is empty"),
        (b'a,b\n"Ann,1\nBob,0\n', "quotation mark"),
        (b"%PDF-1.4\n", "not a table"),
        (b"\x89PNG\0\0\0", "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
    ],
)
def test_unreadable_files_are_refused_by_name(tmp_path, either_parser, data, cause):
    with pytest.raises(InputError, match=f"results.csv.*{cause}"):
        rows_of(tmp_path, data)


def test_a_workbook_gives_what_the_user_sees(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "marks.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Marks")
        sheet.merge_range(1, 1, 1, 3, "Title")
        sheet.merge_range(2, 2, 2, 3, "Fractions")
        sheet.write_row(3, 1, [12345678901, 0.1 + 0.2, True])
        hidden = book.add_worksheet("Hidden")
        hidden.write(0, 0, "workings")
        hidden.hide()
    (marks,) = read_tables(tmp_path / "marks.xlsx")
    assert (marks.source, marks.sheet) == ("marks.xlsx", "Marks")
    assert marks.rows()[1:] == [
        ["", "Title", "", ""],
        ["", "", "Fractions", "Fractions"],
        ["", "12345678901", "0.3", "TRUE"],
    ]


def test_an_open_document_sheet_is_read(tmp_path):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    with zipfile.ZipFile(tmp_path / "marks.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:table="{space}:table:1.0">'
            f'<table:table table:name="A"><table:table-row>{cell.format(1)}{cell.format(0.5)}'
            "</table:table-row></table:table></office:document-content>",
        )
    assert read_tables(tmp_path / "marks.ods")[0].rows() == [["1", "0.5"]]


def test_a_stray_far_off_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "marks.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(1_000_000, 16_000, "b")
    with pytest.raises(InputError, match="the limit is 50,000,000"):
        read_tables(tmp_path / "marks.xlsx")


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "marks.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", " " * 2_000_000)
    with pytest.raises(InputError, match=r"unpacked.*limit is 1 MB"):
        read_tables(tmp_path / "marks.xlsx")


def test_reading_can_be_cancelled(tmp_path, either_parser):
    def cancel(share, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        rows_of(tmp_path, b"a,b\n1,2\n", progress=cancel)
