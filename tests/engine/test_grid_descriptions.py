"""Skills' descriptions in a grid of ticks, and in a saved Q-matrix."""

import numpy as np
import pytest

from engine.export.q_matrix import write_ticks
from engine.reading.skill_maps.open_map import read_skill_maps
from tests.reading_samples import write

ITEMS = ("Q1", "Q2", "Q3")
DESCRIBED = {"5.NF.1": "Add fractions", "5.OA.2": "Write expressions"}
TICKS = [[True, False], [False, True], [True, True]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Item,5.NF.1,5.OA.2|Description,Add fractions,Write expressions|Q1,x,|Q2,,x|Q3,x,x", DESCRIBED),
        ("Item,5.NF.1,5.OA.2|,Add fractions,Write expressions|Q1,x,|Q2,,x|Q3,x,x", DESCRIBED),
        ("5.NF.1,5.OA.2,Item|Add fractions,Write expressions,Description|x,,Q1|,x,Q2|x,x,Q3", DESCRIBED),
        ("Standard,Description,Q1,Q2,Q3|5.NF.1,Add fractions,x,,x|5.OA.2,Write expressions,,x,x", DESCRIBED),
        ("Item,5.NF.1,5.OA.2|Notes,Taught in May,Taught in June|Q1,x,|Q2,,x|Q3,x,x", {}),
    ],
)
def test_a_grid_gives_its_descriptions(tmp_path, text, expected):
    skill_map = read_skill_maps(write(tmp_path, text), items=ITEMS)[0]
    assert (skill_map.skills, skill_map.ticks.tolist()) == (tuple(DESCRIBED), TICKS)
    assert skill_map.descriptions == expected


@pytest.mark.parametrize("points", [{}, {"Q2": 4}])
@pytest.mark.parametrize("descriptions", [DESCRIBED, {"5.OA.2": 'Use "=", and brackets'}])
def test_saved_descriptions_read_back(tmp_path, points, descriptions):
    write_ticks(tmp_path / "q.csv", ITEMS, [*DESCRIBED], np.array(TICKS), points, descriptions=descriptions)
    (back,) = read_skill_maps(tmp_path / "q.csv", items=ITEMS)
    assert (back.items, back.ticks.tolist(), back.maxima) == (ITEMS, TICKS, points)
    assert back.descriptions == descriptions
