"""How each item behaves: its slip and guess, and how much an answer to it tells."""

from dataclasses import dataclass, replace

import numpy as np

from engine.common.arrays import Bools, Floats, Ints

USUAL_RATE = 0.2  # of slips and of guesses, before any answer is seen
PRIOR_ANSWERS = 10  # each rate leans on the test's mean rate as if on this many answers
SMALLEST_GAP = 0.02  # having an item's skills never makes it harder
# Averaged over a skill's items. Past these, "has it" and "lacks it" would only mean stronger and
# weaker, and a skill that everyone has would be split in two.
LARGEST_MEAN_SLIP, LARGEST_MEAN_GUESS = 0.5, 0.65
LARGEST_WORTH = 8
DISCOUNT_ANSWERS = 3


@dataclass(frozen=True, eq=False)
class Items:
    slip: Floats  # (items,): the share of points lost by students with all of the item's skills
    guess: Floats  # (items,): the share earned by the others
    worth: Floats  # (items,): how many right-or-wrong answers one answer is worth; above 1 for partial credit

    def evidence(self, right: Floats, wrong: Floats) -> Floats:
        """(students, items): the log likelihood ratio for having the item's skills."""
        if_right = self.worth * np.log((1 - self.slip) / self.guess)
        if_wrong = self.worth * np.log(self.slip / (1 - self.guess))
        return right * if_right.astype(np.float32) + wrong * if_wrong.astype(np.float32)


def tally(right: Floats, wrong: Floats, able: Floats) -> Floats:
    """(5, items): credit earned and lost by the able, the same by everyone, and the partial credit."""
    pairs = ((right, able), (wrong, able), (right, wrong))
    able_right, able_wrong, partial = (np.einsum("ij,ij->j", *pair) for pair in pairs)
    return np.array([able_right, able_wrong, right.sum(axis=0), wrong.sum(axis=0), partial], float)


def starting_items(count: int) -> Items:
    return Items(np.full(count, USUAL_RATE), np.full(count, USUAL_RATE), np.ones(count))


def estimate_items(tallies: Floats, q: Bools) -> Items:
    able_right, able_wrong, right, wrong, partial = tallies
    able = able_right + able_wrong
    unable = np.maximum(right + wrong - able, 0)
    slip = capped(shrunk(able_wrong, able), q, LARGEST_MEAN_SLIP)
    guess = capped(shrunk(np.maximum(right - able_right, 0), unable), q, LARGEST_MEAN_GUESS)
    excess = np.maximum(slip + guess + SMALLEST_GAP - 1, 0) / (slip + guess)
    slip, guess = slip * (1 - excess), guess * (1 - excess)

    # Partial credit varies less than right-or-wrong answers with the same mean, by the sum of
    # share x (1 - share). The ratio of the two variances is the number of marks for a binomial score.
    variance = able * slip * (1 - slip) + unable * guess * (1 - guess) + 1
    marks = variance / np.maximum(variance - partial, variance / LARGEST_WORTH)
    return Items(slip, guess, marks)


def discounted(items: Items, answers: Ints) -> Items:
    """Rates from a few `answers` fit those very answers too well, so each answer must count for less."""
    return replace(items, worth=items.worth * answers / (answers + DISCOUNT_ANSWERS))


def shrunk(events: Floats, answers: Floats) -> Floats:
    """Each item's rate, drawn towards the mean rate of the items."""
    weights = 1 / (answers + PRIOR_ANSWERS)
    mean = (events @ weights + USUAL_RATE) / (answers @ weights + 1)
    return (events + PRIOR_ANSWERS * mean) * weights


def capped(rates: Floats, q: Bools, largest_mean: float) -> Floats:
    """The rates, scaled down where their mean over a skill's items is too large."""
    scale = np.minimum(1, largest_mean * q.sum(axis=0) / (rates @ q))
    return rates * np.where(q, scale, 1).min(axis=1)
