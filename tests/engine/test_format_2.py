"""A simulated year as release 2.0.0 saved it. Never make it again: it stands for users' files."""

import csv
import json
from dataclasses import is_dataclass
from typing import get_args
from zipfile import ZipFile

from engine.pipeline import analysis as analysing
from engine.pipeline.analysis import Analysis, analyse
from engine.project_file import load_project
from engine.project_file.values import saved_fields
from tests.engine.test_staying_put import after, late, rows
from tests.handouts import write_groups_csv
from tests.samples import ROOT

VERSION_2 = ROOT / "tests" / "fixtures" / "version-2.skillprofile"


def columns_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {column[0]: column[1:] for column in zip(*csv.reader(file), strict=True)}


def test_every_assessment_exports_what_it_did_with_nothing_fitted_again(tmp_path, monkeypatch):
    monkeypatch.setattr(analysing, "fit", None)
    project, analyses = load_project(VERSION_2)
    assert len(project.assessments) == 5
    for assessment in project.assessments:
        write_groups_csv(tmp_path / "groups.csv", analyse(project.choosing(assessment.id), earlier=analyses))
        saved = columns_of(VERSION_2.with_name("version-2-groups") / f"{assessment.title}.csv")
        assert saved.items() <= columns_of(tmp_path / "groups.csv").items()


def test_its_tables_and_model_still_take_a_late_student(tmp_path):
    project, analyses = load_project(VERSION_2)
    first = analyse(project.choosing(project.assessments[0].id), earlier=analyses)
    now = rows(after(first, late(tmp_path, [30])))
    assert [who for who, line in rows(first).items() if line != now[who]] == ["S130"]


def test_no_saved_field_has_been_renamed_or_dropped():
    """A reader would pass over it in silence."""
    known = {}

    def visit(hint):
        if is_dataclass(hint) and hint.__name__ not in known:
            known[hint.__name__] = {"class", *(field.name for field, _ in saved_fields(hint))}
            for _, inner in saved_fields(hint):
                visit(inner)
        for inner in get_args(hint):
            visit(inner)

    visit(Analysis)
    with ZipFile(VERSION_2) as archive:
        objects = [each for each in json.loads(archive.read("project.json"))["objects"] if "class" in each]
    assert len({each["class"] for each in objects}) > 35
    assert [each["class"] for each in objects if not each.keys() <= known[each["class"]]] == []
