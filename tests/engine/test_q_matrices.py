"""Matching a skill map to results, editing the Q-matrix, and the checks on it."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pytest

from engine.common.errors import InputError
from engine.common.names import match_names
from engine.export.q_matrix import save_q
from engine.model.project import Project
from engine.pipeline import following as follow
from engine.pipeline.open_results import open_files
from engine.qmatrix import edits
from engine.qmatrix.checks import check_q
from engine.qmatrix.matching import describe_matching, with_matches, with_skill_map, without_skill_map
from engine.reading.skill_maps.open_map import read_skill_maps
from engine.reading.skill_maps.pasted_ticks import copied_text, paste_ticks, pasted_ticks
from engine.reading.skill_maps.tags import skill_map_from_tags
from tests.samples import outside_sample, project_of


def map_of(source="map.csv", **tags):
    return skill_map_from_tags(source, tags.items())


def with_results(project, results, tags):
    own = [replace(tags, tags_label="Skills")] if tags else []
    is_new_test = project.results is not None and results.source != project.results.source
    return follow.with_results(project, results, own, is_new_test)


def results_of(*items, source="results.csv"):
    results = project_of(np.ones((2, len(items))), np.ones((len(items), 1))).results
    return replace(results, items=items, source=source)


def needs(project):
    q = project.q
    return {item: "".join(compress(q.skills, row)) for item, row in zip(q.items, q.ticks, strict=True)}


@pytest.fixture
def project():
    return with_skill_map(Project.of(results=results_of("Q1", "Q2", "Q3")), map_of(Q1="A", Q2="B", Q3="B; C"))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Q1", " q1 "),
        ("Item01", "Question 1"),
        ("Q1", "1.0"),
        ("Q3a", "3 (a)"),
        ("1. Add the fractions", "Q1"),
        ("Q2: Halve 8", "halve  8"),
        ("Zoë", "ZOE\N{COMBINING DIAERESIS}"),
    ],
)
def test_items_match_across_spellings(ours, theirs):
    assert match_names([ours], [theirs]) == {ours: theirs}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("1.1", "11"), ("Q1", "Q10"), ("3a", "3"), ("7 + 2", "7 × 2"), ("12 + 5", "12"), ("1. Add", "1. Halve")],
)
def test_different_items_do_not_match(ours, theirs):
    assert match_names([ours], [theirs]) == {}


def test_a_name_that_fits_two_items_is_left_unmatched():
    assert match_names(["1"], ["Q1", "Item 1"]) == {}


def test_unmatched_items_are_named_and_a_banks_other_skills_go():
    project = with_skill_map(
        Project.of(results=results_of("Q1", "Q2", "Essay")), map_of(q2="B", q1="A", q9="Z")
    )
    assert needs(project) == {"Q1": "A", "Q2": "B", "Essay": ""} and project.q.skills == ("B", "A")
    assert project.q.notes == (
        "In the results but not in map.csv: Essay.",
        "In map.csv but not in the results: q9.",
    )
    assert describe_matching(project) == "From map.csv; 2 of 3 items matched by name."


def test_only_a_map_without_names_matches_by_position():
    results, named = Project.of(results=results_of("Q1", "Q2")), map_of(Essay="A", Oral="B")
    with pytest.raises(InputError, match="Essay and Oral"):
        with_skill_map(results, named)
    assert needs(with_skill_map(results, replace(named, items_named=False))) == {"Q1": "A", "Q2": "B"}
    with pytest.raises(InputError, match="has 1 row"):
        with_skill_map(results, replace(map_of(Q1="A"), items_named=False))


def test_mending_a_match_keeps_other_edits_and_follows_a_rename():
    project = with_skill_map(
        Project.of(results=results_of("Q1", "Q2", "Essay")), map_of(Q1="A", Q2="B", Q3="A; C")
    )
    project = edits.leave_out(edits.merge_skills(project, [0], "R"), [1], True)
    mended = with_matches(project, {**project.q.matches, "Essay": "Q3"})
    assert needs(mended) == {"Q1": "R", "Q2": "B", "Essay": "RC"}
    assert mended.q.left_out == {"Q2"} and not mended.q.notes


def test_the_maps_points_replace_only_a_guessed_maximum_and_go_with_the_map():
    results = replace(
        results_of("Q1", "Q2", "Q3"),
        shares=np.array([[1, 1, 1], [0.5, 0.5, np.nan]]),
        maxima=np.array([2.0, 2, 5]),
        maxima_stated=np.array([False, True, False]),
    )
    plain = map_of(Q1="A", Q2="A", Q3="A")
    scaled = with_skill_map(Project.of(results=results), replace(plain, maxima={"Q1": 4, "Q2": 4, "Q3": 4}))
    np.testing.assert_allclose(scaled.results.shares, [[0.5, 1, 1], [0.25, 0.5, np.nan]])
    assert "Q3 (5 scored, 4 on offer)" in scaled.q.notes[-1]
    for without in (
        with_skill_map(scaled, plain),
        without_skill_map(scaled),
        edits.each_item_a_skill(scaled),
    ):
        np.testing.assert_allclose(without.results.shares, results.shares)


def test_edits_outlast_new_results_of_the_same_test(project):
    edited = edits.leave_out(edits.merge_skills(project, [0], "R"), [1], True)
    following = with_results(edited, results_of("3", "2", "1", source="5B.csv"), map_of(Q1="T"))
    assert needs(following) == {"3": "BC", "2": "B", "1": "R"} and following.q.left_out == {"2"}
    assert "kept from results.csv" in following.q.notes[0]


def test_an_item_found_by_correcting_the_layout_takes_its_skills_from_the_map():
    project = with_skill_map(Project.of(results=results_of("Q1", "Q2")), map_of(Q1="A", Q2="A", Q3="B"))
    assert needs(with_results(project, results_of("Q1", "Q2", "Q3"), None)) == {
        "Q1": "A",
        "Q2": "A",
        "Q3": "B",
    }


def test_results_of_another_test_take_their_own_tags_or_nothing(project):
    other = results_of("Essay", "Oral")
    assert with_results(project, other, None).q is None
    assert needs(with_results(project, other, map_of(Essay="W", Oral="S"))) == {"Essay": "W", "Oral": "S"}


@pytest.mark.parametrize("chosen", [False, True])
def test_one_tests_tags_never_stand_in_for_the_next_ones(chosen):
    first = with_results(Project(), results_of("Q1", "Q2"), map_of(Q1="A", Q2="B"))
    if chosen:
        first = with_skill_map(first, replace(map_of(Q1="A", Q2="B"), tags_label="Topic"))
    following = results_of("Q1", "Q2", source="next week.csv")
    edited = edits.merge_skills(first, [0], "R")
    assert needs(with_results(edited, following, map_of(Q1="A", Q2="B"))) == {"Q1": "R", "Q2": "B"}
    assert needs(with_results(edited, following, map_of(Q1="C", Q2="D"))) == {"Q1": "C", "Q2": "D"}


def test_merging_joins_items_and_settings_follow(project):
    merged = edits.merge_skills(project.edited(focus=("C",)), [0, 2], " M ")
    assert needs(merged) == {"Q1": "M", "Q2": "B", "Q3": "MB"} and merged.assessment.focus == ("M",)
    with pytest.raises(InputError, match="already a skill"):
        edits.merge_skills(project, [0], "b")


def test_skills_are_added_moved_and_dropped(project):
    assert edits.add_skills(project, ["D", "", " a", "d"]).q.skills == ("A", "B", "C", "D")
    assert needs(edits.move_skills(project, [2], 0))["Q3"] == "CB"
    assert needs(edits.drop_skills(project, [1])) == {"Q1": "A", "Q2": "", "Q3": "C"}
    assert edits.drop_skills(project, [0, 1, 2]).q is None
    with pytest.raises(InputError, match="the limit is 200"):
        edits.add_skills(project, map(str, range(200)))


def test_ticks_are_copied_and_pasted(project):
    selected = np.zeros((3, 3), bool)
    selected[:2, 1:] = True
    assert copied_text(project.q.ticks, selected) == "0\t0\n1\t0\n"
    assert needs(paste_ticks(project, pasted_ticks("x\t\r\n\t1\r\n"), selected))["Q2"] == "C"
    assert needs(paste_ticks(project, pasted_ticks("1"), selected))["Q1"] == "ABC"
    assert pasted_ticks("Q1\tAdd") is None
    with pytest.raises(InputError, match="does not fit"):
        paste_ticks(project, pasted_ticks("1\t1\t1"), selected)


def test_a_saved_q_matrix_gives_the_same_ticks_in_use(project, tmp_path):
    edited = edits.leave_out(edits.merge_skills(project, [0], "=Total, é"), [1], True)
    save_q(edited, tmp_path / "q.csv")
    back = with_skill_map(project, read_skill_maps(tmp_path / "q.csv")[0])
    assert back.q.skills == edited.q.skills and (back.q.ticks == edited.q.used_ticks).all()


def answers(students, items, seed=1):
    rng = np.random.default_rng(seed)
    return (rng.random((students, items)) < np.where(rng.random((students, 1)) < 0.5, 0.85, 0.25)).astype(
        float
    )


def causes(project):
    return {(finding.label, finding.items, finding.skills) for finding in check_q(project)}


def test_a_sound_test_has_no_findings():
    assert check_q(project_of(answers(25, 12), np.tile(np.eye(3), (4, 1)))) == ()


def test_each_finding_names_its_cause():
    q = [[1, 0, 0, 0, 0]] * 6 + [[0, 1, 1, 0, 0]] * 3 + [[1, 0, 0, 1, 0], [0, 0, 0, 0, 0]]
    shares = answers(60, len(q))
    shares[:, 0], shares[:, 1] = np.nan, 1 - shares[:, 1]
    project = project_of(shares, q)
    assert causes(project) == {
        ("No answers", (0,), ()),
        ("Wrong key?", (1,), ()),
        ("No skill", (10,), ()),
        ("No items", (), (4,)),
        ("Few items", (), (3,)),
        ("Same items", (), (1, 2)),
        ("Not separate", (), (3,)),
        ("Limit of the test", (), ()),
    }
    assert not any(items for _, items, _ in causes(edits.leave_out(project, [0, 1, 10], True)))


@pytest.mark.parametrize("shares", [[[1]], [[1, 1]] * 30, [[np.nan, np.nan]] * 2])
def test_checks_cope_with_next_to_nothing(shares):
    found = causes(project_of(shares, np.ones((len(shares[0]), 1))))
    assert {label for label, _, _ in found} <= {"Few items", "No answers", "No items"}


@pytest.mark.parametrize("name", ["fraction-subtraction", "ecpe", "timss-2007", "timss-2011"])
def test_published_tests_have_no_wrong_key(name):
    folder = outside_sample("data", name)
    project = open_files([folder / "responses.csv"], Project())
    findings = check_q(with_skill_map(project, read_skill_maps(folder / "qmatrix.csv")[0]))
    assert "Wrong key?" not in [finding.label for finding in findings]
    if name == "fraction-subtraction":
        assert "58 of the 256" in findings[-1].message
