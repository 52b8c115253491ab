"""The answers that refinement works on, in an order that owes nothing to the order of the rows."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.progress import Progress
from engine.model.scores import Scores

# More would hardly move an item's parameters, so larger sets are fitted on a sample.
ENOUGH_ANSWERS_AN_ITEM = 2500
# Shares become whole numbers on this scale, so that a row's fingerprint has no rounding in it.
RESOLUTION = np.float64(999_999_999_989)


@dataclass(frozen=True, eq=False)
class Answers:
    shares: Floats  # (students, items), all of them
    items: Ints  # those with a skill and an answer
    skills: Ints  # those that such an item needs
    q: Bools  # of those items and skills
    counts: Ints  # of the answers to each of those items
    patterns: Ints  # one student for each distinct row of answers
    pattern_of: Ints  # (students,)
    tested: Bools  # (students,)
    enough: int  # answers to the typical item in the sample

    @cached_property
    def sample(self) -> Ints:
        """The tested students to fit on."""
        tested = self.patterns[np.sort(self.pattern_of[self.tested])]
        size = ceil(len(tested) * min(1, self.enough / np.median(self.counts)))
        return tested[np.arange(size) * len(tested) // size]

    def of(self, students: Ints) -> Floats:
        """(students, items) shares, in single precision."""
        return self.shares[students].take(self.items, axis=1).astype(np.float32)

    def credit(self, students: Ints) -> tuple[Floats, Floats]:
        """(students, items) twice: the shares earned and lost, both 0 for an unknown answer."""
        shares = self.of(students)
        return np.fmax(shares, 0), np.fmax(1 - shares, 0)

    def for_everyone(self, by_pattern: NDArray, skills: int, unknown: float) -> NDArray:
        """(students, all skills) from (patterns, skills), with `unknown` for a skill that took no part."""
        full = np.full((len(by_pattern), skills), unknown, by_pattern.dtype)
        full[:, self.skills] = by_pattern
        full[~self.tested[self.patterns]] = np.nan if full.dtype.kind == "f" else 0
        return full[self.pattern_of]

    def points_shares(self, points: Floats) -> Floats:
        """(items, skills): each item's share of the skill's points."""
        on_offer = self.q * points[self.items, None]
        return (on_offer / on_offer.sum(axis=0)).astype(np.float32)


def gather_answers(scores: Scores, progress: Progress, items: Ints | None = None) -> Answers:
    """On the `items` that a model knows, or else on all that have a skill and an answer."""
    students, count = scores.shares.shape
    tagged = scores.q.any(axis=1)
    multipliers = scrambled(np.arange(1, count + 1, dtype=np.uint64)) * tagged
    fingerprints, answered = np.empty(students, np.uint64), np.zeros(count, int)
    for rows in row_blocks(students, count):
        progress(rows.start / students, "Sorting the answers")
        codes = np.fmax(scores.shares[rows] * RESOLUTION + 1, 0).astype(np.uint64)  # 0 where unknown
        fingerprints[rows] = codes @ multipliers
        answered += np.count_nonzero(codes, axis=0)
    _, patterns, pattern_of = np.unique(fingerprints, return_index=True, return_inverse=True)

    if items is None:
        items = np.flatnonzero(tagged & (answered > 0))
    skills = np.flatnonzero(scores.q[items].any(axis=0))
    q = scores.q[items][:, skills]
    return Answers(
        scores.shares,
        items,
        skills,
        q,
        answered[items],
        patterns,
        pattern_of,
        scores.tested,
        ENOUGH_ANSWERS_AN_ITEM,
    )


def scrambled(numbers: Ints) -> Ints:
    """Odd 64-bit numbers with no pattern among them, and the same in every version of NumPy."""
    for _ in range(3):
        numbers = numbers * np.uint64(0x9E3779B97F4A7C15)
        numbers ^= numbers >> np.uint64(32)
    return numbers | np.uint64(1)
