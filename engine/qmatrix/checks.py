"""What may be wrong with a Q-matrix, or with the items behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools
from engine.common.progress import Progress, portion, silent
from engine.common.words import listed
from engine.methods.centres import count_distinct_profiles
from engine.model.project import Project
from engine.model.qmatrix import QMatrix
from engine.qmatrix.item_statistics import item_statistics
from engine.qmatrix.wrong_keys import SuspectKey, suspect_keys

ENOUGH_ITEMS = 3


@dataclass(frozen=True)
class Finding:
    label: str  # two or three words, to stand beside the cause
    message: str
    items: tuple[int, ...] = ()
    skills: tuple[int, ...] = ()
    is_serious: bool = True  # False for a limit of the test, as against a likely mistake
    suspect: SuspectKey | None = None


def check_q(project: Project, progress: Progress = silent) -> tuple[Finding, ...]:
    """Likely mistakes first. Items that are left out are not checked."""
    results, q = project.results, project.q
    if results is None or q is None:
        return ()
    statistics = item_statistics(results, q, None, portion(progress, 0, 0.9))
    is_used, answers = statistics.is_used, statistics.scored
    progress(0.9, "Checking the Q-matrix")
    # An item that nobody answered says nothing about its skills.
    ticks = q.used_ticks & (answers > 0)[:, None]
    findings = [
        *without_skills(q, is_used),
        *unanswered(q, is_used & (answers == 0)),
        *wrong_keys(q, suspect_keys(statistics)),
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


def wrong_keys(q: QMatrix, suspects: Sequence[SuspectKey]) -> Iterator[Finding]:
    for suspect in suspects:
        if suspect.answer:
            message = f"{items_in_words(q, [suspect.item])}: {suspect.in_words}"
            yield Finding("Wrong key?", message, (suspect.item,), suspect=suspect)
    if items := tuple(suspect.item for suspect in suspects if not suspect.answer):
        message = (
            f"Strong students do worse than weak ones on {items_in_words(q, items)}. "
            "Check the answer key, and leave out an item that is at fault."
        )
        yield Finding("Wrong key?", message, items)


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
