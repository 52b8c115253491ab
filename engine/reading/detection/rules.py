"""Named rules give the rows or columns of a table their roles. Results and skill maps both use this."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from engine.reading.vocabulary import squashed


class Finding(NamedTuple):
    place: int  # a row or a column
    role: Any
    reason: str  # a sentence for the user, which names no student
    name: str = ""  # of the item, where that is not the whole heading
    maximum: float | None = None
    rival: "Finding | None" = None  # an equally strong rule's, which disagrees


Evidence = TypeVar("Evidence")
Findings = Iterable[Finding]
Tiers = Sequence[Sequence[Callable[[Evidence], Findings]]]
Found = dict[int, Finding]


def decide(evidence: Evidence, tiers: Tiers[Evidence], found: Found) -> Found:
    """Adds to `found`, strongest tier first. Rules see what earlier tiers found, but never undo it."""
    for rules in tiers:
        new: Found = {}
        for finding in (
            finding for rule in rules for finding in rule(evidence) if finding.place not in found
        ):
            if (first := new.setdefault(finding.place, finding)).role is not finding.role:
                new[finding.place] = first._replace(rival=finding)
        found |= new
    return found


def each(places: Iterable[int], role: object, reason: str) -> Findings:
    return (Finding(place, role, reason) for place in places)


def is_same_heading(cells: Sequence[str], headings: Sequence[str]) -> bool:
    """As when it is printed again on each page, give or take case, spaces and footnote marks."""
    return all(a == b or squashed(a) == squashed(b) != "" for a, b in zip(cells, headings, strict=True))
