"""The folder, the summary for leaders and the slips."""

import re

import numpy as np
import pytest

from engine.common.errors import InputError
from engine.common.progress import Cancelled
from engine.export.catalogue import EXPORTS, write_export
from engine.export.workbook import settings_table
from engine.model.project import Project
from engine.model.skill import Skill
from engine.pipeline.analysis import analyse
from engine.pipeline.open_results import open_files
from engine.study.examples import EXAMPLES
from engine.tables.handout import hand_out
from engine.tables.leaders import leaders_summary
from engine.tables.report import PageWording
from engine.tables.slips import entries
from gui.actions.export_dialog import ExportDialog
from gui.pdf import layouts
from gui.pdf.report import write_pdf
from tests.gui.driving import load, type_path
from tests.gui.test_handover import choose, drawn_pages, export, pdf_pages
from tests.handouts import school
from tests.samples import project_of

STUDENTS = np.arange(48)


def district():
    """North has mastered Add and South has not. Mrs Lee has two classes, and both schools have a 7A."""
    north = STUDENTS < 24
    shares = np.repeat(np.column_stack([north, STUDENTS % 2]), 4, axis=1)
    return project_of(
        shares,
        np.repeat(np.eye(2), 4, axis=0),
        ("Add", "Divide"),
        Name=[f"Pupil{n:02}" for n in STUDENTS],
        School=np.where(north, "North", "South").tolist(),
        Class=["7A"] * 12 + ["7B"] * 12 + ["7A"] * 12 + ["7C"] * 12,
        Teacher=["Mrs Lee"] * 24 + ["Mr Roy"] * 12 + ["a/b"] * 12,
        Meals=np.where(STUDENTS % 8 == 0, "Unpaid", "Paid").tolist(),
    )


def text_of(path):
    return "".join(pdf_pages(path)) if path.suffix == ".pdf" else path.read_text("utf-8")


def pupils_in(path):
    return sorted({int(number) for number in re.findall(r"Pupil(\d\d)", text_of(path))})


def test_the_folder_gives_each_reader_only_their_own_students(window, tmp_path):
    load(window, district())
    export(window, choose("Everything", "Export"), type_path(tmp_path))
    folder = tmp_path / "results hand-outs"
    owners = {"North": range(24), "South": range(24, 48), "Mrs Lee": range(24), "Mr Roy": range(24, 36)}
    owners |= {"a-b": range(36, 48), folder.name: []}
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) == 1 + 2 * 2 + 3 * 3 and (folder / "South/Mr Roy/Mr Roy - student slips.pdf") in files
    for path in files:
        assert pupils_in(path) == list(owners[path.parent.name]), path
        assert "Unpaid" not in text_of(path) and re.search("Pass ?mark ?70%", text_of(path))
    assert len(pdf_pages(folder / "North/Mrs Lee/Mrs Lee - class pages.pdf")) == 2

    export(window, choose("Everything", "Hide names", "Export"), type_path(tmp_path))
    hidden = list((tmp_path / "results hand-outs (2)").rglob("*.*"))
    assert len(hidden) == len(files)
    assert not [path for path in hidden if re.search("Pupil|Lee|Roy", f"{path.name} {text_of(path)}")]


def test_a_folder_is_whole_or_is_not_there_and_never_replaces_another(application, tmp_path):
    def cancel(share, _):
        if share > 0.5:
            raise Cancelled

    handout = hand_out(analyse(district()), class_column="Class")
    with pytest.raises(Cancelled):
        write_export(EXPORTS["folder"], tmp_path / "new", handout, write_pdf, cancel)
    (tmp_path / "mine.txt").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write_export(EXPORTS["folder"], tmp_path, handout, write_pdf)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_the_summary_compares_schools_and_shows_no_small_group_even_with_names_on():
    handout = hand_out(analyse(district()), class_column="Class")
    summary = leaders_summary(handout, PageWording(handout))
    schools, meals = summary.comparisons
    assert schools.mastered.means.tolist() == [[1, 0.5], [0, 0.5]]
    assert schools.mastered.marks.tolist() == [[1, 0], [-1, 0]]
    # Six are unpaid, and the other row would give them away.
    assert [meals.mastered.subgroups.title(row) for row in meals.rows] == ["Paid"]
    assert np.isnan(meals.mastered.means).all()
    few = hand_out(handout.analysis, selection=np.arange(5))
    assert leaders_summary(few, PageWording(few)).ranking == []


def test_a_slip_says_what_went_well_and_what_comes_next(window, tmp_path):
    load(window, district().with_skill(Skill("Add", "Adding within 100")))
    export(window, choose("Student slips", "Export"), type_path(tmp_path / "slips"))
    pages = pdf_pages(tmp_path / "slips.pdf")
    slip = next(slip for slip in "".join(pages).split("Pupil") if slip.startswith("25"))
    assert "4outof8" in slip and "South" in slip and "0of4points" in slip
    assert "DoingwellDivideToworkonnextAddingwithin100(Add)" in slip
    assert len(pages) == 8 and not re.search("k-means|DINA|[Pp]rofilegroup", "".join(pages))


def test_the_overview_and_the_workbook_account_for_the_file(application, tmp_path):
    (tmp_path / "quiz.csv").write_text("Name,Q1,Q2\nKey,A,B\nAnn,A,C\nBo,A,B\n")
    (tmp_path / "q.csv").write_text("item,Add\nQ1,1\nQ2,1\n")
    handout = hand_out(analyse(open_files([tmp_path / "quiz.csv"], Project(), tmp_path / "q.csv")))
    write_pdf("pages", tmp_path / "out.pdf", handout)
    assert "quiz.csvhas4rows:2students," in pdf_pages(tmp_path / "out.pdf")[0]
    settings = settings_table(handout)
    assert "quiz.csv has 4 rows: 2 students," in " ".join(settings.columns[1].cells(settings.rows))


def test_a_slip_starts_with_what_the_student_is_ready_for():
    handout = hand_out(analyse(district().with_skill(Skill("Add", needs_first=("Divide",)))))
    said = [(entry.heading, entry.skills) for entry in entries(24, PageWording(handout)) if entry.skills]
    assert said == [("Ready to learn next", "Divide"), ("To work on later", "Add")]


def test_a_very_long_report_has_the_same_pages_without_the_index(application, tmp_path, monkeypatch):
    handout = hand_out(analyse(district()), class_column="Class")
    indexed = drawn_pages(handout, monkeypatch, tmp_path)
    monkeypatch.setattr(layouts, "MOST_INDEXED", 47)
    streamed = drawn_pages(handout, monkeypatch, tmp_path)
    assert streamed[1:] == indexed[1:] and "Page" in indexed[0] and "Page" not in streamed[0]


@pytest.mark.parametrize("key", ["slips", "summary", "school"])
@pytest.mark.parametrize(("skills", "name_length"), [(1, 5), (25, 40), (60, 300)])
def test_nothing_falls_off_the_paper(application, tmp_path, monkeypatch, key, skills, name_length):
    names = [f"{k} {'add and take ' * 30}"[:name_length].strip() for k in range(skills)]
    handout = hand_out(analyse(school(24, names, items_each=1)), class_column="Class")
    assert all(drawn_pages(handout, monkeypatch, tmp_path, key))


@pytest.mark.parametrize("tests", [1, 2])
def test_the_standing_is_on_offer_once_there_is_a_second_test(window, tests):
    load(window, EXAMPLES[1].project(tests=tests))
    dialog = ExportDialog(window, window.document, window.document.analysis)
    assert (dialog.tables.findData("standing") >= 0) == (tests > 1)
