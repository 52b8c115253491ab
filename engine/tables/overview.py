"""Figures that sum up a grouping for the people who read it."""

from itertools import compress

from engine.common.words import counted, listed
from engine.methods.centres import count_distinct_profiles
from engine.model.grouping import Grouping, Groups
from engine.model.levels import Level

SMALL_GROUP = 2
TOO_FEW_TO_FOLD = 5
MOST_GROUPS_TO_LEAD = 16
MOST_GROUPS_IN_SIGHT = 100


def groups_worth_listing(groups: Groups) -> int:
    """All of them or, when over half of the students are in groups of one or two, the larger ones."""
    small = groups.sizes <= SMALL_GROUP
    scattered = small.sum() > TOO_FEW_TO_FOLD and 2 * groups.sizes[small].sum() > groups.sizes.sum()
    return int((~small).sum()) if scattered else len(groups)


def are_many(groups: Groups) -> bool:
    """Too many to take in, so that the skills by need should come first."""
    return len(groups) > MOST_GROUPS_TO_LEAD or groups_worth_listing(groups) < len(groups)


def headline(grouping: Grouping) -> str:
    groups = grouping.groups
    found = f"{counted(int(groups.sizes.sum()), 'student')} in {counted(len(groups), 'profile group')}"
    if grouping.named and grouping.groups.names:
        return f"{found}, of {len(grouping.named.names):,} expected"
    tested = grouping.scores.q.any(axis=0)
    needs = grouping.scores.prerequisites.completed(grouping.scores.q) & tested
    # Only groups that started from a profile can be counted against the possible profiles.
    possible = None if grouping.start_centres is None else count_distinct_profiles(needs)
    if possible is None:
        return found
    many = f"{possible:,}" if possible < 10**12 else "over a trillion"
    return f"{found}, of {many} possible"


def low_score_note(grouping: Grouping) -> str:
    """Explains a ✓ beside a low score, where there is one."""
    groups = grouping.groups
    shown = slice(0, MOST_GROUPS_IN_SIGHT)
    if not ((groups.levels[shown] == Level.MASTERED) & (groups.means[shown] < 0.5)).any():
        return ""
    return "A mastered skill can have a low score, where its items are hard or also need a missing skill."


def scattered_note(groups: Groups) -> str:
    larger = groups_worth_listing(groups)
    if larger == len(groups):
        return ""
    return (
        f"{groups.sizes[larger:].sum():,} of {groups.sizes.sum():,} students are in a group of one or two. "
        "Start from the skills most needed, focus on a few of them, or make teaching groups."
    )


def trust_note(grouping: Grouping) -> str:
    doubtful = list(compress(grouping.skills, grouping.fit.too_few_items)) if grouping.fit else []
    if not doubtful:
        return ""
    named = (
        listed([f"“{skill}”" for skill in doubtful])
        if sum(map(len, doubtful)) < 80
        else counted(len(doubtful), "skill")
    )
    return f"The test has too few items to be sure of {named}. See Skills by need."
