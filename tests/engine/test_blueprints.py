"""Results read together with a skill map that also gives each item's key and points."""

from dataclasses import replace

import numpy as np
import pytest

from engine.common.progress import silent
from engine.model.project import Project
from engine.pipeline.build import build, inputs_of
from engine.pipeline.open_results import open_files
from engine.reading.skill_maps.open_map import read_skill_maps
from tests.reading_samples import write

RIGHT = np.random.default_rng(1).integers(0, 2, (30, 3))
KEYS = {"letters": "BDA", "numbers": ["12", "1", "3"], "true or false": "BFA"}


def grid(right, wrong):
    rows = [f"S{n},{','.join(np.where(row, right, wrong))}" for n, row in enumerate(RIGHT)]
    return "|".join(["Name,Q1,Q2,Q3", *rows])


def blueprint(folder, keys):
    rows = (f"Q{n + 1},Add,{key},{n + 2}" for n, key in enumerate(keys))
    return write(folder, "|".join(["Item,Skill,Key,Points", *rows]), "blueprint.csv")


LOG = "|".join(["Student,Question,Correct", *(f"S{n},Q{j + 1},{x}" for (n, j), x in np.ndenumerate(RIGHT))])
MARKED = [
    grid("✓", "✗"),
    grid("Correct", "Incorrect"),
    grid("TRUE", "FALSE"),
    grid("1", "0"),
    grid(list("234"), "0"),
    LOG,
]


@pytest.mark.parametrize("keys", KEYS.values(), ids=KEYS)
@pytest.mark.parametrize("text", MARKED, ids=["ticks", "words", "truths", "ones", "points", "log"])
def test_marked_results_keep_their_marks_in_either_order_of_opening(tmp_path, text, keys):
    results, skills = write(tmp_path, text), blueprint(tmp_path, keys)
    map_first = open_files([results], Project(), skills, answers=["1 means full marks"])
    bare = open_files([results], Project())
    inputs = inputs_of(bare).with_map(read_skill_maps(skills)[0], silent)
    map_last = build(replace(inputs, answers=("1 means full marks",)), bare)
    assert map_first.results.shares.tolist() == map_last.results.shares.tolist() == RIGHT.tolist()


@pytest.mark.parametrize(("keys", "wrong"), [(KEYS["letters"], "C"), (KEYS["numbers"], "7")])
def test_an_answer_that_matches_the_key_earns_all_of_the_items_points(tmp_path, keys, wrong):
    project = open_files([write(tmp_path, grid(list(keys), wrong))], Project(), blueprint(tmp_path, keys))
    assert project.results.shares.tolist() == RIGHT.tolist()
