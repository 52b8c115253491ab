"""The prerequisites among the skills of one test, arranged for computing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.model.skill_graph import Graph, all_needed_first


@dataclass(frozen=True, eq=False)
class Prerequisites:
    """False when there are none. The methods take rows with a column for each skill."""

    # (skills, skills): the row's skill needs the column's first, however many steps away.
    needs: Bools = field(default_factory=lambda: np.zeros((0, 0), bool))

    @staticmethod
    def among(skills: Sequence[str], graph: Graph) -> "Prerequisites":
        """One that runs through a skill which is not among them still holds."""
        needed = all_needed_first(graph)
        needs = np.array([[first in needed.get(skill, ()) for first in skills] for skill in skills], bool)
        return Prerequisites(needs) if needs.any() else NO_PREREQUISITES

    def __bool__(self) -> bool:
        return bool(self.needs.size)

    def on(self, skills: Ints) -> "Prerequisites":
        """On these skills alone."""
        needs = self.needs[np.ix_(skills, skills)] if self else self.needs
        return Prerequisites(needs) if needs.any() else NO_PREREQUISITES

    @cached_property
    def weights(self) -> Floats:
        """`needs` as numbers, whose products are quick."""
        return self.needs.astype(np.float32)

    @cached_property
    def direct(self) -> Bools:
        """`needs` without what follows from the rest."""
        return self.needs & (self.weights @ self.weights == 0)

    def before(self, chosen: Bools) -> Bools:
        """The skills that some chosen skill needs."""
        return chosen @ self.weights > 0 if self else np.zeros_like(chosen)

    def after(self, chosen: Bools) -> Bools:
        """The skills that need some chosen skill."""
        return chosen @ self.weights.T > 0 if self else np.zeros_like(chosen)

    def completed(self, profiles: Bools) -> Bools:
        """With all that their skills need. A profile is allowed if that adds nothing."""
        return profiles | self.before(profiles) if self else profiles

    def changeable(self, profiles: Bools) -> Bools:
        """The skills that an allowed profile could gain or lose, one at a time, and still be allowed."""
        return ~(self.before(profiles) | self.after(~profiles))

    def ready(self, needed: Bools) -> Bools:
        """Of the skills that are needed, those that wait for none of the others."""
        return needed & ~self.after(needed)

    def in_teaching_order(self, skills: Iterable[int]) -> list[int]:
        """As they are given, except that each comes after those of them that it needs."""
        given = list(skills)
        if not self:
            return given
        # A skill needs more skills than any that it needs does.
        by_depth = np.array(given, np.intp)[np.argsort(self.needs[given].sum(axis=1), kind="stable")]
        with_needs = ((*by_depth[self.needs[skill, by_depth]].tolist(), skill) for skill in given)
        return list(dict.fromkeys(skill for run in with_needs for skill in run))


NO_PREREQUISITES = Prerequisites()
