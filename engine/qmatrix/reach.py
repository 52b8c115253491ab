"""What a test could and could not tell about the students who sat it."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from engine.common.arrays import Floats
from engine.common.words import listed
from engine.methods.refinement.refining import FEWEST_STUDENTS
from engine.model.fitted import BandsModel, GradualModel
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.model.results import Results
from engine.qmatrix.checks import Finding, places

ONE_THING = 0.3  # a skill's own variance at most, where the general ability's is 1
ENOUGH_TO_TELL = 100  # students, to say so without reserve
TOO_HARD, TOO_EASY = 0.1, 0.95  # the share of levels that are mastered
NEAR_GUESSING = 0.08
MOST_CHOICES, USUAL_CHOICES = 6, 4


def check_reach(grouping: Grouping, results: Results) -> tuple[Finding, ...]:
    if grouping.scores.tested.sum() < FEWEST_STUDENTS:
        return ()
    return (*too_hard_or_easy(grouping), *near_guessing(grouping, results), *one_thing(grouping))


def too_hard_or_easy(grouping: Grouping) -> Iterator[Finding]:
    share = np.count_nonzero(grouping.levels == Level.MASTERED) / np.count_nonzero(grouping.scores.answered)
    if share < TOO_HARD:
        message = (
            f"The test was too hard to separate these students: {share:.0%} of their levels are mastered. "
            "Go by their scores, or try a lower pass mark."
        )
        yield Finding("Too hard", message, is_serious=False)
    elif share > TOO_EASY:
        message = (
            f"The test was too easy to separate these students: {share:.0%} of their levels are mastered. "
            "It cannot show what most of them should learn next."
        )
        yield Finding("Too easy", message, is_serious=False)


def near_guessing(grouping: Grouping, results: Results) -> Iterator[Finding]:
    scores = grouping.scores
    students = np.count_nonzero(scores.answered, axis=0)
    means = np.nansum(scores.capability, axis=0) / np.maximum(students, 1)
    weights = scores.q * scores.points[:, None]
    by_guessing = guessing_shares(results) @ weights / np.maximum(weights.sum(axis=0), 1e-9)
    low = (students >= FEWEST_STUDENTS) & (by_guessing > 0) & (means <= by_guessing + NEAR_GUESSING)
    if not results.answers:
        low &= means >= by_guessing - NEAR_GUESSING  # far under it, there was nothing to choose from
    # A few who plainly have the skill can hide behind a low mean.
    low &= np.count_nonzero(grouping.levels == Level.MASTERED, axis=0) < TOO_HARD * students
    if low.any():
        skills = [
            f"“{skill}” ({mean:.0%})" for skill, mean in compress(zip(scores.skills, means, strict=True), low)
        ]
        where = "" if results.answers else f" on questions with {USUAL_CHOICES} choices"
        message = (
            f"The mean score on {listed(skills)} is no more than about what guessing earns{where}, so a "
            "right answer there may say little. Check the key, and whether it has been taught."
        )
        yield Finding("Near guessing", message, skills=places(low), is_serious=False)


def guessing_shares(results: Results) -> Floats:
    """(items,). A file of bare scores does not show which items had choices, so any one-point item may."""
    if not results.answers:
        return np.where(results.maxima == 1, 1 / USUAL_CHOICES, 0)
    given = {
        item: len({text.strip().casefold() for text in answers.given.texts} - {""})
        for item, answers in results.answers.items()
    }
    # In one class, some choices are never taken.
    usual = max(float(np.median(list(given.values()))), 2)
    choices = np.array([max(given.get(item, np.inf), usual) for item in results.items])
    return np.where(choices <= MOST_CHOICES, 1 / choices, 0)


def one_thing(grouping: Grouping) -> Iterator[Finding]:
    model = grouping.model.uncut if isinstance(grouping.model, BandsModel) else grouping.model
    several = grouping.scores.answered.any(axis=0).sum() > 1
    if several and isinstance(model, GradualModel) and model.own_variance <= ONE_THING:
        is_small = grouping.scores.tested.sum() < ENOUGH_TO_TELL
        message = (
            f"{'As far as so few students show, the' if is_small else 'The'} test mostly measures one thing: "
            "whoever is strong on one skill tends to be strong on all. It shows who needs help and which "
            "skills are hardest, but little of one student's particular gaps."
        )
        yield Finding("One thing", message, is_serious=False)
