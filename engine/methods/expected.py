"""Empty k-means from a theory's profiles alone, to see which of them the students bear out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Ints, row_blocks
from engine.common.progress import Progress
from engine.common.words import counted, listed
from engine.methods.centres import TIE, starting_centres, tie_ranks, to_numbers
from engine.methods.empty_kmeans import during, run_rounds
from engine.methods.nearest.listed import Assignment, Tick
from engine.methods.nearest.space import Space
from engine.methods.nearest.start import Start
from engine.model.estimate import Estimate
from engine.model.expected import ExpectedProfile
from engine.model.fitted import CentresModel, NamedCentres
from engine.model.scores import Scores

# A student is far from a profile who scores this far from what it expects on a skill with this many answers.
FAR, FEWEST_ANSWERS = 0.7, 2


def cluster(scores: Scores, expected: Sequence[ExpectedProfile], progress: Progress) -> Estimate:
    names = tuple(profile.name for profile in expected)
    profiles = np.array([[skill in profile.skills for skill in scores.skills] for profile in expected])
    starts = starting_centres(profiles, scores.q, scores.points)
    # Of profiles that answer the same items, the one that wins ties stands for all.
    order = np.argsort(tie_ranks(profiles))
    _, first, kind = np.unique(starts[order], axis=0, return_index=True, return_inverse=True)
    model = NamedCentres(names, profiles, starts, order[first[kind.ravel()]][np.argsort(order)])

    space = Space(scores, during(progress, 0, 0))
    listed_ones, assignment = assign(model, space, during(progress, 0, 0.2))
    start = Start(assignment.profiles, True, assignment.labels, np.zeros(len(space.points), bool))
    ended = run_rounds(space, start, progress)
    assert isinstance(ended.model, CentresModel)
    row_of = dict(zip(to_numbers(assignment.profiles), listed_ones.tolist(), strict=True))
    moved, centres = np.array([row_of[n] for n in to_numbers(ended.model.profiles)], np.intp), starts.copy()
    centres[np.ix_(moved, space.skills)] = ended.model.centres
    estimate = predict(replace(model, centres=centres), scores, lambda _, step: progress(1, step))
    return replace(estimate, notes=(*ended.notes, *notes_on(estimate, scores)))


def predict(model: NamedCentres, scores: Scores, progress: Progress) -> Estimate:
    """Each student joins the nearest centre, and no centre moves."""
    space, nearest = Space(scores, during(progress, 0, 0)), np.zeros(len(scores.tested), np.intp)
    listed_ones, assignment = assign(model, space, during(progress, 0, 1))
    nearest[space.students] = listed_ones[assignment.labels]
    return Estimate(model, profiles=model.profiles[nearest], named=model, nearest=nearest)


def assign(model: NamedCentres, space: Space, tick: Tick) -> tuple[Ints, Assignment]:
    """The profiles that stand for themselves, and each student's nearest among those."""
    own = np.unique(model.stand_ins)
    cells, labels = np.ix_(own, space.skills), np.zeros(len(space.points), np.intp)
    assignment = Assignment(space.points, model.profiles[cells], model.centres[cells], labels, tick)
    assignment.compare_with_all(np.arange(len(labels)), tick)
    return own, assignment


def far_from_all(model: NamedCentres, scores: Scores) -> Bools:
    """(students,): judged by where the centres started, which is what the theory expects."""
    starts, far = starting_centres(model.profiles, scores.q, scores.points), scores.tested.copy()
    for rows in row_blocks(*scores.capability.shape):
        points = np.where(scores.answered[rows] >= FEWEST_ANSWERS, scores.capability[rows], np.nan)
        left = np.flatnonzero(far[rows])
        for start in starts:
            left = left[(np.abs(points[left] - start) >= FAR - TIE).any(axis=1)]
        far[rows] = np.isin(np.arange(len(points)), left)
    return far


def notes_on(estimate: Estimate, scores: Scores) -> list[str]:
    model, notes = estimate.named, []
    assert model is not None and estimate.nearest is not None

    def quoted(chosen: Bools) -> str:
        return listed([f"“{model.names[profile]}”" for profile in np.flatnonzero(chosen)])

    is_twin = model.stand_ins != np.arange(len(model.names))
    is_empty = np.bincount(estimate.nearest[scores.tested], minlength=len(is_twin)) == 0
    breaks = (scores.prerequisites.completed(model.profiles) != model.profiles).any(axis=1)
    if (is_empty & ~is_twin).any():
        notes.append(f"Expected, but stayed empty: {quoted(is_empty & ~is_twin)}.")
    if is_twin.any():
        notes.append(f"This test cannot tell {quoted(is_twin)} from another expected profile.")
    if breaks.any():
        notes.append(f"Used as listed, though against a prerequisite: {quoted(breaks)}.")
    if far := int(far_from_all(model, scores).sum()):
        notes.append(f"Far from every expected profile: {counted(far, 'student')}.")
    return notes
