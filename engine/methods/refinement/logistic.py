"""Between chances and log odds."""

import numpy as np

from engine.common.arrays import Floats


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def logit(chance: Floats) -> Floats:
    return np.log(chance / (1 - chance))
