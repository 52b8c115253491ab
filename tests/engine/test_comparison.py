from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from engine.common.progress import Cancelled, silent
from engine.model.settings import Settings, SubspaceSettings, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.study.comparison import compare, current_variant
from engine.study.cross_table import MOST_GROUPS_SHOWN, cross_table
from engine.study.simulation import Design, simulate
from engine.study.variants import VARIANTS
from tests.samples import project_of

EVERY = list(VARIANTS.values())


def compared(project, variants=EVERY):
    return list(compare(project, variants, silent))[-1]


@pytest.fixture(scope="module")
def project():
    made = simulate(Design(150), 1)
    made.shares[7] = np.nan
    return made.project()


@pytest.fixture(scope="module")
def comparison(project):
    return compared(project)


def test_each_row_is_what_its_method_gives_alone(project, comparison):
    assert list(comparison.analyses) == EVERY
    for variant, analysis in comparison.analyses.items():
        alone = analyse(project.edited(settings=variant.applied_to(project.settings)))
        assert np.array_equal(analysis.grouping.groups.labels, alone.grouping.groups.labels)
        assert current_variant(alone.project) is variant


def test_agreement_leaves_out_the_untested(comparison):
    pair = VARIANTS["refined"], VARIANTS["corners"]
    one, other = (comparison.analyses[variant].grouping for variant in pair)
    agreement, tested = comparison.agreement[frozenset(pair)], np.arange(150) != 7
    expected = adjusted_rand_score(one.groups.labels[tested], other.groups.labels[tested])
    assert agreement.ari == pytest.approx(expected)
    assert agreement.share_of_levels == pytest.approx((one.levels == other.levels)[tested].mean())


def test_the_current_method_runs_first_and_rows_arrive_one_by_one(project):
    project = project.edited(settings=Settings("linkage"), teaching=TeachingPlan())
    steps = list(compare(project, [VARIANTS["published"]], silent))
    assert [[variant.key for variant in step.attempts] for step in steps] == [
        ["linkage"],
        ["linkage", "published"],
    ]


def test_only_the_rows_whose_inputs_changed_go_out_of_date(project, comparison):
    moved = project.edited(settings=Settings(subspace=SubspaceSettings(by_hand={"Skill 1": (0.5,)})))
    assert set(comparison.holding_for(moved).attempts) == {v for v in EVERY if v.method != "subspace"}
    assert not comparison.holding_for(project.edited(q=replace(project.q))).attempts
    assert comparison.to_adopt(VARIANTS["linkage"], moved).project.settings == replace(
        moved.settings, method="linkage"
    )


def test_cancelling_stops_the_comparison(project):
    def cancel_halfway(share, step):
        if share > 0.5:
            raise Cancelled

    seen = []
    with pytest.raises(Cancelled):
        seen.extend(compare(project, EVERY, cancel_halfway))
    assert 0 < len(seen) < len(EVERY)


@pytest.mark.parametrize(
    "awkward",
    [
        project_of([[1]], [[1]]),
        project_of(np.ones((40, 4)), [[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 0]]),
        project_of(np.random.default_rng(1).integers(0, 5, (30, 6)) / 4, np.tile(np.eye(2), (3, 1))),
        simulate(Design(30, 200, 200, single_share=1, blanks=0.8), 1).project(),
    ],
    ids=["one student", "all alike", "partial credit", "200 skills"],
)
def test_every_method_gives_groups_or_a_reason(awkward):
    attempts = compared(awkward).attempts.values()
    assert all(bool(tried.analysis) != bool(tried.problem) for tried in attempts)
    assert all(tried.analysis for tried in attempts if tried.variant.method in ("kmeans", "subspace"))


class Labelled(SimpleNamespace):
    def __len__(self):
        return self.labels.max() + 1


def test_the_cross_table_puts_agreement_on_the_diagonal():
    first, second = np.array([0, 0, 0, 1, 1, 2, -1]), np.array([1, 1, 2, 0, 0, 0, -1])
    cross = cross_table(Labelled(labels=first), Labelled(labels=second))
    assert cross.columns.groups.tolist() == [1, 0, 2]
    assert cross.counts().tolist() == [[2, 0, 1], [0, 2, 0], [0, 1, 0]]
    assert cross.students(1, 1).tolist() == [3, 4]
    assert cross.counts(np.array([2, 6])).tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 0]]


def test_thousands_of_groups_fold_into_one_row_and_column_and_lose_nobody():
    first = np.repeat(np.arange(5000), 2)
    cross = cross_table(Labelled(labels=first), Labelled(labels=4999 - first))
    assert np.array_equal(cross.counts(), np.diag([2] * MOST_GROUPS_SHOWN + [10_000 - 2 * MOST_GROUPS_SHOWN]))
    assert cross.rows.others == cross.columns.others == 5000 - MOST_GROUPS_SHOWN
