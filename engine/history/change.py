"""Before and after on one skill: for each student, and for any set of them."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.history.growth import Growth, Z
from engine.history.people import UNKNOWN
from engine.history.switching import Switching
from engine.history.track import Evidence, Track, linked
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
    MAY_HAVE_GAINED = 4  # the level rose to mastered, but chance could explain it
    UNSURE = 5  # it fell, likewise, or is unclear


OUTCOME_WORDS = (
    "still needs it",
    "gained it",
    "kept it",
    "lost it",
    "may have gained it",
    "too close to say",
)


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
    sides: tuple[Evidence, Evidence]  # before and after

    @property
    def levels(self) -> list[Ints]:
        return [side["level"] for side in self.sides]

    @property
    def scores(self) -> list[Floats]:
        return [side["score"] for side in self.sides]

    @cached_property
    def link(self) -> Growth | Switching | None:
        """None where a method gives no probabilities, so that chance cannot be allowed for."""
        return linked(*self.sides)

    @cached_property
    def outcomes(self) -> Ints:
        had, has = (levels == Level.MASTERED for levels in self.levels)
        needs = is_needed(self.levels[1])
        rose, fell = self._probable_moves()
        return np.select(
            [~had & has & rose, had & needs & fell, needs & ~had, had & has, has],
            [Outcome.GAINED, Outcome.LOST, Outcome.STILL_NEEDS, Outcome.KEPT, Outcome.MAY_HAVE_GAINED],
            Outcome.UNSURE,
        )

    def _probable_moves(self) -> tuple[Bools, Bools]:
        if self.link:
            _, gained, lost, _ = self.link.for_individuals().states
            return gained >= PROBABLE, lost >= PROBABLE
        (first, second), (few, more) = self.scores, (side["answered"] for side in self.sides)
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
            len(entries),
            score_before,
            score_after,
            had.mean(),
            has.mean(),
            int((~had).sum()),
            gained,
            reach,
            counts,
        )

    def _gain(self, entries: Ints, lacked: Bools, has: Bools) -> tuple[float, tuple[float, float]]:
        if self.link is None:
            count, total = int((lacked & has).sum()), int(lacked.sum())
            return count / total, wilson_range(count, total)
        link = self.link if len(entries) == len(self.students) else self.link.part(entries)
        return link.gain, link.gain_range()


def wilson_range(count: int, total: int) -> tuple[float, float]:
    middle = (count + Z * Z / 2) / (total + Z * Z)
    reach = Z * float(np.sqrt(count * (total - count) / total + Z * Z / 4)) / (total + Z * Z)
    return max(middle - reach, 0), min(middle + reach, 1)


def skill_changes(
    track: Track, skills: tuple[str, ...], people: Ints, place: int | None
) -> list[SkillChange]:
    """`people` are the chosen assessment's rows. With no `place`, each student's last test counts."""
    changes = []
    for column, skill in enumerate(skills):
        before, after = track.before[people, column], track.now[people, column]
        again = (before["place"] != UNKNOWN) & (place is None or after["place"] == place)
        if again.any():
            changes.append(SkillChange(skill, np.flatnonzero(again), (before[again], after[again])))
    return changes
