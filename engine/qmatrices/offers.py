"""Suggestions as the user sees them: in words, and by name, so that they outlast other edits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING

from engine.project import Project
from engine.qmatrices.checks import name_item
from engine.qmatrices.edits import q_of
from engine.qmatrix import QMatrix

if TYPE_CHECKING:
    from engine.clustering.refinement.suggestions import Suggestion


@dataclass(frozen=True)
class Offer:
    item: str
    skill: str
    needed: frozenset[str]  # the item's skills when the suggestion was made

    @property
    def sentence(self) -> str:
        needs = "does not need" if self.skill in self.needed else "also needs" if self.needed else "needs"
        return f"{name_item(self.item)} behaves as if it {needs} “{self.skill}”."

    def holds_for(self, q: QMatrix) -> bool:
        is_there = self.item in q.items and self.item not in q.left_out and self.skill in q.skills
        return is_there and skills_of(q, q.items.index(self.item)) == self.needed


def skills_of(q: QMatrix, item: int) -> frozenset[str]:
    return frozenset(compress(q.skills, q.ticks[item].tolist()))


def offers_from(suggestions: Iterable[Suggestion], q: QMatrix) -> tuple[Offer, ...]:
    return tuple(Offer(q.items[s.item], q.skills[s.skill], skills_of(q, s.item)) for s in suggestions)


def accept_offer(project: Project, offer: Offer) -> Project:
    q = q_of(project)
    ticks = q.ticks.copy()
    ticks[q.items.index(offer.item), q.skills.index(offer.skill)] = offer.skill not in offer.needed
    return project.with_q(replace(q, ticks=ticks))
