"""Each skill's scores as bars stacked by level, with its pass mark as the line."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Ints
from engine.common.progress import Progress
from engine.methods.calls import calls_of
from engine.methods.levels import settle_levels
from engine.methods.subspace.bands import Band
from engine.methods.subspace.cuts import SkillCuts
from engine.methods.subspace.histograms import Distribution, Histogram, band_of, histogram_of
from engine.model.grouping import Grouping
from engine.model.levels import Level

# From the foot of a bar to its top.
STACKED = (Level.NOT_YET, Level.PARTLY, Level.UNCLEAR, Level.MASTERED)
MOST_BARS, USUAL_BIN = 30, 0.1


@dataclass(frozen=True)
class LevelStacks:
    histogram: Histogram
    counts: tuple[tuple[int, ...], ...]  # for each of STACKED, its students in each bar

    @property
    def tallies(self) -> list[Band]:
        """The students at each level, whatever their scores. A rare level is left out if nobody has it."""
        students = max(self.histogram.distribution.students, 1)
        return [
            Band(0, None, level, sum(counts), sum(counts) / students, True)
            for level, counts in zip(STACKED, self.counts, strict=True)
            if any(counts) or level in (Level.NOT_YET, Level.MASTERED)
        ]


@dataclass(frozen=True)
class MarkedSkill(SkillCuts):
    """Its one cutpoint is the pass mark, which is `by_hand` if the skill has its own."""

    stacks: LevelStacks | None  # None until there are levels

    @staticmethod
    def of(
        skill: str, histogram: Histogram, mark: float, own: bool, stacks: LevelStacks | None
    ) -> "MarkedSkill":
        return MarkedSkill(skill, histogram, (), (mark,), own, None, stacks)

    @property
    def peaks(self) -> set[int]:
        return set()


def score_histogram(distribution: Distribution) -> Histogram:
    """A bar for each possible score, where they are few enough."""
    has_few = distribution.in_marks and distribution.marks.steps <= MOST_BARS
    return histogram_of(distribution, 0.5 / MOST_BARS if has_few else USUAL_BIN).as_drawn


def stack_levels(
    grouping: Grouping,
    pass_marks: tuple[float, ...],
    students: Ints,
    histograms: list[Histogram],
    progress: Progress,
) -> list[LevelStacks]:
    """The levels of the histograms' students, as they would be at these pass marks. Nothing is fitted."""
    scores, levels, stacks = grouping.scores, grouping.levels, []
    if grouping.basis and pass_marks != grouping.pass_marks:
        called = calls_of(grouping.basis, scores, pass_marks)
        levels = settle_levels(called.calls, scores, pass_marks, called.exempt, grouping.basis)
    for skill, histogram in enumerate(histograms):
        progress(skill / len(histograms), "")
        bars, count = band_of(scores.capability[students, skill], histogram.starts), len(histogram.bins)
        cells = (levels[students, skill].astype(np.intp) * count + bars)[bars >= 0]
        by_level = np.bincount(cells, minlength=len(Level) * count).reshape(len(Level), count)
        stacks.append(LevelStacks(histogram, tuple(tuple(by_level[level].tolist()) for level in STACKED)))
    return stacks
