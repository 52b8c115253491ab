"""The method's settings and findings in a teacher's terms."""

from collections.abc import Sequence

from engine.clustering.subspace.cuts import Reason, SkillCuts
from engine.settings import SubspaceSettings
from engine.words import counted, listed

WITHIN = {
    "mixture": "Let the scores decide (mixtures)",
    "hierarchical": "Join the closest (complete linkage)",
    "kmeans": "Gather round averages (k-means)",
    "none": "Do not split further",
}
REASONS = {
    Reason.ONE_HEAP: "the scores form one heap",
    Reason.TOO_SHALLOW: "no valley is deep enough",
    Reason.TOO_NARROW: "the heaps are too close together",
    Reason.TWO_SCORES: "one item cannot show a valley",
    Reason.NO_EVIDENCE: "nobody has a score",
    Reason.BY_HAND: "you removed the cutpoints",
}
MOST_NAMED = 5


def points(share: float) -> str:
    """0.125 is '12.5'."""
    return f"{round(share * 100, 1):g}"


def percent(share: float) -> str:
    return f"{points(share)}%"


def threshold_words(settings: SubspaceSettings) -> str:
    return (
        f"groups of at least {percent(settings.depth)} of students, "
        f"at least {points(settings.width)} points apart"
    )


def cutpoint_list(cutpoints: Sequence[float]) -> str:
    return listed([percent(cutpoint) for cutpoint in cutpoints])


def notes_on(cuts: Sequence[SkillCuts], settings: SubspaceSettings) -> list[str]:
    """Which skills were cut and why the others were left, in a few sentences for any number of skills."""

    def named(chosen: list[SkillCuts]) -> str:
        names = [f"{c.skill} (at {cutpoint_list(c.cutpoints)})" if c.cutpoints else c.skill for c in chosen]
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
