"""Which profiles a test can tell apart, and where each one's centre starts."""

import numpy as np

from engine.arrays import Bools, Floats, Ints, row_blocks

# Squared distances that differ by no more than this are equal.
TIE = 1e-9
# Up to this many profiles are listed. Past it, they are searched.
MOST_LISTED = 1 << 16
WORK_PER_PROFILE = 16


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
    profiles = profiles_if_few(q, np.inf)
    assert profiles is not None
    return profiles


def profiles_if_few(q: Bools, most: float) -> Bools | None:
    """The distinct profiles in tie order, or None if there are more than `most` or listing them is slow."""
    if 1 << int(has_own_item(q).sum()) > most:
        return None
    # A profile stands for its centre if each of its skills helps to answer an item, which is to say
    # that it is a union of items' skills.
    unions, work = {0}, 0
    for item in sorted(set(to_numbers(q))):
        if item not in unions:
            work += len(unions)
            unions |= {union | item for union in unions}
        if len(unions) > most or work > WORK_PER_PROFILE * most:
            return None
    return from_numbers(sorted(sorted(unions), key=int.bit_count), q.shape[1])


def count_distinct_profiles(q: Bools) -> int | None:
    """How many profiles the test tells apart, or None where counting would take too long."""
    count = 1
    for skills in independent_skill_sets(q):
        if has_own_item(q[:, skills]).all():
            count *= 2 ** len(skills)
        elif (profiles := profiles_if_few(q[:, skills], MOST_LISTED)) is not None:
            count *= len(profiles)
        else:
            return None
    return count


def independent_skill_sets(q: Bools) -> list[Ints]:
    """The skills, in sets that share no item with one another. A skill with no item is a set of one."""
    needs = q.astype(np.float32)
    linked = (needs.T @ needs > 0) | np.eye(q.shape[1], dtype=bool)
    while ((wider := linked.astype(np.float32) @ linked > 0) != linked).any():
        linked = wider
    return [np.flatnonzero(row) for skill, row in enumerate(linked) if row.argmax() == skill]


def has_own_item(q: Bools) -> Bools:
    """(skills,): some item needs this skill and no other."""
    return q[q.sum(axis=1) == 1].any(axis=0)


def to_numbers(profiles: Bools) -> list[int]:
    """Each profile as a binary number, the first skill being the lowest bit."""
    packed = np.packbits(profiles, axis=1, bitorder="little")
    data, size = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[row * size : (row + 1) * size], "little") for row in range(len(packed))]


def from_numbers(numbers: list[int], skills: int) -> Bools:
    size = (skills + 7) // 8
    packed = np.frombuffer(b"".join([number.to_bytes(size, "little") for number in numbers]), np.uint8)
    return np.unpackbits(packed.reshape(len(numbers), size), axis=1, count=skills, bitorder="little").view(
        bool
    )


def tie_ranks(profiles: Bools) -> Ints:
    """Each profile's place in the order that wins ties: fewer skills, then the smaller binary number."""
    packed = np.packbits(profiles, axis=1, bitorder="little")
    ranks = np.empty(len(profiles), np.intp)
    ranks[np.lexsort((*packed.T, np.bitwise_count(packed).sum(axis=1, dtype=np.uint16)))] = np.arange(
        len(ranks)
    )
    return ranks
