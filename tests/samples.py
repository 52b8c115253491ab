"""Small projects for tests, and the way to optional real data."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.common.progress import silent
from engine.methods.catalogue import fit
from engine.methods.profile_groups import build_grouping
from engine.methods.scoring import score
from engine.model.prerequisites import Prerequisites
from engine.model.project import Project
from engine.model.qmatrix import QMatrix
from engine.model.results import Results
from engine.model.roster import Roster
from engine.model.settings import PASS_MARK, Settings
from engine.model.skill_graph import graph_of

ROOT = Path(__file__).resolve().parent.parent


def outside_sample(*parts):
    """A file of the reference collection beside the checkout. The test skips where there is none."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"no reference file {'/'.join(parts)}")
    return path


def skill_names(count):
    return tuple(f"Skill {k + 1}" for k in range(count))


def scores_of(shares, q, points=None):
    q = np.asarray(q, bool)
    return score(np.asarray(shares, float), q, skill_names(q.shape[1]), points=points)


def grouping_of(scores, settings=None, pass_mark=PASS_MARK):
    marks = (pass_mark,) * len(scores.skills)
    return build_grouping(fit(scores, settings or Settings(), marks, silent), scores, marks)


def with_pairs(scores, pairs):
    """Each pair is a skill, and one that it needs first."""
    graph = graph_of((scores.skills[skill], scores.skills[first]) for skill, first in pairs)
    return replace(scores, prerequisites=Prerequisites.among(scores.skills, graph))


def project_of(shares, q, skills=None, ids=None, **columns):
    shares, q = np.asarray(shares, float), np.asarray(q, bool)
    items = tuple(f"Q{j + 1}" for j in range(len(q)))
    ids = tuple(ids or (f"S{i + 1:03}" for i in range(len(shares))))
    roster = Roster(ids, {header: tuple(cells) for header, cells in columns.items()})
    results = Results("results.csv", roster, items, shares, np.ones(len(items)), np.ones(len(items), bool))
    return Project.of(results=results, q=QMatrix(items, tuple(skills or skill_names(q.shape[1])), q))


def students_keeping_to(pairs, students, skills, seed=0):
    """Answers, a Q-matrix with some shared items, and true profiles that keep to the pairs."""
    rng = np.random.default_rng(seed)
    needs = [*list(range(skills)) * 3, *(rng.choice(skills, 2, replace=False) for _ in range(skills))]
    q, truth = (
        np.array([np.isin(range(skills), need) for need in needs]),
        rng.random((students, skills)) < 0.75,
    )
    for skill, first in pairs:
        truth[:, skill] &= truth[:, first]
    can_answer = (truth[:, None] >= q).all(axis=2)
    return rng.random(can_answer.shape) < np.where(can_answer, 0.85, 0.12), q, truth
