import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.common.progress import silent
from engine.methods.centres import starting_centres
from engine.methods.levels import needs_checking
from engine.methods.refinement import answers, refine
from engine.methods.refinement.dina import model
from engine.methods.refinement.dina.propagation import Propagation
from engine.methods.refinement.suggestions import suggest
from engine.model.levels import Level
from engine.model.settings import Settings
from engine.study.simulation import Design, dina_chances, simulate
from tests.samples import grouping_of, outside_sample, scores_of

FIVE_ITEMS_A_SKILL = np.repeat(np.eye(4, dtype=bool), 5, axis=0)


def both(shares, q, model="all-or-nothing"):
    scores = scores_of(shares, q)
    return scores, grouping_of(scores, Settings(refine=False)), grouping_of(scores, Settings(model=model))


def refined(shares, q, model="all-or-nothing"):
    return grouping_of(scores_of(shares, q), Settings(model=model))


def profiles_of(partition):
    return partition.basis.profiles


def wrong_profiles(partition, made):
    return (profiles_of(partition) != made.profiles).any(axis=1).mean()


def miscalibration(chances, truth):
    tenths = (chances.ravel() * 9.999).astype(int)
    return np.abs(np.bincount(tenths, (chances - truth).ravel())).sum() / chances.size


def test_it_halves_the_errors_and_recovers_slips_and_guesses():
    made = simulate(Design(students=2000, items=40, skills=7), 1)
    _, published, result = both(made.shares, made.q)
    assert wrong_profiles(result, made) < 0.5 * wrong_profiles(published, made)
    assert result.fit.slip == pytest.approx(made.slip, abs=0.06)
    assert result.fit.guess == pytest.approx(made.guess, abs=0.04)

    centres = starting_centres(profiles_of(result), made.q).astype(result.start_centres.dtype)
    assert (result.start_centres[result.groups.labels] == centres).all()


@pytest.mark.parametrize(
    ("design", "repeats", "least_right"),
    [
        pytest.param(Design(students=20, items=24, skills=6), 40, 0.94, id="one class"),
        pytest.param(Design(students=1000, items=174, skills=9, blanks=0.86), 1, 0.9, id="booklets"),
        pytest.param(Design(students=1000, items=40, skills=7, model="nida"), 1, 0.94, id="another model"),
        pytest.param(Design(students=300, items=240, skills=40), 1, 0.98, id="40 skills"),
        pytest.param(Design(students=60, items=800, skills=200), 1, 0.95, id="200 skills"),
    ],
)
def test_probabilities_and_expected_rates_are_honest(design, repeats, least_right):
    chances, truth, right, expected = [], [], [], []
    for seed in range(repeats):
        made = simulate(design, seed)
        scores = scores_of(made.shares, made.q)
        result = grouping_of(scores, Settings(model="all-or-nothing"))
        chances.append(result.probabilities)
        truth.append(made.profiles)
        right.append((profiles_of(result) == made.profiles)[scores.answered > 0].mean())
        expected.append(result.fit.expected_right.mean())
    assert np.mean(right) >= least_right
    assert np.mean(expected) == pytest.approx(np.mean(right), abs=0.015)
    assert miscalibration(np.vstack(chances), np.vstack(truth)) < 0.015


def test_each_skill_gets_its_own_expected_rate_and_thin_skills_are_named():
    q = np.repeat(np.eye(5, dtype=bool), [8, 4, 2, 3, 0], axis=0)
    guess = np.repeat([0.1, 0.25, 0.1, 0.35], [8, 4, 2, 3])
    made = simulate(Design(students=4000, q=q, slip=np.full(17, 0.25), guess=guess), 1)
    result = refined(made.shares, q)
    right = (profiles_of(result) == made.profiles).mean(axis=0)
    assert result.fit.expected_right[:4] == pytest.approx(right[:4], abs=0.02)
    assert np.isnan(result.fit.expected_right[4])
    assert result.fit.too_few_items.tolist() == [False, False, True, True, True]


def test_an_item_marked_out_of_four_tells_as_much_as_four_answers():
    made = simulate(
        Design(students=1500, items=14, skills=5, slip=np.full(14, 0.3), guess=np.full(14, 0.3)), 1
    )
    marks = np.random.default_rng(1).binomial(4, dina_chances(made.profiles, made.q, made.slip, made.guess))
    result = refined(marks / 4, made.q)
    apart = refined((marks[..., None] > np.arange(4)).reshape(1500, -1), np.repeat(made.q, 4, axis=0))
    assert miscalibration(result.probabilities, made.profiles) < 0.02
    assert (profiles_of(result) == profiles_of(apart)).mean() > 0.95


@pytest.mark.parametrize(("students", "repeats"), [(20, 20), (2000, 1)])
def test_a_skill_that_all_have_or_all_lack_is_not_split(students, repeats):
    design = Design(students=students, q=FIVE_ITEMS_A_SKILL, mastery=(1 - 1e-9, 1e-9, 0.5, 0.5))
    sets = [simulate(design, seed) for seed in range(repeats)]
    mastery = np.vstack([profiles_of(refined(made.shares, made.q)) for made in sets]).mean(axis=0)
    assert mastery[0] > 0.98
    assert mastery[1] < 0.02


@pytest.mark.parametrize("students", [24, 400, 4000])
def test_easy_and_hard_skills_are_not_split_into_stronger_and_weaker_students(students):
    rng = np.random.default_rng(students)
    ease = FIVE_ITEMS_A_SKILL @ [3, 0.5, -0.5, -3] + rng.normal(size=(students, 1))
    scores, _, result = both(rng.logistic(size=ease.shape) < ease, FIVE_ITEMS_A_SKILL)
    assert profiles_of(result)[scores.capability[:, 0] >= 0.8, 0].mean() > 0.98
    assert profiles_of(result)[scores.capability[:, 3] <= 0.2, 3].mean() < 0.02
    assert (result.levels == Level.UNCLEAR).mean() < 0.1


def test_an_item_with_a_wrong_key_counts_for_nothing():
    made = simulate(Design(students=500, q=FIVE_ITEMS_A_SKILL), 1)
    shares = made.shares.copy()
    shares[:, 0] = 1 - shares[:, 0]
    result = refined(shares, made.q)
    assert 0.95 < result.fit.slip[0] + result.fit.guess[0] < 1
    assert (profiles_of(result) == profiles_of(refined(shares[:, 1:], made.q[1:]))).mean() > 0.99


@pytest.mark.parametrize(
    ("students", "q", "cause"),
    [(9, FIVE_ITEMS_A_SKILL, "at least 10 students"), (200, np.eye(4, dtype=bool), "only one score")],
)
def test_own_scores_decide_where_there_is_too_little(students, q, cause):
    scores, _, result = both(simulate(Design(students=students, q=q), 1).shares, q)
    assert ((result.levels == Level.MASTERED) == (scores.capability >= 0.7)).all()
    assert result.fit is None
    assert cause in result.notes[-1]
    assert suggest(scores, silent) == ()


def test_unused_items_skills_and_students_change_nothing():
    made = simulate(Design(students=100), 1)
    shares = np.pad(made.shares, ((0, 5), (0, 2)), constant_values=np.nan)
    shares[:, -1] = np.arange(105) % 2  # answered, but it has no skill
    q = np.pad(made.q, ((0, 2), (0, 2)))
    q[-2, [0, 3]] = True  # nobody answered it
    plain, padded = refined(made.shares, made.q), refined(shares, q)
    assert padded.probabilities[:100, :3] == pytest.approx(plain.probabilities, abs=1e-3)
    assert (padded.probabilities[:100, 3:] == 0.5).all()
    assert np.isnan(padded.fit.slip).tolist() == [False] * 24 + [True, True]


@pytest.mark.parametrize("share", [0, 1])
def test_identical_students_form_one_group(share):
    result = refined(np.full((30, 20), share), FIVE_ITEMS_A_SKILL)
    assert (profiles_of(result) == share).all()
    assert np.abs(result.probabilities - share).max() < 0.1


@pytest.mark.parametrize("skills", [3, 20])
def test_a_fit_on_a_sample_is_as_good_and_ignores_the_order_of_the_rows(skills, monkeypatch):
    made = simulate(Design(students=1500, items=5 * skills, skills=skills), 1)
    whole = refined(made.shares, made.q)
    monkeypatch.setattr(answers, "ENOUGH_ANSWERS_AN_ITEM", 500)
    order = np.random.default_rng(1).permutation(1500)
    result, shuffled = refined(made.shares, made.q), refined(made.shares[order], made.q)
    assert (shuffled.probabilities == result.probabilities[order]).all()
    assert (result.fit.slip != whole.fit.slip).any()
    assert (result.calls == whole.calls).mean() > 0.98


@st.composite
def small_tests(draw):
    students, items, skills = draw(st.integers(10, 30)), draw(st.integers(2, 10)), draw(st.integers(1, 5))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    values = draw(st.lists(st.sampled_from([0, 1, 0.25, 0.5, np.nan]), min_size=1, max_size=5))
    shares, q = rng.choice(values, (students, items)).astype(float), draw(arrays(bool, (items, skills)))
    shares[:10, :2] = np.nan_to_num(shares[:10, :2])
    q[:2, 0] = True
    q[0] |= q[1:].any(axis=0)
    return shares, q, rng.permutation(students)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("choice", "propagate"),
    [("all-or-nothing", False), ("all-or-nothing", True), ("gradual", False), ("auto", False)],
)
@given(case=small_tests())
def test_any_answers_give_sound_results_in_any_order(choice, propagate, case):
    shares, q, order = case
    with pytest.MonkeyPatch.context() as patch:
        if propagate:
            patch.setattr(model, "choose_inference", Propagation)
        scores, _, result = both(shares, q, choice)
        again, _, shuffled = both(shares[order], q, choice)
    assert (shuffled.groups.labels == result.groups.labels[order]).all()
    assert suggest(again, silent) == suggest(scores, silent)
    if result.fit:
        assert np.array_equal(shuffled.probabilities, result.probabilities[order], equal_nan=True)
        chances = result.probabilities[scores.tested]
        assert ((chances >= 0) & (chances <= 1)).all()
    if result.model_name == "all-or-nothing":
        profiles = profiles_of(result)[scores.tested]
        assert needs_checking(result.levels, result.probabilities)[scores.tested][
            profiles != (chances > 0.5)
        ].all()
        assert not (result.fit.slip + result.fit.guess >= 1).any()


def test_progress_only_rises():
    made = simulate(Design(students=50), 1)
    seen = []
    refine(scores_of(made.shares, made.q), "auto", (0.7,) * 3, lambda share, step: seen.append(share))
    assert seen == sorted(seen)
    assert 0 <= seen[0] < seen[-1] <= 1


@pytest.mark.parametrize(
    ("name", "suffix", "thin"),
    [("fraction-subtraction", "", 1), ("ecpe", "", 0), ("timss-2011", "-content", 0)],
)
def test_real_data_agrees_with_the_confident_calls_of_cdm(name, suffix, thin):
    q = pd.read_csv(outside_sample("data", name, f"qmatrix{suffix}.csv"), index_col=0)
    peer = pd.read_csv(outside_sample("data", name, f"cdm-mastery{suffix}.csv"))[q.columns].to_numpy()
    scores, _, result = both(pd.read_csv(outside_sample("data", name, "responses.csv"))[q.index], q)
    assert (profiles_of(result) == (peer > 0.5))[np.abs(peer - 0.5) > 0.3].mean() > 0.98
    assert result.fit.too_few_items.sum() == thin
    assert len(suggest(scores, silent)) <= 2
