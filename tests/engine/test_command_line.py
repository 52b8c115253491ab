import csv
import json
import subprocess
import sys

import pytest

from engine.cli.commands import run_command
from tests.samples import ROOT

RESULTS = "student,Class,Q1,Q2,Q3,Q4\n001,A,1,1,0,0\n002,A,0,0,1,1\n003,B,1,1,0,0\n004,B,1,1,1,1\n"
Q = "item,Add,Divide\nQ1,1,0\nQ2,1,0\nQ3,0,1\nQ4,0,1\n"
RUN = ["run", "results.csv", "--q", "q.csv", "--out", "groups.csv"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results.csv").write_text(RESULTS)
    (tmp_path / "q.csv").write_text(Q)
    (tmp_path / "groups.csv").write_text("earlier")
    return tmp_path


def exported(folder, column):
    with (folder / "groups.csv").open(encoding="utf-8-sig", newline="") as table:
        return [row[column] for row in csv.DictReader(table)]


def test_run_writes_groups_and_a_summary(folder):
    assert run_command([*RUN, "--no-refine", "--summary", "summary.json"]) == 0
    assert exported(folder, "needs") == ["Divide", "Add", "Divide", ""]
    summary = json.loads((folder / "summary.json").read_text("utf-8"))
    assert (summary["groups"], summary["settings"]["refine"]) == (3, False)


def test_subspace_options_reach_the_method(folder):
    options = ["--method", "subspace", "--depth", "0.3", "--within", "none", "--summary", "summary.json"]
    assert run_command([*RUN, *options]) == 0
    assert json.loads((folder / "summary.json").read_text("utf-8"))["cutpoints"].keys() == {"Divide"}


def test_teaching_groups_are_made_within_a_column_named_in_any_case(folder):
    assert run_command([*RUN, "--teach", "2", "--by", "class"]) == 0
    groups = exported(folder, "teaching group")
    assert groups[0] != groups[1] and groups[2] != groups[3]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--teach", "2", "--by", "room"], "no roster column 'room'"),
        (["--by", "Class"], "--teach"),
        (["--out", "results.csv"], "results.csv"),
        (["--summary", "missing/summary.json"], "folder does not exist"),
        (["--summary", "groups.csv"], "groups.csv"),
        (["--q", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_exits_2_and_changes_no_file(folder, capsys, options, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run_command([*RUN, *options]) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_default_run_loads_neither_qt_nor_scipy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", ROOT / "main.py", *RUN], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert not [name for name in ("PySide6", "scipy", "sklearn") if name in done.stderr]
