"""What may be wrong with a Q-matrix, or with the items behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.progress import Progress, portion, silent
from engine.common.words import listed
from engine.methods.centres import count_distinct_profiles
from engine.model.project import Project
from engine.model.qmatrix import QMatrix

ENOUGH_ITEMS = 3
FEWEST_STUDENTS = 10  # to judge an item's key by
WRONG_WAY_CORRELATION = -0.05  # with the rest of the test
CHANCE_ALARMS = 4  # items flagged on average if every answer were a toss of a coin


@dataclass(frozen=True)
class Finding:
    label: str  # two or three words, to stand beside the cause
    message: str
    items: tuple[int, ...] = ()
    skills: tuple[int, ...] = ()
    is_serious: bool = True  # False for a limit of the test, as against a likely mistake


def check_q(project: Project, progress: Progress = silent) -> tuple[Finding, ...]:
    """Likely mistakes first. Items that are left out are not checked."""
    results, q = project.results, project.q
    if results is None or q is None:
        return ()
    is_used = np.array([item not in q.left_out for item in q.items], bool)
    answers, correlations = item_rest_correlations(results.shares, is_used, portion(progress, 0, 0.9))
    progress(0.9, "Checking the Q-matrix")
    # An item that nobody answered says nothing about its skills.
    ticks = q.used_ticks & (answers > 0)[:, None]
    findings = [
        *without_skills(q, is_used),
        *unanswered(q, is_used & (answers == 0)),
        *wrong_keys(q, is_used, answers, correlations),
        *short_of_items(q, ticks),
        *inseparable(q, ticks),
    ]
    return tuple(sorted(findings, key=lambda finding: not finding.is_serious))


def places(chosen: Bools) -> tuple[int, ...]:
    return tuple(np.flatnonzero(chosen).tolist())


def name_item(item: str) -> str:
    """An item that is only a number is called "Item 12" in a sentence."""
    return f"Item {item}" if item[:1].isdigit() and len(item) < 8 else item


def items_in_words(q: QMatrix, items: Sequence[int]) -> str:
    return listed([name_item(q.items[item]) for item in items])


def skills_in_words(q: QMatrix, skills: Sequence[int]) -> str:
    return listed([f"“{q.skills[skill]}”" for skill in skills], 6)


def without_skills(q: QMatrix, is_used: Bools) -> Iterator[Finding]:
    if items := places(is_used & ~q.ticks.any(axis=1)):
        message = f"No skill is ticked for {items_in_words(q, items)}. An item with no skill takes no part."
        yield Finding("No skill", message, items)


def unanswered(q: QMatrix, is_unanswered: Bools) -> Iterator[Finding]:
    if items := places(is_unanswered):
        yield Finding("No answers", f"Nobody answered {items_in_words(q, items)}.", items)


def wrong_keys(q: QMatrix, is_used: Bools, answers: Ints, correlations: Floats) -> Iterator[Finding]:
    # The more items, the further the unluckiest of them strays by chance.
    standard_errors = NormalDist().inv_cdf(min(CHANCE_ALARMS / len(answers), 0.15))
    limit = np.minimum(WRONG_WAY_CORRELATION, standard_errors / np.sqrt(np.maximum(answers, 1)))
    if items := places(is_used & (answers >= FEWEST_STUDENTS) & (correlations < limit)):
        message = (
            f"Strong students do worse than weak ones on {items_in_words(q, items)}. "
            "Check the answer key, and leave out an item that is at fault."
        )
        yield Finding("Wrong key?", message, items)


def item_rest_correlations(shares: Floats, is_used: Bools, progress: Progress) -> tuple[Ints, Floats]:
    """For each item: its answers, and their correlation with the same students' mean on other items."""
    students, items = shares.shape
    answers, earned = np.zeros(items, np.int64), np.zeros(items)
    for rows in row_blocks(students, items):
        progress(0.2 * rows.start / students, "Checking the items")
        answers += (~np.isnan(shares[rows])).sum(axis=0)
        earned += np.nansum(shares[rows], axis=0)
    # Measured from each item's mean, so that an easy booklet does not make a student look strong.
    means = earned / np.maximum(answers, 1)

    sums = np.zeros((6, items))
    for rows in row_blocks(students, items):
        progress(0.2 + 0.8 * rows.start / students, "Checking the items")
        known = ~np.isnan(shares[rows]) & is_used
        others = known.sum(axis=1, keepdims=True) - 1
        known &= others > 0
        own = np.where(known, shares[rows] - means, 0)
        rest = known * (own.sum(axis=1, keepdims=True) - own) / np.maximum(others, 1)
        sums += [term.sum(axis=0) for term in (known, own, rest, own * own, rest * rest, own * rest)]
    own, rest, own_squared, rest_squared, product = sums[1:] / np.maximum(sums[0], 1)
    spread = (own_squared - own**2) * (rest_squared - rest**2)
    return answers, np.where(spread > 1e-12, (product - own * rest) / np.sqrt(np.maximum(spread, 1e-12)), 0)


def short_of_items(q: QMatrix, ticks: Bools) -> Iterator[Finding]:
    counts = ticks.sum(axis=0)
    if skills := places(counts == 0):
        message = f"No answered item tests {skills_in_words(q, skills)}. Tick its items, or drop the skill."
        yield Finding("No items", message, skills=skills)
    # Where each column is a skill, the one "item" is a whole strand's score.
    if skills := places((counts > 0) & (counts < ENOUGH_ITEMS) & ~np.isin(q.skills, q.items)):
        message = (
            f"Fewer than {ENOUGH_ITEMS} items test {skills_in_words(q, skills)}, so one slip or lucky guess "
            "can change a student's level. Merging related skills helps."
        )
        yield Finding("Few items", message, skills=skills, is_serious=False)


def inseparable(q: QMatrix, ticks: Bools) -> Iterator[Finding]:
    """A skill shows only on items whose other skills the student has."""
    weights = ticks.astype(np.float32)
    is_tested = ticks.sum(axis=0) > 0
    # [a, b]: every item that needs a also needs b.
    implies = (weights.T @ weights == weights.sum(axis=0)[:, None]) & is_tested[:, None]
    same = implies & implies.T
    for twins in dict.fromkeys(places(row) for row in same if row.sum() > 1):
        message = (
            f"The test cannot tell {skills_in_words(q, twins)} apart, because they have exactly the same "
            "items. Merge them, or tick an item that needs only one."
        )
        yield Finding("Same items", message, skills=twins)

    leans_on = implies & ~same
    for base in sorted(places(leans_on.any(axis=0)), key=lambda skill: -leans_on[:, skill].sum()):
        hidden = places(leans_on[:, base])
        message = (
            f"For a student who lacks {skills_in_words(q, [base])}, the test cannot show "
            f"{skills_in_words(q, hidden)}: {'its' if len(hidden) == 1 else 'their'} items need that too."
        )
        yield Finding("Not separate", message, skills=hidden, is_serious=False)

    never_alone = is_tested & ~ticks[ticks.sum(axis=1) == 1].any(axis=0)
    if skills := places(never_alone & (implies.sum(axis=1) == 1)):
        message = (
            f"No item tests {skills_in_words(q, skills)} alone, so for students who lack several skills "
            "the test cannot always tell which."
        )
        yield Finding("Never alone", message, skills=skills, is_serious=False)
    if never_alone.any() and (count := count_distinct_profiles(ticks[:, is_tested])):
        possible = 2 ** int(is_tested.sum())
        if possible < 10**9:
            message = f"In all, this test can tell apart {count:,} of the {possible:,} patterns of skills."
            yield Finding("Limit of the test", message, is_serious=False)
