"""From a method's calls to levels that a teacher cannot refute by looking at the answers."""

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.model.levels import NEAR_THE_LINE, ROUNDING, Level
from engine.model.scores import Scores

PLAINLY_LOW, PLAINLY_HIGH = 0.2, 0.8


def calls_from_profiles(profiles: Bools) -> Ints:
    return np.where(profiles, np.int8(Level.MASTERED), np.int8(Level.NOT_YET))


def settle_levels(calls: Ints, scores: Scores, set_by_hand: Bools | None = None) -> Ints:
    """(students, skills) levels. Calls on the `set_by_hand` skills are the user's own, and stand."""
    shared = scores.q[scores.q.sum(axis=1) > 1].any(axis=0)
    low = np.where(shared, 0, PLAINLY_LOW) + ROUNDING
    high = np.where(shared, 1, PLAINLY_HIGH) - ROUNDING
    refuted = (calls == Level.MASTERED) & (scores.capability <= low)
    refuted |= (calls == Level.NOT_YET) & (scores.capability >= high)
    if set_by_hand is not None:
        refuted &= ~set_by_hand
    levels = calls.astype(np.int8)
    levels[refuted] = Level.UNCLEAR
    levels[scores.answered == 0] = Level.NO_EVIDENCE
    return levels


def needs_checking(levels: Ints, probabilities: Floats | None) -> Bools:
    """Where the teacher should look for themselves: unclear, no evidence, or near the line."""
    doubtful = levels >= Level.UNCLEAR
    if probabilities is not None:
        doubtful |= (probabilities >= NEAR_THE_LINE[0]) & (probabilities <= NEAR_THE_LINE[1])
    return doubtful
