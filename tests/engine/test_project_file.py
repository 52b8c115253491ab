import dataclasses
import json
import subprocess
import sys
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.common import limits
from engine.common.errors import InputError
from engine.common.progress import Cancelled
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.results import Note
from engine.model.roster import Roster
from engine.model.settings import ReadingChoices, Settings, SubspaceSettings, TeachingPlan
from engine.pipeline import analysis as analysing
from engine.pipeline.analysis import analyse
from engine.project_file import load_project, save_project
from tests.handouts import SKILLS, VERSION_1, school, taught, write_groups_csv
from tests.samples import ROOT, project_of

VERSION_1_TABLE = VERSION_1.with_name("version-1-groups.csv")


def full_work():
    """A project that uses every part of the format, with a result from each method."""
    project = school()
    shares = project.results.shares.copy()
    shares[0, :2] = 1 / 3, np.nan
    results = replace(project.results, shares=shares, notes=(Note("Blanks are unknown."),))
    q = replace(project.q, left_out=frozenset({"Q16"}), matches={"Q1": "Item 1"}, notes=("Matched by name.",))
    skill_map = SkillMap(
        "standards.csv", q.items, q.skills, q.ticks, True, {"Q1": 3.0}, {"Q2": "B"}, ("A note.",)
    )
    subspace = SubspaceSettings(0.15, 0.25, 0.05, "none", {"Ratio": (0.4, 0.8), "Area": ()})
    project = Project.of(
        results=results, q=q, skill_map=skill_map, settings=Settings("kmeans", True, subspace)
    )
    project = project.edited(reading=ReadingChoices(True, {"99": "unknown"}, {"Q1": 3.0}))
    by_bands = analyse(
        project.edited(settings=replace(project.settings, method="subspace"), focus=SKILLS[:2])
    )
    current = taught(project)
    return current.project, (current, by_bands)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "work.skillprofile"
    project, analyses = full_work()
    save_project(path, project, analyses)
    return path, project, analyses


def assert_same(one, other):
    if dataclasses.is_dataclass(one):
        for field in dataclasses.fields(one):
            # Saving notes these two, which test_staying_put covers.
            if field.name not in ("kept_groups", "is_handed_out"):
                assert_same(getattr(one, field.name), getattr(other, field.name))
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other)
    elif isinstance(one, tuple):
        assert isinstance(other, tuple)
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        assert one == other


def rewritten(source, target, change):
    with ZipFile(source) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries["project.json"] = json.loads(entries["project.json"])
    change(entries)
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data if isinstance(data, bytes) else json.dumps(data))
    return target


def test_a_project_opens_the_same_without_computing_again(saved, monkeypatch):
    path, project, analyses = saved
    monkeypatch.setattr(analysing, "METHODS", {})
    monkeypatch.setattr(analysing, "allocation_for", None)
    opened, results = load_project(path)
    assert_same((opened, results), (project, analyses))
    assert results[0].holds_for(opened) and not results[1].holds_for(opened)
    assert results[1].estimate_holds_for(opened.edited(settings=replace(opened.settings, method="subspace")))


def test_the_version_1_file_still_opens_as_it_was_saved(tmp_path):
    project, (current, by_bands) = load_project(VERSION_1)
    assert project.settings.subspace == SubspaceSettings(
        0.15, 0.25, 0.05, "none", {"Ratio": (0.4, 0.8), "Area": ()}
    )
    assert project.assessment.teaching == TeachingPlan("count", 3, "Class")
    assert project.q.left_out == {"Q16"} and project.assessment.skill_map.keys == {"Q2": "B"}
    assert (
        by_bands.estimate.cutpoints["Ratio"] == (0.4, 0.8) and by_bands.project.assessment.focus == SKILLS[:2]
    )
    assert current.holds_for(project)
    assert (current.teaching.groups[1].name, current.teaching.groups[1].moved.sum()) == ("Red table", 1)
    write_groups_csv(tmp_path / "groups.csv", current)
    assert (tmp_path / "groups.csv").read_text("utf-8") == VERSION_1_TABLE.read_text("utf-8")


def test_a_field_that_an_older_file_lacks_takes_its_default_and_an_unknown_one_is_ignored(saved, tmp_path):
    def change(parts):
        for each in parts["project.json"]["objects"]:
            if each.get("class") == "SubspaceSettings":
                each["from_a_later_release"] = each.pop("depth")

    opened, _ = load_project(rewritten(saved[0], tmp_path / "other", change))
    assert (opened.settings.subspace.depth, opened.settings.subspace.width) == (0.1, 0.25)


@pytest.mark.parametrize(
    "project",
    [
        project_of([[1]], [[1]]),
        project_of([[0.5, np.nan]], np.zeros((2, 0)), ids=['<b>"ש"\n😀\udce9' * 30]),
        school().edited(q=None),
        Project(),
    ],
)
def test_unfinished_and_odd_work_can_be_saved(tmp_path, project):
    save_project(tmp_path / "work", project)
    assert_same(load_project(tmp_path / "work"), (project, ()))


def test_results_of_other_data_are_not_saved(saved, tmp_path):
    _, project, analyses = saved
    save_project(tmp_path / "work", project.with_q(replace(project.q, left_out=frozenset())), analyses)
    assert load_project(tmp_path / "work")[1] == ()


def test_teaching_groups_of_an_earlier_roster_are_not_saved_as_current(saved, tmp_path):
    _, project, analyses = saved
    roster = Roster(project.results.roster.ids, {"Class": ("7X",) * 24})
    save_project(tmp_path / "work", project.edited(results=replace(project.results, roster=roster)), analyses)
    opened, (stored, _) = load_project(tmp_path / "work")
    assert stored.grouping_holds_for(opened) and not stored.holds_for(opened)
    assert {group.class_name for group in analyse(opened, earlier=[stored]).teaching.groups} == {"7X"}


def test_a_newer_file_says_so(saved, tmp_path):
    newer = rewritten(
        saved[0], tmp_path / "newer", lambda parts: parts["project.json"].update(version=3, results=1)
    )
    with pytest.raises(InputError, match="newer was saved by a newer Skill Profiler"):
        load_project(newer)


@pytest.mark.parametrize(
    ("entry", "data", "cause"),
    [
        ("results/shares.f8", b"\0" * 8, "wrong size"),
        ("results/shares.f8", np.full((24, 16), 7.0).tobytes(), "out of range"),
        ("analysis-0/levels.i1", b"\x09" * 96, "out of range"),
        ("analysis-0/groups.i4", b"\xff" * 96, "do not match its answers"),
        ("students/column-0.json", b'["one"]', "a cell for each student"),
        ("students/ids.json", b"[" * 100_000, "cannot be unpacked"),
        ("project.json", b"[]", "not a set of fields"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_to_format_1_is_named(tmp_path, entry, data, cause):
    with pytest.raises(InputError, match=f"broken is damaged.*{cause}"):
        load_project(rewritten(VERSION_1, tmp_path / "broken", lambda parts: parts.update({entry: data})))


@pytest.mark.parametrize(
    ("kind", "field", "byte", "cause"),
    [
        ("Results", "shares", b"\x44", "a score is out of range"),
        ("Grouping", "levels", b"\x09", "a level is out of range"),
        ("Groups", "labels", b"\xff", "do not match its answers"),
        ("Allocation", "members", b"\x70", "do not match its students"),
    ],
)
def test_damage_is_named(saved, tmp_path, kind, field, byte, cause):
    def spoil(parts):
        place = next(each for each in parts["project.json"]["objects"] if each.get("class") == kind)[field]
        (name,) = (name for name in parts if name.startswith(f"arrays/{place['object']}."))
        parts[name] = byte * len(parts[name])

    with pytest.raises(InputError, match=f"broken is damaged.*{cause}"):
        load_project(rewritten(saved[0], tmp_path / "broken", spoil))


@pytest.mark.parametrize("version", [1, 2])
def test_any_wrong_field_gives_a_project_or_our_own_error(saved, tmp_path, version):
    path = VERSION_1 if version == 1 else saved[0]

    def places(value, route=()):
        yield route
        for key in (
            value
            if isinstance(value, dict)
            else range(len(value if route == ("objects",) else value[:2]))
            if isinstance(value, list)
            else ()
        ):
            yield from places(value[key], (*route, key))

    with ZipFile(path) as archive:
        routes = list(places(json.loads(archive.read("project.json"))))[1:]
    routes = routes[:: 1 + len(routes) // 200]
    refused = 0
    for number, route in enumerate(routes):
        for wrong in (None, [-1, "x", [], {}, 1e400][number % 5]):

            def spoil(parts, route=route, wrong=wrong):
                parent = parts["project.json"]
                for key in route[:-1]:
                    parent = parent[key]
                parent[route[-1]] = wrong

            try:
                load_project(rewritten(path, tmp_path / "broken", spoil))
            except InputError:
                refused += 1
    assert refused > len(routes)


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 255))
def test_a_changed_or_cut_byte_never_gives_different_work(saved, place, byte):
    path, project, analyses = saved
    data = bytearray(path.read_bytes())
    at = int(place * len(data))
    for broken in (data[:at], data[:at] + bytes([byte]) + data[at + 1 :]):
        path.with_name("broken").write_bytes(broken)
        try:
            assert_same(load_project(path.with_name("broken")), (project, analyses))
        except InputError as error:
            assert "broken" in str(error)


def test_a_missing_file_and_another_kind_of_file_are_named(tmp_path):
    with pytest.raises(InputError, match=r"Could not open .*gone"):
        load_project(tmp_path / "gone")
    (tmp_path / "results").write_text("student,Q1\n1,1\n")
    with pytest.raises(InputError, match="not a Skill Profiler project"):
        load_project(tmp_path / "results")


def test_the_size_limit_holds_for_the_unpacked_file_and_for_saving(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    large = rewritten(saved[0], tmp_path / "large", lambda parts: parts.update(more=bytes(2_000_000)))
    with pytest.raises(InputError, match="large, unpacked, holds 2 MB"):
        load_project(large)
    with pytest.raises(InputError, match="was not saved"):
        save_project(tmp_path / "work", project_of(np.ones((1000, 1000)), np.ones((1000, 1))))
    assert not (tmp_path / "work").exists()


def test_a_cancelled_save_leaves_the_previous_project(saved, tmp_path):
    def cancel(share, _):
        if share > 0:
            raise Cancelled

    (tmp_path / "work").write_text("earlier")
    with pytest.raises(Cancelled):
        save_project(tmp_path / "work", *saved[1:], cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


SAVE_AND_HANG = """
import sys, numpy
from pathlib import Path
from engine.project_file import save_project
from tests.samples import project_of

def hang(share, step):
    if share > 0.5:
        print("half way", flush=True)
        sys.stdin.read()

shares = numpy.random.default_rng(0).random((4000, 100))
save_project(Path(sys.argv[1]), project_of(shares, numpy.ones((100, 1))), (), hang)
"""


def test_killing_the_process_during_a_save_leaves_the_previous_project_whole(saved, tmp_path):
    path = tmp_path / "work.skillprofile"
    path.write_bytes(saved[0].read_bytes())
    command = [sys.executable, "-c", SAVE_AND_HANG, str(path)]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as saving:
        assert saving.stdout.readline() == "half way\n"
        saving.kill()
    (unfinished,) = tmp_path.glob(".*.part")
    assert unfinished.stat().st_size > 1000
    assert_same(load_project(path), saved[1:])
