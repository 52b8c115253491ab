import zipfile

import pytest
import xlsxwriter

from engine.common.errors import InputError
from engine.reading.formats.open_tables import read_tables

ROWS = [["student", "Q1", "Q2"], ["Ann", "1", "0"], ["Bob", "0", "1"]]


def workbook(folder, touch):
    with xlsxwriter.Workbook(folder / "marks.xlsx") as book:
        sheet = book.add_worksheet("Marks")
        for row, cells in enumerate(ROWS):
            sheet.write_row(row, 0, cells)
        touch(book, sheet)
    return read_tables(folder / "marks.xlsx")


def test_a_workbook_gives_what_the_user_sees(tmp_path):
    def touch(book, sheet):
        book.add_worksheet("Empty")
        sheet.merge_range(3, 0, 3, 2, "Title")
        sheet.merge_range(4, 1, 4, 2, "Fractions")
        sheet.write_row(5, 0, [2026010100000010, 0.1 + 0.2, True])
        for column, shown_as in enumerate(["0%", "0.0 %", '0"%"']):
            sheet.write(6, column, 0.07, book.add_format({"num_format": shown_as}))

    (marks,) = workbook(tmp_path, touch)
    assert (marks.source, marks.sheet) == ("marks.xlsx", "Marks")
    assert marks.rows()[3:] == [
        ["Title", "", ""],
        ["", "Fractions", "Fractions"],
        ["2026010100000010", "0.3", "TRUE"],
        ["7%", "7%", "0.07"],
    ]


def test_what_is_hidden_is_read_and_known_as_hidden(tmp_path):
    def touch(book, sheet):
        sheet.set_row(2, None, None, {"hidden": True})
        sheet.set_column(2, 16383, None, None, {"hidden": True})
        hidden = book.add_worksheet("Workings")
        hidden.write(0, 0, "sums")
        hidden.hide()

    marks, workings = workbook(tmp_path, touch)
    assert (marks.rows(), marks.hidden_rows, marks.hidden_columns) == (ROWS, (2,), (2,))
    assert (marks.is_hidden, workings.is_hidden) == (False, True)


@pytest.mark.parametrize("place", ["XFD6100", "XFD1048576", "B1048576", "ZZ900000"])
def test_a_far_off_cell_is_set_aside_and_an_empty_one_is_nothing(tmp_path, place):
    (marks,) = workbook(tmp_path, lambda _, sheet: sheet.write(place, "x"))
    assert (marks.rows(), marks.strays) == (ROWS, (place,))
    (marks,) = workbook(
        tmp_path, lambda book, sheet: sheet.write_blank(place, "", book.add_format({"bold": 1}))
    )
    assert (marks.rows(), marks.strays) == (ROWS, ())


def test_a_far_off_row_could_be_a_student_so_it_is_kept_or_refused(tmp_path):
    (marks,) = workbook(tmp_path, lambda _, sheet: sheet.write_row("A90000", ["Cy", "1", "1"]))
    assert marks.row(89_999) == ["Cy", "1", "1"]
    with pytest.raises(InputError, match=r"far from the rest, such as XFC90000"):
        workbook(tmp_path, lambda _, sheet: sheet.write_row("XFA90000", ["Cy", "1", "1"]))


@pytest.mark.parametrize("days", [1e12, -1e12])
def test_an_impossible_duration_is_refused_by_its_row(tmp_path, days):
    with pytest.raises(InputError, match="sheet Marks, row 2: a cell is formatted as a time"):
        workbook(
            tmp_path, lambda book, sheet: sheet.write("D2", days, book.add_format({"num_format": "[h]:mm"}))
        )


def test_an_open_document_is_read_wherever_its_mimetype_stands(tmp_path):
    spaces = " ".join(
        f'xmlns:{name[0]}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    with zipfile.ZipFile(tmp_path / "marks.ods", "w") as book:
        book.writestr(
            "content.xml",
            f"""<o:document-content {spaces} xmlns:x="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
            <t:table t:name="A"><t:table-column/><t:table-column t:visibility="collapse"/>
            <t:table-row t:number-rows-repeated="2">
                <t:table-cell o:value-type="string"><x:p>Ann<x:s/><x:span>Lee</x:span></x:p></t:table-cell>
                <t:table-cell o:value-type="float" o:value="1" t:number-columns-repeated="2"/>
                <t:table-cell o:value-type="percentage" o:value="0.5"/>
            </t:table-row>
            <t:table-row t:number-rows-repeated="999997"><t:table-cell/></t:table-row>
            <t:table-row><t:table-cell t:number-columns-repeated="702"/>
            <t:table-cell><x:p>x</x:p></t:table-cell>
            </t:table-row></t:table></o:document-content>""",
        )
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    (marks,) = read_tables(tmp_path / "marks.ods")
    assert marks.rows() == [["Ann Lee", "1", "1", "50%"]] * 2
    assert (marks.hidden_columns, marks.strays) == ((1,), ("AAA1000000",))
