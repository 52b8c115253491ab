"""What a method hands back, before groups are ranked and calls become levels."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.common.arrays import Bools, Floats, Ints
from engine.model.fitted import FittedModel


@dataclass(frozen=True, eq=False)
class Fit:
    """What refinement learnt about the test."""

    slip: Floats  # (items,), NaN for an item that took no part
    guess: Floats  # (items,), likewise
    expected_right: Floats  # (skills,): how often the skill's calls should be right, NaN with no evidence
    too_few_items: Bools  # (skills,): the test cannot judge the skill
    moved: int  # students whose profile differs from the one that empty k-means gave


@dataclass(frozen=True, eq=False)
class Partition:
    """Every array has a row for every student. The rows of untested students are ignored."""

    labels: Ints  # (students,): among groups of one size, the smaller label comes first
    calls: Ints  # (students, skills) of Level
    notes: tuple[str, ...] = ()  # plain sentences about this run
    probabilities: Floats | None = None  # (students, skills)
    start_centres: Floats | None = None  # (students, skills): where the student's group started
    cutpoints: Mapping[str, tuple[float, ...]] | None = None  # for the skills that were cut
    set_by_hand: Bools | None = None  # (skills,): cut where the user said
    fit: Fit | None = None
    model: FittedModel | None = None
