"""The methods that the papers compare theirs with. Only the Compare tab and studies offer them."""

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.errors import InputError
from engine.common.progress import Progress, portion
from engine.common.words import counted
from engine.methods import empty_kmeans
from engine.methods.centres import TIE, profiles_if_few, starting_centres
from engine.methods.lloyd import lloyd
from engine.methods.nearest import nearest_profiles
from engine.methods.subspace.marks import score_spacing, usual_marks
from engine.methods.subspace.points import distinct_points
from engine.methods.subspace.within import linkage_labels, mixture_labels
from engine.model.estimate import Estimate
from engine.model.scores import Scores

# Every round of ordinary k-means compares every student with every centre.
MOST_CENTRES = 4096
CACHE_CELLS = 1 << 16
TOO_MANY_CENTRES = f"It needs a centre for each pattern of skills, and can take only {MOST_CENTRES:,}."
CALLS_NOTE = "This method only forms groups. Each student's levels come from the nearest pattern of skills."


def from_corners(scores: Scores, progress: Progress) -> Estimate:
    return empty_kmeans.cluster(scores, progress, corners=True)


def on_sum_scores(scores: Scores, progress: Progress) -> Estimate:
    return empty_kmeans.cluster(scores, progress, sum_scores=True)


def complete_linkage(scores: Scores, progress: Progress) -> Estimate:
    labels = linkage_labels(points_of(scores), one_for_each_pattern(scores), portion(progress, 0, 0.8))
    return with_calls(labels, scores, progress)


def random_kmeans(scores: Scores, progress: Progress) -> Estimate:
    labels = from_random_students(points_of(scores), one_for_each_pattern(scores), portion(progress, 0, 0.8))
    return with_calls(labels, scores, progress)


def rescaled_kmeans(scores: Scores, progress: Progress) -> Estimate:
    q = scores.q[:, evidenced(scores)]
    profiles = profiles_if_few(q, MOST_CENTRES)
    if profiles is None:
        raise InputError(TOO_MANY_CENTRES)
    check_students(len(profiles), scores)
    labels = from_centres(
        points_of(scores), starting_centres(profiles, q, scores.points), portion(progress, 0, 0.8)
    )
    return with_calls(labels, scores, progress)


def mixture(scores: Scores, progress: Progress) -> Estimate:
    spacing = score_spacing(usual_marks(scores))[evidenced(scores)]
    step = portion(lambda share, _step: progress(share, "Fitting mixtures"), 0, 0.8)
    return with_calls(mixture_labels(points_of(scores), spacing, step), scores, progress)


def evidenced(scores: Scores) -> Bools:
    """(skills,): those on which some student has an answer."""
    return scores.answered.sum(axis=0) > 0


def points_of(scores: Scores) -> Floats:
    """(tested students, evidenced skills) capabilities."""
    return scores.capability[scores.tested][:, evidenced(scores)]


def with_calls(labels: Ints, scores: Scores, progress: Progress) -> Estimate:
    """`labels` are for the tested students."""
    everyone = np.zeros(len(scores.tested), np.intp)
    everyone[scores.tested] = labels
    return Estimate(None, everyone, nearest_profiles(scores, portion(progress, 0.8, 1)), notes=(CALLS_NOTE,))


def one_for_each_pattern(scores: Scores) -> int:
    count = 2 ** int(evidenced(scores).sum())
    check_students(count, scores)
    return count


def check_students(groups: int, scores: Scores) -> None:
    if groups > (students := int(scores.tested.sum())):
        patterns = f"{groups:,}" if groups < 10**9 else "billions of"
        raise InputError(
            f"It needs a group for each of the {patterns} patterns of skills, "
            f"and has only {counted(students, 'student')}."
        )


def from_random_students(points: Floats, clusters: int, progress: Progress) -> Ints:
    """One start, as in the papers, from random students whose scores differ."""
    if clusters > MOST_CENTRES:
        raise InputError(TOO_MANY_CENTRES)
    distinct, index = distinct_points(points)
    # Seeded by the scores: the same results always start alike, and other results start elsewhere.
    rng, students = np.random.default_rng(index.sum()), np.bincount(index)
    starts = rng.choice(len(distinct), min(clusters, len(distinct)), replace=False, p=students / len(index))
    # A centre needs a place on every skill, so where its student has no evidence it starts at the mean.
    centres = np.where(np.isnan(distinct[starts]), np.nanmean(distinct, axis=0), distinct[starts])
    return ordinary_kmeans(points, centres, progress, empty_is_failure=False)


def from_centres(points: Floats, centres: Floats, progress: Progress) -> Ints:
    return ordinary_kmeans(points, centres, progress, empty_is_failure=True)


def ordinary_kmeans(points: Floats, centres: Floats, progress: Progress, empty_is_failure: bool) -> Ints:
    distinct, index = distinct_points(points)
    # Sums taken in the order of the values come out the same whatever the order of the rows.
    in_order = np.sort(index)

    def assign(centres: Floats, done: float) -> Ints:
        labels = nearest(distinct, centres, portion(progress, done, done))
        if empty_is_failure and (empty := len(centres) - len(np.unique(labels))):
            raise InputError(
                f"No student is nearest to {empty:,} of its {len(centres):,} centres, "
                "and ordinary k-means cannot have an empty group."
            )
        return labels[in_order]

    return lloyd(distinct[in_order], centres, assign)[0][in_order.searchsorted(index)]


def nearest(points: Floats, centres: Floats, progress: Progress) -> Ints:
    """By squared distance on the skills with evidence. Of centres that tie, the first wins."""
    terms, labels = np.hstack([centres**2, -2 * centres]).T, np.empty(len(points), np.intp)
    for rows in row_blocks(len(points), len(centres), CACHE_CELLS):
        progress(rows.start / len(points), "Moving the centres")
        distances = np.hstack([~np.isnan(points[rows]), np.fmax(points[rows], 0)]) @ terms
        labels[rows] = (distances <= distances.min(axis=1, keepdims=True) + TIE).argmax(axis=1)
    return labels
