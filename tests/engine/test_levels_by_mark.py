"""Scores by points, and pass marks, from a project to its levels and teaching groups."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from engine.cli.commands import run_command
from engine.methods.subspace import SubspaceCache
from engine.methods.subspace.cuts import find_cuts
from engine.methods.subspace.wording import verdict
from engine.model.levels import Level
from engine.model.settings import Settings, SubspaceSettings, TeachingPlan
from engine.model.skill import Skill
from engine.pipeline.analysis import analyse
from engine.project_file import load_project, save_project
from engine.study.simulation import Design, simulate
from tests.samples import grouping_of, project_of, scores_of

RESULTS = "student,Q1 /1,Q2 /1,Q3 /1,Q4 /3\n001,1,1,1,0\n002,0,0,0,3\n003,1,1,0,3\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text(RESULTS)
    (tmp_path / "q.csv").write_text("item,Add\nQ1,1\nQ2,1\nQ3,1\nQ4,1\n")
    return lambda *more: run_command(["run", "r.csv", "--q", "q.csv", "--out", "g.csv", *more])


@pytest.mark.parametrize(("mark", "lower"), [("0.7", "not yet"), ("0.5", "mastered")])
def test_equal_points_give_equal_scores_and_levels(run, tmp_path, mark, lower):
    assert run("--model", "own-score", "--pass-mark", mark, "--summary", "s.json") == 0
    rows = list(csv.DictReader((tmp_path / "g.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["Add score"]) for row in rows] == pytest.approx([0.5, 0.5, 5 / 6], abs=1e-3)
    assert [row["Add level"] for row in rows] == [lower, lower, "mastered"]
    summary = json.loads((tmp_path / "s.json").read_text("utf-8"))
    assert (summary["refinement"]["model"], summary["pass marks"]) == ("own-score", {"Add": float(mark)})


@pytest.mark.parametrize(
    "options",
    [
        ("--pass-mark", "70"),
        ("--pass-mark", "0"),
        ("--pass-mark", "nan"),
        ("--no-refine", "--model", "gradual"),
    ],
)
def test_options_that_make_no_sense_are_refused(run, tmp_path, options):
    try:
        code = run(*options)
    except SystemExit as stop:
        code = stop.code
    assert code == 2
    assert not (tmp_path / "g.csv").exists()


@pytest.mark.parametrize("method", ["kmeans", "subspace"])
@pytest.mark.parametrize("made_by", ["gradual", "dina"])
def test_another_pass_mark_fits_nothing_even_after_reopening(made_by, method, tmp_path, monkeypatch):
    project = simulate(Design(students=200, model=made_by), 1).project().edited(settings=Settings(method))
    first = analyse(project)
    save_project(tmp_path / "work", project, [first])
    project, saved = load_project(tmp_path / "work")
    monkeypatch.setattr("engine.pipeline.analysis.fit", None)

    skills = project.q.skills
    assert np.array_equal(analyse(project, earlier=saved).grouping.levels, first.grouping.levels)
    raised = analyse(project.with_skill(Skill(skills[0], pass_mark=0.97)), earlier=saved).grouping
    assert raised.pass_marks == (0.97, 0.7, 0.7)
    assert raised.model_name == first.grouping.model_name
    before, after = ((each.levels[:, 0] == Level.MASTERED).sum() for each in (first.grouping, raised))
    assert after < before
    assert np.array_equal(raised.calls[:, 1:], first.grouping.calls[:, 1:])
    assert not first.holds_for(replace(first.project, pass_mark=0.5))


def two_heaps(low, high):
    right = np.repeat([low, low + 1, high - 1, high], 30)
    return scores_of(np.arange(10) < right[:, None], np.ones((10, 1)))


@pytest.mark.parametrize(
    ("low", "high", "levels"),
    [(0, 9, ["NOT_YET", "MASTERED"]), (0, 6, ["NOT_YET", "PARTLY"])],
)
def test_bands_that_the_scan_found_are_named_for_where_their_students_stand(low, high, levels):
    result = grouping_of(two_heaps(low, high), Settings("subspace"))
    assert [Level(level).name for level in result.band_levels["Skill 1"]] == levels
    assert len(result.groups) == 2


def test_lines_set_by_hand_keep_their_names():
    settings = Settings("subspace", subspace=SubspaceSettings(by_hand={"Skill 1": (0.3,)}))
    assert (grouping_of(two_heaps(0, 4), settings).levels[60:] == Level.MASTERED).all()


def test_subspace_groups_share_their_calls_by_default():
    made = simulate(Design(students=400, items=56, skills=7), 1)
    result = grouping_of(scores_of(made.shares, made.q), Settings("subspace"))
    assert len(result.cutpoints) < 7, "some skills must be left uncut"
    for group in range(len(result.groups)):
        assert len(np.unique(result.calls[result.groups.members(group)], axis=0)) == 1


@pytest.mark.parametrize(("points", "cut"), [([5, 5, 5, 5], "15 of 20"), ([1, 1, 1, 3], "4 of 6")])
def test_histograms_count_in_points_and_gaps_between_possible_scores_are_no_valleys(points, cut):
    shares = np.random.default_rng(1).binomial(1 if points[0] == 5 else points, 0.6, (2000, 4))
    cache = SubspaceCache(scores_of(shares / shares.max(axis=0), np.ones((4, 1)), np.array(points, float)))
    assert find_cuts(cache, SubspaceSettings())[0].cutpoints == ()
    assert verdict(find_cuts(cache, SubspaceSettings(by_hand={"Skill 1": (0.6,)}))[0]).endswith(cut)


@pytest.mark.parametrize("model", ["gradual", "own-score"])
def test_where_everyone_needs_everything_the_weakest_are_taught_together(model):
    right = np.tile([1, 5, 9], 8)
    shares = np.random.default_rng(1).permuted(np.arange(20) < right[:, None], axis=1)
    project = project_of(shares, np.ones((20, 1))).edited(settings=Settings(model=model))
    analysis = analyse(replace(project, pass_mark=0.95).edited(teaching=TeachingPlan("count", 3)))
    assert (analysis.grouping.levels == Level.NOT_YET).all()
    assert [set(right[group.members]) for group in analysis.teaching.groups] == [{1}, {5}, {9}]
