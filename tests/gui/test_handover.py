import csv
import datetime
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QGuiApplication, QPageRanges, QPainter, QPdfWriter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from engine.common.errors import InputError
from engine.common.progress import Cancelled, silent
from engine.export.catalogue import EXPORTS, write_each_class, write_export
from engine.model.settings import Settings, TeachingPlan
from engine.model.skill import Skill
from engine.pipeline.analysis import analyse
from engine.tables.handout import hand_out
from gui.pdf.canvas import Canvas
from gui.pdf.flow import WIDTH, height_of
from gui.pdf.layouts import LAYOUTS
from gui.pdf.report import draw_report, write_pdf
from tests.gui.driving import (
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
from tests.handouts import FIRST, LAST, school, taught
from tests.samples import project_of

PAGE_HEIGHT = 720


@pytest.fixture
def planned(window):
    load(window, taught(school()).project)
    return window


def choose(*texts):
    def answer(dialog):
        for text in texts:
            click_button(dialog, text)

    return answer


def pick(box, text):
    QTest.keyClick(box, Qt.Key.Key_End)
    for _ in range(box.count() - 1 - box.findText(text, Qt.MatchFlag.MatchContains)):
        QTest.keyClick(box, Qt.Key.Key_Up)


def choose_table(title, *texts):
    def answer(dialog):
        pick(dialog.tables, title)
        choose(*texts)(dialog)

    return answer


def export(window, *answers):
    with answering(*answers):
        click(window.export)
        settle(window)
    settle(window)


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def pdf_pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF back needs pdftotext")
    text = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True).stdout.decode()
    return ["".join(page.split()) for page in text.split("\f")[:-1]]


def drawn_pages(handout, monkeypatch, tmp_path, key="pages"):
    """Each page's pieces of text. Fails if any of it would fall off the paper."""
    pdf, pages = QPdfWriter(str(tmp_path / "drawn.pdf")), []

    def record(canvas, x, top, text, style, align=0):
        width = canvas.width(text, style)
        if not canvas.painter.transform().isRotating():
            assert x - align * width >= -1 and x + (1 - align) * width <= WIDTH + 1, text
        pages[-1].append(text)

    monkeypatch.setattr(Canvas, "text", record)
    with QPainter(pdf) as painter:
        for blocks in LAYOUTS[key](Canvas(painter, 1), handout, PAGE_HEIGHT, silent):
            assert height_of(blocks) <= PAGE_HEIGHT
            pages.append([])
            for block in blocks:
                block.draw(0)
    return pages


def test_export_then_save_writes_every_student_even_with_a_selection(planned, tmp_path):
    planned.document.select(np.array([1]))
    export(planned, choose("One table", "Export"), type_path(tmp_path / "Unit 3.1"))
    rows = read_rows(tmp_path / "Unit 3.1.csv")
    assert (len(rows), rows[0]["student"], rows[0]["Name"]) == (24, "00701", "Zoë Okafor")
    assert "Exported Unit 3.1.csv" in planned.result_bar.notice.text()


def test_the_selection_is_exported_with_names_hidden_as_in_the_window(planned, tmp_path):
    planned.document.select(np.array([5, 2]))
    click(planned.hide_names)
    export(planned, choose("One table", "Only the 2", "Export"), type_path(tmp_path / "out.csv"))
    rows, shown = read_rows(tmp_path / "out.csv"), planned.document.roster
    assert [row["student"] for row in rows] == [shown.ids[n] for n in shown.in_order(np.array([2, 5]))]
    assert "Name" not in rows[0] and rows[0]["student"].startswith("Student ")


def test_the_group_summary_and_the_workbook_are_on_offer(planned, tmp_path):
    export(planned, choose_table("Profile groups", "Export"), type_path(tmp_path / "summary"))
    assert sum(int(row["students"]) for row in read_rows(tmp_path / "summary.csv")) == 24
    export(planned, choose("Workbook", "Export"), type_path(tmp_path / "book"))
    assert (tmp_path / "book.xlsx").read_bytes().startswith(b"PK")


def test_the_workbook_comes_first_only_where_excel_would_change_a_cell(planned, tmp_path):
    def look(dialog):
        assert dialog.documents["workbook"].isChecked()
        click_button(dialog, "One table")
        assert "Excel would change “00701”" in visible_text(dialog)
        pick(dialog.format, "Excel")
        assert "would change" not in visible_text(dialog)
        click_button(dialog, "Export")

    load(planned, school())  # with teaching groups, the folder would come first
    export(planned, look, type_path(tmp_path / "one"))
    assert (tmp_path / "one.xlsx").read_bytes().startswith(b"PK")
    load(planned, project_of([[1, 0]], [[1], [1]]))
    export(planned, lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return), type_path(tmp_path / "two"))
    assert len(read_rows(tmp_path / "two.csv")) == 1


def test_numbers_follow_the_pc_until_the_user_chooses_otherwise(window, tmp_path, monkeypatch):
    def copied():
        shortcut(window, "Ctrl+Shift+C")
        settle(window)
        return QGuiApplication.clipboard().text()

    def with_points(dialog):
        pick(dialog.format, "0.667")
        click_button(dialog, "Export")

    monkeypatch.setattr(QLocale, "system", lambda: QLocale("de_DE"))
    load(window, project_of([[1, 0]], [[1], [1]]))
    export(window, press("Export"), type_path(tmp_path / "german"))
    assert ";0,500;" in (tmp_path / "german.csv").read_text("utf-8") and "\t0,500\t" in copied()
    export(window, with_points, type_path(tmp_path / "english"))
    assert ",0.500," in (tmp_path / "english.csv").read_text("utf-8") and "\t0.500\t" in copied()


def test_with_names_hidden_the_window_lists_nobody_in_the_registers_order(planned):
    click(planned.hide_names)
    for model in (open_tab(planned, "Groups").students.grid.model(), open_tab(planned, "Data").scores.model):
        assert [model.index(row, 0).data() for row in range(24)] == [f"Student {n + 1}" for n in range(24)]
    click_cell(open_tab(planned, "Data").scores.table, 4)
    assert [planned.document.roster.ids[row] for row in planned.document.selection] == ["Student 5"]


def test_one_file_for_each_class_asks_before_replacing(planned, tmp_path):
    folder = tmp_path / "classes"
    folder.mkdir()
    earlier = folder / "results groups - 7A.csv"
    earlier.write_text("earlier")
    start = (choose("One table", "One file for each", "Export"), type_path(folder))
    export(planned, *start, press("Cancel"))
    assert [path.read_text() for path in folder.iterdir()] == ["earlier"]
    export(planned, *start, press("Replace"))
    classes = [[row["Class"] for row in read_rows(path)] for path in sorted(folder.iterdir())]
    assert classes == [["7A"] * 12, ["7B"] * 12]


def test_another_column_can_give_the_classes_and_hidden_names_stay_out_of_file_names(planned, tmp_path):
    def by_teacher(dialog):
        click_button(dialog, "Class pages")
        pick(dialog.options.classes, "Teacher")
        choose("Hide names", "One file for each", "Export")(dialog)

    export(planned, by_teacher, type_path(tmp_path))
    paths = sorted(tmp_path.glob("*.pdf"))
    assert [path.name for path in paths] == [f"results report - Teacher {n}.pdf" for n in (1, 2)]
    (page,) = pdf_pages(paths[1])
    assert len(re.findall(r"Student\d+", page)) == 12
    assert not [name for name in (*FIRST, *LAST, "Patel", "00701") if name in page]


def test_an_input_is_not_replaced_unless_the_user_says_so_knowingly(window, tmp_path):
    source = tmp_path / "results.csv"
    source.write_text("the results")
    load(window, replace(school(), input_paths=frozenset({source})))

    def refuse(question):
        assert "Your data came from results.csv" in question.text()
        QTest.keyClick(question, Qt.Key.Key_Return)

    export(window, choose("One table", "Export"), type_path(source), press("Yes"), refuse)
    assert source.read_text() == "the results"


def test_a_file_that_cannot_be_written_is_explained_in_the_banner(planned, tmp_path):
    (tmp_path / "results groups - 7A.csv").mkdir()
    export(planned, choose("One table", "One file for each", "Export"), type_path(tmp_path), press("Replace"))
    assert planned.banner.isVisible() and "Could not write" in planned.banner.message.text()


def test_copying_takes_the_selection_or_any_table(planned):
    planned.document.select(np.array([0, 1]))
    shortcut(planned, "Ctrl+Shift+C")
    settle(planned)
    cells = [line.split("\t")[:2] for line in QGuiApplication.clipboard().text().splitlines()]
    assert cells == [["student", "Name"], ["00701", "Zoë Okafor"], ["00702", "Amir Nguyen"]]
    export(planned, choose_table("Teaching groups", "Copy"))
    assert "7A\tRed table\t5\t" in QGuiApplication.clipboard().text()


def test_the_pdf_has_an_overview_and_a_page_for_each_class(planned, tmp_path):
    export(planned, choose("Class pages", "Export"), type_path(tmp_path / "report"))
    front, first, second = pdf_pages(tmp_path / "report.pdf")
    assert "Whoneedswhat" in front and "Okafor" not in front
    assert first.startswith("Class7A") and "Redtable" in first and "†movedbyhand" in first
    assert second.startswith("Class7B") and "Nottested" in second


def test_print_offers_hidden_names_and_draws_the_report(planned, tmp_path, monkeypatch):
    def print_to_file(dialog):
        dialog.printer().setOutputFileName(str(tmp_path / "printed.pdf"))
        dialog.printer().setPageRanges(QPageRanges.fromString("1-2"))
        return QDialog.DialogCode.Accepted

    monkeypatch.setattr(QPrintDialog, "exec", print_to_file)
    with answering(choose("Hide names", "Print")):
        shortcut(planned, "Ctrl+P")
    settle(planned)
    pages = pdf_pages(tmp_path / "printed.pdf")
    assert len(pages) == 2 and len(re.findall(r"Student\d+", pages[1])) == 12 and "Okafor" not in pages[1]


def test_a_range_of_pages_is_printed_alone(application, tmp_path):
    handout, printer = hand_out(taught(school()), class_column="Class"), QPrinter()
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    printer.setPageRanges(QPageRanges.fromString("9"))
    with pytest.raises(InputError, match="ends at page 3"):
        draw_report(printer, handout, silent)
    printer.setPageRanges(QPageRanges.fromString("3"))
    draw_report(printer, handout, silent)
    assert [page[:7] for page in pdf_pages(tmp_path / "printed.pdf")] == ["Class7B"]


def test_a_cancelled_pdf_leaves_the_old_file(application, tmp_path):
    def cancel(share, _):
        if share > 0.5:
            raise Cancelled

    (tmp_path / "report.pdf").write_text("earlier")
    with pytest.raises(Cancelled):
        write_pdf("pages", tmp_path / "report.pdf", hand_out(taught(school()), class_column="Class"), cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("students", "skills", "name_length", "class_pages"),
    [
        (30, 4, 20, 1),
        (30, 8, 20, 1),
        (30, 25, 20, 1),
        (28, 40, 20, 2),
        (200, 6, 90, None),
        (5, 3, 300, 1),
        (6, 200, 12, 8),
    ],
)
def test_every_student_and_skill_is_on_the_paper(
    application, tmp_path, monkeypatch, students, skills, name_length, class_pages
):
    names = [f"{k} {'add and take ' * 30}"[:name_length].strip() for k in range(skills)]
    project = school(students, names, class_size=students, items_each=1)
    analysis = analyse(project.edited(settings=Settings(refine=False), teaching=TeachingPlan(by="Class")))
    pages = drawn_pages(hand_out(analysis, True, class_column="Class").classes[0], monkeypatch, tmp_path)
    assert class_pages in (None, len(pages)) and all(page[0].startswith("Class 7A") for page in pages)
    listed = re.findall(r"Student \d+", " ".join(text for page in pages for text in page))
    assert sorted(listed) == sorted([f"Student {n + 1}" for n in range(students)] * -(-skills // 28))
    everything = "".join(text for page in pages for text in page).replace(" ", "")
    assert all(name.replace(" ", "") in everything for name in names)


def test_a_class_page_has_scores_totals_missed_items_absentees_and_descriptions(application, tmp_path):
    project = project_of(
        [[1, 0, 0, 1], [1, 0, 1, 1], [np.nan] * 4],
        [[1, 0]] * 3 + [[0, 1]],
        ("5.NBT.1", "Area"),
        Name=["Ann", "Bo", "Cy"],
        Class=["7A"] * 3,
        School=["North"] * 3,
        EL="YNN",
    ).with_skill(Skill("5.NBT.1", "Place value"))
    project = project.edited(
        name="Autumn", date=datetime.date(2026, 10, 5), teaching=TeachingPlan("count", 1)
    )

    def page(**options):
        handout = hand_out(analyse(project), class_column="Class", **options)
        write_pdf("pages", tmp_path / "page.pdf", handout.classes[0])
        return pdf_pages(tmp_path / "page.pdf")[0]

    text = page()
    for wanted in ("North", "Autumn·5October2026", "Placevalue(5.NBT.1)", "Nottested(1):Cy"):
        assert wanted in text
    assert re.search(r"2/4\D*33\D*100", text) and re.search(r"3/4\D*67\D*100", text)
    assert "Missedmost:Q2(2of2),Q3(1of2)" in text
    assert "EL" not in text and "Ann(EL:Y)" in page(beside_names=["EL"])


def test_the_overview_gives_each_class_its_page_number(application, tmp_path, monkeypatch):
    pages = drawn_pages(
        hand_out(analyse(school(140, class_size=70)), class_column="Class"), monkeypatch, tmp_path
    )
    front = [text for page in pages if not page[0].startswith("Class 7") for text in page]
    for title in ("Class 7A", "Class 7B"):
        assert pages[int(front[front.index(title) - 1]) - 1][0] == title


@pytest.mark.parametrize("selection", [None, np.array([1])])
def test_every_format_copes_with_odd_data(application, tmp_path, selection):
    skills = ("<b>שברים</b>", "W" * 300)
    project = project_of(
        [[1, 1], [np.nan] * 2], [[1, 0], [0, 0]], skills, ("=1\n😀", "n" * 300), Class=("", "a/b")
    )
    handout = hand_out(analyse(project.edited(teaching=TeachingPlan("skill"))), False, selection, "Class")
    for each in [each for each in EXPORTS.values() if not each.obstacle(handout.analysis)]:
        suffix = each.suffixes[0]
        paths = [
            tmp_path / each.name_for(handout.analysis, suffix),
            *each.class_paths(tmp_path, handout, suffix),
        ]
        write_export(each, paths[0], handout, write_pdf)
        write_each_class(each, paths[1:], handout, write_pdf)
        assert all(any(path.iterdir()) if path.is_dir() else path.stat().st_size for path in paths)
