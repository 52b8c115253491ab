"""Groups that were handed out change only when the user asks."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cli.commands import run_command
from engine.model.project import Project
from engine.model.settings import GroupKey, HandEdits, Settings, SubspaceSettings, TeachingPlan
from engine.pipeline.analysis import analyse, with_groups_kept
from engine.pipeline.build import build, inputs_of
from engine.pipeline.kept_groups import regrouped
from engine.pipeline.open_results import another_roster, more_results, open_files
from engine.project_file import load_project, save_project
from engine.qmatrix.edits import merge_skills
from engine.reading.results.typed_cells import with_typed_cell
from engine.tables.corrections import relaid
from engine.tables.groups_table import groups_table
from engine.tables.handout import hand_out
from engine.tables.regrouping import moves_between
from engine.teaching.keeping import labelled_like, with_fewest_moves, with_newcomers
from tests.handouts import VERSION_1
from tests.reading_samples import write

ITEMS, SKILLS = 16, ("Add", "Divide", "Round", "Ratio")
PLAN = TeachingPlan("count", 4, "Class")


def sheet(students, seed=0):
    """Some of 84 students in three classes. The right answer is always A, but the key has B for Add."""
    rng = np.random.default_rng(seed)
    has = np.tile(rng.normal(size=(84, 1)) + rng.normal(size=(84, 4)) > -0.3, 4)
    wrong = rng.choice(list("BCD"), has.shape)
    answers = np.where(rng.random(has.shape) < np.where(has, 0.88, 0.2), "A", wrong)
    rows = [f"S{n + 100},7{'ABC'[n % 3]},{','.join(answers[n])}" for n in students]
    items = ",".join(f"Q{j + 1}" for j in range(ITEMS))
    return "|".join(
        [f"Student ID,Class,{items}", f"Key,{',B,A,A,A' * 4}", f"Skill,,{','.join(SKILLS * 4)}", *rows]
    )


def first_sitting(folder, **choices):
    project = open_files([write(folder, sheet(range(75)))], Project())
    return analyse(project.edited(**{"teaching": PLAN, **choices}))


def after(shown, change):
    return analyse(change(with_groups_kept(shown.project, shown)), earlier=[shown])


def late(folder, students):
    path = write(folder, sheet(students), "late.csv")
    return lambda project: build(more_results([path], project), project)


def typed(student, cells):
    def change(project):
        inputs = inputs_of(project)
        for item, text in cells.items():
            corrections = with_typed_cell(inputs.corrections, project.results, student, item, text)
            inputs = replace(inputs, corrections=corrections)
        return build(inputs, project)

    return change


def another_key(project):
    keys = dict.fromkeys(["Q1", "Q5", "Q9", "Q13"], "A")
    return build(relaid(None, lambda layout: layout.with_keys(keys), inputs_of(project)), project)


def rows(analysis):
    """Each student's exported cells."""
    table = groups_table(hand_out(analysis))
    columns = [[str(cell) for cell in column.cells(table.rows)] for column in table.columns]
    return {cells[0]: cells for cells in zip(*columns, strict=True)}


def members(analysis):
    ids = analysis.results.roster.ids
    return {group.key: {ids[row] for row in group.members} for group in analysis.teaching.groups}


@pytest.mark.parametrize(
    "choices",
    [
        {"settings": Settings(model="gradual")},
        {"settings": Settings(model="all-or-nothing")},
        {"settings": Settings(model="own-score")},
        {"settings": Settings(refine=False)},
        {"settings": Settings("subspace")},
        {"settings": Settings("subspace", subspace=SubspaceSettings(within="mixture"))},
        {"focus": ("Add", "Round")},
        {"teaching": TeachingPlan("size", 5, "Class")},
        {"teaching": TeachingPlan("skill", by="Class")},
    ],
)
def test_late_and_corrected_students_change_nobody_elses_row(tmp_path, choices):
    first = first_sitting(tmp_path, **choices)
    second = after(first, late(tmp_path, range(75, 80)))
    third = after(second, late(tmp_path, range(80, 84)))
    assert rows(first).items() <= rows(second).items() <= rows(third).items() and len(rows(third)) == 84
    assert third.judged_late == 9 and not third.misfit_words
    weakest = int(third.estimate.scores.capability.sum(axis=1).argmin())
    fourth = after(third, typed(weakest, dict(enumerate("BAAA" * 4))))
    changed = [who for who, line in rows(fourth).items() if line != rows(third)[who]]
    assert changed == [third.results.roster.ids[weakest]]
    assert (fourth.estimate.levels[weakest] == 2).all()
    if fourth.project.assessment.teaching.kind != "skill":
        assert sorted(set().union(*members(fourth).values())) == sorted(rows(fourth))
        assert max(map(len, members(fourth).values())) <= (5 if "teaching" in choices else 8)


def test_without_keeping_the_same_late_students_would_move_others(tmp_path):
    first = first_sitting(tmp_path)
    afresh = analyse(late(tmp_path, range(75, 84))(first.project))
    assert sum(rows(afresh)[who] != line for who, line in rows(first).items()) > 20


def test_a_late_twin_gets_the_same_levels_and_profile_group(tmp_path):
    first = first_sitting(tmp_path)
    path = write(tmp_path, sheet([7]).replace("S107", "S999"), "twin.csv")
    now = after(first, lambda project: build(more_results([path], project), project)).grouping
    assert now.groups.labels[-1] == now.groups.labels[7] and (now.levels[-1] == now.levels[7]).all()


def test_another_key_updates_levels_keeps_the_groups_and_counts_the_misfits(tmp_path):
    first = first_sitting(tmp_path)
    now = after(first, another_key)
    assert members(now) == members(first) and not now.judged_late
    assert (now.estimate.levels == analyse(now.project.edited(teaching=None)).estimate.levels).all()
    assert 0 < len(now.allocation.misfits) < 40 and "no longer fit" in now.misfit_words


def test_regroup_moves_fewer_than_starting_afresh_and_keeps_names(tmp_path):
    owls = GroupKey("7A", "Group 1")
    kept = after(first_sitting(tmp_path, hand_edits=HandEdits(names={owls: "Owls"})), another_key)
    now, afresh = after(kept, regrouped), analyse(kept.project.edited(kept_groups=None))
    assert (
        0
        < len(moves_between(kept.teaching, now.teaching))
        < len(moves_between(kept.teaching, afresh.teaching))
    )
    assert {len(own) for own in members(now).values()} == {6, 7} and not now.misfit_words
    overlap = {key: len(own & members(kept)[owls]) for key, own in members(now).items()}
    assert overlap[owls] == max(overlap.values()) and now.teaching.groups[0].name == "Owls"


def test_a_typed_name_follows_its_students_to_another_plan(tmp_path):
    owls = GroupKey("7A", "Group 4")
    first = first_sitting(tmp_path, hand_edits=HandEdits(names={owls: "Owls"}))
    now = after(first, lambda project: regrouped(project, replace(PLAN, number=2)))
    overlap = {
        group.name: len(members(now)[group.key] & members(first)[owls]) for group in now.teaching.groups
    }
    assert overlap["Owls"] == max(overlap.values()) > 3


@pytest.mark.parametrize("plan", [replace(PLAN, skills=("Add", "Round")), TeachingPlan("skill", by="Class")])
def test_renaming_a_skill_moves_nobody(tmp_path, plan):
    first = after(first_sitting(tmp_path, teaching=plan), late(tmp_path, range(75, 84)))
    now = after(first, lambda project: merge_skills(project, [0], "Sum"))
    assert list(members(now).values()) == list(members(first).values())
    assert (now.estimate.levels == first.estimate.levels).all()


def test_a_student_who_changes_class_is_placed_there_and_nobody_else_moves(tmp_path):
    first, roster = first_sitting(tmp_path), write(tmp_path, "Student ID,Class|S100,7B|S101,7B", "roster.csv")
    now = after(first, lambda project: build(another_roster(roster, project), project))
    assert [key.class_name for key, own in members(now).items() if "S100" in own] == ["7B"]
    assert [who for who, line in rows(now).items() if line != rows(first)[who]] == ["S100"]


def test_a_save_straight_after_a_correction_keeps_everyone_else(tmp_path):
    first = first_sitting(tmp_path)
    project = typed(3, {0: "D", 4: "D"})(with_groups_kept(first.project, first))
    save_project(tmp_path / "work", project, [first])
    project, analyses = load_project(tmp_path / "work")
    now = rows(analyse(project, earlier=analyses))
    assert {who for who, line in rows(first).items() if line != now[who]} <= {"S103"}


def test_a_format_1_result_stands_for_all_but_the_corrected_student():
    _, (saved, _) = load_project(VERSION_1)
    now = after(saved, typed(1, dict.fromkeys(range(4), "1")))
    assert [who for who, line in rows(now).items() if line != rows(saved)[who]] == [
        "00702"
    ] and now.is_migrated


def test_the_late_command_saves_in_place_or_changes_nothing(tmp_path):
    first, path = first_sitting(tmp_path), tmp_path / "work.skillprofile"
    save_project(path, first.project, [first])
    saved = path.read_bytes()
    assert run_command(["late", str(path), str(write(tmp_path, "id,Essay|x,1", "other.csv"))]) == 2
    assert path.read_bytes() == saved
    assert run_command(["late", str(path), str(write(tmp_path, sheet(range(75, 84)), "late.csv"))]) == 0
    _, (now,) = load_project(path)
    assert rows(first).items() < rows(now).items()


def test_a_newcomer_joins_the_nearest_group_with_room_or_opens_one():
    points, groups = (
        np.array([[0.0], [0], [1], [0], [0]]),
        {"Group 1": np.array([0, 1]), "Group 2": np.array([2])},
    )
    placed = with_newcomers(points, groups, np.array([3, 4]), 2, {})
    assert {label: own.tolist() for label, own in placed.items()} == {
        "Group 1": [0, 1],
        "Group 2": [2, 3],
        "Group 3": [4],
    }
    assert with_newcomers(points, groups, np.array([3]), 3, {})["Group 1"].tolist() == [0, 1, 3]
    assert with_newcomers(points, groups, np.array([3]), 3, {"Group 1": 1})["Group 2"].tolist() == [2, 3]


def test_only_the_two_who_stand_in_each_others_places_are_swapped():
    points = np.array([[0.0], [0.1], [0], [1], [1], [0.9], [1], [0]]).repeat(3, axis=1)
    moved = with_fewest_moves(points, {"a": np.arange(4), "b": np.arange(4, 8)}, lambda: None)
    assert moved["a"].tolist() == [0, 1, 2, 7]


@settings(max_examples=25)
@given(st.lists(st.integers(0, 4), min_size=5, max_size=40), st.integers(0, 9))
def test_regrouping_loses_nobody_and_evens_the_sizes(labels, seed):
    points = np.random.default_rng(seed).random((len(labels), 3))
    groups = {f"Group {n + 1}": np.flatnonzero(np.array(labels) == n) for n in range(5)}
    now = with_fewest_moves(points, groups, lambda: None)
    sizes = list(map(len, now.values()))
    assert (
        sorted(np.concatenate(list(now.values()))) == list(range(len(labels)))
        and max(sizes) - min(sizes) <= 1
    )
    assert len(labelled_like(groups, list(now.values()))) == 5


def test_a_large_class_is_regrouped_in_bulk():
    points = np.repeat(np.eye(3), 200, axis=0)
    labels = np.repeat([0, 1, 2], 200)
    labels[[0, 1, 200, 400]] = 1, 2, 0, 0
    now = with_fewest_moves(points, {str(n): np.flatnonzero(labels == n) for n in range(3)}, lambda: None)
    assert [own.tolist() for own in now.values()] == np.arange(600).reshape(3, 200).tolist()
