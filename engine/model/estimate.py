"""What a method says of the students before any pass mark is applied, and how far to trust it."""

from dataclasses import dataclass

from engine.common.arrays import Bools, Floats, Ints
from engine.model.fitted import FittedModel, NamedCentres


@dataclass(frozen=True, eq=False)
class Estimate:
    """Every array has a row for every student. The rows of untested students are ignored."""

    model: FittedModel | None  # None from a baseline
    labels: Ints | None = None  # (students,): the method's groups; None where they follow from the calls
    profiles: Bools | None = None  # (students, skills): has the skill, where the method says yes or no
    chances: Floats | None = None  # (students, skills): of having the skill, by the all-or-nothing model
    expected: Floats | None = None  # (students, skills): the share to expect on questions like these
    spreads: Floats | None = None  # (students, skills): the gradual model's error in the log odds of that
    notes: tuple[str, ...] = ()  # plain sentences about this run
    # With expected profiles the groups come from these, whichever model gives the levels.
    named: NamedCentres | None = None
    nearest: Ints | None = None  # (students,): the profile that each has joined


@dataclass(frozen=True, eq=False)
class Fit:
    """What refinement learnt about the test."""

    slip: Floats  # (items,): the share lost by students with all of its skills; NaN if it took no part
    guess: Floats  # (items,): the share earned by the others, likewise
    expected_right: Floats  # (skills,): how often the skill's calls should be right, NaN with no evidence
    too_few_items: Bools  # (skills,): the test cannot judge the skill
