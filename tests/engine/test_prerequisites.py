"""Stating prerequisites, and what they do to a project's results."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from scipy.stats import hypergeom

from engine.cli.commands import run_command
from engine.common.errors import InputError
from engine.methods.contradictions import check_links, expected_by_chance
from engine.model.levels import Level
from engine.model.prerequisites import Prerequisites
from engine.model.project import Project
from engine.model.settings import OWN_SCORE, Settings, TeachingPlan
from engine.model.skill_graph import graph_of, places_on_map
from engine.pipeline.analysis import analyse, score_project
from engine.pipeline.open_results import open_files
from engine.project_file import load_project, save_project
from engine.qmatrix.edits import drop_skills, merge_skills
from engine.qmatrix.matching import with_skill_map
from engine.qmatrix.prerequisites import add_links, links_of, prerequisites_of, remove_links, untested_note
from engine.reading.skill_lists import read_prerequisites
from engine.reading.skill_maps.open_map import read_skill_maps
from engine.tables.level_reasons import reason
from engine.teaching.order import lessons_in_order, ready_words
from tests.samples import outside_sample, project_of, scores_of, students_keeping_to, with_pairs

SKILLS = ("Adding fractions", "Denominators", "Multiples", "Area")
CHAIN = [("Adding fractions", "Denominators"), ("Denominators", "Multiples")]
PAIRS = [(1, 2), (0, 1)]


@pytest.fixture
def free():
    return project_of(*students_keeping_to(PAIRS, 200, 4)[:2], SKILLS)


@pytest.fixture
def project(free):
    return add_links(free, CHAIN)


def test_a_circle_is_refused_with_its_skills_named(project):
    with pytest.raises(InputError, match="circle") as refusal:
        add_links(project, [("multiples ", "ADDING FRACTIONS")])
    assert all(f"needs “{first}”" in str(refusal.value) for first in SKILLS[:3])
    assert "“Denominators” needs “Multiples”" in str(refusal.value).replace(", which", "")
    with pytest.raises(InputError, match="“Area” needs “Area”"):
        add_links(project, [("Area", "Area")])


def test_they_follow_renames_and_merges_that_make_no_circle(project):
    assert set(links_of(merge_skills(project, [1], "LCD"))) == {(SKILLS[0], "LCD"), ("LCD", "Multiples")}
    assert links_of(merge_skills(project, [0, 1], "Fractions")) == [("Fractions", "Multiples")]
    with pytest.raises(InputError, match=r"circle.*Denominators"):
        merge_skills(project, [0, 2], "Ends")


def test_one_holds_through_a_skill_that_the_test_lacks(project):
    dropped = drop_skills(project, [1])
    assert np.argwhere(prerequisites_of(dropped).needs).tolist() == [[0, 1]]
    assert "“Denominators”" in untested_note(dropped) and not untested_note(project)
    has = analyse(dropped.edited(settings=Settings(refine=False))).estimate.basis.profiles
    assert not (has[:, 0] > has[:, 1]).any()


def test_a_change_makes_the_result_stale_and_removing_all_restores_it(free, project):
    before, ruled = replace(analyse(free), is_handed_out=True), analyse(project)
    assert not before.holds_for(project) and not ruled.holds_for(free)
    assert (analyse(project, earlier=[before]).grouping.levels == ruled.grouping.levels).all()
    assert (before.grouping.levels != ruled.grouping.levels).any()
    assert remove_links(project, CHAIN) == free
    assert ruled.holds_for(add_links(project, [("Next year's", "Area")]))


@pytest.mark.parametrize("how", [Settings(), Settings(refine=False), Settings("subspace")])
def test_they_are_saved_with_the_model(project, how, tmp_path):
    project = project.edited(settings=how)
    save_project(tmp_path / "saved", project, [analyse(project)])
    opened, (analysis,) = load_project(tmp_path / "saved")
    model = getattr(analysis.estimate.model, "uncut", analysis.estimate.model)
    assert links_of(opened) == links_of(project)
    assert_array_equal(model.prerequisites.needs, prerequisites_of(project).needs)


@pytest.mark.parametrize("how", [Settings(model="gradual"), Settings("subspace"), Settings(model=OWN_SCORE)])
def test_every_method_lists_needs_in_teaching_order(project, how):
    analysis = analyse(project.edited(settings=how, teaching=TeachingPlan("count", 6)))
    grouping = analysis.grouping
    weakest = int(np.flatnonzero((grouping.levels == Level.NOT_YET).all(axis=1))[0])
    needs = "Needs: Multiples; Denominators; Adding fractions; Area"
    assert grouping.describe(grouping.groups.labels[weakest]) == needs
    assert ready_words(grouping, weakest) == "Multiples; Area"
    assert next(g for g in analysis.teaching.groups if weakest in g.members).first_lesson in SKILLS[2:]


def test_groups_for_one_skill_each_come_in_teaching_order(project):
    groups = analyse(project.edited(teaching=TeachingPlan("skill"))).teaching.groups
    assert [group.name for group in groups] == ["Multiples", "Denominators", "Adding fractions", "Area"]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(arrays(bool, (5, 5)), arrays(bool, st.tuples(st.integers(1, 7), st.just(5)), fill=st.nothing()))
def test_order_map_and_first_lesson_keep_to_any_graph(links, needed):
    graph = graph_of((str(a), str(b)) for a, b in np.argwhere(np.triu(links, 1)))
    prerequisites, places = Prerequisites.among("01234", graph), places_on_map(graph)
    order = prerequisites.in_teaching_order(range(5))
    assert sorted(order) == list(range(5)) and len(set(places.values())) == len(places)
    for skill, needs in graph.items():
        assert all(
            order.index(int(n)) < order.index(int(skill)) and places[n][0] < places[skill][0] for n in needs
        )
    shared = np.flatnonzero(2 * needed.sum(axis=0) >= len(needed)).tolist()
    lessons = lessons_in_order(needed, shared, prerequisites)
    assert set(shared) <= set(lessons)
    if lessons and prerequisites:
        assert needed[:, lessons[0]].any()
        assert 2 * needed[:, prerequisites.needs[lessons[0]]].any(axis=1).sum() < len(needed)


@pytest.mark.parametrize("how", [Settings(), Settings(refine=False), Settings(model="gradual")])
def test_a_wrong_prerequisite_is_noticed_even_where_it_is_obeyed(free, project, how):
    assert not any("contradict" in note for note in analyse(project.edited(settings=how)).notes)
    wrong = add_links(project, [("Area", "Adding fractions")]).edited(settings=how)
    (note,) = [note for note in analyse(wrong).notes if "contradict" in note]
    assert "“Area” needing “Adding fractions”" in note
    (check,) = [check for check in check_links(score_project(wrong)) if check.is_contradicted]
    truth = students_keeping_to(PAIRS, 200, 4)[2]
    really = np.flatnonzero(truth[:, 3] & ~truth[:, 0])
    assert np.isin(check.students, really).mean() > 0.9 and np.isin(really, check.students).mean() > 0.5


def test_a_level_that_a_prerequisite_decided_says_so():
    shares = [[0, 0, 0, 0, 1, 1, 1, 0], [1, 0, 0, 0, 1, 1, 1, 1]]
    project = project_of(shares, np.repeat(np.eye(2), 4, axis=0), ("Count", "Add"))
    grouping = analyse(
        add_links(project, [("Add", "Count")]).edited(settings=Settings(refine=False))
    ).grouping
    assert "3 of 4 points, but it needs Count first" in reason(grouping, 0, 1)
    assert "it is needed for Add, which the student has" in reason(grouping, 1, 0)


def test_chance_is_hypergeometric():
    right, trials, first = np.array([[4, 4, 9, 0], [4, 4, 10, 2], [4, 4, 5, 3]])
    expected = 2 * hypergeom.sf(2, 8, 4, 4) + hypergeom.sf(6, 15, 9, 10)
    assert expected_by_chance(right, trials, first) == pytest.approx(expected)


def test_strand_scores_are_checked_and_skills_that_never_part_are_not():
    shares = np.sort(np.random.default_rng(0).beta(2, 2, (600, 2)))[:, ::-1]
    assert check_links(with_pairs(scores_of(shares, np.eye(2)), [(0, 1)]))[0].is_contradicted
    assert not check_links(with_pairs(scores_of(np.sort(shares), np.eye(2)), [(0, 1)]))[0].is_contradicted
    (check,) = check_links(with_pairs(scores_of(shares, [[1, 1], [0, 1]]), [(0, 1)]))
    assert not check.is_contradicted and "cannot check" in check.sentence


def test_real_answers_bear_out_lexical_before_cohesive_before_morphosyntactic_rules():
    folder = outside_sample("data", "ecpe")
    scores = score_project(open_files([folder / "responses.csv"], Project(), folder / "qmatrix.csv", None))
    assert not any(check.is_contradicted for check in check_links(with_pairs(scores, [(0, 1), (1, 2)])))
    assert check_links(with_pairs(scores, [(2, 0)]))[0].is_contradicted


@pytest.mark.parametrize(
    "text",
    [
        'Skill,Needs first\nC,B\nC,"A, again"\nB,none\n',
        "Year 5\n\nPrerequisites;Standard;Notes\nB, A, again;C;hard\n;B;\n",
        'Skill,Prerequisite 1,Prerequisite 2\nC,B,"A, again"\n',
        'Skill,Needs first\nC,B\n,"A, again"\n',
        'Skill,Leads to\nB,C\n"A, again",C\n',
        'First,Then\nB,C\n"A, again",C\n',
    ],
)
def test_lists_as_people_type_them(text, tmp_path):
    (tmp_path / "p.csv").write_text(text)
    assert read_prerequisites(tmp_path / "p.csv", ("A, again", "B", "C")) == [("C", "B"), ("C", "A, again")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("B,A\nC,B\n", "needs columns headed"),
        ("Skill,Needs first\nB,\n", "states no prerequisite"),
        ("Skill,Needs first\nX,Y\n", "none of the test's skills"),
        ("Skill,Needs first\n,A\n", "row 2, column A"),
    ],
)
def test_lists_that_are_refused(text, message, tmp_path):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_prerequisites(tmp_path / "p.csv", ("A", "B", "C"))


def test_a_skill_map_may_carry_them(tmp_path):
    (tmp_path / "q.csv").write_text(
        "Item,Skill,Prerequisite skills\nQ1,Add,Count\nQ2,Count,\nQ3,Divide,add; Halve\n"
    )
    (skill_map,) = read_skill_maps(tmp_path / "q.csv")
    bare = project_of(np.eye(3), np.eye(3), ("Add", "Count", "Divide"))
    project = with_skill_map(bare, skill_map)
    assert_array_equal(project.q.ticks, np.eye(3))
    assert links_of(project) == [("Add", "Count"), ("Divide", "Add"), ("Divide", "Halve")]
    clashing = with_skill_map(add_links(bare, [("Count", "Add")]), skill_map)
    assert links_of(clashing) == [("Count", "Add")] and "circle" in clashing.q.notes[-1]
    (tmp_path / "q.csv").write_text("Item,Skill,Needs first\nQ1,Add,Count\nQ2,Count,Add\n")
    with pytest.raises(InputError, match="circle"):
        read_skill_maps(tmp_path / "q.csv")


@pytest.fixture
def run(free, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    items, shares = free.results.items, free.results.shares.astype(int).tolist()
    students = [["student", *items], *([f"S{i}", *row] for i, row in enumerate(shares))]
    ticks = [
        ["item", *SKILLS],
        *([item, *row] for item, row in zip(items, free.q.ticks.astype(int), strict=True)),
    ]
    for name, rows in (("results.csv", students), ("q.csv", ticks)):
        (tmp_path / name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))

    def run(option, text, *more):
        (tmp_path / "list.csv").write_text(text)
        code = run_command(
            ["run", "results.csv", "--q", "q.csv", "--out", "out.csv", option, "list.csv", *more]
        )
        return code or list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))

    return run


def test_the_command_line_lists_what_comes_next_and_who_contradicts(run, capsys, tmp_path):
    text = "Skill,Needs first\n" + "".join(f"{a},{b}\n" for a, b in [*CHAIN, ("Area", "Adding fractions")])
    rows = run("--prerequisites", text, "--summary", "summary.json")
    assert "contradict “Area”" in capsys.readouterr().out
    assert json.loads((tmp_path / "summary.json").read_text("utf-8"))["contradicted"] == [["Area", SKILLS[0]]]
    assert any(row["needs"] == "Multiples; Denominators; Adding fractions; Area" for row in rows)
    assert all(row["ready to learn next"] == row["needs"].partition(";")[0] for row in rows)
    assert {row["against a prerequisite"] for row in rows} == {"", "Area without Adding fractions"}
    assert run("--prerequisites", text + "Multiples,Area\n") == 2
    assert run("--prerequisites", text, "--summary", "list.csv") == 2


def test_the_command_line_names_groups_after_profiles(run, capsys):
    text = (
        "Profile,Skills\nBeginning,\nCounts on,Multiples\nSecure,Multiples; Denominators; Adding fractions\n"
    )
    rows = run("--profiles", text)
    assert {row["group"] for row in rows} == {"Beginning", "Counts on", "Secure"}
    far = sum(row["far from every profile"] == "yes" for row in rows)
    assert f"Far from every expected profile: {far} students" in capsys.readouterr().out
    assert run("--profiles", text, "--method", "subspace") == 2


def test_a_list_can_be_read_before_any_skill_is_known(tmp_path):
    (tmp_path / "p.csv").write_text("Skill,Needs first\nB,A\n")
    assert read_prerequisites(tmp_path / "p.csv", ()) == [("B", "A")]
