"""Which profiles a test can tell apart, and where each one's centre starts."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, row_blocks

MOST_SKILLS_TO_COUNT = 20


def starting_centres(profiles: Bools, q: Bools) -> Floats:
    """(profiles, skills): the share of each skill's items that the profile can answer."""
    needs = q.astype(np.float32)
    centres = np.empty(profiles.shape)
    for rows in row_blocks(len(profiles), len(q)):
        can_answer = ~profiles[rows] @ needs.T == 0
        centres[rows] = can_answer @ needs
    centres /= np.maximum(q.sum(axis=0), 1)
    return centres


def distinct_profiles(q: Bools) -> Bools:
    """Every profile that the test tells apart, in the order that wins ties. For few skills only."""
    skills = q.shape[1]
    weights = 1 << np.arange(skills)
    # A profile stands for its centre if each of its skills helps to answer an item, which is to say
    # that it is a union of items' skills.
    is_union = np.zeros(1 << skills, bool)
    is_union[0] = True
    for item in sorted(set((q @ weights).tolist())):
        if not is_union[item]:
            is_union[np.flatnonzero(is_union) | item] = True
    numbers = np.flatnonzero(is_union)
    numbers = numbers[np.argsort(np.bitwise_count(numbers), kind="stable")]
    return numbers[:, None] & weights > 0


def count_distinct_profiles(q: Bools) -> int | None:
    """How many profiles the test tells apart, or None where counting would take too long."""
    count = 1
    for skills in independent_skill_sets(q):
        part = q[:, skills]
        if part[part.sum(axis=1) == 1].any(axis=0).all():
            count *= 2 ** len(skills)
        elif len(skills) <= MOST_SKILLS_TO_COUNT:
            count *= len(distinct_profiles(part))
        else:
            return None
    return count


def independent_skill_sets(q: Bools) -> list[Ints]:
    """The skills, in sets that share no item with one another. A skill with no item is a set of one."""
    needs = q.astype(np.float32)
    linked = (needs.T @ needs > 0) | np.eye(q.shape[1], dtype=bool)
    while ((wider := linked.astype(np.float32) @ linked > 0) != linked).any():
        linked = wider
    first_skill = linked.argmax(axis=1)
    return [np.flatnonzero(first_skill == first) for first in sorted(set(first_skill.tolist()))]
