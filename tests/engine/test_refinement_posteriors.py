"""Both ways of weighing answers, against a plain sum over every profile and ability."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from engine.common.progress import silent
from engine.methods.refinement import refine
from engine.methods.refinement.dina import model as model_module
from engine.methods.refinement.dina.ability import ABILITIES, SkillCurves
from engine.methods.refinement.dina.exact import Exact
from engine.methods.refinement.dina.items import Items
from engine.methods.refinement.dina.model import Dina, QIndex
from engine.methods.refinement.dina.propagation import Propagation, batches
from engine.study.simulation import Design, simulate
from tests.samples import outside_sample, scores_of

LOOPY = np.array(
    [[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 0], [0, 1, 1, 1], [0, 0, 1, 0]], bool
)
TREE = np.array(
    [[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0], [0, 1, 1, 1], [0, 0, 0, 1], [0, 0, 0, 1]], bool
)


def random_case(q, students=40):
    rng = np.random.default_rng(1)
    items, skills = q.shape
    model = Dina(
        QIndex(q),
        Items(rng.uniform(0.05, 0.3, items), rng.uniform(0.05, 0.4, items), rng.uniform(1, 2, items)),
        SkillCurves(rng.normal(size=skills), rng.uniform(0.5, 2, skills)),
    )
    shares = rng.choice([0, 0, 0.5, 1, 1, np.nan], (students, items))
    credit = (np.nan_to_num(part).astype(np.float32) for part in (shares, 1 - shares))
    return model, shares, model.evidence(*credit)


def enumerate_plainly(model, shares):
    """Every profile, and the posterior as (students, abilities, profiles)."""
    q, items, curves = model.q_index.q, model.items, model.curves
    profiles = np.array(list(product([False, True], repeat=q.shape[1])))
    joint = np.empty((len(shares), len(ABILITIES), len(profiles)))
    for (a, ability), (p, profile) in product(enumerate(ABILITIES), enumerate(profiles)):
        has = 1 / (1 + np.exp(-curves.intercepts - curves.slopes * ability))
        prior = np.exp(-(ability**2) / 2) * np.where(profile, has, 1 - has).prod()
        right = np.where([profile[needs].all() for needs in q], 1 - items.slip, items.guess)
        by_item = (right**shares * (1 - right) ** (1 - shares)) ** items.worth
        joint[:, a, p] = prior * np.nanprod(by_item, axis=1)
    return profiles, joint / joint.sum(axis=(1, 2), keepdims=True)


@pytest.mark.parametrize(
    ("inference", "q", "tolerance"), [(Exact, LOOPY, 1e-4), (Exact, TREE, 1e-4), (Propagation, TREE, 2e-3)]
)
def test_posteriors_equal_the_plain_sum(inference, q, tolerance):
    model, shares, evidence = random_case(q)
    distinct_rows = model.q_index.distinct_rows
    got = inference(distinct_rows).posterior(evidence, model.curves)

    profiles, joint = enumerate_plainly(model, shares)
    meets = np.array([[profile[needs].all() for needs in distinct_rows] for profile in profiles])
    assert got.skills == pytest.approx(joint.sum(axis=1) @ profiles, abs=tolerance)
    assert inference(distinct_rows).skill_chances(evidence, model.curves) == pytest.approx(
        got.skills, abs=1e-5
    )
    assert got.able == pytest.approx(joint.sum(axis=1) @ meets, abs=tolerance)
    assert got.ready_by_ability[:, 0] == pytest.approx(joint.sum(axis=(0, 2)), abs=10 * tolerance)
    assert got.masters_by_ability == pytest.approx(joint.sum(axis=0) @ profiles, abs=10 * tolerance)


def test_the_profile_is_the_most_likely_one_that_keeps_the_clear_calls():
    q = np.vstack([np.eye(4, dtype=bool), LOOPY])
    model, shares, evidence = random_case(q, students=400)
    profiles, joint = enumerate_plainly(model, shares)
    posterior = joint.sum(axis=1)
    chances = posterior @ profiles
    contradicts = np.where(profiles, chances[:, None] < 0.3, chances[:, None] > 0.7).any(axis=2)
    best = profiles[np.where(contradicts, 0, posterior).argmax(axis=1)]

    assert ((chances > 0.5) == best).all(axis=1).mean() < 0.95, "the case must need more than rounding"
    assert (model.most_likely(evidence, chances) == best).all(axis=1).mean() >= 0.98


@pytest.mark.parametrize("inference", [Exact, Propagation])
def test_overwhelming_and_conflicting_evidence_still_gives_probabilities(inference):
    model, _, evidence = random_case(LOOPY, students=200)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        got = inference(model.q_index.distinct_rows).posterior(300 * evidence, model.curves)
    assert got.skills.min() >= 0
    assert got.skills.max() <= 1 + 1e-5
    assert got.ready_by_ability[:, 0].sum() == pytest.approx(200)


def test_batches_hold_each_shared_row_once_and_no_skill_twice():
    distinct_rows = QIndex(simulate(Design(students=1, items=200, skills=12), 1).q).distinct_rows
    found = batches(distinct_rows)
    assert sorted(np.concatenate(found)) == list(np.flatnonzero(distinct_rows.sum(axis=1) > 1))
    assert all(distinct_rows[batch].sum(axis=0).max() == 1 for batch in found)


def drift_of_a_whole_fit(shares, q, monkeypatch):
    """How far propagation ends from exact posteriors, when each fits the model for itself."""
    results = []
    for inference in (Exact, Propagation):
        monkeypatch.setattr(model_module, "choose_inference", inference)
        scores = scores_of(shares, q)
        results.append(refine(scores, "all-or-nothing", (), silent).chances)
    exact, propagated = results
    return np.abs(exact - propagated).mean(), ((exact > 0.5) == (propagated > 0.5)).mean()


@pytest.mark.parametrize(("shared_by_all", "most"), [(0, 0.005), (1, 0.01), (2, 0.04)])
def test_propagation_follows_exact_posteriors_on_simulated_tests(shared_by_all, most, monkeypatch):
    q = simulate(Design(students=1, items=40, skills=11, single_share=0.3), 2).q.copy()
    q[2:, :shared_by_all] = True
    made = simulate(Design(students=400, q=q, correlation=0.5, mastery=(0.7,) * 11, blanks=0.2), 3)
    gap, same_side = drift_of_a_whole_fit(made.shares, q, monkeypatch)
    assert gap < most
    assert same_side > 1 - 2 * most


@pytest.mark.parametrize("name", ["timss-2007", "fraction-subtraction"])
def test_propagation_follows_exact_posteriors_where_real_items_share_skills(name, monkeypatch):
    q = pd.read_csv(outside_sample("data", name, "qmatrix.csv"), index_col=0)
    shares = pd.read_csv(outside_sample("data", name, "responses.csv"))[q.index]
    gap, same_side = drift_of_a_whole_fit(shares, q, monkeypatch)
    assert gap < 0.02
    assert same_side > 0.98
