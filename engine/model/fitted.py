"""What a method learnt from a test: enough to judge further students, with nothing fitted again."""

from dataclasses import dataclass

from engine.common.arrays import Bools, Floats, Ints
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites


@dataclass(frozen=True, eq=False)
class CentresModel:
    """Empty k-means: the centres that moved. Every other profile's centre is where it started."""

    profiles: Bools  # (centres, skills that have an item)
    centres: Floats  # likewise
    prerequisites: Prerequisites = NO_PREREQUISITES  # among all skills


@dataclass(frozen=True, eq=False)
class NamedCentres:
    """Empty k-means from the expected profiles alone."""

    names: tuple[str, ...]
    profiles: Bools  # (profiles, skills)
    centres: Floats  # likewise: where each ended
    stand_ins: (
        Ints  # (profiles,): itself, or the one that serves for it where the test cannot tell them apart
    )


@dataclass(frozen=True, eq=False)
class DinaModel:
    """All-or-nothing refinement."""

    items: Ints  # those that had a skill and an answer
    slip: Floats  # (items,): the share of points lost by students with all of the item's skills
    guess: Floats  # (items,): the share earned by the others
    worth: Floats  # (items,): how many right-or-wrong answers one answer is worth
    intercepts: Floats  # (skills of those items,): the log odds of having the skill, at middling ability
    slopes: Floats  # likewise: how they rise with ability
    # Among those skills. The log odds above are for a student who has all that the skill needs first.
    prerequisites: Prerequisites = NO_PREREQUISITES


@dataclass(frozen=True, eq=False)
class GradualModel:
    """An item's expected share is floor + (1 - floor) x logistic(intercept + slope x strength)."""

    items: Ints  # those that had a skill and an answer
    intercepts: Floats  # (items,)
    slopes: Floats  # (items,)
    floors: Floats  # (items,): the share that guessing earns
    worth: Floats  # (items,): how many right-or-wrong answers one answer is worth
    doubt: Floats  # (items,): the variance of the error in the intercept
    own_variance: float  # of each skill's own part, where the general ability's is 1


@dataclass(frozen=True)
class OwnScoreModel:
    """The school's plain rule, which learns nothing: mastered at the pass mark or above."""


RefinedModel = GradualModel | DinaModel | OwnScoreModel


@dataclass(frozen=True, eq=False)
class BandsModel:
    """Subspace clustering."""

    cutpoints: tuple[tuple[float, ...], ...]  # for each skill; none where it is not cut
    by_hand: Bools  # (skills,): cut where the user said
    standings: tuple[tuple[float, ...], ...]  # for each skill, the mean share to expect in each band
    uncut: RefinedModel  # judges the other skills


FittedModel = CentresModel | NamedCentres | RefinedModel | BandsModel
