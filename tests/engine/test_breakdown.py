"""Items, answers and subgroups against plain counts, and what hidden names must not give away."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.common.errors import InputError
from engine.export.catalogue import EXPORTS, write_export
from engine.model.levels import Level
from engine.model.roster import Roster
from engine.pipeline.analysis import analyse
from engine.pipeline.build import build, inputs_of
from engine.qmatrix.checks import check_q
from engine.qmatrix.descriptions import with_descriptions
from engine.qmatrix.item_statistics import item_statistics
from engine.qmatrix.matching import with_skill_map
from engine.qmatrix.wrong_keys import SuspectKey, suspect_keys
from engine.reading.results.typed_cells import with_typed_cell
from engine.reading.skill_maps.open_map import maps_in_rows
from engine.tables.breakdown import Audience, Measure, break_down, subgroups_of
from engine.tables.corrections import with_key
from engine.tables.filters import Condition, filter_of, passing, respelt
from engine.tables.gaps import clear_gaps
from engine.tables.handout import hand_out
from engine.tables.items import choices_of
from engine.tables.small_groups import Cells
from tests.breakdowns import MISKEYED, SKILLS, answer_sheet, district, key_of
from tests.reading_samples import read
from tests.samples import project_of


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    return analyse(district(tmp_path_factory.mktemp("district")))


def exported(folder, what, handout):
    write_export(EXPORTS[what], folder / "out.csv", handout, None)
    return pd.read_csv(folder / "out.csv")


def test_discrimination_and_reliability_are_those_of_the_points():
    rng, maxima = np.random.default_rng(0), np.array([1, 1, 4, 2, 6, 1.0])
    points = rng.binomial(maxima.astype(int), rng.random((200, 1)))
    project = project_of(points / maxima, np.ones((6, 1)))
    results, q = replace(project.results, maxima=maxima), replace(project.q, left_out=frozenset({"Q6"}))
    found, used = item_statistics(results, q), points[:, :5]
    rest = used.sum(axis=1, keepdims=True) - points * (np.arange(6) < 5)
    expected = [np.corrcoef(own, others)[0, 1] for own, others in zip(points.T, rest.T, strict=True)]
    np.testing.assert_allclose(found.discrimination, expected)
    assert found.reliability == pytest.approx(5 / 4 * (1 - used.var(axis=0).sum() / used.sum(axis=1).var()))


def test_with_booklets_reliability_is_that_of_one_booklet():
    rng = np.random.default_rng(1)
    shares = (rng.random((4000, 20)) < rng.beta(3, 3, (4000, 1))).astype(float)
    one_booklet = item_statistics(project_of(shares[:, :10], np.ones((10, 1))).results, None).reliability
    shares[:2000, 10:] = shares[2000:, :10] = np.nan
    found = item_statistics(project_of(shares, np.ones((20, 1))).results, None).reliability
    assert found == pytest.approx(one_booklet, abs=0.02)


def test_items_and_answers_equal_a_plain_count(analysis, tmp_path):
    sheet, _ = answer_sheet()
    items = exported(tmp_path, "items", hand_out(analysis)).set_index("item")
    np.testing.assert_allclose(items["score"], (sheet == key_of(sheet)).mean(), atol=6e-4)
    np.testing.assert_allclose(items["blank"], (sheet == "").mean(), atol=6e-4)
    assert items["discrimination"]["Q3"] < 0
    notes = items["note"].dropna().to_dict()
    assert notes.pop("Q3") == "Wrong key? Strong students chose C, and the key says A."
    assert notes.pop("Q6").endswith("chose D.")
    assert len(notes) <= 1
    answers = exported(tmp_path, "answers", hand_out(analysis)).set_index(["item", "answer"])["students"]
    assert answers.to_dict() == sheet.replace("", "(blank)").melt().value_counts().to_dict()


def test_the_checks_name_the_answer_that_strong_students_chose(analysis):
    (finding,) = [each for each in check_q(analysis.project) if each.label == "Wrong key?"]
    assert (finding.items, finding.suspect.answer, finding.suspect.key) == ((MISKEYED,), "C", "A")


def test_a_breakdown_equals_a_pivot_table(analysis, tmp_path):
    people, grouping = answer_sheet()[1].reset_index(), analysis.grouping
    table = exported(tmp_path, "breakdown", hand_out(analysis, by=["School", "Class"]))
    table = table.set_index(["School", "Class", "skill"])
    for column, values in (
        ("score", grouping.scores.capability),
        ("mastered", grouping.levels == Level.MASTERED),
    ):
        frame = pd.DataFrame(values, columns=grouping.skills)
        pivot = frame.groupby([people["School"], people["Class"]]).mean()
        np.testing.assert_allclose(table[column][pivot.stack().index], pivot.stack(), atol=6e-4)
        np.testing.assert_allclose(table[f"{column} gap"], (pivot - frame.mean()).stack(), atol=6e-4)
    schools = exported(tmp_path, "breakdown", hand_out(analysis, by=["School"])).set_index(
        ["School", "skill"]
    )
    marked = schools["score beyond chance"].dropna().to_dict()
    assert marked == {("North", SKILLS[0]): "above", ("South", SKILLS[0]): "below"}


@pytest.mark.parametrize(
    ("size", "items", "share"), [(3, 1, 0.95), (25, 1, 0.9), (8, 4, 0.85), (200, 6, 0.5)]
)
def test_a_table_with_no_real_gap_is_seldom_marked(size, items, share):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(200):
        values = rng.binomial(items, rng.beta(4 * share, 4 - 4 * share, (20, size, 8))) / items
        alarms += clear_gaps(np.full((20, 8), size), values.sum(axis=1), (values**2).sum(axis=(0, 1))).any()
    assert alarms <= 15


def can_be_worked_out(rows, columns, hidden):
    """For each hidden cell of a table whose margins are known, by linear algebra."""
    sums = np.array([axis[hidden] == value for axis in (rows, columns) for value in np.unique(axis)], float)
    return np.diag(np.linalg.pinv(sums) @ sums) > 1 - 1e-6


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(2, 6), st.integers(2, 6), st.integers(0, 10**6))
def test_no_small_group_follows_from_the_margins(height, width, seed):
    rng = np.random.default_rng(seed)
    sizes = np.where(rng.random(height * width) < 0.2, rng.integers(1, 10, height * width), 15)
    rows, columns = np.divmod(np.arange(height * width), width)
    cells = Cells([np.repeat(rows, sizes), np.repeat(columns, sizes)], [], sizes.sum())
    hidden = cells.withheld(np.ones(sizes.sum(), bool))
    assert hidden[sizes < 10].all() and hidden.any() == (sizes < 10).any()
    if hidden.any():
        assert not can_be_worked_out(rows, columns, hidden).any()
    for axis in (rows, columns):
        together = np.bincount(axis, hidden * sizes)
        assert ((together == 0) | (together >= np.minimum(10, np.bincount(axis, sizes)))).all()


def test_a_cell_that_joins_two_withheld_blocks_is_covered_too():
    sizes = np.array([[6, 6, 6, 20], [6, 6, 20, 20], [20, 20, 6, 6], [20, 20, 6, 6]]).ravel()
    rows, columns = np.divmod(np.arange(16), 4)
    assert can_be_worked_out(rows, columns, sizes < 10).sum() == 1
    cells = Cells([np.repeat(rows, sizes), np.repeat(columns, sizes)], [], sizes.sum())
    assert not can_be_worked_out(rows, columns, cells.withheld(np.ones(sizes.sum(), bool))).any()


def shown_classes(sizes, conditions=(), missing=0):
    classes = np.repeat(list(sizes), list(sizes.values()))
    columns = {"School": tuple(name[0] for name in classes), "Class": tuple(classes.tolist())}
    roster = Roster(tuple(map(str, range(len(classes)))), columns)
    audience = Audience(roster, passing(roster, conditions), True, tuple(each.column for each in conditions))
    subgroups, values = subgroups_of(audience, ["Class"]), np.ones(len(classes))
    values[:missing] = np.nan
    means = break_down(subgroups, Measure(("Skill",), lambda _: values)).means[:, 0]
    return [name for (name,), mean in zip(subgroups.values, means, strict=True) if not np.isnan(mean)]


def test_a_small_class_cannot_be_had_from_its_schools_total_or_through_a_filter():
    sizes = {"N1": 6, "N2": 20, "N3": 25, "S1": 7, "S2": 30, "S3": 22}
    assert shown_classes(sizes) == ["N3", "S2"]
    assert shown_classes(sizes, [Condition("Class", ("N2", "N3", "S2"))]) == []
    assert shown_classes(sizes, [Condition("School", ("N",))]) == ["N3"]


def test_a_group_is_as_small_as_those_in_it_with_evidence():
    assert shown_classes({"N1": 12, "N2": 20, "N3": 25}) == ["N1", "N2", "N3"]
    assert shown_classes({"N1": 12, "N2": 20, "N3": 25}, missing=4) == ["N3"]


@pytest.mark.parametrize("chosen", [np.arange(6), np.arange(6, 240)])
def test_with_names_hidden_a_few_students_or_all_but_a_few_give_no_figures(analysis, tmp_path, chosen):
    handout = hand_out(analysis, True, chosen)
    assert exported(tmp_path, "items", handout)[["score", "discrimination", "blank"]].isna().all(axis=None)
    assert exported(tmp_path, "answers", handout).empty
    assert exported(tmp_path, "breakdown", handout)[["score", "mastered", "score gap"]].isna().all(axis=None)


def test_conditions_combine_and_outlast_the_hiding_of_names(analysis):
    people, project = answer_sheet()[1], analysis.project
    found = filter_of(project, False, [Condition("Teacher", ("Ms Ash", "Ms Yew")), Condition("EL", ("N",))])
    expected = people["Teacher"].isin(["Ms Ash", "Ms Yew"]) & (people["EL"] == "N")
    assert found.students.tolist() == np.flatnonzero(expected).tolist()
    with pytest.raises(InputError, match="under 10"):
        respelt(found, project, True)  # each teacher's total would give their six English learners
    hidden = respelt(filter_of(project, False, found.conditions[:1]), project, True)
    assert (hidden.in_words, len(hidden.students)) == ("Teacher: Teacher 1 and Teacher 8", 60)
    with pytest.raises(InputError, match="No student"):
        filter_of(project, False, [Condition("School", ("North",)), Condition("Teacher", ("Ms Yew",))])


@pytest.mark.parametrize(
    ("header", "texts", "expected"),
    [
        (
            "Standard description",
            ["Place value", "place value", "Area", ""],
            {"5.NBT.1": "Place value", "3.MD.5": "Area"},
        ),
        ("Description", ["Round 45", "Compare 7 and 9", "Find the area", "Count the squares"], {}),
        ("Question text", ["Round", "Round", "Measure", "Measure"], {}),
        ("Domain", ["Number", "Number", "Measurement", "Measurement"], {}),
    ],
)
def test_descriptions_are_of_skills_and_not_of_items_or_domains(header, texts, expected):
    codes = ["5.NBT.1", "5.NBT.1", "3.MD.5", "3.MD.5"]
    rows = [["Item", "Standard", header], *zip("1234", codes, texts, strict=True)]
    assert maps_in_rows("map.csv", rows)[0].descriptions == expected


def test_opening_the_blueprint_again_keeps_a_typed_description(analysis):
    typed = with_descriptions(analysis.project, {SKILLS[0]: "Tens and ones", SKILLS[2]: ""})
    again = with_skill_map(typed, typed.assessment.skill_map)
    assert [again.skill(name).description for name in SKILLS[::2]] == ["Tens and ones", "Volume"]


def marked_file(shape):
    """As a quiz tool exports it: two points an item, by the wrong key."""
    sheet, _ = answer_sheet(80)
    parts = {
        "Answer": sheet,
        "Score": 2 * (sheet == key_of(sheet)),
        "Correct answer": sheet.apply(lambda _: key_of(sheet), axis=1, result_type="broadcast"),
    }
    if shape == "grid":
        table = pd.DataFrame(
            {f"{item} {part}": parts[part][item] for item in sheet for part in ("Answer", "Score")}
        )
    else:
        kept = ("Answer", "Score" if shape == "log" else "Correct answer")
        table = pd.DataFrame({part: parts[part].rename_axis(columns="Question").stack() for part in kept})
    return sheet, table.to_csv()


@pytest.mark.parametrize(("shape", "worth"), [("grid", 2), ("log", 2), ("log with keys", 1)])
def test_answers_beside_scores_are_kept_and_can_be_remarked(shape, worth):
    sheet, text = marked_file(shape)
    project = read(text)
    assert [project.results.answers[item].given.cells() for item in sheet] == sheet.T.to_numpy().tolist()
    assert suspect_keys(item_statistics(project.results, None)) == [SuspectKey(MISKEYED, "C", "A", True)]
    results = build(with_key("Q3", "C", project), project).results
    expected = project.results.shares.copy()
    expected[:, MISKEYED] = sheet["Q3"] == "C"
    np.testing.assert_array_equal(results.shares, expected)
    assert set(results.maxima) == {worth}


def test_a_score_typed_over_a_marked_answer_is_still_points():
    project = read("Student,Q1 Answer,Q1 Score,Q2 Answer,Q2 Score|S1,12,2,B,1|S2,1,0,C,0|S3,12,2,B,1")
    typed = with_typed_cell((), project.results, 1, 0, "1")
    results = build(replace(inputs_of(project), corrections=typed), project).results
    assert (results.shares[1, 0], results.answers["Q1"].given[1], results.corrected) == (
        0.5,
        "1",
        {(1, 0): "0"},
    )


def test_a_key_that_reaches_no_item_is_refused(analysis):
    with pytest.raises(InputError, match="cannot be re-marked"):
        with_key("Q3 form B", "C", analysis.project)


def test_with_names_hidden_what_a_few_students_wrote_is_pooled():
    rows = [f"S{n},{'Paris,1' if n else 'ask Zoe Okafor,0'},B,1" for n in range(14)]
    results = read("|".join(["Student,Q1 Answer,Q1 Score,Q2 Answer,Q2 Score", *rows])).results
    assert choices_of(results, 0, Audience(results.roster, np.arange(14), True)).texts == (
        "",
        "(other)",
        "Paris",
    )
