"""Files that could mean two things: each is asked about, and each answer gives what it says."""

from dataclasses import replace

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from engine.cli.commands import run_command
from engine.common.progress import silent
from engine.model.project import Project
from engine.pipeline.build import build, inputs_of
from engine.pipeline.open_results import more_results, open_files
from engine.project_file import load_project, save_project
from engine.reading.ambiguous import AmbiguousLayout
from engine.reading.skill_maps.open_map import read_skill_maps
from tests.reading_samples import read, shares_of, write

RIGHT = (np.random.default_rng(3).random((20, 6)) < 0.7).astype(int)
RIGHT[:, 0] |= RIGHT.sum(axis=1) == 0
RIGHT[:, 1] &= RIGHT.sum(axis=1) < 6
OTHER = 1 - RIGHT
IDS = [f"S{101 + number}" for number in range(20)]
NAMES = [
    f"{first} {last}"
    for last in ("Lee", "Ray")
    for first in ["Al", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]
]
ITEMS = [f"Q{number + 1}" for number in range(6)]
KEY, LETTERS = np.array([0, 1, 2, 3, 1, 0]), np.array(list("ABCD"))
MISSES = np.random.default_rng(4).integers(1, 4, RIGHT.shape)
LATER = "This is a later test"


def table(cells=RIGHT, items=ITEMS, above=(), **details):
    details = {"Student ID": IDS, "Name": NAMES} | details
    details = {heading: values for heading, values in details.items() if values}
    students = ([*who, *row] for *who, row in zip(*details.values(), cells.tolist(), strict=True))
    return [[*details, *items], *above, *students]


def log(rows):
    answers = (
        [*row[:2], item, cell] for row in rows[1:] for item, cell in zip(rows[0][2:], row[2:], strict=True)
    )
    return [[*rows[0][:2], "Question", "Score"], *answers]


def text(rows):
    return "|".join(",".join(map(str, row)) for row in rows)


def letters(key):
    return LETTERS[np.where(RIGHT, key, (key + MISSES) % 4)]


def skill_map(folder, points=1, items=ITEMS):
    rows = [[item, points, f"Skill {number % 2}"] for number, item in enumerate(items)]
    return write(folder, text([["Item", "Points", "Skill"], *rows]), "map.csv")


def files(folder, *tables):
    return [write(folder, text(rows), f"7{'ABC'[number]}.csv") for number, rows in enumerate(tables)]


def workbook(folder, sheets, touch=lambda book: None):
    with xlsxwriter.Workbook(folder / "year.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
        touch(book)
    return [folder / "year.xlsx"]


def question(paths, q=None):
    with pytest.raises(AmbiguousLayout) as asked:
        open_files(paths, Project(), q)
    return asked.value


def settled(paths, *answers, q=None):
    assert answers[0] in question(paths, q).fixes
    return open_files(paths, Project(), q, answers=answers)


def holds(project, expected):
    return np.array_equal(project.results.shares, expected, equal_nan=True)


TICKS = np.where(RIGHT, "1", "")
TICKS[tuple(np.argwhere(OTHER)[0])] = "0"
WORTH_4 = [f"{item} (4 marks)" for item in ITEMS]
SCORES = {
    "ticks and one 0": (table(TICKS), "They are wrong", RIGHT),
    "only the wrong marked": (table(np.where(RIGHT, "", "0")), "They are right", RIGHT),
    "gaps that are gaps": (table(np.where(RIGHT, "1", "")), "They are unknown", np.where(RIGHT, 1, np.nan)),
    "2 for wrong": (table(2 - RIGHT), "1 is right and 2 is wrong", RIGHT),
    "2 for wrong in a log": (log(table(2 - RIGHT)), "1 is right and 2 is wrong", RIGHT),
    "2 for right": (table(1 + RIGHT), "2 is right and 1 is wrong", RIGHT),
    "1 or 2 points": (table(1 + RIGHT), "They are points", (1 + RIGHT) / 2),
    "1 for full marks": (table(items=WORTH_4), "1 means full marks", RIGHT),
    "1 of 4": (table(items=WORTH_4), "1 means one point", RIGHT / 4),
    "a key one column out": (
        table(letters(KEY), above=[["Key", "", *LETTERS[np.roll(KEY, 1)]]]),
        "Move the key one to the left, and leave out Q6",
        RIGHT[:, :5],
    ),
}


@pytest.mark.parametrize(("rows", "answer", "expected"), SCORES.values(), ids=SCORES)
def test_scores_that_could_mean_two_things(tmp_path, rows, answer, expected):
    project = settled(files(tmp_path, rows), answer)
    assert holds(project, expected)
    save_project(tmp_path / "saved", project, [])
    reopened, _ = load_project(tmp_path / "saved")
    assert holds(build(inputs_of(reopened), reopened), expected)


ORDINARY = {
    "right and wrong": table(),
    "a log": log(table()),
    "a good key": table(letters(KEY), above=[["Key", "", *LETTERS[KEY]]]),
    "a rubric from 1": table(np.where(RIGHT, 4, MISSES), WORTH_4),
    "forms that are classes": table(Form=["7A", "7B"] * 10),
    "some gaps": table(np.where(MISSES == 1, "", RIGHT)),
}


@pytest.mark.parametrize("rows", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_file_asks_nothing(rows):
    assert read(text(rows)).results.roster.ids == tuple(IDS)


def test_option_numbers_need_a_key(tmp_path):
    paths = files(tmp_path, table(np.where(RIGHT, KEY, (KEY + MISSES) % 4) + 1))
    with pytest.raises(AmbiguousLayout, match="no key"):
        settled(paths, "They are options, to mark by a key")


@pytest.mark.parametrize(
    ("answer", "expected"), [("1 means full marks", RIGHT), ("1 means one point", RIGHT / 4)]
)
def test_nobody_above_1_on_items_that_the_map_says_are_worth_4(tmp_path, answer, expected):
    assert holds(settled(files(tmp_path, table()), answer, q=skill_map(tmp_path, 4)), expected)


@pytest.mark.parametrize("is_mended", [False, True])
def test_nobody_above_1_on_items_that_are_matched_by_hand(tmp_path, is_mended):
    topics = ["Sums", "Area", "Ratio", "Graphs", "Primes", "Angles"]
    (chosen,) = read_skill_maps(skill_map(tmp_path, 4, topics))
    project = open_files(files(tmp_path, table()), Project())
    inputs = inputs_of(project).with_map(chosen, silent, dict(zip(ITEMS, topics, strict=True)))
    if is_mended:
        project = build(replace(inputs, matches={}), project)
        inputs = replace(inputs_of(project), matches=inputs.matches)
    with pytest.raises(AmbiguousLayout, match="nobody above 1"):
        build(inputs, project)
    for answer, expected in (("1 means full marks", RIGHT), ("1 means one point", RIGHT / 4)):
        matched = build(replace(inputs, answers=(answer,)), project)
        assert holds(matched, expected) and matched.q.matches == inputs.matches
        assert holds(build(inputs_of(matched), matched), expected)


def test_a_hidden_sheet_that_is_passed_over_as_a_map_is_named(tmp_path):
    sheets = {name: [["Item", "Skill"], ["Q1", name], ["Q2", "Area"]] for name in ("Final", "Draft")}
    (path,) = workbook(tmp_path, sheets, lambda book: book.get_worksheet_by_name("Draft").hide())
    (chosen,) = read_skill_maps(path)
    assert "Final" in chosen.skills and "The sheet Draft is hidden, so it was left out." in chosen.notes


@pytest.mark.parametrize("shape", [list, log])
def test_items_that_are_numbered_from_0(tmp_path, shape):
    paths = files(tmp_path, shape(table(items=[f"Q{number}" for number in range(6)])))
    project = settled(paths, "Item 0 is the map's item 1", q=skill_map(tmp_path))
    assert project.q.items == tuple(ITEMS) and project.q.ticks[:, 0].tolist() == [True, False] * 3
    assert holds(project, RIGHT)


@pytest.mark.parametrize("labels", [("Key A", "", ""), ("Key", "", "A")])
def test_each_form_is_marked_by_its_own_key(tmp_path, labels):
    keys = np.array([KEY, KEY[::-1]])
    above = [[*labels, *LETTERS[keys[0]]], [*(cell.replace("A", "B") for cell in labels), *LETTERS[keys[1]]]]
    paths = files(tmp_path, table(letters(np.tile(keys, (10, 1))), above=above, Version=["A", "b"] * 10))
    assert holds(settled(paths, "Every form has the same order"), RIGHT)
    parted = settled(paths, "Each form has its own order")
    assert parted.results.items[5:7] == ("Q6 form A", "Q1 form B")
    assert shares_of(parted)["S102"] == [None] * 6 + RIGHT[1].tolist()


def test_a_row_that_lacks_a_cell_keeps_its_student(tmp_path):
    rows = table(Class=["7A"] * 20)
    del rows[3][2]
    project = settled(files(tmp_path, rows), "Count those scores as unknown")
    assert holds(project, np.where(np.arange(20)[:, None] == 2, np.nan, RIGHT))
    assert project.results.roster.name(2) == NAMES[2]


def test_a_ditto_repeats_the_class_above():
    roster = read(text(table(Class=["7A", *'"' * 9, "7B", *'"' * 9]))).results.roster
    assert roster.columns["Class"] == ("7A",) * 10 + ("7B",) * 10


def test_two_names_on_one_id_in_a_log(tmp_path):
    paths = files(tmp_path, log(table(**{"Student ID": [*IDS[:19], IDS[3]]})))
    assert not any(word in question(paths).without_names for word in (IDS[3], NAMES[3], NAMES[19]))
    project = settled(paths, "They are different students")
    assert holds(project, RIGHT) and project.results.roster.ids == (*IDS[:19], "S104 (2)")
    assert len(settled(paths, "They are the same student").results.roster) == 19


def test_rounded_ids_never_merge_students_unasked(tmp_path):
    rows = log(table(**{"Student ID": [f"1.2345{number // 5}E+11" for number in range(20)]}))
    assert "rounded" in str(question(files(tmp_path, [[row[0], *row[2:]] for row in rows])))


def test_ids_that_start_again_on_each_sheet(tmp_path):
    paths = workbook(tmp_path, {"7A": table(), "7B": table(OTHER, Name=[f"{name}s" for name in NAMES])})
    assert next(iter(question(paths).fixes)) == "They are different students"
    project = settled(paths, "They are different students")
    assert holds(project, np.vstack([RIGHT, OTHER]))
    assert project.results.roster.columns["Class"] == ("7A",) * 20 + ("7B",) * 20


def test_an_absent_namesake_in_another_class(tmp_path):
    other = table(Name=[f"{name}s" for name in NAMES], **{"Student ID": None})
    other[1] = [NAMES[0], *["abs"] * 6]
    paths = files(tmp_path, table(**{"Student ID": None}), other)
    assert len(settled(paths, "They are different students").results.roster) == 40


def test_a_sheet_for_each_sitting_gives_an_assessment_for_each_with_one_answer(tmp_path):
    sittings = {"Pre": RIGHT, "Post": OTHER, "June": RIGHT[::-1]}
    paths = workbook(tmp_path, {name: table(cells) for name, cells in sittings.items()})
    assert next(iter(question(paths).fixes)) == LATER
    project = settled(paths, LATER, q=skill_map(tmp_path))
    assert {each.title: each.results.shares.tolist() for each in project.assessments} == {
        name: cells.tolist() for name, cells in sittings.items()
    }
    assert all(each.q for each in project.assessments)
    assert set(project.assessments[0].results.accounts[0].sheets.values()) == {
        "You said that it is another test."
    }


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It is another part of the same test", np.hstack([RIGHT, OTHER])),
        ("This sheet's scores count", OTHER),
        ("The earlier scores count", RIGHT),
        ("Leave out this sheet", RIGHT),
        ("Read only this sheet", OTHER),
    ],
)
def test_the_other_answers_about_a_second_sheet(tmp_path, answer, expected):
    assert holds(settled(workbook(tmp_path, {"One": table(), "Two": table(OTHER)}), answer), expected)


@pytest.mark.parametrize("items", [ITEMS, list("uvwxyz")])
def test_a_later_test_that_is_added_as_a_class_leaves_the_first_alone(tmp_path, items):
    first, second = files(
        tmp_path, table(), table(OTHER, [f"Task {item}" if item.islower() else item for item in items])
    )
    before = open_files([first], Project())
    with pytest.raises(AmbiguousLayout) as asked:
        build(more_results([second], before), before)
    assert next(iter(asked.value.fixes)) == LATER
    after = build(replace(more_results([second], before), answers=(LATER,)), before)
    assert after.assessments[0] is before.assessment and holds(after, OTHER)


def test_files_on_different_scales(tmp_path):
    paths = files(tmp_path, table(), table(100 * OTHER, **{"Student ID": [f"T{who}" for who in IDS]}))
    assert holds(settled(paths, "Each has its own full marks"), np.vstack([RIGHT, OTHER]))


@pytest.mark.parametrize(
    ("own", "classes"), [(None, {"North", "South"}), (["7A"] * 20, {"7A, North", "7A, South"})]
)
def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path, own, classes):
    paths = []
    for school in ("North", "South"):
        (tmp_path / school).mkdir()
        paths += files(tmp_path / school, table(Class=own, **{"Student ID": [school + who for who in IDS]}))
    assert set(open_files(paths, Project()).results.roster.columns["Class"]) == classes


def test_hidden_items_and_sheets_are_asked_about_and_hidden_students_stay(tmp_path):
    def hide(book):
        shown, hidden = book.worksheets()
        shown.set_row(2, None, None, {"hidden": True})
        shown.set_column(7, 7, None, None, {"hidden": True})
        hidden.hide()

    paths = workbook(
        tmp_path, {"7A": table(), "Old": table(**{"Student ID": [f"T{who}" for who in IDS]})}, hide
    )
    project = settled(paths, "Leave out the hidden items", "Leave out this sheet")
    assert holds(project, RIGHT[:, :5]) and list(project.results.accounts[0].sheets) == ["Old"]
    assert "Hidden in the sheet, but read: row 3." in [note.text for note in project.results.notes]
    assert settled(paths, "Count the hidden items", "Read this sheet too").results.shares.shape == (40, 6)


def test_an_answer_goes_with_the_set_up_but_only_to_files_that_raise_its_question(tmp_path):
    coded, again, plain = files(tmp_path, table(1 + RIGHT), table(1 + OTHER), table(OTHER))
    set_up = settled([coded], "2 is right and 1 is wrong").set_up()
    assert holds(open_files([again], set_up), OTHER) and holds(open_files([plain], set_up), OTHER)
    with pytest.raises(AmbiguousLayout):
        open_files(files(tmp_path, table(1 + RIGHT, WORTH_4[:1] + ITEMS[1:])), set_up)


def test_the_command_line_lists_the_answers_and_takes_one(tmp_path, capsys):
    words = ["read", str(*files(tmp_path, table(2 - RIGHT))), "--out", str(tmp_path / "out.csv")]
    assert run_command([*words, "--answer", "Something else"]) == 2
    assert '--answer "1 is right and 2 is wrong"' in capsys.readouterr().err
    assert run_command([*words, "--answer", "1 is RIGHT and 2 is wrong"]) == 0
    assert (
        np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1, usecols=range(1, 7)).tolist()
        == RIGHT.tolist()
    )


def test_the_sum_of_rows():
    rows = [*table(letters(KEY), above=[["Key", "", *LETTERS[KEY]]]), ["Average", "", *[0.7] * 6]]
    (account,) = read(text(rows)).results.accounts
    assert account.sum_of_rows == "23 rows: 20 students, a heading, a key, an average"
    assert account.sum_of_columns == "8 columns: an id, a detail, 6 items"


@given(
    st.lists(st.tuples(st.integers(1, 21), st.sampled_from(["empty", "heading", "copy"])), max_size=5),
    st.booleans(),
)
def test_every_row_and_column_is_accounted_for_once(extras, is_log):
    rows = log(table()) if is_log else table()
    for place, kind in extras:
        rows.insert(place, {"empty": [""] * len(rows[0]), "heading": rows[0], "copy": rows[-1]}[kind])
    (account,) = read(text(rows)).results.accounts
    others = [row for part in account.rows for row in part.places.tolist()]
    assert (
        account.main_rows
        == (120 if is_log else 20)
        == len(rows) - len(set(others))
        == len(rows) - len(others)
    )
    assert sorted(place for part in account.columns for place in part.places) == list(range(len(rows[0])))


def test_notes_know_what_could_name_a_pupil(tmp_path):
    sheets = {name: [table()[0], row] for name, row in zip(NAMES[:3], table()[1:], strict=False)}
    notes = open_files(workbook(tmp_path, sheets | {"Ed Lee": [["Off sick"]]}), Project()).results.notes
    assert sum("Lee" in note.text for note in notes) >= 5
    assert not any("Lee" in note.without_names for note in notes)


def test_two_students_of_one_name_in_a_log_or_on_identical_rows(tmp_path):
    names = [*NAMES[:19], NAMES[3]]
    rows = [row[1:] for row in log(table(Name=names))]
    assert holds(settled(files(tmp_path, rows), "They are different students"), RIGHT)
    alike = np.vstack([RIGHT[:19], RIGHT[3]])
    paths = files(tmp_path, table(alike, Name=names, **{"Student ID": None}))
    assert holds(settled(paths, "They are different students"), alike)
    assert holds(settled(paths, "Count them once"), RIGHT[:19])


def test_one_key_that_suits_only_one_of_two_forms(tmp_path):
    given = letters(np.tile([KEY, (KEY + 1) % 4], (10, 1)))
    paths = files(tmp_path, table(given, above=[["Key", "", "", *LETTERS[KEY]]], Version=["A", "B"] * 10))
    with pytest.raises(AmbiguousLayout, match="to form B"):
        settled(paths, "Each form has its own order")


def test_forms_take_their_keys_and_skills_from_the_map(tmp_path):
    keys = {"A": KEY, "B": KEY[::-1]}
    paths = files(tmp_path, table(letters(np.tile(list(keys.values()), (10, 1))), Version=["A", "B"] * 10))
    rows = [
        [f"{item} form {form}", "ABCD"[key[at]], f"Skill {key[at]}"]
        for form, key in keys.items()
        for at, item in enumerate(ITEMS)
    ]
    q = write(tmp_path, text([["Item", "Key", "Skill"], *rows]), "map.csv")
    project = settled(paths, "Each form has its own order", q=q)
    assert shares_of(project)["S102"] == [None] * 6 + RIGHT[1].tolist() and project.q.ticks.any(axis=1).all()


def test_a_sheet_of_other_pupils_is_no_other_view_though_its_ids_start_again(tmp_path):
    others = table(OTHER, Name=[f"Pupil{who}" for who in IDS])
    paths = workbook(tmp_path, {"7A": table(), "7B answers": others})
    assert len(settled(paths, "They are different students").results.roster) == 40


def test_a_roster_with_a_sheet_for_each_class_and_ids_that_have_become_decimals(tmp_path):
    sheets = {
        "7A": [["ID", "Name"], ["1.0", "Ann"]],
        "7B": [["ID", "Name"], ["2.0", "Bob"]],
        "Notes": [["Hello"]],
    }
    (roster,) = workbook(tmp_path, sheets)
    results = open_files([write(tmp_path, "ID,Q1,Q2|1,1,0|2,0,1")], Project(), None, roster).results
    assert results.roster.columns == {"Name": ("Ann", "Bob"), "Class": ("7A", "7B")}
    assert any("“Notes”" in note.text for note in results.notes)


@pytest.mark.parametrize("name", ["only the wrong marked", "2 for wrong", "2 for right", "1 for full marks"])
def test_one_late_student_is_read_as_the_class_was(tmp_path, name):
    rows, answer, expected = SCORES[name]
    first, late = files(tmp_path, rows[:-1], [rows[0], rows[-1]])
    project = settled([first], answer)
    project = build(more_results([late], project), project)
    assert holds(project, expected) and holds(build(inputs_of(project), project), expected)


def test_late_takes_a_later_test_only_to_say_how_to_add_it(tmp_path, capsys):
    first, second = files(tmp_path, table(), table(OTHER))
    saved = tmp_path / "work.skillprofile"
    save_project(saved, open_files([first], Project(), skill_map(tmp_path)), [])
    before = saved.read_bytes()
    assert run_command(["late", str(saved), str(second), "--answer", LATER]) == 2
    assert "`add`" in capsys.readouterr().err and saved.read_bytes() == before


def test_two_classes_that_each_had_one_form(tmp_path):
    others = {"Student ID": [f"T{who}" for who in IDS]}
    paths = files(tmp_path, table(Version=["A"] * 20), table(OTHER, Version=["B"] * 20, **others))
    assert holds(settled(paths, "Every form has the same order"), np.vstack([RIGHT, OTHER]))
    assert shares_of(settled(paths, "Each form has its own order"))["TS101"] == [None] * 6 + OTHER[0].tolist()


def test_a_hidden_sheet_is_not_the_skill_map_where_another_is(tmp_path):
    now, old = (
        [["Item", "Skill"], *([item, f"{name} {at % 2}"] for at, item in enumerate(ITEMS))] for name in "AB"
    )
    (q,) = workbook(tmp_path, {"Now": now, "Old": old}, lambda book: book.worksheets()[1].hide())
    assert [each.skills for each in read_skill_maps(q)] == [("A 0", "A 1")]
