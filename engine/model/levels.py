"""The levels that a student can have on a skill."""

from enum import IntEnum

from engine.common.arrays import Bools, Ints

NEAR_THE_LINE = (0.3, 0.7)
ROUNDING = 1e-9


class Level(IntEnum):
    NOT_YET = 0
    PARTLY = 1
    MASTERED = 2
    UNCLEAR = 3
    NO_EVIDENCE = 4


LEVEL_WORDS = ("not yet", "partly", "mastered", "unclear", "no evidence")


def is_needed(levels: Ints) -> Bools:
    return levels <= int(Level.PARTLY)  # NumPy would widen every level to compare it with an enum
