"""Suggestions as the user sees them: in words, and by name, so that they outlast other edits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING

from engine.model.project import Project
from engine.model.qmatrix import QMatrix
from engine.qmatrix.checks import name_item
from engine.qmatrix.edits import q_of

if TYPE_CHECKING:
    from engine.methods.refinement.suggestions import Suggestion


@dataclass(frozen=True)
class Offer:
    item: str
    ticked: frozenset[str]  # the item's skills when the suggestion was made
    suggested: frozenset[str]

    @property
    def changed(self) -> tuple[str, ...]:
        """The skill to add, then the one to drop. Either may be missing."""
        return (*self.suggested - self.ticked, *self.ticked - self.suggested)

    @property
    def sentence(self) -> str:
        if self.suggested > self.ticked:
            needs = "also needs “{}”"
        else:
            needs = "does not need “{}”" if self.suggested < self.ticked else "needs “{}” instead of “{}”"
        return f"{name_item(self.item)} behaves as if it {needs.format(*self.changed)}."

    def holds_for(self, q: QMatrix) -> bool:
        is_there = self.item in q.items and self.item not in q.left_out and self.suggested <= set(q.skills)
        return is_there and skills_of(q, q.items.index(self.item)) == self.ticked


def skills_of(q: QMatrix, item: int) -> frozenset[str]:
    return frozenset(compress(q.skills, q.ticks[item].tolist()))


def offers_from(suggestions: Iterable[Suggestion], q: QMatrix) -> tuple[Offer, ...]:
    return tuple(
        Offer(q.items[each.item], skills_of(q, each.item), frozenset(q.skills[k] for k in each.skills))
        for each in suggestions
    )


def accept_offer(project: Project, offer: Offer) -> Project:
    q = q_of(project)
    ticks = q.ticks.copy()
    ticks[q.items.index(offer.item)] = [skill in offer.suggested for skill in q.skills]
    return project.with_q(replace(q, ticks=ticks))
