"""Baselines that are told which profiles occur, or how many, as only a simulation can tell them."""

from engine.arrays import Bools, Ints
from engine.clustering.subspace.within import linkage_labels
from engine.progress import Progress
from engine.scores import Scores
from engine.study.baselines import from_profiles, from_random_students


def true_centres(scores: Scores, profiles: Bools, progress: Progress) -> Ints:
    return from_profiles(scores.capability[scores.tested], profiles, scores.q, progress)


def random_centres(scores: Scores, profiles: Bools, progress: Progress) -> Ints:
    return from_random_students(scores.capability[scores.tested], len(profiles), progress)


def linkage(scores: Scores, profiles: Bools, progress: Progress) -> Ints:
    return linkage_labels(scores.capability[scores.tested], len(profiles), progress)


TRUE_CENTRES = "k-means, told the true centres"
RANDOM_CENTRES = "k-means, told how many groups"
LINKAGE = "complete linkage, told how many groups"
TOLD_METHODS = {TRUE_CENTRES: true_centres, RANDOM_CENTRES: random_centres, LINKAGE: linkage}
