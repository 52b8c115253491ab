"""Data at the edges of what the window must cope with."""

import numpy as np

from tests.samples import project_of

ODD_NAMES = ["<b>bold</b> & <img src=x>", "שלום עולם", "long " * 60, "=1+1", "two\nlines", "a/b: c?"]


def awkward_projects():
    rng = np.random.default_rng(0)
    gappy = np.where(rng.random((30, 12)) < 0.7, np.nan, rng.integers(0, 3, (30, 12)) / 2)
    return {
        "one student": project_of([[1, 0, 1]], [[1, 0], [0, 1], [1, 1]]),
        "one item": project_of([[1], [0], [1]], [[1]]),
        "everyone identical": project_of(np.ones((25, 8)), np.tile(np.eye(2), (4, 1))),
        "a skill with no item": project_of(gappy, np.eye(12, 5) * [1, 1, 0, 1, 1]),
        "odd names": project_of(
            rng.integers(0, 2, (6, 18)),
            np.tile(np.eye(6), (3, 1)),
            ODD_NAMES,
            ODD_NAMES,
            Name=ODD_NAMES[::-1],
            Class=ODD_NAMES[:3] * 2,
        ),
    }
