"""The `add` command, and the tables that look across the year."""

import numpy as np
import pandas as pd
import pytest

from engine.cli.commands import run_command
from engine.export.catalogue import EXPORTS
from tests.reading_samples import write
from tests.years import all_or_nothing, one_skill_items, write_map, write_test

SKILLS = ["Add", "Halve", "Round"]
IDS = [f"S{100 + n}" for n in range(40)]


def run(*words):
    return run_command([str(word) for word in words])


def exported(project, *options):
    assert run("export", project, "--out", project.with_name("out.csv"), *options) == 0
    return pd.read_csv(project.with_name("out.csv"), keep_default_na=False)


@pytest.fixture
def project(tmp_path):
    q, rng = one_skill_items(3, 4), np.random.default_rng(1)
    answers = all_or_nothing(rng, rng.random((40, 3)) < 0.5, q)
    results = write_test(tmp_path / "autumn.csv", answers, IDS, Teacher=["Ng", "Abe"] * 17 + ["Roy"] * 6)
    path, skill_map = tmp_path / "year.skillprofile", write_map(tmp_path / "map.csv", q, SKILLS)
    options = "--model", "own-score", "--pass-mark", 0.5, "--date", "2026-10-05", "--save", path
    assert run("run", results, "--q", skill_map, "--out", tmp_path / "groups.csv", *options) == 0
    return path


@pytest.fixture
def year(project, tmp_path):
    """The first 30 and the last sit a re-test of one skill, on which everyone earns half."""
    results = write_test(
        tmp_path / "again.csv", np.tile([[1, 0], [0, 1]], (16, 1)), [*IDS[:30], IDS[-1], "S900"]
    )
    skill_map = write_map(tmp_path / "again-map.csv", one_skill_items(1, 2), ["add"])
    assert run("add", project, results, "--q", skill_map, "--name", "Re-test", "--date", "2026-11-02") == 0
    return project


def test_the_standing_keeps_the_schools_rule_and_dates_its_evidence(year):
    autumn, standing = exported(year, "--assessment", "autumn.csv"), exported(year, "--what", "standing")
    assert standing["student"].tolist() == [*IDS, "S900"]
    assert standing["Add tested"].tolist() == ["2026-11-02"] * 30 + ["2026-10-05"] * 9 + ["2026-11-02"] * 2
    assert standing["Add level"].tolist() == ["mastered"] * 30 + [
        *autumn["Add level"][30:39],
        *["mastered"] * 2,
    ]
    assert standing["Round level"].tolist() == [*autumn["Round level"], "no evidence"]
    assert exported(year, "--assessment", "standing").equals(standing)


def test_change_is_split_by_a_column_that_only_the_first_test_had(year):
    autumn = exported(year, "--assessment", "autumn.csv")[:30].groupby("Teacher")["Add score"].mean()
    change = exported(year, "--what", "change", "--by", "Teacher").set_index("Teacher")
    assert change["students"].to_dict() == {"Abe": 15, "Ng": 15, "Roy": 1}
    assert change["score before"][:2].tolist() == pytest.approx(autumn.tolist(), abs=1e-3)
    hidden = exported(year, "--what", "change", "--by", "Teacher", "--hide-names")
    assert (hidden["score before"] == "").sum() >= 2 and "Roy" not in hidden.to_csv()


def test_the_make_up_list_is_by_teacher(year):
    rows = exported(year, "--what", "make-up")[["Teacher", "student"]].to_numpy().tolist()
    assert rows == [["Abe", "S131"], ["Abe", "S133"], ["Ng", "S130"], ["Ng", "S132"]] + [
        ["Roy", who] for who in IDS[34:39]
    ]


@pytest.mark.parametrize(
    "key", [key for key, export in EXPORTS.items() if export.table or key in ("web", "workbook")]
)
def test_each_export_of_the_standing_is_written_or_refused(year, key):
    out = year.with_name(f"out{EXPORTS[key].suffixes[0]}")
    code = run("export", year, "--out", out, "--what", key, "--assessment", "standing", "--hide-names")
    assert (code, out.exists()) == ((2, False) if key in ("teaching", "items", "answers") else (0, True))


def test_nothing_is_assumed_of_a_later_test(project, tmp_path, capsys):
    saved, again = project.read_bytes(), tmp_path / "autumn.csv"
    numbered = write(tmp_path, "|".join(line.split(",", 2)[2] for line in again.read_text().splitlines()))
    assert run("add", project, again) == 2 and "--same-test" in capsys.readouterr().err
    assert run("add", project, numbered, "--same-test") == 2 and "--match rows" in capsys.readouterr().err
    assert project.read_bytes() == saved
    assert run("add", project, numbered, "--same-test", "--match", "rows") == 0
    assert exported(project, "--what", "change")["gained"].tolist() == [0, 0, 0]
