"""The bands between a skill's cutpoints, and the places where a cutpoint can be put by hand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import ceil, floor

import numpy as np

from engine.common.errors import InputError
from engine.methods.subspace.histograms import Distribution
from engine.model.levels import ROUNDING, Level

Cutpoints = tuple[float, ...]
POINT = 0.01


@dataclass(frozen=True)
class Band:
    low: float  # the lowest score that belongs to it
    high: float | None  # the cutpoint above it, if any
    level: Level | None  # None where the skill is not cut
    students: int
    share: float  # of the students who have a score
    reachable: bool  # False if the test can give no score in it
    mean: float | None = None  # of its students' scores, if it has any


def band_levels(cutpoints: Cutpoints) -> list[Level]:
    return [Level.NOT_YET, *[Level.PARTLY] * (len(cutpoints) - 1), Level.MASTERED]


def levels_by_standing(standings: Sequence[float], pass_mark: float) -> list[Level]:
    """For bands that the scan found, so that the upper of two weak heaps is not "mastered"."""
    return [
        Level.MASTERED
        if standing >= pass_mark - ROUNDING
        else Level.PARTLY
        if band > 0 and standing >= pass_mark / 2
        else Level.NOT_YET
        for band, standing in enumerate(accumulate(standings, max))
    ]


def bands_between(distribution: Distribution, cutpoints: Cutpoints, named: Sequence[int] = ()) -> list[Band]:
    """`named` are a result's `band_levels` for these cutpoints. Without them, bands are named by place."""
    counts = distribution.counts_between(np.array(cutpoints)).tolist()
    levels = [*map(Level, named)] or band_levels(cutpoints) if cutpoints else [None]
    bands = []
    for low, high, level, count in zip((0, *cutpoints), (*cutpoints, None), levels, counts, strict=True):
        skipped = high is not None and steps_to_reach(distribution, low) == steps_to_reach(distribution, high)
        share = count / max(distribution.students, 1)
        reachable = not (distribution.in_marks and skipped)
        bands.append(Band(low, high, level, count, share, reachable, distribution.mean_between(low, high)))
    return bands


def steps_to_reach(distribution: Distribution, cutpoint: float) -> int:
    """The lowest possible score at or above a cutpoint, in steps."""
    return ceil((cutpoint - ROUNDING) * distribution.marks.steps)


def whole_percent(score: float) -> float:
    return min(max(round(score, 2), POINT), 1.0)


def snapped(distribution: Distribution, score: float) -> float:
    """The cutpoint for a line put at `score`: a whole percentage, or the next mark up."""
    if not distribution.in_marks:
        return whole_percent(score)
    steps = distribution.marks.steps
    mark = min(max(steps_to_reach(distribution, score), 1), steps)
    whole = floor(100 * mark / steps + ROUNDING) / 100
    return whole if steps_to_reach(distribution, whole) == mark else mark / steps


def nudged(distribution: Distribution, cutpoint: float, direction: int) -> float:
    """One mark, or else one point, up or down."""
    if not distribution.in_marks:
        return snapped(distribution, cutpoint + direction * POINT)
    mark = steps_to_reach(distribution, cutpoint) + direction
    steps = distribution.marks.steps
    return snapped(distribution, mark / steps) if 1 <= mark <= steps else cutpoint


def spare_cutpoint(distribution: Distribution, cutpoints: Cutpoints) -> float | None:
    """A place for one more: the middle of the widest band that can be split."""
    for low, high in sorted(pairwise((0, *cutpoints, 1)), key=lambda band: band[0] - band[1]):
        middle = snapped(distribution, (low + high) / 2)
        if not any(divide_alike(distribution, middle, cutpoint) for cutpoint in cutpoints):
            return middle
    return None


def divide_alike(distribution: Distribution, one: float, other: float) -> bool:
    """Whether no possible score lies between two cutpoints."""
    return one == other or (
        distribution.in_marks and steps_to_reach(distribution, one) == steps_to_reach(distribution, other)
    )


def read_cutpoints(text: str) -> Cutpoints:
    """Percentages as a person types them: '50, 80' or '50% and 80%'."""
    words = [word for word in re.split(r"[\s,;%/&]+|\band\b", text, flags=re.IGNORECASE) if word]
    if not words:
        raise InputError("Type one or more percentages, such as 50, 80.")
    for word in words:
        if not re.fullmatch(r"\d+(\.\d*)?", word) or not 1 <= float(word) <= 100:
            raise InputError(f'"{word}" is not a percentage from 1 to 100.')
    return tuple(sorted({round(float(word) / 100, 6) for word in words}))
