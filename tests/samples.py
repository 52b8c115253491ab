"""Small projects for tests, and the way to optional real data."""

from pathlib import Path

import numpy as np
import pytest

from engine.methods.scoring import score
from engine.model.project import Project
from engine.model.qmatrix import QMatrix
from engine.model.results import Results
from engine.model.roster import Roster

ROOT = Path(__file__).resolve().parent.parent


def outside_sample(*parts):
    """A file of the reference collection beside the checkout. The test skips where there is none."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"no reference file {'/'.join(parts)}")
    return path


def skill_names(count):
    return tuple(f"Skill {k + 1}" for k in range(count))


def scores_of(shares, q):
    q = np.asarray(q, bool)
    return score(np.asarray(shares, float), q, skill_names(q.shape[1]))


def project_of(shares, q, skills=None, ids=None, **columns):
    shares, q = np.asarray(shares, float), np.asarray(q, bool)
    items = tuple(f"Q{j + 1}" for j in range(len(q)))
    ids = tuple(ids or (f"S{i + 1:03}" for i in range(len(shares))))
    roster = Roster(ids, {header: tuple(cells) for header, cells in columns.items()})
    results = Results("results.csv", roster, items, shares, np.ones(len(items)), np.ones(len(items), bool))
    return Project.of(results=results, q=QMatrix(items, tuple(skills or skill_names(q.shape[1])), q))
