"""Before and after on one skill: for each student, and for any set of them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.history.people import UNKNOWN
from engine.history.track import Track
from engine.history.transitions import (
    LEAST_PRIOR,
    Rates,
    clipped,
    fit_rates,
    gain_range,
    least_movement,
    wilson_range,
)
from engine.model.levels import Level, is_needed

PROBABLE = 0.8
PROBABLE_Z = 1.28  # for bare scores, whose difference must pass nine in ten of those that chance gives
FEW_STUDENTS = 10  # who lacked the skill
WIDE_RANGE = 0.5


class Outcome(IntEnum):
    STILL_NEEDS = 0
    GAINED = 1
    KEPT = 2
    LOST = 3
    UNSURE = 4  # the level changed, or is unclear, but chance could explain it


OUTCOME_WORDS = ("still needs it", "gained it", "kept it", "lost it", "too close to say")


@dataclass(frozen=True)
class Summary:
    """Shares are NaN where there is nobody to take them of."""

    students: int
    score_before: float
    score_after: float
    mastered_before: float
    mastered_after: float
    lacked: int  # how many were not at mastered before
    gained: float  # the share of those who truly lacked it who now have it
    gained_range: tuple[float, float]
    outcomes: tuple[int, ...]  # a count for each Outcome

    @property
    def is_too_few(self) -> bool:
        return self.lacked < FEW_STUDENTS or self.gained_range[1] - self.gained_range[0] > WIDE_RANGE


@dataclass(frozen=True, eq=False)
class SkillChange:
    """Every array has an entry for each student who was tested on the skill again."""

    skill: str
    students: Ints  # their rows in the chosen assessment, ascending
    places: tuple[Ints, Ints]  # of the assessments before and after
    levels: tuple[Ints, Ints]
    scores: tuple[Floats, Floats]
    answered: tuple[Ints, Ints]
    before: Floats  # the probability of having had it; NaN where the method gives none
    alone: Floats  # of having it, by the later test alone
    ratios: Floats

    @cached_property
    def allows_for_chance(self) -> bool:
        return not (np.isnan(self.before).any() or np.isnan(self.ratios).any())

    @cached_property
    def _prior(self) -> Rates:
        return least_movement(self.before, self.alone)

    @cached_property
    def _rates(self) -> Rates:
        return fit_rates(self.before, self.ratios, self._prior)

    @cached_property
    def outcomes(self) -> Ints:
        had, has = (levels == Level.MASTERED for levels in self.levels)
        needs = is_needed(self.levels[1])
        rose, fell = self._probable_moves()
        return np.select(
            [~had & has & rose, had & needs & fell, needs & ~had, had & has],
            [Outcome.GAINED, Outcome.LOST, Outcome.STILL_NEEDS, Outcome.KEPT],
            Outcome.UNSURE,
        )

    def _probable_moves(self) -> tuple[Bools, Bools]:
        if self.allows_for_chance:
            _, gained, lost, _ = self._rates.states(clipped(self.before), self.ratios)
            return gained >= PROBABLE, lost >= PROBABLE
        (first, second), (few, more) = self.scores, self.answered
        pooled = (first * few + second * more) / (few + more)
        noise = np.sqrt(pooled * (1 - pooled) * (1 / few + 1 / more))
        return second - first > PROBABLE_Z * noise, first - second > PROBABLE_Z * noise

    def among(self, students: Ints) -> Ints:
        """The entries of those of `students` who were tested again."""
        entries = np.searchsorted(self.students, students).clip(max=len(self.students) - 1)
        return entries[self.students[entries] == students]

    def flows(self, entries: Ints) -> Ints:
        """(Level before, Level after) counts."""
        pairs = self.levels[0][entries] * len(Level) + self.levels[1][entries]
        return np.bincount(pairs, minlength=len(Level) ** 2).reshape(len(Level), -1)

    def with_levels(self, entries: Ints, before: Level | None, after: Level | None) -> Ints:
        """None is any level."""
        for levels, wanted in zip(self.levels, (before, after), strict=True):
            entries = entries if wanted is None else entries[levels[entries] == wanted]
        return entries

    def summary(self, entries: Ints) -> Summary:
        """`entries` must not be empty."""
        had, has = (levels[entries] == Level.MASTERED for levels in self.levels)
        gained, reach = self._gain(entries, ~had, has) if (~had).any() else (np.nan, (np.nan, np.nan))
        score_before, score_after = (float(scores[entries].mean()) for scores in self.scores)
        counts = tuple(np.bincount(self.outcomes[entries], minlength=len(Outcome)).tolist())
        return Summary(
            len(entries), score_before, score_after, had.mean(), has.mean(), int((~had).sum()), gained, reach, counts
        )

    def _gain(self, entries: Ints, lacked: Bools, has: Bools) -> tuple[float, tuple[float, float]]:
        if not self.allows_for_chance:
            count, total = int((lacked & has).sum()), int(lacked.sum())
            return count / total, wilson_range(count, total)
        before, ratios, prior, rates = self.before[entries], self.ratios[entries], self._prior, self._rates
        if len(entries) < len(self.students):
            # A part of the cohort is taken to be like the whole until its own answers say otherwise.
            prior = Rates(*np.clip([rates.gain, rates.loss], LEAST_PRIOR, 1 - LEAST_PRIOR).tolist())
            rates = fit_rates(before, ratios, prior)
        return rates.gain, gain_range(before, ratios, rates, prior)


def skill_changes(track: Track, skills: tuple[str, ...], people: Ints, place: int | None) -> list[SkillChange]:
    """`people` are the chosen assessment's rows. With no `place`, each student's last test counts."""
    changes, sides = [], (track.before, track.now)
    for column, skill in enumerate(skills):
        again = track.before.places[people, column] != UNKNOWN
        if place is not None:
            again &= track.now.places[people, column] == place
        if again.any():
            cells = people[again], column
            places, levels, scores, answered = (
                tuple(getattr(side, name)[cells] for side in sides)
                for name in ("places", "levels", "scores", "answered")
            )
            chances = track.before.probabilities[cells], track.alone[cells], track.ratios[cells]
            changes.append(
                SkillChange(skill, np.flatnonzero(again), places, levels, scores, answered, *chances)
            )
    return changes
