"""Which profiles a test can tell apart, and where each one's centre starts."""

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Bools, Floats, Ints, row_blocks

# Squared distances that differ by no more than this are equal.
TIE = 1e-9
# Up to this many profiles are listed. Past it, they are searched.
MOST_LISTED = 1 << 16
# Up to this many skills, a list of every profile still fits in memory.
FEW_SKILLS = 20
PARTS_OF_A_POINT = 600  # enough for hundredths, eighths and thirds


def starting_centres(profiles: Bools, q: Bools, points: Floats | None = None) -> Floats:
    """(profiles, skills): the share of each skill's points that the profile can earn."""
    needs = q.astype(np.float32)
    on_offer = needs if points is None else needs * whole_units(points)[:, None].astype(np.float32)
    centres = np.empty(profiles.shape)
    for rows in row_blocks(len(profiles), len(q)):
        can_answer = ~profiles[rows] @ needs.T == 0
        centres[rows] = can_answer @ on_offer
    centres /= np.maximum(on_offer.sum(axis=0), 1)
    return centres


def whole_units(points: Floats) -> Ints:
    """The smallest whole numbers in the ratio of the points. Their sums are exact, so ties stay ties."""
    parts = np.rint(np.clip(points * PARTS_OF_A_POINT, 1, 2**40)).astype(np.int64)
    return parts // max(np.gcd.reduce(parts), 1)


def distinct_profiles(q: Bools) -> Bools:
    """Every profile that the test tells apart, in the order that wins ties. For few skills only."""
    profiles = profiles_if_few(q, 1 << q.shape[1])
    assert profiles is not None
    return profiles


def profiles_if_few(q: Bools, most: int) -> Bools | None:
    """The distinct profiles in tie order, or None if there are more than `most`.

    A profile stands for its centre if each of its skills helps to answer an item, which is to say that it
    is a union of items' skills.
    """
    if 1 << int(has_own_item(q).sum()) > most:
        return None
    skills, items = q.shape[1], sorted(set(to_numbers(q)))
    profiles = (unions_by_table if skills <= FEW_SKILLS else unions_by_set)(items, skills, most)
    return (
        None
        if profiles is None
        else profiles[np.argsort(profiles.sum(axis=1, dtype=np.uint16), kind="stable")]
    )


def unions_by_table(items: list[int], skills: int, most: int) -> Bools | None:
    is_union = np.zeros(1 << skills, bool)
    is_union[0] = True
    for item in items:
        if not is_union[item]:
            is_union[np.flatnonzero(is_union) | item] = True
            if np.count_nonzero(is_union) > most:
                return None
    return unpacked(np.flatnonzero(is_union).astype("<u4")[:, None].view(np.uint8), skills)


def unions_by_set(items: list[int], skills: int, most: int) -> Bools | None:
    unions = {0}
    for item in items:
        if item not in unions:
            unions |= {union | item for union in unions}
            if len(unions) > most:
                return None
    return from_numbers(sorted(unions), skills)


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
    return unpacked(packed.reshape(len(numbers), size), skills)


def unpacked(packed: NDArray[np.uint8], skills: int) -> Bools:
    return np.unpackbits(packed, axis=1, count=skills, bitorder="little").view(bool)


def tie_ranks(profiles: Bools) -> Ints:
    """Each profile's place in the order that wins ties: fewer skills, then the smaller binary number."""
    packed = np.packbits(profiles, axis=1, bitorder="little")
    ranks = np.empty(len(profiles), np.intp)
    ranks[np.lexsort((*packed.T, np.bitwise_count(packed).sum(axis=1, dtype=np.uint16)))] = np.arange(
        len(ranks)
    )
    return ranks
