"""The gradual model, against plain sums and simulated truth, and the choice between the two models."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit, ndtr

from engine.common.progress import silent
from engine.methods.refinement.gradual.judging import chance_of_reaching
from engine.methods.refinement.gradual.posterior import posterior_of, skill_weights
from engine.methods.refinement.suggestions import suggest
from engine.model.fitted import GradualModel
from engine.model.levels import Level
from engine.model.settings import Settings
from engine.study.simulation import Design, simulate
from tests.samples import grouping_of, outside_sample, scores_of

GRADUAL = Settings(model="gradual")
SIX_SKILLS = np.tile(np.eye(6, dtype=bool), (5, 1))


def sitting(seed, students, q=SIX_SKILLS, ease=0.5, own=0.6, marks=1):
    """Answers, each student's true expected share on each skill, and the items' slopes."""
    rng = np.random.default_rng(seed)
    strength = rng.normal(size=(students, 1)) + own * rng.normal(size=(students, q.shape[1]))
    slopes, intercepts = rng.uniform(0.7, 2, len(q)), rng.normal(ease, 1, len(q))
    chance = 0.15 + 0.85 * expit(intercepts + slopes * (strength @ q.T / q.sum(axis=1)))
    return rng.binomial(marks, chance) / marks, chance @ q / q.sum(axis=0), slopes


def test_the_posterior_is_close_to_a_plain_sum_over_a_grid():
    rng, q = np.random.default_rng(1), np.array([[1, 0], [0, 1], [1, 1]] * 4, bool)
    intercepts, slopes, floors = rng.normal(size=12), rng.uniform(0.7, 1.8, 12), rng.uniform(0, 0.2, 12)
    model = GradualModel(np.arange(12), intercepts, slopes, floors, np.ones(12), np.zeros(12), 0.4)
    shares = rng.choice([0, 1, 1, np.nan], (50, 12))
    found = posterior_of(model, shares, skill_weights(q)).strengths(np.eye(2))

    grid = np.stack(np.meshgrid(*[np.linspace(-5, 5, 81)] * 2), axis=-1).reshape(-1, 2)
    prior = -0.5 * np.einsum("ga,ab,gb->g", grid, np.linalg.inv(1 + 0.4 * np.eye(2)), grid)
    right = floors + (1 - floors) * expit(intercepts + slopes * (grid @ q.T / q.sum(axis=1)))
    weights = np.exp(prior + (shares == 1) @ np.log(right.T) + (shares == 0) @ np.log(1 - right.T))
    weights /= weights.sum(axis=1, keepdims=True)
    mean = weights @ grid
    assert np.abs(found.mean - mean).mean() < 0.05 * np.abs(mean).mean() + 0.01
    assert np.abs(np.sqrt(found.variance / (weights @ grid**2 - mean**2)) - 1).mean() < 0.07


def test_the_chance_of_reaching_a_mark_is_the_normal_one():
    expected, spreads = np.linspace(0.05, 0.95, 19)[:, None], np.full((19, 1), 0.6)
    assert chance_of_reaching(expected, spreads, [0.6]) == pytest.approx(
        ndtr((logit(expected) - logit(0.6)) / 0.6), abs=3e-4
    )


@pytest.mark.parametrize("own", [0.3, 0.8])
def test_it_recovers_the_slopes_and_how_far_the_skills_differ(own):
    shares, _, slopes = sitting(1, 2500, own=own)
    model = grouping_of(scores_of(shares, SIX_SKILLS), GRADUAL).model
    assert np.corrcoef(model.slopes, slopes)[0, 1] > 0.85
    assert np.sqrt(model.own_variance) == pytest.approx(own, abs=0.1)


def test_the_skills_own_variance_is_recovered_where_every_item_is_shared():
    q = SIX_SKILLS | np.roll(SIX_SKILLS, 1, axis=1)
    q[::2] |= np.roll(SIX_SKILLS, 3, axis=1)[::2]
    model = grouping_of(scores_of(sitting(1, 2000, q, own=1)[0], q), GRADUAL).model
    assert np.sqrt(model.own_variance) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    ("students", "repeats", "q", "marks", "blanks"),
    [
        pytest.param(25, 30, SIX_SKILLS, 1, 0, id="one class"),
        pytest.param(800, 1, SIX_SKILLS, 4, 0, id="partial credit"),
        pytest.param(800, 1, np.tile(SIX_SKILLS, (3, 1)), 1, 0.7, id="booklets"),
        pytest.param(800, 1, SIX_SKILLS | np.roll(SIX_SKILLS, 1, axis=1), 1, 0, id="shared items"),
        pytest.param(80, 1, np.tile(np.eye(200, dtype=bool), (3, 1)), 1, 0, id="200 skills"),
    ],
)
def test_it_beats_own_scores_and_is_as_sure_as_it_is_right(students, repeats, q, marks, blanks):
    rows = []
    for seed in range(repeats):
        shares, truth, _ = sitting(seed, students, q, marks=marks)
        shares[np.random.default_rng(seed).random(shares.shape) < blanks] = np.nan
        result = grouping_of(scores_of(shares, q), GRADUAL)
        own = result.scores.capability
        right = ((result.probabilities >= 0.5) == (truth >= 0.7)).mean()
        errors = np.nanmean((result.estimates - truth) ** 2), np.nanmean((own - truth) ** 2)
        rows.append(
            [right, result.fit.expected_right.mean(), ((own >= 0.7) == (truth >= 0.7)).mean(), *errors]
        )
    right, stated, own_right, error, own_error = np.mean(rows, axis=0)
    assert right > own_right
    assert stated == pytest.approx(right, abs=0.03)
    assert error < 0.8 * own_error


def test_mastered_means_that_the_estimate_reaches_the_mark():
    result = grouping_of(scores_of(sitting(1, 200)[0], SIX_SKILLS), GRADUAL, pass_mark=0.6)
    assert ((result.calls == Level.MASTERED) == (result.estimates >= 0.6)).all()


@pytest.mark.parametrize(("share", "level"), [(0, Level.NOT_YET), (1, Level.MASTERED)])
def test_a_class_in_which_all_are_alike_is_not_split(share, level):
    assert (grouping_of(scores_of(np.full((25, 30), share), SIX_SKILLS), GRADUAL).levels == level).all()


def test_a_weak_class_keeps_its_levels_when_it_is_run_alone():
    shares = sitting(2, 1000)[0]
    weakest = np.argsort(shares.sum(axis=1))[:280:10]
    together, alone = (grouping_of(scores_of(rows, SIX_SKILLS)) for rows in (shares, shares[weakest]))
    assert (alone.levels == together.levels[weakest]).mean() > 0.95


@pytest.mark.parametrize("students", [30, 300, 3000])
def test_the_model_that_made_the_answers_is_chosen(students):
    made = simulate(Design(students=students, q=SIX_SKILLS), 1)
    assert grouping_of(scores_of(made.shares, SIX_SKILLS)).model_name == "all-or-nothing"
    assert grouping_of(scores_of(sitting(1, students)[0], SIX_SKILLS)).model_name == "gradual"


def test_all_or_nothing_is_not_chosen_where_having_a_skill_falls_short_of_the_mark():
    made = simulate(Design(students=600, q=SIX_SKILLS, slip=np.full(30, 0.4), guess=np.full(30, 0.02)), 1)
    scores = scores_of(made.shares, SIX_SKILLS)
    assert grouping_of(scores, pass_mark=0.5).model_name == "all-or-nothing"
    assert grouping_of(scores, pass_mark=0.7).model_name == "gradual"
    forced = grouping_of(scores, Settings(model="all-or-nothing"))
    assert (scores.capability[forced.levels == Level.MASTERED] >= 0.7).all()


def test_a_wrong_tag_is_found_and_a_wrong_key_is_not_blamed_on_the_tags():
    shares, q = sitting(3, 2500, own=0.8)[0], SIX_SKILLS.copy()
    q[7], shares[:, 2] = np.roll(q[7], 2), 1 - shares[:, 2]
    scores = scores_of(shares, q)
    found = suggest(scores, silent, grouping_of(scores, GRADUAL))
    assert [(each.item, each.skills) for each in found] == [(7, (1,))]


@pytest.mark.parametrize(
    ("name", "model"),
    [("fraction-subtraction", "all-or-nothing"), ("ecpe", "gradual"), ("timss-2007", "gradual")],
)
def test_the_choice_on_real_tests(name, model):
    q = pd.read_csv(outside_sample("data", name, "qmatrix.csv"), index_col=0)
    shares = pd.read_csv(outside_sample("data", name, "responses.csv"))[q.index]
    assert grouping_of(scores_of(shares, q)).model_name == model
