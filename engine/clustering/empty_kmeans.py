"""Empty k-means: one centre for each profile, and centres that nobody joins stay empty."""

import numpy as np

from engine.arrays import means_by_label
from engine.clustering.centres import distinct_profiles, starting_centres
from engine.clustering.nearest import nearest_listed
from engine.clustering.partition import Partition
from engine.levels import calls_from_profiles
from engine.progress import Progress
from engine.scores import Scores


def cluster(scores: Scores, progress: Progress, corners: bool = False, sum_scores: bool = False) -> Partition:
    q = np.diag(scores.q.any(axis=0)) if corners else scores.q
    scale = scores.q.sum(axis=0) if sum_scores else 1
    profiles = distinct_profiles(q)
    centres = starts = starting_centres(profiles, q) * scale
    points = scores.capability * scale
    labels = nearest_listed(points, centres)
    while True:
        progress(0, "Moving the centres")
        means = means_by_label(labels, points, len(centres))
        centres = np.where(np.isnan(means), centres, means)
        previous, labels = labels, nearest_listed(points, centres)
        if (previous == labels)[scores.tested].all():
            return Partition(labels, calls_from_profiles(profiles[labels]), start_centres=starts[labels])
