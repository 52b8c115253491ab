"""From a method's calls to levels that a teacher cannot refute by looking at the answers."""

from collections.abc import Sequence

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.model.estimate import Estimate
from engine.model.fitted import BandsModel
from engine.model.levels import NEAR_THE_LINE, ROUNDING, Level, is_needed
from engine.model.scores import Scores

LEAST_FAIR_SCORE = 0.5
POINTS_ROUNDING = 1e-4
BLOCK_CELLS = 1 << 16  # which stay in the processor's cache
NEXT_LESSONS = 2  # as many as a teaching group's title names


def calls_from_profiles(profiles: Bools) -> Ints:
    return np.where(profiles, np.int8(Level.MASTERED), np.int8(Level.NOT_YET))


def reaches(shares: Floats, marks: Sequence[float] | Floats) -> Bools:
    return shares >= np.subtract(marks, ROUNDING)


def settle_levels(
    calls: Ints,
    scores: Scores,
    pass_marks: Sequence[float],
    exempt: Bools | None = None,
    basis: Estimate | None = None,
) -> Ints:
    """(students, skills) levels. Calls on the `exempt` skills are by the user's own rule, and stand."""
    mastered, own = calls == Level.MASTERED, scores.capability
    least = np.minimum(pass_marks, LEAST_FAIR_SCORE)
    fair = fair_scores(mastered, scores)
    weak = ~reaches(fair, least) | (own <= ROUNDING)
    model = basis.model if basis else None
    uncut = np.array([not cuts for cuts in model.cutpoints]) if isinstance(model, BandsModel) else True
    if basis and basis.expected is not None:
        # A model that expects more than half of the points cannot rest that on half of them.
        weak |= uncut & (fair <= LEAST_FAIR_SCORE + ROUNDING) & ~reaches(fair, pass_marks)
    weak |= on_one_item(mastered & ~reaches(own, least) & ~weak, mastered, scores)
    levels = calls.astype(np.int8)
    levels[(calls == Level.NOT_YET) & reaches(own, pass_marks)] = Level.PARTLY
    levels[np.where(mastered, weak, own >= 1 - ROUNDING)] = Level.UNCLEAR
    if basis and basis.spreads is not None:
        levels[uncut & against_the_paper(mastered, scores, pass_marks)] = Level.UNCLEAR
    if exempt is not None:
        levels[:, exempt] = calls[:, exempt]
    levels[scores.answered == 0] = Level.NO_EVIDENCE
    return levels


def against_the_paper(mastered: Bools, scores: Scores, pass_marks: Sequence[float]) -> Bools:
    """The calls that neither the student's score on the skill nor that on the rest of the test bears out."""
    found, points = (
        np.zeros_like(mastered),
        (scores.points * scores.q.any(axis=1)).astype(scores.shares.dtype),
    )
    for rows in row_blocks(len(scores.shares), len(scores.q), BLOCK_CELLS):
        shares, own, offered = scores.shares[rows], scores.capability[rows], scores.offered[rows]
        earned_elsewhere = (np.fmax(shares, 0) @ points)[:, None] - own * offered
        offered_elsewhere = (~np.isnan(shares) @ points)[:, None] - offered
        rest_reaches = earned_elsewhere >= np.multiply(pass_marks, offered_elsewhere) - POINTS_ROUNDING
        both_differ = (reaches(own, pass_marks) != mastered[rows]) & (rest_reaches != mastered[rows])
        found[rows] = both_differ & (offered_elsewhere > POINTS_ROUNDING)
    return found


def on_one_item(asked: Bools, mastered: Bools, scores: Scores) -> Bools:
    """Those of the `asked` calls whose fair score is one answer, which cannot outweigh a low score."""
    found, needs = np.zeros_like(asked), scores.q.astype(np.float32)
    students = np.flatnonzero(asked.any(axis=1))
    for block in row_blocks(len(students), len(needs)):
        rows = students[block]
        fair = (~mastered[rows] @ needs.T == 0) & ~np.isnan(scores.shares[rows])
        found[rows] = asked[rows] & (fair @ needs == 1)
    return found


def fair_scores(mastered: Bools, scores: Scores) -> Floats:
    """(students, skills): the score on the items whose other skills are mastered, or on all if none is."""
    if (scores.q.sum(axis=1) <= 1).all():
        return scores.capability
    fair, needs = scores.capability.copy(), scores.q.astype(np.float32)
    points = scores.q * scores.points[:, None]
    for rows in row_blocks(len(scores.shares), len(scores.q), BLOCK_CELLS):
        has, shares = mastered[rows], scores.shares[rows]
        lacking = ~has @ needs.T
        known, earned = ~np.isnan(shares), np.fmax(shares, 0)
        # A skill that is not mastered is itself the one that its fair items lack.
        offered, won = (
            np.where(has, (part * (lacking == 0)) @ points, (part * (lacking == 1)) @ points)
            for part in (known, earned)
        )
        np.divide(won, offered, out=fair[rows], where=offered > 0)
    return fair


def needs_checking(levels: Ints, probabilities: Floats | None) -> Bools:
    """Unclear, no evidence, or near the line."""
    doubtful = levels >= Level.UNCLEAR
    if probabilities is not None:
        doubtful |= (probabilities >= NEAR_THE_LINE[0]) & (probabilities <= NEAR_THE_LINE[1])
    return doubtful


def worth_checking(levels: Ints, probabilities: Floats | None) -> Bools:
    """The doubts that could change a student's next lessons: those for which sure needs leave room."""
    doubtful = needs_checking(levels, probabilities)
    room = NEXT_LESSONS - np.count_nonzero(is_needed(levels) & ~doubtful, axis=1)
    listed = doubtful & (room > 0)[:, None]
    crowded = np.flatnonzero((room > 0) & (np.count_nonzero(doubtful, axis=1) > room))
    crowded = crowded[(levels[crowded] != Level.NO_EVIDENCE).any(axis=1)]
    # The likeliest need comes first, and a skill with no evidence last.
    chances = np.nan_to_num(probabilities[crowded]) if probabilities is not None else 0
    places = np.where(doubtful[crowded], chances + 2.0 * (levels[crowded] == Level.NO_EVIDENCE), np.inf)
    listed[crowded] = False
    for lesson in range(NEXT_LESSONS):
        first = places.argmin(axis=1)
        listed[crowded, first] |= room[crowded] > lesson
        places[np.arange(len(crowded)), first] = np.inf
    return listed
