"""Reading skill maps. A layout is written with "/" between rows, and its reading as item: skills."""

import contextlib
import csv
from itertools import compress

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cli.commands import run_command
from engine.common.errors import InputError
from engine.common.names import folded, tidy
from engine.export.q_matrix import write_ticks
from engine.reading.skill_maps.open_map import maps_in_rows, pasted_skill_maps, read_skill_maps
from engine.reading.skill_maps.tags import skill_map_from_tags

NAMED = "Q1: Add / Q2: Add / Q3: Divide / Q4: Add + Divide"
NUMBERED = NAMED.replace("Q", "")
UNNAMED_SKILLS = NUMBERED.replace("Add", "Skill 1").replace("Divide", "Skill 2")
CODED = NUMBERED.replace("Add", "5.NF.1").replace("Divide", "5.OA.2")


def reading(skill_map):
    rows = zip(skill_map.items, skill_map.ticks, strict=True)
    return " / ".join(f"{item}: {' + '.join(compress(skill_map.skills, row))}".strip() for item, row in rows)


@pytest.fixture
def read(tmp_path):
    def read(layout, items=()):
        path = tmp_path / "map.csv"
        path.write_text(layout.replace(" / ", "\n") + "\n", encoding="utf-8")
        return read_skill_maps(path, items=items)

    return read


MATRICES = [
    ("item,Add,Divide / Q1,1,0 / Q2,1,0 / Q3,0,1 / Q4,1,1", NAMED),
    (",Add,Divide / Q1,x, / Q2,X, / Q3,,✓ / Q4,x,x", NAMED),
    ("Question;Add;Divide / 1;TRUE;FALSE / 2;yes;no / 3;0,0;1,0 / 4;1;1", NUMBERED),
    ("skill,Q1,Q2,Q3,Q4 / Add,1,1,0,1 / Divide,0,0,1,1", NAMED),
    ("Skill,Add,Divide / Q1,1,0 / Q2,1,0 / Q3,0,1 / Q4,1,1", NAMED),
    ("Item,1,2,3,4 / Add,x,x,,x / Divide,,,x,x", NUMBERED),
    (",1,2,3,4 / 5.NF.1,x,x,,x / 5.OA.2,,,x,x", CODED),
    ("Standard,Description,1,2,3,4,Total / 5.NF.1,Adds,x,x,,x,3 / 5.OA.2,Divides,,,x,x,2", CODED),
    ("No.,Skill,Q1,Q2,Q3,Q4 / 1,Add,1,1,0,1 / 2,Divide,0,0,1,1", NAMED),
    ("Domain,Skill,Q1,Q2,Q3,Q4 / Number,Add,1,1,0,1 / Number,Divide,0,0,1,1", NAMED),
    ("Unit 3 /  / Teacher:,T1 / Item,Add,Divide / Q1,1,0 / ,, / Q2,1,0 / Q3,0,1 / Q4,1,1 / Total,3,2", NAMED),
    ("Item,Text,Key,Points,Add,Divide,Total / Q1,Sum,A,1,1,,1 / Q2,Sum,B,1,1,,1 / Q3,Halve,B,1,,1,1 / "
     "Q4,Mean,C,1,1,1,2", NAMED),
    ("Item,Add,Divide / Part A / Q1,x, / Q2,x, / Part B / Item,Add,Divide / Q3,,x / Q4,x,x / *Draft", NAMED),
    ("Item,Skills, / ,Add,Divide / Q1,1,0 / Q2,1,0 / Q3,0,1 / Q4,1,1", NAMED),
    ("Item,Add,Divide / ,Adds two numbers,Shares fairly / Q1,1,0 / Q2,1,0 / Q3,0,1 / Q4,1,1", NAMED),
    ("Item,Domain,Add,Divide / Q1,Number,1,0 / Q2,Number,1,0 / Q3,Ratio,0,1 / Q4,Ratio,1,1", NAMED),
    (",item,Add,Divide / 0,Q1,1,0 / 1,Q2,1,0 / 2,Q3,0,1 / 3,Q4,1,1", NAMED),
    (",Add,Divide / 0,1,0 / 1,1,0 / 2,0,1 / 3,1,1", NUMBERED),
    ("Add,Divide / Q1,1,0 / Q2,1,0 / Q3,0,1 / Q4,1,1", NAMED),
    ("Add,Divide / 1,0 / 1,0 / 0,1 / 1,1", NUMBERED),
    ("Item,Skill 1,Skill 2 / 1,1,0 / 2,1,0 / 3,0,1 / 4,1,1", UNNAMED_SKILLS),
    ("1,1,0 / 2,1,0 / 3,0,1 / 4,1,1", UNNAMED_SKILLS),
    ("1,0 / 1,0 / 0,1 / 1,1", UNNAMED_SKILLS),
    ("1 0 / 1 0 / 0 1 / 1 1", UNNAMED_SKILLS),
    ("1.0e+00 0.0e+00 / 1.0e+00 0.0e+00 / 0.0e+00 1.0e+00 / 1.0e+00 1.0e+00", UNNAMED_SKILLS),
    ("Item,Weight,Count / Q1,✓, / Q2,✓,✓ / Q3,,✓", "Q1: Weight / Q2: Weight + Count / Q3: Count"),
    ("Skill,Q1,Q2 / Sum of angles,1,0 / Count to 10,0,1", "Q1: Sum of angles / Q2: Count to 10"),
    ("Item,Add,Halve,Calculator / 1,x,,Y / 2,,x,N", "1: Add / 2: Halve"),
    ("10 / 10 / 01 / 11", UNNAMED_SKILLS),
    ("1,1,0,1 / 0,0,1,1", UNNAMED_SKILLS),
    ("Item,X,Y / Q1,1,0 / Q2,0,1", "Q1: X / Q2: Y"),
    ("Item,Points,Number / Q1,1,0 / Q2,0,1", "Q1: Points / Q2: Number"),
    ("Item,Add,Divide / Q1,x, / Q2,, / Q3,,x", "Q1: Add / Q2: / Q3: Divide"),
    ("item,Add / Essay,1 / Oral,1", "Essay: Add / Oral: Add"),
    (",Number,,Data, / Item,Know,Apply,Know,Apply / 1,x,,, / 2,,x,x, / 3,,,,x",
     "1: Number - Know / 2: Number - Apply + Data - Know / 3: Data - Apply"),
]  # fmt: skip

LISTS = [
    ('Item,Skill / Q1,Add / Q2,add  / Q3,Divide / Q4,"Add, Divide"', NAMED),
    ("Question No.,Topic,Marks / 1,Add,1 / 2,Add,2 / 3,Divide,1 / 4,Add,3 / ,Divide, / Total,,7", NUMBERED),
    ("Item,Skill 1,Skill 2 / Q1,Add, / Q2,Add, / Q3,Divide, / Q4,Add,Divide", NAMED),
    ("Item,Primary skill,Secondary / Q1,Add,- / Q2,Add,n/a / Q3,Divide, / Q4,Add,Divide", NAMED),
    ("Item,Skill / Q1,Add / Q2,Add / Q3,Divide / Q4,Add,Divide", NAMED),
    ("Q1,Add / Q2,Add / Q3,Divide / Q4,Add,Divide", NAMED),
    ("Nr,Thema / 1,Add / 2,Add / 3,Divide / 4,Add|Divide", NUMBERED),
    ("Tehtävä,Taito / 1,Add / 2,Add / 3,Divide / 4,Add~~Divide", NUMBERED),
    ("Item,Skill,Item,Skill / Q1,Add,Q3,Divide / Q2,Add,Q4,Add; Divide", NAMED),
    ("Item,1,2,3,4 / Key,A,B,C,D / Standard,5.NF.1,5.NF.1,5.OA.2,5.NF.1 5.OA.2", CODED),
    ("Item ID,Position,Standard Description,TEKS,Calculator / 9071,1,Adds,5.NF.1,Y / 9012,2,Adds,5.NF.1,N / "
     "9553,3,Halves,5.OA.2,Y / 9004,4,Means,5.NF.1/5.OA.2,N", CODED),
    ("item_id,skill_id,skill_name / Q1,7,Add / Q2,7,Add / Q3,9,Divide / Q4,7,Add / Q4,9,Divide", NAMED),
    ("item,skill,needed / Q1,Add,1 / Q1,Divide,0 / Q2,Add,0 / Q2,Divide,1", "Q1: Add / Q2: Divide"),
    ("Item,Skill / 1,Add / 2, / 3,Divide / 4,", "1: Add / 2: Add / 3: Divide / 4: Divide"),
    ("Item,Skill / 1,Add / 2,〃 / 3,Divide", "1: Add / 2: Add / 3: Divide"),
    ("Item,Skill / 1a,Add / b,Divide / 2a,Add / b,Add", "1a: Add / 1b: Divide / 2a: Add / 2b: Add"),
    ('Item,Standard / 1,"5.NF.4a, b" / 2,"5.NF.5a, b"', "1: 5.NF.4a + 5.NF.4b / 2: 5.NF.5a + 5.NF.5b"),
    ("Skill,Questions / Add,1.9-1.10 / Divide,2a-b", "1.9: Add / 1.10: Add / 2a: Divide / 2b: Divide"),
    ("Item,Skill / 1,Add / 2,Divide / 3, / 4,", "1: Add / 2: Divide / 3: / 4:"),
    ("Item,Skill / 1(a),Add / (b),Divide", "1(a): Add / 1(b): Divide"),
    ("Item,Skill,Points / 1,Add,2 / 2,Add,0", "1: Add / 2:"),
    ("Item,Skill / 1,1 / 2,1 / 3,2 / 4,3", "1: 1 / 2: 1 / 3: 2 / 4: 3"),
    ("Question,Part,Topic / 1,a,Add / ,b,Divide / 2,,Add", "1a: Add / 1b: Divide / 2: Add"),
    ("Item,Skill / 1-1,Add / 1-2,Divide / 1-3,Add", "1-1: Add / 1-2: Divide / 1-3: Add"),
    ("Items,Skill / 1-2,Add / 3-4,Divide / 4,Add", NUMBERED),
    ('Question,Skill / "Add 1, 2 and 3",Add / Halve 8,Divide', "Add 1, 2 and 3: Add / Halve 8: Divide"),
    ("Item,Skill / Q1,Add / Q2 / Q3,Divide", "Q1: Add / Q2: / Q3: Divide"),
    ('Standard,Number of items,Items / Add,3,"1-2, 4" / Divide,2,3 and 4 / Total,5,', NUMBERED),
    ("Skill,Questions / Add,Q1–Q2; Q4 / Divide,Q3 Q4", NAMED),
    ("Skill,Questions,, / Add,1,2,4 / Divide,3,4,", NUMBERED),
    ("Skill,Items / Count,1-2 / Total cost,3", "1: Count / 2: Count / 3: Total cost"),
    ("Item,Skill,Checked / Part 1,,JS / 1,Add,JS / 2,,JS", "1: Add / 2:"),
    ("Add,1,2,4 / Divide,3,4", NUMBERED),
    ("Add,Divide / 1,3 / 2,4 / 4,", NUMBERED),
    ("Skill,Item / Add,1 / ,2 / ,4 / Divide,3 / ,4", NUMBERED),
    ('Skill,Items / Number / Add,"1,2,4" / Ratio / Divide,"3,4"', NUMBERED),
    ('Skill,Tasks / Write,"Essay, Letter" / Speak,Oral', "Essay: Write / Letter: Write / Oral: Speak"),
]  # fmt: skip


@pytest.mark.parametrize(("layout", "expected"), MATRICES + LISTS)
def test_a_layout_is_read(read, layout, expected):
    assert reading(read(layout)[0]) == expected


@pytest.mark.parametrize(("layout", "expected"), MATRICES[:8] + LISTS[:10])
def test_titles_and_empty_rows_change_nothing(read, layout, expected):
    assert reading(read(f"Unit 3 /  / {layout.replace(' / ', ' /  / ', 1)} / ")[0]) == expected


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("item,Add,Divide / Q1,1,0 / Q2,1,0 / Q3,0,7", "row 4, column C: item Q3 has “7” for Divide"),
        ("item,Add,Divide / Q1,7,0 / Q2,1,0 / Q3,0,1", "item Q1 has “7” for Add"),
        ("skill,Q1,Q2,Q3 / Add,1,0,1 / Divide,0,1,2", "row 3, column D: item Q3 has “2”"),
        ("item,Add,Divide / Q1,x, / Q2,x, / Q3,,maybe / Q4,,x", "“maybe”"),
        ("item,Add,Divide / Q1,x, / Q2,x, / Q3,,maybe", "“maybe”"),
        ("1,0 / 1,0 / 0,7 / 1,1", "“7”"),
        ("item,Add,add / Q1,1,0 / Q2,0,1", "“add” is listed twice"),
        ("item,Add,Divide / Q1,1,0 / Q1,0,1", "“Q1” is listed twice"),
        ("item,Add,Divide / Q1,1,0 / ,0,1 / Q3,1,1", "no item is named"),
        ("item,Add, / Q1,1,0 / Q2,0,1", "no name"),
        ("Item,Answer / 1,A / 2,C / 3,B", "does not look like a Q-matrix"),
        ("Item,Colour,Shape / 1,Red,Square / 2,Blue,Round", "“Colour” and “Shape” could each"),
        ("Standard,Questions / Add,4 / Divide,6 / Round,4", "how many items"),
        ('Standard,Questions / Add,"1, 2" / Divide,3.4', "“3.4”"),
        ('Standard,Questions / Add,"5, 6" / Divide,2030-01-04', "is a date"),
        ("Item,Skill / Session 1 / 1,Add / Session 2 / 1,Divide", "“Session 1” and “Session 2”"),
        ("Form,Item,Skill / A,1,Add / A,2,Add / B,1,Divide", "“A” and “B”"),
        ("Item,Standard,DOK / Q1,5.NF.1,1 / Q2,5.NF.1,5.OA.2,2", "“5.OA.2” is under “DOK”"),
        ("student,Q1,Q2 / S1,1,0 / S2,0,1", "holds results"),
        ("Name,1,2,3 / Ana,1,0,1 / Ben,0,1,1", "holds results"),
        ("item,Add,Divide", "map.csv"),
        ("Item," + ",".join(f"S{k}" for k in range(201)) + " / Q1" + ",1" * 201, "the limit is 200"),
    ],
)
def test_a_doubtful_layout_is_refused_with_its_cause(read, layout, cause):
    with pytest.raises(InputError) as refusal:
        read(layout)
    assert cause in str(refusal.value)


def test_the_results_items_settle_the_direction(read):
    layout = ",Essay,Oral / Write,1,0 / Speak,0,1 / Argue,1,1"
    assert [len(candidate.items) for candidate in read(layout)] == [3, 2]
    assert [reading(one) for one in read(layout, ["oral", "essay"])] == [
        "Essay: Write + Argue / Oral: Speak + Argue"
    ]
    assert [len(one.items) for one in read("1,0 / 0,1 / 1,1", ["a", "b"])] == [2]


def test_a_blueprint_offers_standards_then_clusters_with_points_and_keys(read):
    standards, clusters = read(
        "Question,Key,Points,Cluster,Standard,Secondary Standard(s) / 1,B,1,Number,N.1, / "
        "2,,3,Number,N.2,G.1 / 3,A,1,Shape,G.1,"
    )
    assert reading(standards) == "1: N.1 / 2: N.2 + G.1 / 3: G.1"
    assert reading(clusters) == "1: Number / 2: Number / 3: Shape"
    assert (standards.maxima, standards.keys) == ({"1": 1, "2": 3, "3": 1}, {"1": "B", "3": "A"})


def test_a_workbook_gives_the_sheet_that_fits(tmp_path):
    sheets = {
        "Notes": [["About this file"]],
        "Marks": [["Student", "Q1", "Q2"], ["S1", 1, 0]],
        "Oral": [["Item", "Skill"], ["Talk", "Speak"]],
        "Quiz": [["Item", "Skill"], [1, "Add"], [2, "Divide"]],
    }
    with xlsxwriter.Workbook(tmp_path / "all.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    assert len(read_skill_maps(tmp_path / "all.xlsx")) == 2
    fitting = read_skill_maps(tmp_path / "all.xlsx", items=["Q1", "Q2"])
    assert [reading(one) for one in fitting] == ["1: Add / 2: Divide"]


def test_tags_inside_results_are_a_skill_map(read):
    results = "Standard,Add,Add,Divide / Student,Q1,Q2,Q3 / S1,1,0,1 / S2,0,1,1"
    assert reading(read(results)[0]) == "Q1: Add / Q2: Add / Q3: Divide"


def test_a_pasted_column_gives_each_item_its_skills():
    (pasted,) = pasted_skill_maps("Add\nAdd\nDivide\nAdd; Divide\n", ["a", "b", "c", "d"])
    assert reading(pasted) == NUMBERED and not pasted.items_named


@pytest.mark.parametrize(
    ("cells", "skills"),
    [
        (["N.1,N.2", "n.1 ; G.3a", "N.1\nG.4"], ["N.1", "N.2", "G.3a", "G.4"]),
        (["Mean, median and mode", "Mean"], ["Mean, median and mode", "Mean"]),
        (["Count in 2s, 5s, 10s", "Count to 1,000"], ["Count in 2s, 5s, 10s", "Count to 1,000"]),
        (["Number, Shape, Space and Measure", "Number"], ["Number", "Shape, Space and Measure"]),
        (["Area, Volume", "Volume, Angles"], ["Area", "Volume", "Angles"]),
        (["Ratio, Proportion", "Angles"], ["Ratio, Proportion", "Angles"]),
        (["Add, subtract and halve, Angles", "Angles"], ["Add, subtract and halve", "Angles"]),
        (["Operations (Add, Divide), Angles", "Angles"], ["Operations (Add, Divide)", "Angles"]),
        (["Speed/time", "Area / Angles", "Area", "Angles"], ["Speed/time", "Area", "Angles"]),
        (["N.1 Add fractions, N.2 Halve them"], ["N.1 Add fractions", "N.2 Halve them"]),
        (["3N1/3N2", "3N1 (primary)", "2D/3D"], ["3N1", "3N2", "2D/3D"]),
        (["", "-", "a~~b"], ["a", "b"]),
    ],
)
def test_cells_are_split_between_skills_and_not_inside_them(cells, skills):
    assert (
        list(skill_map_from_tags("tags", [(str(n), cell) for n, cell in enumerate(cells)]).skills) == skills
    )


def test_tags_can_be_kept_whole():
    assert skill_map_from_tags("tags", [("1", "N.1, N.2")], split=False).skills == ("N.1, N.2",)


def test_read_q_writes_a_grid_of_ticks(tmp_path):
    (tmp_path / "map.csv").write_text("Skill,Questions\nAdd,1-2\nDivide,2\n", encoding="utf-8")
    assert run_command(["read-q", str(tmp_path / "map.csv"), "--out", str(tmp_path / "q.csv")]) == 0
    with (tmp_path / "q.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["item", "Add", "Divide"], ["1", "1", "0"], ["2", "1", "1"]]


def test_a_heading_on_each_page_is_left_out_with_its_reason(read):
    (skill_map,) = read("Item,Level*,Skill / 1,2,Add / ITEM,Level,Skill / 2,1,Divide")
    assert reading(skill_map) == "1: Add / 2: Divide"
    assert skill_map.notes == ("Left out of the map: row 3. It repeats the headings.",)


def test_a_bracketed_list_holds_several_skills(read):
    assert reading(read('Question,Tree / 8,"[4, 12]" / 9,[4]')[0]) == "8: 4 + 12 / 9: 4"


TRICKY = [
    "1",
    "2",
    "0",
    "x",
    "Q1",
    "q2",
    "Item",
    "Items",
    "Skill",
    "Standard",
    "Points",
    "Total",
    "Key",
    "Part",
]
TRICKY += ["Add", "5.NF.1", "1-3", "1, 2", "3.4", "Form", "=A1", "Name", "Student", "Secondary", "10", "a"]
CELLS = st.one_of(st.just(""), st.sampled_from(TRICKY), st.sampled_from(TRICKY), st.text(max_size=6))


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(CELLS, max_size=5), max_size=6),
    st.lists(st.sampled_from(TRICKY), unique=True, max_size=3),
)
def test_any_table_gives_a_sound_map_or_our_own_error(rows, items):
    with contextlib.suppress(InputError):
        for skill_map in maps_in_rows("any", rows, items):
            assert skill_map.ticks.shape == (len(set(skill_map.items)), len(set(skill_map.skills)))
            assert skill_map.ticks.size and all(skill_map.items) and all(skill_map.skills)


NAMES = st.one_of(
    st.sampled_from(TRICKY), st.text('ab1 ,"=-é<א', min_size=1, max_size=6).map(tidy).filter(bool)
)


@settings(max_examples=100, derandomize=True, deadline=None, report_multiple_bugs=False)
@given(st.data())
def test_a_saved_q_matrix_reads_back_the_same(tmp_path_factory, data):
    items, skills = (data.draw(st.lists(NAMES, min_size=1, max_size=4, unique_by=folded)) for _ in range(2))
    cells = st.lists(st.booleans(), min_size=len(items) * len(skills), max_size=len(items) * len(skills))
    ticks = np.reshape(data.draw(cells), (len(items), len(skills)))
    ticks[0] = False  # "Points" with a 1 for every item is taken at its word
    points = data.draw(st.dictionaries(st.sampled_from(items), st.sampled_from([0.5, 1, 4])))
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    write_ticks(path, items, skills, ticks, points)
    (back,) = read_skill_maps(path, items=items)
    assert (list(back.items), list(back.skills), back.maxima) == (items, skills, points)
    assert (back.ticks == ticks).all()
