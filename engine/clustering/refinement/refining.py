"""From the fitted model to each student's profile."""

from dataclasses import replace

import numpy as np

from engine.arrays import Bools, Floats, Ints, row_blocks
from engine.clustering.centres import starting_centres
from engine.clustering.partition import Fit, Partition, label_rows
from engine.clustering.refinement.fitting import fit
from engine.clustering.refinement.items import split_credit
from engine.levels import Level, calls_from_profiles
from engine.progress import Progress, portion
from engine.scores import Scores
from engine.words import counted


def refine(scores: Scores, published: Partition, progress: Progress) -> Partition:
    if scores.tested.sum() < 10 or scores.answered.max() < 2:
        return replace(published, notes=(*published.notes, "There are too few answers to refine the groups."))
    items, skills = scores.q.any(axis=1), scores.q.any(axis=0)
    shares = scores.shares[:, items]
    start = published.calls == Level.MASTERED
    mastery = (start[scores.tested].sum(axis=0) + 1) / (scores.tested.sum() + 2)
    model = fit(shares[scores.tested], scores.q[items][:, skills], mastery[skills], portion(progress, 0, 0.8))
    probabilities = np.full(start.shape, 0.5)
    for rows in model.blocks(len(shares)):
        probabilities[rows, skills] = model.inference.posterior(
            model.evidence(*split_credit(shares[rows])), model.curves
        ).skills
    probabilities = probabilities.clip(0, 1)
    profiles = probabilities > 0.5
    slip, guess = np.full((2, len(items)), np.nan)
    slip[items], guess[items] = model.items.slip, model.items.guess
    right = np.where(skills, np.maximum(probabilities, 1 - probabilities).mean(axis=0), np.nan)
    moved = int((profiles != start).any(axis=1)[scores.tested].sum())
    scores.memo["refinement"] = model
    return Partition(
        label_rows(profiles),
        calls_from_profiles(profiles),
        (*published.notes, f"Refinement moved {counted(moved, 'student')}."),
        probabilities,
        starting_centres(profiles, scores.q),
        fit=Fit(slip, guess, right, ~(right > 0.8), moved),
    )
