from dataclasses import replace
from itertools import product
from statistics import NormalDist

import numpy as np
import pytest

from engine.common.errors import InputError
from engine.study.gradual_items import GradualItems
from engine.study.q_designs import paper_q1, paper_q2, random_q
from engine.study.simulation import Design, simulate

MANY = 40_000


def assert_rate(outcomes, chance):
    """Within 4.5 standard errors."""
    assert abs(outcomes.mean() - chance) <= 4.5 * np.sqrt(chance * (1 - chance) / outcomes.size)


@pytest.mark.parametrize("model", ["dina", "nida"])
def test_every_profile_answers_every_item_at_the_models_own_rate(model):
    made = simulate(Design(MANY, q=paper_q2(), model=model), 1)
    for profile in product([False, True], repeat=3):
        answers = made.shares[(made.profiles == profile).all(axis=1)]
        for item, ticks in enumerate(made.q):
            needed = np.flatnonzero(ticks)
            if model == "dina":
                chance = 1 - made.slip[item] if all(profile[k] for k in needed) else made.guess[item]
            else:
                chance = np.prod([1 - made.slip[k] if profile[k] else made.guess[k] for k in needed])
            assert_rate(answers[:, item], chance)


@pytest.mark.parametrize("correlation", [0, 0.25, 0.8])
def test_skills_occur_together_as_correlated_normals_do(correlation):
    profiles = simulate(Design(MANY, correlation=correlation), 2).profiles
    assert_rate(profiles[:, 1], 0.5)
    assert_rate(profiles[:, 0] & profiles[:, 2], 1 / 4 + np.arcsin(correlation) / (2 * np.pi))


def test_skills_can_be_easy_or_hard():
    profiles = simulate(Design(MANY, skills=2, mastery=(0.9, 0.2)), 3).profiles
    assert_rate(profiles[:, 0], 0.9)
    assert_rate(profiles[:, 1], 0.2)


def test_slips_and_guesses_fill_the_papers_ranges_unless_given():
    given = np.r_[0.6, np.full(1999, np.nan)]
    made = simulate(Design(1, items=2000, slip=given), 4)
    assert made.slip[0] == 0.6
    assert np.quantile(made.slip[1:], [0, 0.5, 1]) == pytest.approx([0, 0.15, 0.3], abs=0.015)
    assert np.quantile(made.guess, [0, 0.5, 1]) == pytest.approx([0, 0.075, 0.15], abs=0.008)


def test_blanks_hide_answers_without_changing_the_rest():
    whole, holed = simulate(Design(2000), 5), simulate(Design(2000, blanks=0.3), 5)
    blank = np.isnan(holed.shares)
    assert_rate(blank, 0.3)
    assert np.array_equal(holed.shares[~blank], whole.shares[~blank])


def test_removing_profiles_drops_just_their_students():
    whole, fewer = simulate(Design(), 6), simulate(Design(removed=("001", "110")), 6)
    kept = [profile not in ([0, 0, 1], [1, 1, 0]) for profile in whole.profiles.tolist()]
    assert np.array_equal(fewer.shares, whole.shares[kept])
    assert len(set(fewer.labels)) == 6


def test_random_removal_takes_from_one_to_half_of_the_profiles():
    left = {len(set(simulate(Design(remove_at_random=True), seed).labels)) for seed in range(40)}
    assert left == {4, 5, 6, 7}


def test_a_seed_fixes_the_set():
    assert np.array_equal(simulate(Design(), 7).shares, simulate(Design(), 7).shares)
    assert not np.array_equal(simulate(Design(), 7).shares, simulate(Design(), 8).shares)


def test_the_papers_q_matrices():
    assert (paper_q1().T.astype(int) @ paper_q1()).tolist() == [[8, 0, 0], [0, 8, 0], [0, 0, 8]]
    assert paper_q2().sum(axis=0).tolist() == [13, 13, 13]
    assert np.bincount(paper_q2().sum(axis=1)).tolist() == [0, 12, 9, 3]


@pytest.mark.parametrize(("skills", "share"), list(product([2, 3, 7, 200], [0, 0.5, 1])))
def test_a_balanced_q_has_its_share_of_one_skill_items_and_even_skills(skills, share):
    q = random_q(np.random.default_rng(1), 10 * skills, skills, share)
    assert (q.sum(axis=1) == 1).mean() == share
    assert set(q.sum(axis=1)) <= {1, 2, 3}
    assert np.ptp(q.sum(axis=0)) <= 1


def test_an_unbalanced_q_favours_the_first_skills():
    uses = random_q(np.random.default_rng(1), 300, 5, balanced=False).sum(axis=0)
    assert uses[0] > 2 * uses[-1]


def test_one_student_one_item_and_one_skill_make_a_project():
    project = simulate(Design(1, 1, 1, single_share=0), 1).project()
    assert project.can_run
    assert project.results.roster.ids == ("S1",)
    assert "simulated" in project.results.notes[0].text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"students": 0}, "students is 0"),
        ({"students": 10**9}, "limit is 500,000"),
        ({"skills": 201}, "limit is 200"),
        ({"correlation": -0.5}, "correlation is -0.5"),
        ({"blanks": float("nan")}, "blanks is nan"),
        ({"removed": ("01",)}, '"01"'),
        ({"skills": 1, "removed": ("0", "1")}, "No simulated student is left"),
    ],
)
def test_an_impossible_design_is_refused_with_its_value(change, message):
    with pytest.raises(InputError, match=message):
        simulate(replace(Design(), **change), 1)


def test_gradual_items_are_answered_at_the_rate_that_integration_gives():
    items = GradualItems(np.array([0.5, -1.0]), np.array([1.2, 2.0]), np.array([0.25, 0.0]))
    q, points = np.array([[True, False], [True, True]]), np.array([1, 3])
    made = simulate(Design(MANY, q=q, model="gradual", gradual_items=items, points=points), 3)
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    # The mean of two strengths that correlate at 0.8 has a variance of 0.9.
    for item, spread in enumerate([1, np.sqrt(0.9)]):
        curve = 1 / (1 + np.exp(-items.intercepts[item] - items.slopes[item] * spread * nodes))
        floor = items.floors[item]
        assert_rate(made.shares[:, item], floor + (1 - floor) * weights @ curve / weights.sum())
    assert set(np.unique(made.shares[:, 1] * 3).round(9)) == {0, 1, 2, 3}
    assert made.project().results.maxima.tolist() == [1, 3]


@pytest.mark.parametrize("mark", [0.5, 0.8])
def test_a_gradual_student_has_a_skill_from_the_strength_that_reaches_the_mark(mark):
    items = GradualItems(np.zeros(1), np.full(1, 2.0), np.zeros(1))
    design = Design(MANY, q=np.ones((1, 1), bool), model="gradual", gradual_items=items, pass_mark=mark)
    assert_rate(simulate(design, 4).profiles, 1 - NormalDist().cdf(np.log(mark / (1 - mark)) / 2))
