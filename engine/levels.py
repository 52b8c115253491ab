"""From a method's calls to levels that a teacher cannot refute by looking at the answers."""

from enum import IntEnum

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.scores import Scores

PLAINLY_LOW, PLAINLY_HIGH = 0.2, 0.8
NEAR_THE_LINE = (0.3, 0.7)
ROUNDING = 1e-9


class Level(IntEnum):
    NOT_YET = 0
    PARTLY = 1
    MASTERED = 2
    UNCLEAR = 3
    NO_EVIDENCE = 4


LEVEL_WORDS = ("not yet", "partly", "mastered", "unclear", "no evidence")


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


def is_needed(levels: Ints) -> Bools:
    return levels <= Level.PARTLY


def needs_checking(levels: Ints, probabilities: Floats | None) -> Bools:
    """Where the teacher should look for themselves: unclear, no evidence, or near the line."""
    doubtful = levels >= Level.UNCLEAR
    if probabilities is not None:
        doubtful |= (probabilities >= NEAR_THE_LINE[0]) & (probabilities <= NEAR_THE_LINE[1])
    return doubtful
