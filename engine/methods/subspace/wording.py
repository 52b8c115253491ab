"""The method's settings and findings in a teacher's terms."""

from collections.abc import Sequence

from engine.common.words import counted, listed
from engine.methods.subspace.bands import Band, steps_to_reach
from engine.methods.subspace.cuts import Reason, SkillCuts
from engine.methods.subspace.histograms import Distribution, Histogram
from engine.model.settings import SubspaceSettings

WITHIN = {
    "profiles": "Same levels on the other skills",
    "mixture": "Let the scores decide (mixtures)",
    "hierarchical": "Join the closest (complete linkage)",
    "kmeans": "Gather round averages (k-means)",
    "none": "Do not split further",
}
REASONS = {
    Reason.ONE_HEAP: "the scores form one heap",
    Reason.TOO_SHALLOW: "no valley is deep enough",
    Reason.TOO_NARROW: "the heaps are too close together",
    Reason.TWO_SCORES: "most scores rest on one item",
    Reason.FEW_ITEMS: "the gaps are due to few items",
    Reason.NO_EVIDENCE: "nobody has a score",
    Reason.BY_HAND: "you removed the cutpoints",
}
MOST_NAMED = 12


def points(share: float) -> str:
    """0.125 is '12.5'."""
    return f"{round(share * 100, 1):g}"


def percent(share: float) -> str:
    return f"{points(share)}%"


def depth_words(depth: float) -> str:
    return f"groups of at least {percent(depth)} of students"


def width_words(width: float) -> str:
    return f"scores at least {percent(width)} apart"


def threshold_words(settings: SubspaceSettings) -> str:
    return f"{depth_words(settings.depth)}, {width_words(settings.width)}"


def cutpoint_list(cutpoints: Sequence[float]) -> str:
    return listed([percent(cutpoint) for cutpoint in cutpoints])


def marks_words(distribution: Distribution, steps: int) -> str:
    """'3', or '2.5' with half marks."""
    return f"{round(steps * distribution.marks.points / distribution.marks.steps, 2):g}"


def cutpoint_label(distribution: Distribution, cutpoint: float) -> str:
    """'3+' or '55%'."""
    if distribution.in_marks:
        return f"{marks_words(distribution, steps_to_reach(distribution, cutpoint))}+"
    return percent(cutpoint)


def range_words(distribution: Distribution, low: float, high: float | None) -> str:
    """The scores from `low` up to but not including `high`: '3 of 4 or more', or 'under 50%'."""
    if low <= 0 and high is None:
        return "any score"
    if not distribution.in_marks:
        return percent_range_words(low, high)
    marks = distribution.marks
    first = steps_to_reach(distribution, low)
    last = marks.steps if high is None else steps_to_reach(distribution, high) - 1
    if last < first:
        return percent_range_words(low, high)
    least, most = marks_words(distribution, first), marks_words(distribution, last)
    if first == last:
        return f"{least} of {marks.points:g}"
    return (
        f"{least} of {marks.points:g} or more" if high is None else f"{least} to {most} of {marks.points:g}"
    )


def percent_range_words(low: float, high: float | None) -> str:
    if high is None:
        return percent(low) if low == 1 else f"{percent(low)} or more"
    return f"{percent(low)} to under {percent(high)}" if low else f"under {percent(high)}"


def bar_words(histogram: Histogram, bar: int) -> str:
    starts, count = histogram.starts.tolist(), histogram.counts[bar]
    scores = range_words(histogram.distribution, [0, *starts][bar], [*starts, None][bar])
    return f"{scores.capitalize()}: {counted(count, 'student')}"


def band_words(distribution: Distribution, band: Band) -> str:
    scores = range_words(distribution, band.low, band.high).capitalize()
    if not band.reachable:
        return f"{scores}: no score can reach this band"
    return f"{scores}: {counted(band.students, 'student')} ({band.share:.0%})"


def where_cut(cuts: SkillCuts) -> str:
    """'3 of 8', or '35%'."""
    distribution = cuts.histogram.distribution
    if not distribution.in_marks:
        return cutpoint_list(cuts.cutpoints)
    needed = dict.fromkeys(steps_to_reach(distribution, cutpoint) for cutpoint in cuts.cutpoints)
    return (
        f"{listed([marks_words(distribution, steps) for steps in needed])} of {distribution.marks.points:g}"
    )


def verdict(cuts: SkillCuts) -> str:
    """What became of one skill, in a line."""
    if cuts.reason:
        return f"Not cut: {REASONS[cuts.reason]}"
    where = where_cut(cuts)
    if cuts.by_hand:
        return f"Cut by hand at {where}"
    return f"Cut at {where}, but may be chance" if cuts.doubtful else f"Cut at {where}"


def headline(cuts: Sequence[SkillCuts]) -> str:
    """How many skills are cut, and by whom."""
    found = sum(bool(cut.cutpoints) and not cut.by_hand for cut in cuts)
    by_hand = sum(bool(cut.cutpoints) and cut.by_hand for cut in cuts)
    skills = counted(len(cuts), "skill")
    if by_hand:
        return f"{found + by_hand} of {skills} cut, {by_hand} by hand"
    if found:
        return f"{found} of {skills} {'separates' if found == 1 else 'separate'} the students"
    return "No skill is cut. Try smaller groups, or add a cutpoint."


def notes_on(cuts: Sequence[SkillCuts], settings: SubspaceSettings) -> list[str]:
    """Which skills were cut and why the others were left, in a few sentences for any number of skills."""

    def named(chosen: list[SkillCuts]) -> str:
        if len(chosen) > 1 and len({cut.cutpoints for cut in chosen}) == 1 and chosen[0].cutpoints:
            skills = listed([cut.skill for cut in chosen], MOST_NAMED)
            return f"{skills}, each at {cutpoint_list(chosen[0].cutpoints)}"
        names = [f"{c.skill} (at {where_cut(c)})" if c.cutpoints else c.skill for c in chosen]
        return listed(names, MOST_NAMED)

    notes = []
    if found := [cut for cut in cuts if cut.cutpoints and not cut.by_hand]:
        share = f"{len(found)} of {counted(len(cuts), 'skill')}"
        notes.append(f"Cut {share} into {threshold_words(settings)}: {named(found)}.")
    if by_hand := [cut for cut in cuts if cut.cutpoints and cut.by_hand]:
        notes.append(f"Cut where you chose: {named(by_hand)}.")
    if not found and not by_hand:
        notes.append(f"No skill was cut into {threshold_words(settings)}.")
    if doubtful := [cut.skill for cut in cuts if cut.doubtful]:
        notes.append(f"With so few students, a valley may be chance in {listed(doubtful, MOST_NAMED)}.")
    for reason, words in REASONS.items():
        if left := [cut for cut in cuts if cut.reason is reason]:
            notes.append(f"Not cut, because {words}: {named(left)}.")
    return notes
