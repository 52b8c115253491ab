"""Conditional subspace clustering as a whole."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score as ari

from engine.common.progress import Cancelled, silent
from engine.methods.profile_groups import build_grouping
from engine.methods.subspace import WITHIN, SubspaceCache, cache, cells
from engine.model.levels import Level
from engine.model.settings import Settings, SubspaceSettings
from engine.pipeline.analysis import analyse
from engine.study.simulation import Design, simulate
from engine.tables.level_reasons import reason
from tests.samples import project_of, scores_of


def cluster(scores, settings, progress=silent):
    held = scores if isinstance(scores, SubspaceCache) else SubspaceCache(scores)
    marks = (0.7,) * len(held.scores.skills)
    return build_grouping(
        cells.cluster(held, Settings(subspace=settings), marks, progress), held.scores, marks
    )


def simulated(seed=0, **design):
    made = simulate(Design(**{"students": 300, "items": 30, "single_share": 1} | design), seed)
    return scores_of(made.shares, made.q), made.labels


def only_first_cut(*cutpoints, within="mixture"):
    return SubspaceSettings(depth=1, within=within, by_hand={"Skill 1": cutpoints})


def test_one_skill_items_give_the_true_profiles_by_cuts_alone():
    scores, truth = simulated()
    partition = cluster(scores, SubspaceSettings(within="none"))
    assert set(partition.cutpoints) == set(scores.skills)
    assert ari(truth, partition.groups.labels) > 0.95


@pytest.mark.parametrize("within", ["mixture", "hierarchical", "kmeans"])
def test_clustering_within_cells_finds_the_uncut_skills_and_never_crosses_a_cut(within):
    scores, truth = simulated()
    labels, above = (
        cluster(scores, only_first_cut(0.45, within=within)).groups.labels,
        scores.capability[:, 0] > 0.45,
    )
    assert len(set(labels)) == 8
    assert not set(labels[above]) & set(labels[~above])
    assert ari(truth, labels) > 0.9


def test_bands_give_the_calls_and_no_evidence_is_a_band_of_its_own():
    shares = [[0, 0, 1], [1, 0, 1], [1, 1, 1], [np.nan, np.nan, 1], [0, 0, 0]]
    scores = scores_of(shares, [[1, 0], [1, 0], [0, 1]])
    partition = cluster(scores, only_first_cut(0.5, 0.8))
    levels = partition.levels
    assert levels[:4, 0].tolist() == [Level.NOT_YET, Level.PARTLY, Level.MASTERED, Level.NO_EVIDENCE]
    assert levels[3:, 1].tolist() == [Level.MASTERED, Level.NOT_YET]
    assert ari([0, 1, 2, 3, 0], partition.groups.labels) == 1
    assert partition.model.by_hand.tolist() == [True, False]


def test_notes_say_what_was_cut_and_why_the_rest_was_left():
    made, _ = simulated()
    scores = scores_of(made.shares, np.column_stack([made.q, np.zeros(30)]))
    partition = cluster(scores, SubspaceSettings(by_hand={"Skill 2": (0.5, 0.8), "Skill 3": ()}))
    assert partition.cutpoints["Skill 1"] == (0.55,)
    assert partition.notes == (
        "Cut 1 of 4 skills into groups of at least 10% of students, scores at least 20% apart: "
        "Skill 1 (at 6 of 10).",
        "Cut where you chose: Skill 2 (at 5 and 8 of 10).",
        "Not cut, because nobody has a score: Skill 4.",
        "Not cut, because you removed the cutpoints: Skill 3.",
    )
    assert partition.model.by_hand.tolist() == [False, True, False, False]


def test_cutpoints_that_skills_share_are_said_once():
    scores, _ = simulated()
    notes = cluster(scores, SubspaceSettings(by_hand=dict.fromkeys(scores.skills, (0.5, 0.8)))).notes
    assert notes == ("Cut where you chose: Skill 1, Skill 2 and Skill 3, each at 50% and 80%.",)


def test_notes_stay_short_with_200_skills():
    scores, _ = simulated(students=40, items=600, skills=200)
    assert len(" ".join(cluster(scores, SubspaceSettings()).notes)) < 900


def test_a_sampled_cell_is_noted():
    scores, _ = simulated(students=2100)
    assert "sample" in cluster(scores, SubspaceSettings(depth=1, within="mixture")).notes[-1]


@pytest.fixture
def clustered(monkeypatch):
    """The sizes of the cells that are clustered."""
    sizes, cluster_cells = [], cells.cluster_cells

    def counting(points, *rest):
        sizes.extend(map(len, points))
        return cluster_cells(points, *rest)

    monkeypatch.setattr(cells, "cluster_cells", counting)
    return sizes


def test_only_the_cells_that_changed_are_clustered_again(clustered):
    scores = SubspaceCache(simulated()[0])
    cluster(scores, only_first_cut(0.45, 0.75))
    clustered.clear()
    moved = cluster(scores, only_first_cut(0.45, 0.95))
    assert len(clustered) == 2
    assert sum(clustered) == (scores.scores.capability[:, 0] > 0.45).sum()
    assert (
        moved.groups.labels.tolist()
        == cluster(simulated()[0], only_first_cut(0.45, 0.95)).groups.labels.tolist()
    )


def test_the_memory_of_cells_is_bounded(clustered, monkeypatch):
    monkeypatch.setattr(cache, "RUNS_REMEMBERED", 2)
    scores = SubspaceCache(simulated()[0])
    for cutpoint in (0.05, 0.15, 0.45, 0.75, 0.85):
        cluster(scores, only_first_cut(cutpoint, within="kmeans"))
    assert sum(map(len, scores.cell_labels.values())) <= 600
    clustered.clear()
    cluster(scores, only_first_cut(0.75, within="kmeans"))
    assert not clustered


@pytest.mark.parametrize("within", ["mixture", "hierarchical", "kmeans"])
def test_a_cancelled_run_does_not_spoil_the_next(within):
    def cancel_late(share, step):
        if share > 0.6:
            raise Cancelled

    scores, settings = SubspaceCache(simulated()[0]), only_first_cut(0.15, 0.85, within=within)
    with pytest.raises(Cancelled):
        cluster(scores, settings, cancel_late)
    assert (
        cluster(scores, settings).groups.labels.tolist()
        == cluster(simulated()[0], settings).groups.labels.tolist()
    )


@given(st.integers(0, 10**6), st.sampled_from(list(WITHIN)), st.sampled_from([1, 2, 11, 90]))
def test_no_result_depends_on_the_order_of_the_rows(seed, within, students):
    rng = np.random.default_rng(seed)
    shares = rng.choice([0, 0, 0.3, 1, 1, np.nan], (students, rng.integers(1, 12)))
    q = rng.random((shares.shape[1], 4)) < 0.4
    shares[0, 0], q[0, 0] = 1, True
    order, settings = rng.permutation(students), SubspaceSettings(within=within)
    first, second = (cluster(scores_of(rows, q), settings) for rows in (shares, shares[order]))
    assert first.groups.labels[order].tolist() == second.groups.labels.tolist()
    assert (first.cutpoints, first.notes) == (second.cutpoints, second.notes)


@pytest.mark.parametrize("within", WITHIN)
def test_identical_students_form_one_group(within):
    scores = scores_of(np.tile([1, 0, 0.5], (60, 1)), np.eye(3))
    assert len(set(cluster(scores, SubspaceSettings(within=within)).groups.labels)) == 1


def test_a_student_held_back_by_another_skill_is_not_judged_by_their_band():
    """Ten of Add's fourteen items also need Divide, so having Add alone scores in the lower heap."""
    rng = np.random.default_rng(0)
    q = np.repeat([[1, 0], [0, 1], [1, 1]], [4, 4, 10], axis=0)
    has = np.repeat([[0, 0], [1, 0], [1, 1]], [60, 60, 120], axis=0)
    shares = rng.random((240, 18)) < np.where((1 - has) @ q.T == 0, 0.9, 0.08)
    project = project_of(shares, q, ["Add", "Divide"])
    ours, bands = (
        analyse(project.edited(settings=Settings("subspace", subspace=SubspaceSettings(within=way)))).grouping
        for way in ("profiles", "none")
    )
    assert ours.cutpoints == bands.cutpoints and len(ours.cutpoints["Add"]) == 1
    assert (bands.levels[60:120, 0] == Level.MASTERED).mean() < 0.1
    assert ((ours.levels[:, 0] == Level.MASTERED) == has[:, 0]).mean() > 0.95
    assert ari(has.sum(axis=1), ours.groups.labels) > 0.9
    student = 60 + int((ours.levels[60:120, 0] == Level.MASTERED).argmax())
    assert "also need Divide" in reason(ours, student, 0)
