"""Baselines that are told which profiles occur, or how many, as only a simulation can tell them."""

from engine.common.arrays import Bools, Ints
from engine.common.progress import Progress
from engine.methods.baselines import from_centres, from_random_students
from engine.methods.centres import starting_centres
from engine.methods.subspace.within import linkage_labels
from engine.model.scores import Scores


def true_centres(scores: Scores, profiles: Bools, progress: Progress) -> Ints:
    return from_centres(
        scores.capability[scores.tested], starting_centres(profiles, scores.q, scores.points), progress
    )


def random_centres(scores: Scores, profiles: Bools, progress: Progress) -> Ints:
    return from_random_students(scores.capability[scores.tested], len(profiles), progress)


def linkage(scores: Scores, profiles: Bools, progress: Progress) -> Ints:
    return linkage_labels(scores.capability[scores.tested], len(profiles), progress)


TRUE_CENTRES = "k-means, told the true centres"
RANDOM_CENTRES = "k-means, told how many groups"
LINKAGE = "complete linkage, told how many groups"
TOLD_METHODS = {TRUE_CENTRES: true_centres, RANDOM_CENTRES: random_centres, LINKAGE: linkage}
