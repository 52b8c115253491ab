import csv
import datetime
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from engine.cli.commands import run_command
from engine.cli.export import with_assessment_named
from engine.project_file import save_project
from tests.handouts import school, taught
from tests.samples import ROOT

PROJECT = "work.skillprofile"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    analysis = taught(school())
    save_project(tmp_path / PROJECT, analysis.project, [analysis])
    return tmp_path


def exported(*options):
    assert run_command(["export", PROJECT, "--out", "out.csv", *options]) == 0
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_what_chooses_the_table_and_names_can_be_hidden():
    assert [row["student"] for row in exported()] == [f"00{n}" for n in range(701, 725)]
    assert "Red table" in [row["teaching group"] for row in exported("--what", "teaching")]
    assert sum(int(row["students"]) for row in exported("--what", "groups")) == 24
    assert "Okafor" not in str(exported("--hide-names"))


def test_the_suffix_chooses_the_format():
    assert run_command(["export", PROJECT, "--out", "all.XLSX"]) == 0
    assert CalamineWorkbook.from_path("all.XLSX").sheet_names[:2] == ["Students", "Teaching groups"]
    assert run_command(["export", PROJECT, "--out", "one.xlsx", "--what", "skills"]) == 0
    assert CalamineWorkbook.from_path("one.xlsx").sheet_names == ["Skills", "Settings"]


@pytest.mark.parametrize(("out", "loads_qt"), [("out.xlsx", False), ("out.pdf", True)])
def test_only_a_pdf_loads_qt(out, loads_qt):
    script = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import main; main.main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "export", PROJECT, "--out", out]
    assert (
        "PySide6" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    ) == loads_qt
    assert Path(out).read_bytes().startswith(b"%PDF" if loads_qt else b"PK")


def test_the_latest_assessment_is_taken_unless_another_is_named():
    autumn = replace(school(6).assessment, name="Autumn", date=datetime.date(2026, 9, 1))
    winter = replace(school(9).assessment, id=1, name="Winter", date=datetime.date(2027, 1, 1))
    project = replace(school(), assessments=(autumn, winter))
    assert [with_assessment_named(project, name).chosen for name in (None, "autumn")] == [1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", PROJECT], "would be lost"),
        (["--out", "other.skillprofile"], "must end in .csv"),
        (["--out", "a.pdf", "--what", "groups"], "must end in .csv or .xlsx"),
        (["--out", "a.csv", "--by", "House"], "no roster column 'House'"),
        (["--out", "a.csv", "--assessment", "Spring"], "no assessment 'Spring'"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_no_file(folder, capsys, options, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run_command(["export", PROJECT, *options]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
