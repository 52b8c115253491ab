import csv
from dataclasses import replace

import numpy as np
import pytest

from engine.cli.commands import run_command
from engine.common.progress import silent
from engine.project_file import load_project
from engine.study.presets import PRESETS, chosen
from engine.study.simulation import Design, simulate
from engine.study.studies import Case, Outcome, Study, StudyRow, run_study


@pytest.fixture
def study(tmp_path):
    def run(*arguments):
        out = tmp_path / "table.csv"
        assert run_command(["study", *map(str, arguments), "--out", str(out)]) == 0
        with out.open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return run


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_runs(name, study):
    # Ten skills take seconds with every method, and add nothing that seven do not test.
    fewer = ["--methods", "subspace-none"] * (name == "subspace-10-skills")
    rows = study(name, "--repetitions", 1, *fewer)
    assert {row["design"] for row in rows} == {case.title for case in PRESETS[name].cases}
    for row in rows:
        assert row["first failure"] if row["failed"] == "1" else 0 < float(row["percent correct"]) <= 100


def test_the_five_profile_study_orders_the_methods_as_the_paper_does(study):
    rows = {row["method"]: row for row in study("q2-five-profiles", "--repetitions", 20)}
    ari = {method: float(row["ari"] or 0) for method, row in rows.items()}
    assert ari["empty k-means, refined"] > 0.9 > ari["empty k-means"] > 0.75 > ari["complete linkage"]
    assert int(rows["k-means from rescaled starts"]["failed"]) > 10
    assert rows["k-means, told the true centres"]["paper ari"] == "0.946"
    assert rows["empty k-means"]["true profiles"] == "5.0"


def test_a_test_without_slips_or_guesses_is_recovered_exactly():
    flawless = Design(200, slip=np.zeros(24), guess=np.zeros(24))
    tables = list(run_study(Study("", "", (Case("", flawless, chosen("published")),), 3), silent))
    assert [rows[0].draws for rows in tables] == [1, 2, 3]
    assert tables[-1][0].spread("percent_correct").lowest == 100
    assert tables[-1][0].spread("ari").lowest == 1


def test_a_spread_covers_only_the_draws_that_ran():
    outcome = Outcome(70, 0.5, 3, 3, np.nan, 0)
    row = StudyRow(PRESETS["depth-width"].cases[0], "any")
    for result in (
        outcome,
        "failed",
        replace(outcome, percent_correct=80),
        replace(outcome, percent_correct=90),
    ):
        row = row.adding(result)
    assert vars(row.spread("percent_correct")) == {"mean": 80, "sd": 10, "lowest": 70, "highest": 90}
    assert row.draws == 4


def test_the_seed_alone_decides_the_figures(study):
    def figures(seed):
        return [row["ari"] for row in study("custom", "--repetitions", 2, "--seed", seed)]

    assert figures(5) == figures(5) != figures(6)


def test_the_options_make_the_design_and_the_sample_opens_as_a_project(study, tmp_path):
    sample = tmp_path / "first.skillprofile"
    design = (
        "--model nida --students 90 --items 12 --skills 2 --single-share 0.25 --unbalanced --correlation 0"
    )
    more = "--remove 01 --blanks 0.2 --seed 3 --repetitions 2 --methods linkage"
    rows = study("custom", *design.split(), *more.split(), "--sample", sample)
    assert [(row["method"], row["draws"], row["true profiles"]) for row in rows] == [
        ("complete linkage", "2", "3.0")
    ]
    expected = Design(90, 12, 2, 0.25, False, model="nida", correlation=0, removed=("01",), blanks=0.2)
    project, _ = load_project(sample)
    assert np.array_equal(project.results.shares, simulate(expected, (3, 0)).shares, equal_nan=True)


def test_a_q_matrix_file_sets_the_items_and_skills(study, tmp_path):
    q = tmp_path / "q.csv"
    q.write_text("item,Add,Take away\nQ1,1,0\nQ2,0,1\nQ3,1,1\n")
    assert (
        study("custom", "--q", q, "--repetitions", 1)[0]["design"] == "DINA, 250 students, 3 items, 2 skills"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("q2-five-profiles --students 30", "use custom"),
        ("custom --skills 0", "skills is 0"),
        ("custom --remove 2", '"2"'),
        ("custom --seed -1", "seed is -1"),
        ("custom --blanks 1", "no student has an answer"),
        ("custom --q q.csv --items 4", "--q takes the place"),
    ],
)
def test_bad_options_exit_2_and_leave_the_old_table(arguments, message, tmp_path, capsys):
    out = tmp_path / "table.csv"
    out.write_text("old")
    assert run_command(["study", *arguments.split(), "--out", str(out)]) == 2
    assert message in capsys.readouterr().err
    assert out.read_text() == "old"


def test_on_gradual_skills_the_default_gets_more_levels_right_than_own_scores(study):
    design = "--model", "gradual", "--students", 300, "--items", 32, "--skills", 8, "--pass-mark", 0.6
    right = {
        row["method"]: float(row["levels right"]) for row in study("custom", *design, "--repetitions", 3)
    }
    assert right["empty k-means, refined"] > right["the school's own rule"] + 2
