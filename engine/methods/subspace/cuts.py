"""Where each skill is cut, or why it is not."""

from dataclasses import dataclass, field
from enum import Enum, auto

from engine.common.progress import Progress, silent
from engine.methods.subspace.cache import SubspaceCache
from engine.methods.subspace.histograms import Histogram
from engine.methods.subspace.valleys import Valley, scan
from engine.model.levels import ROUNDING
from engine.model.settings import SubspaceSettings


class Reason(Enum):
    """Why a skill is left uncut."""

    ONE_HEAP = auto()
    TOO_SHALLOW = auto()
    TOO_NARROW = auto()
    TWO_SCORES = auto()
    FEW_ITEMS = auto()
    NO_EVIDENCE = auto()
    BY_HAND = auto()


@dataclass(frozen=True)
class SkillCuts:
    skill: str
    histogram: Histogram  # as drawn, with the valleys' places among its bars
    valleys: tuple[Valley, ...]  # those that pass both thresholds, even if the user cut elsewhere
    cutpoints: tuple[float, ...]
    by_hand: bool
    reason: Reason | None  # None if the skill is cut
    band_levels: tuple[int, ...] = field(
        default=(), kw_only=True
    )  # as a result names them, once there is one

    @property
    def peaks(self) -> set[int]:
        """The bars on either side of each valley, or else the tallest."""
        counts = self.histogram.counts
        beside = {bar for valley in self.valleys for bar in (valley.left_peak, valley.right_peak)}
        return beside or ({counts.index(max(counts))} if any(counts) else set())

    @property
    def doubtful(self) -> bool:
        """Cut at a valley that may be chance."""
        return not self.by_hand and any(valley.may_be_chance for valley in self.valleys)


def find_cuts(
    cache: SubspaceCache, settings: SubspaceSettings, progress: Progress = silent
) -> tuple[SkillCuts, ...]:
    """One for each skill. After the first call with this cache it is quick enough to follow a slider."""
    made = cache.histograms(settings.bin_width, progress)
    return tuple(cut_skill(*pair, settings) for pair in zip(cache.scores.skills, made, strict=True))


def cut_skill(skill: str, histogram: Histogram, settings: SubspaceSettings) -> SkillCuts:
    bins, bin_width = histogram.bins, histogram.bin_width
    deep = [
        valley for valley in scan(histogram.counts, settings.depth) if histogram.dips(valley, settings.depth)
    ]
    valleys = tuple(
        valley
        for valley in deep
        if (bins[valley.right_peak] - bins[valley.left_peak]) * bin_width > settings.width + ROUNDING
    )
    drawn = histogram.as_drawn
    shown = valleys if drawn is histogram else tuple(valley.among(bins) for valley in valleys)
    if skill in settings.by_hand:
        cutpoints = tuple(sorted(set(settings.by_hand[skill])))
        return SkillCuts(skill, drawn, shown, cutpoints, True, None if cutpoints else Reason.BY_HAND)
    cutpoints = tuple(round((bins[v.first_low] + bins[v.last_low] + 1) * bin_width / 2, 6) for v in valleys)
    reason = None if valleys else Reason.TOO_NARROW if deep else why_no_valley(histogram)
    return SkillCuts(skill, drawn, shown, cutpoints, False, reason)


def why_no_valley(histogram: Histogram) -> Reason:
    if not histogram.distribution.students:
        return Reason.NO_EVIDENCE
    if histogram.distribution.marks.steps == 1:
        return Reason.TWO_SCORES
    if histogram.as_drawn is not histogram:
        return Reason.FEW_ITEMS
    return Reason.TOO_SHALLOW if histogram.deepest_dip else Reason.ONE_HEAP


def separating_first(cuts: tuple[SkillCuts, ...]) -> list[SkillCuts]:
    """By what the scan found, deepest first, so that an edit by hand never moves a skill."""
    return sorted(cuts, key=lambda cut: (not cut.valleys, -cut.histogram.deepest_dip))
