"""A saved model judges students with nothing fitted again."""

import numpy as np
import pytest

from engine.common.progress import silent
from engine.methods.catalogue import fit, predict
from engine.model.settings import Settings, SubspaceSettings
from engine.study.simulation import Design, simulate
from tests.samples import scores_of

ONE_LINE = SubspaceSettings(depth=1, by_hand={"Skill 1": (0.5,)})
MAIN = {
    "published": Settings(refine=False),
    "refined": Settings(),
    "subspace": Settings("subspace", subspace=ONE_LINE),
}


@pytest.mark.parametrize("method", MAIN)
@pytest.mark.parametrize("skills", [4, 22])
def test_the_same_students_get_the_same_calls_together_or_a_few_at_a_time(method, skills):
    made = simulate(Design(students=200, items=5 * skills, skills=skills, blanks=0.1), 1)
    fitted = fit(scores_of(made.shares, made.q), MAIN[method], silent)
    for rows in (np.arange(200), np.array([7, 150, 3])):
        again = predict(fitted.model, scores_of(made.shares[rows], made.q), silent)
        assert np.array_equal(again.calls, fitted.calls[rows])
