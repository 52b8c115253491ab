import csv
import errno
import io
import os
import re
import tempfile
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from engine.common.errors import InputError
from engine.common.overwriting import refuse_overwriting
from engine.common.progress import Cancelled, silent
from engine.export.catalogue import EXPORTS, write_export
from engine.export.csv_file import clipboard_text, csv_line, write_csv
from engine.export.file_names import class_file_names, safe_part
from engine.model.settings import Settings, SubspaceSettings, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.tables.groups_table import groups_table, skills_column
from engine.tables.handout import hand_out, usual_class_column
from engine.tables.number_format import NumberFormat
from engine.tables.record_of_run import method_and_settings
from engine.tables.report import PageWording, class_page, overview, skills_in_brief
from engine.tables.summaries import profile_groups_table, skills_table, teaching_groups_table
from engine.tables.table import Table, text_column, thousandths
from tests.handouts import FIRST, LAST, SKILLS, school, taught, write_groups_csv
from tests.samples import project_of

NAN = np.nan
ANSWERS = [[1, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 0], [0, 0, 0.5, NAN, NAN, NAN], [NAN] * 6]
Q = [[1, 0]] * 3 + [[0, 1]] * 3


@pytest.fixture(scope="module")
def planned():
    return taught(school())


def write_workbook(path, handout, progress=silent):
    write_export(EXPORTS["workbook"], path, handout, None, progress)


def page_of(handout):
    return class_page(handout, PageWording(handout))


def small(skills=("Add", "Divide"), ids=("007", "NA", "Zoë", "away"), **columns):
    return analyse(project_of(ANSWERS, Q, skills, ids, **columns).edited(settings=Settings(refine=False)))


def rows_of(table):
    return list(csv.DictReader(io.StringIO(clipboard_text(table), newline=""), delimiter="\t"))


def sheets_of(path):
    book = CalamineWorkbook.from_path(str(path))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def test_the_groups_table_is_exactly_as_documented(tmp_path):
    write_groups_csv(tmp_path / "out.csv", small(Class=["7A", "7A", "7B", "7B"]))
    assert (tmp_path / "out.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffstudent,Class,group,needs,check,Add score,Add level,Divide score,Divide level",
        "007,7A,G01,Divide,,1.000,mastered,0.000,not yet",
        "NA,7A,G01,Divide,,1.000,mastered,0.000,not yet",
        "Zoë,7B,G02,Add,Divide,0.167,not yet,,no evidence",
        "away,7B,not tested,,Add; Divide,,no evidence,,no evidence",
        "",
    ]


def test_probabilities_are_filled_for_every_tested_student(planned):
    written = [
        [row[f"{skill} probability"] for skill in SKILLS] for row in rows_of(groups_table(hand_out(planned)))
    ]
    assert written[-1] == [""] * len(SKILLS)
    assert np.allclose(np.array(written[:-1], float), planned.grouping.probabilities[:-1], atol=0.00051)


def test_halves_round_up_as_in_excel():
    assert thousandths(np.array([0.0625, 0.0005, 1, 0, NAN])).tolist() == [63, 1, 1000, 0, -1]


def test_numbers_stay_numbers_and_text_is_never_run(tmp_path):
    write_csv(tmp_path / "out.csv", ["@a", "b"], [[-1.5, "-1.5"], [None, NAN], [np.int64(3), 'say "x", y']])
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert text == '\'@a,b\n-1.5,\'-1.5\n,\n3,"say ""x"", y"\n'


@given(st.lists(st.text('=+-@\t\r\n",; aé'), min_size=2, max_size=5), st.sampled_from(",\t"))
def test_any_text_reads_back_with_at_most_an_apostrophe_added(cells, separator):
    (read,) = csv.reader(
        io.StringIO(csv_line(cells, NumberFormat(".", separator)), newline=""), delimiter=separator
    )
    assert read == ["'" * bool(re.match(r"[=+\-@\t\r]", cell)) + cell for cell in cells]


def test_a_table_too_large_to_paste_is_not_copied():
    with pytest.raises(InputError, match="at most 4,000,000"):
        clipboard_text(Table([text_column("a", ())] * 100, np.arange(50_000)))


def test_roster_columns_named_like_ours_are_kept_apart():
    columns = {"Group": "abcd", "Group (roster)": "efgh", "student": "ijkl", "Add score": "mnop"}
    first = rows_of(groups_table(hand_out(small(**columns))))[0]
    assert (first["student"], first["group"], first["Add score"]) == ("007", "G01", "1.000")
    given = ("Group (roster) (roster)", "Group (roster)", "student (roster)", "Add score (roster)")
    assert [first[header] for header in given] == list("aeim")


def test_moves_and_members_who_do_not_need_the_lesson_are_marked(planned):
    rows = rows_of(groups_table(hand_out(planned)))
    (moved,) = [row for row in rows if "moved by hand" in row["teaching note"]]
    assert (moved["student"], moved["teaching group"]) == (
        *planned.project.assessment.hand_edits.moves,
        "Red table",
    )
    spare = {student for group in planned.teaching.groups for student in group.members[group.spare]}
    assert spare and spare == {n for n, row in enumerate(rows) if "does not need" in row["teaching note"]}
    assert rows[-1]["teaching group"] == "not tested"


def test_with_one_group_for_each_skill_a_student_is_in_all_that_they_need():
    analysis = analyse(school().edited(teaching=TeachingPlan("skill", by="Class")))
    rows = rows_of(groups_table(hand_out(analysis)))[:-1]
    assert [row["teaching group"] for row in rows] == [row["needs"] for row in rows]
    page = page_of(hand_out(analysis, class_column="Class").classes[0])
    (free,) = [section for section in page.sections if section.name == "In no group"]
    assert {line.student for line in free.lines} == {n for n in range(12) if not rows[n]["needs"]}


def test_the_group_summary_counts_only_the_selection():
    first, absent = rows_of(profile_groups_table(hand_out(small(), selection=np.array([3, 1]))))
    assert [first[key] for key in ("group", "students", "share of students", "description")] == [
        "G01",
        "1",
        "0.500",
        "Needs: Divide",
    ]
    assert (first["Add score"], first["Divide level"], first["Divide needed by"]) == ("1.000", "not yet", "1")
    assert (absent["group"], absent["Add level"]) == ("not tested", "no evidence")


def test_skills_are_ranked_by_need():
    rows = rows_of(skills_table(hand_out(small())))
    assert [(row["skill"], row["students who need it"], row["no evidence"]) for row in rows] == [
        ("Divide", "2", "1"),
        ("Add", "1", "0"),
    ]


def test_the_teaching_table_lists_each_groups_members(planned):
    rows, roster = rows_of(teaching_groups_table(hand_out(planned))), planned.results.roster
    apart = rows[len(planned.teaching.groups) :]
    assert sum(int(row["students"]) for row in apart) == len(planned.teaching.untested) > 0
    for row, group in zip(rows[: -len(apart)], planned.teaching.groups, strict=True):
        assert (row["class"], row["teaching group"], row["needs"]) == (
            group.class_name,
            group.name,
            group.title,
        )
        assert set(row["members"].split("; ")) == set(map(roster.name, group.members))


def test_classes_ignore_case_and_spacing_and_lose_nobody():
    handout = hand_out(small(Class=["7a ", "10B", "7A", ""]), class_column="Class")
    assert sorted(each.students.tolist() for each in handout.classes) == [[0, 2], [1], [3]]
    assert all(each.class_name for each in handout.classes)


def test_the_teaching_plans_column_is_the_usual_one_for_classes():
    assert usual_class_column(analyse(school())) == "Class"
    assert usual_class_column(taught(school(), by="Teacher")) == "Teacher"


def test_hidden_names_are_nowhere_in_the_workbook_even_when_classes_are_by_teacher(tmp_path):
    analysis = taught(school(), by="Teacher")
    handout = hand_out(analysis, hide_names=True, class_column="Teacher")
    write_workbook(tmp_path / "out.xlsx", handout)
    with ZipFile(tmp_path / "out.xlsx") as book:
        everything = "".join(book.read(name).decode() for name in book.namelist())
    assert not [name for name in (*FIRST, *LAST, "Patel", "Adeyemi", ">00701<") if name in everything]
    assert [each.class_name for each in handout.classes] == ["Teacher 1", "Teacher 2"]
    sheets = sheets_of(tmp_path / "out.xlsx")
    assert {tuple(row[1:3]) for row in sheets["Students"][1:]} == {("7A", "Teacher 2"), ("7B", "Teacher 1")}
    assert {row[0] for row in sheets["Teaching groups"][1:]} == {"Teacher 1", "Teacher 2"}


def test_the_workbook_keeps_text_as_text_and_has_colours_and_frozen_headers(tmp_path):
    ids = ("007", "=1+1", "<r>a & b</r>", "http://example.org")
    write_workbook(tmp_path / "out.xlsx", hand_out(small(("@Add", "Divide"), ids)))
    sheets = sheets_of(tmp_path / "out.xlsx")
    assert list(sheets) == ["Students", "Profile groups", "Skills", "Items", "Settings"]
    assert [row[0] for row in sheets["Students"]] == ["student", *ids]
    assert sheets["Students"][0][4] == "@Add score"
    assert sheets["Students"][3][4:] == [0.167, "not yet", "", "no evidence"]
    with ZipFile(tmp_path / "out.xlsx") as book:
        first, styles = book.read("xl/worksheets/sheet1.xml").decode(), book.read("xl/styles.xml").decode()
    assert 'state="frozen"' in first and "<f>" not in first and "hyperlink" not in first
    style_of = dict(map(reversed, re.findall(r's="(\d+)" t="inlineStr"><is><t>(mastered|not yet)<', first)))
    assert len(set(style_of.values())) == 2 and "FFF2994A" in styles


def test_the_workbook_records_the_method_and_settings(tmp_path):
    subspace = SubspaceSettings(depth=0.15, within="none", by_hand={"Ratio": (0.4, 0.8)})
    analysis = taught(school().edited(settings=Settings("subspace", subspace=subspace)))
    write_workbook(tmp_path / "out.xlsx", hand_out(analysis))
    recorded = dict(sheets_of(tmp_path / "out.xlsx")["Settings"])
    assert recorded["Method"] == "Conditional subspace clustering"
    assert recorded["Least valley depth"] == "15% of students"
    assert recorded["Cutpoints: Ratio"] == "40%, 80% (set by hand)"
    assert recorded["Teaching groups"] == "3 groups within each Class, on all skills"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stop_at", ["Writing", "Packing"])
def test_a_cancelled_workbook_leaves_the_old_file_and_no_student_data(
    tmp_path, planned, monkeypatch, stop_at
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "out.xlsx").write_text("earlier")

    def cancel(share, step):
        if share > 0 and step.startswith(stop_at):
            raise Cancelled

    with pytest.raises(Cancelled):
        write_workbook(tmp_path / "out.xlsx", hand_out(planned), cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("write", [write_groups_csv, lambda path, done: write_workbook(path, hand_out(done))])
@pytest.mark.parametrize(
    ("owner", "call", "code", "cause"),
    [
        (os, "fsync", errno.ENOSPC, "disk is full"),
        (Path, "replace", errno.EACCES, "open in another program"),
        (Path, "touch", errno.EROFS, "read-only"),
    ],
)
def test_a_failed_write_names_the_cause(tmp_path, planned, monkeypatch, write, owner, call, code, cause):
    def fail(*_, **__):
        raise OSError(code, os.strerror(code))

    (tmp_path / "out.xlsx").write_text("earlier")
    monkeypatch.setattr(owner, call, fail)
    monkeypatch.setattr("engine.common.files.ON_WINDOWS", False)  # its own calls have their own tests
    with pytest.raises(InputError, match=cause):
        write(tmp_path / "out.xlsx", planned)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_an_input_is_recognised_under_another_spelling(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "results.csv").write_text("x")
    inputs = [tmp_path / "gone.csv", tmp_path / "results.csv"]
    refuse_overwriting(tmp_path / "groups.csv", inputs)
    with pytest.raises(InputError, match=r"results\.csv"):
        refuse_overwriting(tmp_path / "sub" / ".." / "results.csv", inputs)


@given(st.lists(st.text('aA7/\\:*?"<>|. \n\x00é') | st.sampled_from(["CON", "nul.txt", "é" * 300])))
def test_class_file_names_are_valid_and_distinct_on_windows(classes):
    names = class_file_names("test", classes, ".pdf")
    assert len({name.casefold() for name in names}) == len(classes)
    assert all(re.fullmatch(r'test - [^<>:"/\\|?*\x00-\x1f]{1,70}\.pdf', name) for name in names)


def test_a_device_name_is_not_used_for_a_file():
    assert [safe_part(text) for text in ("CON", "nul.1", "Console", "../7A/B")] == [
        "_CON",
        "_nul.1",
        "Console",
        "-7A-B",
    ]


def test_a_class_page_has_each_of_its_students_once(planned):
    pages = [page_of(each) for each in hand_out(planned, class_column="Class").classes]
    assert [page.title for page in pages] == ["Class 7A", "Class 7B"]
    assert [section.name for section in pages[0].sections] == ["Group 1", "Red table", "Group 3"]
    assert pages[1].absentees == "Not tested (1): Amir O'Brien"
    for page, expected in zip(pages, (range(12), range(12, 24)), strict=True):
        assert sorted(line.student for line in (*page.lines, *page.absent)) == list(expected)


def test_groups_say_so_when_they_reach_beyond_the_page():
    page = page_of(hand_out(taught(school(), by=None), class_column="Class").classes[0])
    assert re.fullmatch(r"\d of its \d students", page.sections[0].size)
    assert page_of(hand_out(taught(school()))).sections[0].name == "7A: Group 1"


def test_students_with_one_name_are_told_apart_by_id():
    page = page_of(hand_out(small(Name=["Sam Lee", "Sam Lee", "Ann", "Bo"])))
    assert [[line.name for line in section.lines] for section in page.sections] == [
        ["Sam Lee (007)", "Sam Lee (NA)"],
        ["Ann"],
    ]


def test_the_overview_does_not_list_groups_of_one_or_two_when_most_are():
    summary = overview(hand_out(small()))
    assert summary.groups == ()
    assert summary.other_groups.startswith("3 students in 2 groups of at most 2. Few students share")


@pytest.mark.parametrize(
    ("chosen", "words"),
    [("00000", ""), ("10110", "a; c; d"), ("11011", "All except: c"), ("11111", "All 5 skills")],
)
def test_long_lists_of_needs_are_said_briefly(chosen, words):
    assert skills_in_brief("abcde", [n for n, tick in enumerate(chosen) if tick == "1"]) == words


def test_summaries_of_a_selection_speak_of_the_selected_students():
    project = project_of([[1, 1], [1, 1], [1, 0], [NAN, NAN]], np.eye(2), ["Add", "Divide"])
    plan = TeachingPlan("count", 1, "No such column")
    analysis = analyse(project.edited(settings=Settings(refine=False), focus=("Add",), teaching=plan))
    handout = hand_out(analysis, selection=np.array([2, 3]))
    assert rows_of(profile_groups_table(handout))[0]["Divide level"] == "not yet"
    group, apart = rows_of(teaching_groups_table(handout))
    assert group["students"] == "1" and group["needs"].startswith("In the whole group: ")
    assert (apart["teaching group"], apart["students"]) == ("In no group", "1")
    assert "across all students" in dict(method_and_settings(handout))["Teaching groups"]


@pytest.mark.parametrize("count", [1, 8, 19])
def test_a_column_of_skills_names_those_ticked(count):
    skills = tuple(f"Skill {number}; " for number in range(count))
    ticks = np.random.default_rng(0).random((30, count)) < np.linspace(0, 1, 30)[:, None]
    cells = skills_column("needs", skills, ticks.__getitem__).cells(np.arange(30))
    assert cells == ["; ".join(skills[skill] for skill in np.flatnonzero(row)) for row in ticks]
