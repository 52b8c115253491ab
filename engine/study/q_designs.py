"""Q-matrices to simulate from: the papers' two, and random ones."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

import numpy as np

from engine.common.arrays import Bools

MOST_SKILLS_AN_ITEM = 3


def q_from_lists(needs: Iterable[Sequence[int]], skills: int) -> Bools:
    """(items, skills) ticks from the numbers of each item's skills."""
    return np.array([np.isin(np.arange(skills), needed) for needed in needs])


def paper_q1() -> Bools:
    """Eight one-skill items for each of three skills."""
    return np.repeat(np.eye(3, dtype=bool), 8, axis=0)


def paper_q2() -> Bools:
    """Four items for each of three skills alone, three for each pair, and three for all."""
    together = q_from_lists([(0, 1), (0, 2), (1, 2), (0, 1, 2)], 3)
    return np.vstack([np.repeat(np.eye(3, dtype=bool), 4, axis=0), np.repeat(together, 3, axis=0)])


def random_q(
    rng: np.random.Generator, items: int, skills: int, single_share: float = 0.5, balanced: bool = True
) -> Bools:
    """A `single_share` of the items need one skill, and the rest two or three."""
    singles = items if skills == 1 else round(items * single_share)
    sizes = range(2, min(skills, MOST_SKILLS_AN_ITEM) + 1)
    needs = balanced_needs if balanced else unbalanced_needs
    return q_from_lists(needs(rng, skills, singles, items - singles, sizes), skills)


def balanced_needs(
    rng: np.random.Generator, skills: int, singles: int, others: int, sizes: range
) -> list[Sequence[int]]:
    """Every combination as many whole times as fit, and then the skills that are used least."""
    needs: list[Sequence[int]] = [(item % skills,) for item in range(singles)]
    rounds, spare = divmod(others, max(1, sum(comb(skills, size) for size in sizes)))
    for _ in range(rounds):
        needs += [needed for size in sizes for needed in combinations(range(skills), size)]
    uses = np.bincount(np.arange(singles) % skills, minlength=skills)
    for _ in range(spare):
        least_used = np.argsort(uses + rng.random(skills))[: rng.choice(sizes)]
        uses[least_used] += 1
        needs.append(least_used.tolist())
    return needs


def unbalanced_needs(
    rng: np.random.Generator, skills: int, singles: int, others: int, sizes: range
) -> list[Sequence[int]]:
    """The k-th skill is drawn 1/k as often as the first, so a late one may get no item."""
    weights = 1 / np.arange(1, skills + 1)
    counts = [1] * singles + [rng.choice(sizes) for _ in range(others)]
    return [rng.choice(skills, count, replace=False, p=weights / weights.sum()).tolist() for count in counts]
