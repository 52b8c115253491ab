"""Why a student has a level, in a sentence that a teacher could repeat to a parent."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import compress

import numpy as np

from engine.common.arrays import Bools
from engine.common.words import counted, listed
from engine.methods.subspace.bands import levels_by_standing
from engine.methods.subspace.wording import percent, percent_range_words
from engine.model.fitted import BandsModel, NamedCentres
from engine.model.grouping import Grouping
from engine.model.levels import NEAR_THE_LINE, ROUNDING, Level
from engine.model.results import points_text
from engine.model.scores import Scores
from engine.model.settings import GRADUAL, OWN_SCORE

MOST_SKILLS_NAMED = 2
CLOSE = " Too close to the pass mark to be sure."
SETTLE = "A few more questions would settle it."


@dataclass(frozen=True)
class Points:
    """What one student earned on some of the items that they answered."""

    earned: float
    offered: float
    items: int

    @staticmethod
    def on(scores: Scores, student: int, items: Bools) -> "Points":
        shares = scores.shares[student]
        known = items & ~np.isnan(shares)
        points = scores.points[known]
        return Points(float(shares[known] @ points), float(points.sum()), len(points))

    @property
    def share(self) -> float:
        return self.earned / self.offered

    def reach(self, mark: float) -> bool:
        return self.share >= mark - ROUNDING

    def __str__(self) -> str:
        return f"{points_text(self.earned)} of {points_text(self.offered)} point{'s' * (self.offered != 1)}"


def reason(grouping: Grouping, student: int, skill: int) -> str:
    """One or two sentences of plain text, under any method. They can hold skills' names, so escape them."""
    if grouping.levels[student, skill] == Level.NO_EVIDENCE:
        return "No question on this skill was answered."
    own = Points.on(grouping.scores, student, grouping.scores.q[:, skill])
    if not grouping.pass_marks:
        return f"{own}."  # an earlier release gave the level, by no pass mark
    if grouping.is_standing:
        return by_standing(grouping, student, skill, own)
    mark, model = grouping.pass_marks[skill], grouping.model
    if isinstance(model, BandsModel) and model.cutpoints[skill]:
        return by_band(grouping, model, student, skill, own)
    if grouping.model_name == OWN_SCORE:
        against = "reaches" if own.reach(mark) else "is under"
        return f"{own} is {beside(own.share, mark)}, which {against} the pass mark of {percent(mark)}."
    explain = by_degrees if grouping.model_name == GRADUAL else by_pattern
    return explain(grouping, student, skill, own)


def beside(share: float, mark: float) -> str:
    """A whole percentage that rounding never carries across the mark."""
    whole = round(100 * share)
    if share >= mark - ROUNDING:
        return f"{whole + (whole < 100 * mark - ROUNDING)}%"
    return f"{whole - (whole >= 100 * mark - ROUNDING)}%"


def is_close(grouping: Grouping, student: int, skill: int) -> bool:
    chances = grouping.probabilities
    return chances is not None and bool(NEAR_THE_LINE[0] <= chances[student, skill] <= NEAR_THE_LINE[1])


def by_standing(grouping: Grouping, student: int, skill: int, own: Points) -> str:
    level, latest = grouping.levels[student, skill], f"{own} on the latest test of it"
    if level == Level.UNCLEAR:
        return f"{latest}, which the other evidence does not bear out. {SETTLE}"
    if own.reach(grouping.pass_marks[skill]) != (level == Level.MASTERED):
        latest += (
            f", but the student's other answers point {'higher' if level == Level.MASTERED else 'lower'}"
        )
    return f"{latest}." + CLOSE * is_close(grouping, student, skill)


def by_band(grouping: Grouping, model: BandsModel, student: int, skill: int, own: Points) -> str:
    cuts, level = model.cutpoints[skill], grouping.levels[student, skill]
    band = bisect_right(cuts, own.share + ROUNDING)
    scores = percent_range_words((0, *cuts)[band], (*cuts, None)[band])
    if model.by_hand[skill]:
        return f"{own} is in the band that was set for {scores}."
    named = levels_by_standing(model.standings[skill], grouping.pass_marks[skill])[band]
    if grouping.calls is not None and grouping.calls[student, skill] != named:
        return by_pattern(grouping, student, skill, own)
    mark, standing = grouping.pass_marks[skill], model.standings[skill][band]
    refuted = grouping.calls is not None and level != grouping.calls[student, skill]
    joint = "but" if refuted else "and"
    return (
        f"{own}, {joint} students who score {scores} here can expect about {beside(standing, mark)}. "
        f"The pass mark is {percent(mark)}."
    )


def by_degrees(grouping: Grouping, student: int, skill: int, own: Points) -> str:
    assert grouping.basis and grouping.basis.expected is not None and grouping.calls is not None
    scores, mark, level = grouping.scores, grouping.pass_marks[skill], grouping.levels[student, skill]
    expected = beside(float(grouping.basis.expected[student, skill]), mark)
    rest = Points.on(scores, student, scores.q.any(axis=1) & ~scores.q[:, skill])
    elsewhere = f"{beside(rest.share, mark)} on the rest of the test" if rest.items else ""
    has_it = bool(grouping.calls[student, skill] == Level.MASTERED)
    if own.reach(mark) == has_it:
        evidence = f"{own} here" + f", and {elsewhere}" * bool(elsewhere)
    elif rest.items and rest.reach(mark) == has_it:
        evidence = f"{own} here, but {elsewhere}"
    elif rest.items:
        evidence = f"{own} here and {elsewhere}, but on this test such answers point to {expected}"
    else:
        evidence = f"{own} here, but a short test can mislead, and the estimate allows for that"
    if level == Level.UNCLEAR:
        return f"{evidence}. {SETTLE}"
    if level == Level.PARTLY:
        return f"Reached the pass mark, but not securely: {evidence}. Expected {expected} next time."
    return f"Expected {expected}: {evidence}." + CLOSE * is_close(grouping, student, skill)


def by_pattern(grouping: Grouping, student: int, skill: int, own: Points) -> str:
    """Where a skill is all or nothing, a question counts only if its other skills are in place."""
    assert grouping.calls is not None
    scores, mark, level = grouping.scores, grouping.pass_marks[skill], grouping.levels[student, skill]
    lacking = grouping.calls[student] != Level.MASTERED
    has_it, lacking[skill] = not lacking[skill], False
    like = what_decided(grouping, skill, has_it, lacking)
    if level == Level.PARTLY and own.reach(mark):
        return f"Reached the pass mark, but not securely: {own}, but {like}."
    if level == Level.PARTLY:
        return f"{own}: like students who have the idea, but even they stay under the pass mark here."
    items = scores.q[:, skill] & ~np.isnan(scores.shares[student])
    held_back = items & scores.q[:, lacking].any(axis=1)
    fair, missing = Points.on(scores, student, items & ~held_back), lacking & scores.q[held_back].any(axis=0)
    sentences = [f"{fair_evidence(own, fair, list(compress(grouping.skills, missing)))}."]
    if (fair if fair.items else own).reach(mark) != has_it:
        sentences.append(f"Still, {like}.")
    if level == Level.UNCLEAR:
        sentences.append(SETTLE)
    elif is_close(grouping, student, skill):
        sentences.append("It could go either way.")
    elif fair.items <= 1:
        sentences.append("That is little to go on.")
    return " ".join(sentences)


def what_decided(grouping: Grouping, skill: int, has_it: bool, lacking: Bools) -> str:
    """Where the skill's own questions point the other way."""
    prerequisites = grouping.scores.prerequisites
    if prerequisites and not isinstance(grouping.model, NamedCentres):
        linked = prerequisites.needs[:, skill] & ~lacking if has_it else prerequisites.needs[skill] & lacking
        if names := listed(list(compress(grouping.skills, linked)), MOST_SKILLS_NAMED):
            return f"it is needed for {names}, which the student has" if has_it else f"it needs {names} first"
    return f"the answers as a whole are like those of students who {'have' if has_it else 'lack'} the skill"


def fair_evidence(own: Points, fair: Points, missing: list[str]) -> str:
    """`fair` leaves out the questions that also need one of the `missing` skills."""
    if not missing:
        return str(own)
    count = own.items - fair.items
    names = listed(missing) if len(missing) <= MOST_SKILLS_NAMED else "skills that are not in place yet"
    also = f"also need{'s' * (count == 1)} {names}"
    if fair.items:
        return f"{fair} where the other skills were in place; {counted(count, 'question')} {also}"
    return f"{own}; {'the question' if count == 1 else 'these questions'} {also}"
