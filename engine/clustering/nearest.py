"""Each student's nearest starting centre."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, row_blocks
from engine.clustering.centres import distinct_profiles, starting_centres
from engine.progress import Progress
from engine.scores import Scores

TIE = 1e-9


def nearest_listed(points: Floats, centres: Floats) -> Ints:
    terms = np.hstack([centres**2, -2 * centres]).T
    rows = np.hstack([~np.isnan(points), np.nan_to_num(points)])
    labels = np.empty(len(rows), np.intp)
    for block in row_blocks(len(rows), len(centres)):
        distance = rows[block] @ terms
        labels[block] = (distance <= distance.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
    return labels


def nearest_profiles(scores: Scores, progress: Progress) -> Bools:
    """(students, skills): the profile of each student's nearest starting centre."""
    if "nearest" not in scores.memo:
        progress(0, "Finding each student's nearest profile")
        profiles = distinct_profiles(scores.q)
        scores.memo["nearest"] = profiles[
            nearest_listed(scores.capability, starting_centres(profiles, scores.q))
        ]
    return scores.memo["nearest"]
