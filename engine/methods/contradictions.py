"""Where the answers contradict a prerequisite. Only raw answers are used, which no prerequisite has shaped.

If a skill needs another first, nobody is truly better at it than at that one. So at worst a student's right
answers fall on the two skills' items at random, which says how many would look reversed by chance.
"""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.progress import Progress, silent
from engine.common.words import counted
from engine.model.levels import ROUNDING
from engine.model.scores import Scores

STEP = "Checking the prerequisites"
STRONG, WEAK = 0.7, 0.5  # a student is reversed who reaches the one on a skill, and not the other on its need
# A contradiction takes all of these.
FEWEST_STUDENTS, LEAST_SHARE, TIMES_CHANCE, STANDARD_ERRORS = 3, 0.02, 1.5, 3.0
MOST_TRIALS = 8  # the right-or-wrong answers that one answer with partial credit can be worth


@dataclass(frozen=True, eq=False)
class LinkCheck:
    skill: str
    first: str  # what it is said to need
    checked: int  # students with answers that tell the two apart
    students: Ints  # those of them who are reversed
    shares: Floats  # (those students, 2): earned on the items compared, for the skill and for what it needs
    by_chance: float  # the most of these to expect if the prerequisite holds

    @property
    def is_contradicted(self) -> bool:
        beyond_chance = self.by_chance + STANDARD_ERRORS * np.sqrt(self.by_chance + 0.25)
        least = max(FEWEST_STUDENTS, LEAST_SHARE * self.checked, TIMES_CHANCE * self.by_chance, beyond_chance)
        return bool(len(self.students) >= least)

    def of_student(self, student: int) -> str:
        own, first = self.shares[np.searchsorted(self.students, student)]
        return f"{own:.0%}, but {first:.0%} on what it needs"

    @property
    def sentence(self) -> str:
        if not self.checked:
            return f"This test cannot check it: that takes items on “{self.skill}” without “{self.first}”."
        if not len(self.students):
            return "Nobody did well on the skill but poorly on what it needs."
        chance = (
            f"Chance explains about {self.by_chance:,.0f}." if self.is_contradicted else "That may be chance."
        )
        return (
            f"{len(self.students):,} of {counted(self.checked, 'student')} did well on the skill "
            f"but poorly on what it needs. {chance}"
        )


def check_links(scores: Scores, progress: Progress = silent) -> list[LinkCheck]:
    """A check for each direct prerequisite among the skills that have items."""
    tested = np.flatnonzero(scores.q.any(axis=0))
    prerequisites, checks = scores.prerequisites.on(tested), []
    if not prerequisites:
        return []
    links, weak = tested[np.argwhere(prerequisites.direct)], scores.capability < WEAK - ROUNDING
    for number, (skill, first) in enumerate(links.tolist()):
        progress(number / len(links), STEP)
        checks.append(check_link(scores, skill, first, weak))
    return checks


def contradiction_notes(scores: Scores, progress: Progress = silent) -> tuple[str, ...]:
    return tuple(
        f"The answers contradict “{check.skill}” needing “{check.first}” first. {check.sentence}"
        for check in check_links(scores, progress)
        if check.is_contradicted
    )


def check_link(scores: Scores, skill: int, first: int, weak: Bools) -> LinkCheck:
    q, is_third = scores.q, ~np.isin(np.arange(len(scores.skills)), (skill, first))
    right, trials = tally(scores, q[:, skill] & ~q[:, first], is_third, weak)
    # Whoever has the skill, and so is said to have both, should manage the items that need both.
    right_first, trials_first = tally(scores, q[:, first], is_third, weak)
    checked = np.flatnonzero((trials > 0) & (trials_first > 0))
    right, trials, right_first, trials_first = (
        a[checked] for a in (right, trials, right_first, trials_first)
    )
    found = is_reversed(right, trials, right_first, trials_first)
    shares = np.column_stack([right / trials, right_first / trials_first])[found]
    by_chance = expected_by_chance(right + right_first, trials, trials_first)
    return LinkCheck(
        scores.skills[skill], scores.skills[first], len(checked), checked[found], shares, by_chance
    )


def is_reversed(right: Ints, trials: Ints, right_first: Ints, trials_first: Ints) -> Bools:
    return (right >= STRONG * trials - ROUNDING) & (right_first < WEAK * trials_first)


def tally(scores: Scores, items: Bools, excusing: Bools, weak: Bools) -> tuple[Ints, Ints]:
    """Right answers and all answers, but for items that need an `excusing` skill where it is `weak`."""
    shares = scores.shares[:, items]
    known, earned = ~np.isnan(shares), np.fmax(shares, 0)
    worth = trials_in(earned, known)
    others = np.flatnonzero(excusing & scores.q[items].any(axis=0))
    known &= weak[:, others] @ scores.q[items][:, others].T.astype(np.float32) == 0
    return np.rint((earned * known) @ worth).astype(np.int64), (known @ worth).astype(np.int64)


def trials_in(earned: Floats, known: Bools) -> Floats:
    """(items,): partial credit varies less than right-or-wrong answers do, and so is worth several."""
    ones = np.ones(len(earned))
    answers = np.maximum(ones @ known, 1)
    mean, square = ones @ earned / answers, ones @ earned**2 / answers
    return np.clip(np.rint(mean * (1 - mean) / (square - mean**2 + ROUNDING)), 1, MOST_TRIALS)


def expected_by_chance(right: Ints, trials: Ints, trials_first: Ints) -> float:
    """The students reversed, if each one's `right` answers were dealt at random: a hypergeometric sum."""
    if not len(right):
        return 0.0
    size = int((trials + trials_first).max()) + 1
    kinds, counts = np.unique(
        np.ravel_multi_index((right, trials, trials_first), [size] * 3), return_counts=True
    )
    log_factorial = np.log(np.arange(size).clip(1)).cumsum()

    def log_ways(of: Ints, chosen: Ints) -> Floats:
        possible = chosen.clip(0, of)
        ways = log_factorial[of] - log_factorial[possible] - log_factorial[of - possible]
        return np.where(possible == chosen, ways, -np.inf)

    expected, dealt = 0.0, np.arange(size)
    for rows in row_blocks(len(kinds), size):
        total, own, first = np.unravel_index(kinds[rows, None], [size] * 3)
        chances = np.exp(log_ways(own, dealt) + log_ways(first, total - dealt) - log_ways(own + first, total))
        expected += counts[rows] @ (chances * is_reversed(dealt, own, total - dealt, first)).sum(axis=1)
    return float(expected)
