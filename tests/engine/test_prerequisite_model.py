"""The all-or-nothing model under prerequisites, against a sum over every profile."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine.common.progress import silent
from engine.methods.refinement.dina.ability import LOG_WEIGHTS, SkillCurves
from engine.methods.refinement.dina.exact import Exact
from engine.methods.refinement.dina.propagation import Propagation
from engine.methods.refinement.refining import predict, refine
from engine.model.prerequisites import NO_PREREQUISITES
from engine.model.settings import ALL_OR_NOTHING, GRADUAL
from tests.engine.test_empty_kmeans import every_profile
from tests.samples import scores_of, students_keeping_to, with_pairs

TREE = [(1, 0), (2, 1), (3, 0), (4, 3), (5, 3)]
JOINED = [(2, 0), (2, 1), (3, 2), (4, 2), (4, 5)]  # some skills need two
DIAMOND = [(1, 0), (2, 0), (3, 1), (3, 2), (5, 4)]


def plain_posterior(rows, evidence, curves, pairs):
    profiles = every_profile(rows.shape[1])
    ready = np.ones_like(profiles)
    for skill, first in pairs:
        ready[:, skill] &= profiles[:, first]
    chance = ready / (1 + np.exp(-curves.log_odds[:, None]))
    prior = np.where(profiles, chance, 1 - chance).prod(axis=2) * np.exp(LOG_WEIGHTS)[:, None]
    assert prior.sum() == pytest.approx(1)
    meets = (profiles[:, None] >= rows).all(axis=2)
    joint = np.exp(evidence @ meets.T)[:, None] * prior
    joint /= joint.sum(axis=(1, 2), keepdims=True)
    by_student, by_ability = joint.sum(axis=1), joint.sum(axis=0)
    return by_student @ profiles, by_student @ meets, by_ability @ ready, by_ability @ profiles


@pytest.mark.parametrize(
    ("inference", "pairs", "shared", "tolerance"),
    [
        *((Exact, pairs, [[1, 4], [2, 5]], 1e-4) for pairs in (TREE, JOINED, DIAMOND)),
        (Propagation, TREE, [], 1e-4),  # without a loop, propagation is exact
        (Propagation, JOINED, [], 2e-3),
        (Propagation, DIAMOND, [[1, 4], [2, 5]], 0.03),
    ],
)
def test_posteriors(inference, pairs, shared, tolerance):
    rng = np.random.default_rng(0)
    rows = np.array([np.isin(range(6), skills) for skills in [*range(6), *shared]])
    evidence = rng.normal(0, 3, (60, len(rows))).astype(np.float32)
    curves = SkillCurves(rng.normal(0.5, 1, 6), rng.uniform(0.5, 1.5, 6))
    prerequisites = with_pairs(scores_of(evidence, rows), pairs).prerequisites
    got = inference(rows, prerequisites).posterior(evidence, curves)
    skills, able, ready, masters = plain_posterior(rows, evidence, curves, pairs)
    assert abs(got.skills - skills).mean() < tolerance and abs(got.able - able).mean() < tolerance
    assert_allclose(got.ready_by_ability, ready, atol=60 * tolerance)
    assert_allclose(got.masters_by_ability, masters, atol=60 * tolerance)


def test_overwhelming_answers_against_a_prerequisite_stay_finite_and_allowed():
    rows, pairs = np.eye(6, dtype=bool), [(k, k - 1) for k in range(1, 4)] + [(5, 3), (5, 4)]
    evidence = np.where(every_profile(6), 200, -150).astype(np.float32)
    prerequisites = with_pairs(scores_of(evidence, rows), pairs).prerequisites
    for inference in (Exact, Propagation):
        got = inference(rows, prerequisites).posterior(evidence, SkillCurves(np.zeros(6), np.ones(6)))
        assert np.isfinite(got.ready_by_ability).all()
        assert all((got.skills[:, skill] <= got.skills[:, first] + 1e-6).all() for skill, first in pairs)


@pytest.mark.parametrize(("skills", "pairs"), [(6, TREE), (20, [(k, k - 1) for k in range(20) if k % 4])])
def test_true_prerequisites_lower_the_error_and_are_saved_with_the_model(skills, pairs):
    shares, q, truth = students_keeping_to(pairs, 2000, skills)
    free = scores_of(shares, q)
    ruled = refine(with_pairs(free, pairs), ALL_OR_NOTHING, (), silent)
    unruled = refine(free, ALL_OR_NOTHING, (), silent)
    assert (ruled.profiles != truth).mean() < 0.8 * (unruled.profiles != truth).mean()
    assert not any((ruled.profiles[:, skill] > ruled.profiles[:, first]).any() for skill, first in pairs)
    late = predict(ruled.model, replace(free, prerequisites=NO_PREREQUISITES), silent)
    assert_array_equal(late.profiles, ruled.profiles)


def test_the_gradual_model_is_not_bound():
    free = scores_of(*students_keeping_to(TREE, 100, 6)[:2])
    ruled, unruled = (refine(scores, GRADUAL, (), silent) for scores in (with_pairs(free, TREE), free))
    assert_array_equal(ruled.expected, unruled.expected)
