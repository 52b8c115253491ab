"""What a result's levels rest on, in plain words: the pass mark, the model, and what it changed."""

from collections.abc import Sequence

import numpy as np

from engine.common.words import counted, listed
from engine.methods.levels import reaches
from engine.methods.subspace.wording import percent
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.model.project import Project
from engine.model.settings import ALL_OR_NOTHING, AUTO, GRADUAL, OWN_SCORE
from engine.tables.level_histograms import STACKED, LevelStacks

MASTERED_MEANS = "“Mastered” means that a student can be expected to reach it on questions like these."
MODEL_TITLES = {
    AUTO: "Whichever suits the test",
    GRADUAL: "Skills come by degrees",
    ALL_OR_NOTHING: "Skills are all or nothing",
}
MODEL_SENTENCES = {
    GRADUAL: "Skills come by degrees, and the rest of the test counts towards each one (the gradual model).",
    ALL_OR_NOTHING: "Each skill is in place or not, bar slips and guesses (the all-or-nothing model).",
}


def own_marks_words(project: Project) -> str:
    """The skills whose pass mark is not the usual one, if any."""
    marks = zip(project.q.skills if project.q else (), project.pass_marks, strict=True)
    others = [f"{skill} {percent(mark)}" for skill, mark in marks if mark != project.pass_mark]
    return f"{percent(project.pass_mark)}, except {listed(others)}." if others else ""


def marks_in_brief(grouping: Grouping) -> str:
    """'pass mark 70%' or 'pass marks 55% to 70%'. Empty for levels that an earlier release gave."""
    marks = sorted(set(grouping.pass_marks))
    if len(marks) > 1:
        return f"pass marks {percent(marks[0])} to {percent(marks[-1])}"
    return f"pass mark {percent(marks[0])}" if marks else ""


def model_words(grouping: Grouping, asked: str) -> str:
    """`asked` is the user's choice of model."""
    sentence = MODEL_SENTENCES.get(grouping.model_name or "", "")
    if sentence and grouping.cutpoints:
        return f"On skills that are not cut: {sentence[0].lower()}{sentence[1:]}" * (
            len(grouping.cutpoints) < len(grouping.skills)
        )
    return sentence and sentence + " It was chosen to suit these answers." * (asked == AUTO)


def against_own_scores(grouping: Grouping) -> str:
    """How the levels differ from the plain rule, which is what teachers will hold them against."""
    if not grouping.pass_marks or (grouping.model_name == OWN_SCORE and not grouping.cutpoints):
        return ""
    reached, mastered = (
        reaches(grouping.scores.capability, grouping.pass_marks),
        grouping.levels == Level.MASTERED,
    )
    levels = int(np.count_nonzero(grouping.scores.answered))
    raised, lowered = int((mastered & ~reached).sum()), int((reached & ~mastered).sum())
    if not raised + lowered:
        return "Every level agrees with the student's own score against the pass mark."
    parts = [f"{raised:,} under it {'is' if raised == 1 else 'are'} mastered"] * bool(raised)
    parts += [
        f"{lowered:,} that reach{'es' * (lowered == 1)} it {'is' if lowered == 1 else 'are'} not secure"
    ] * bool(lowered)
    return (
        f"{levels - raised - lowered:,} of {counted(levels, 'level')} agree with the student's own score "
        f"against the pass mark; {listed(parts)}. Each student's card says why."
    )


def bars_and_lines_words(grouping: Grouping) -> str:
    if grouping.model_name == OWN_SCORE:
        return "Bars are the students' own scores, and a score at the line or above is mastered."
    if grouping.model_name == GRADUAL:
        return "Bars are own scores. Levels also weigh the rest of the test, so one bar can hold several."
    return "Bars are own scores. Levels here go by the pattern of answers, so a line moves few of them."


def mastered_headline(stacks: Sequence[LevelStacks]) -> str:
    mastered = sum(sum(each.counts[STACKED.index(Level.MASTERED)]) for each in stacks)
    levels = sum(each.histogram.distribution.students for each in stacks)
    return f"{mastered / levels:.0%} of these levels are mastered" if levels else "Scores on each skill"
