"""A saved model judges students with nothing fitted again."""

import numpy as np
import pytest

from engine.common.progress import silent
from engine.methods.catalogue import predict
from engine.methods.profile_groups import build_grouping
from engine.model.settings import MODELS, Settings, SubspaceSettings
from engine.study.simulation import Design, simulate
from tests.samples import grouping_of, scores_of

ONE_LINE = SubspaceSettings(depth=1, by_hand={"Skill 1": (0.5,)})
MAIN = {
    "published": Settings(refine=False),
    **{model: Settings(model=model) for model in MODELS},
    "subspace": Settings("subspace", subspace=ONE_LINE),
}


@pytest.mark.parametrize("method", MAIN)
@pytest.mark.parametrize("skills", [4, 22])
def test_the_same_students_get_the_same_calls_together_or_a_few_at_a_time(method, skills):
    made = simulate(Design(students=200, items=5 * skills, skills=skills, blanks=0.1), 1)
    fitted = grouping_of(scores_of(made.shares, made.q), MAIN[method])
    for rows in (np.arange(200), np.array([7, 150, 3])):
        scores = scores_of(made.shares[rows], made.q)
        again = build_grouping(predict(fitted.model, scores, silent), scores, fitted.pass_marks)
        assert np.array_equal(again.calls, fitted.calls[rows])
