"""From an estimate and pass marks to each method's call on every student and skill."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.methods.levels import calls_from_profiles, fair_scores, reaches
from engine.methods.refinement.dina.judging import success_rates
from engine.methods.refinement.gradual.judging import chance_of_reaching
from engine.methods.subspace.bands import band_levels, levels_by_standing
from engine.methods.subspace.histograms import band_of
from engine.model.estimate import Estimate
from engine.model.fitted import BandsModel, DinaModel, FittedModel, OwnScoreModel
from engine.model.levels import Level
from engine.model.scores import Scores

SURE = 0.9


class Calls(NamedTuple):
    calls: Ints  # (students, skills) of Level
    patterns: Ints  # students with equal rows belong together
    probabilities: Floats | None = None
    exempt: Bools | None = None  # (skills,): called by the user's own rule
    band_levels: Mapping[str, tuple[int, ...]] | None = None


def calls_of(estimate: Estimate, scores: Scores, pass_marks: tuple[float, ...]) -> Calls:
    model = estimate.model
    if not isinstance(model, BandsModel):
        called = without_bands(model, estimate, scores, pass_marks)
        return called if estimate.nearest is None else called._replace(patterns=estimate.nearest[:, None])
    uncut = without_bands(model.uncut, estimate, scores, pass_marks)
    calls, patterns, named = uncut.calls.copy(), uncut.patterns.astype(np.int16), {}
    exempt = np.full(len(scores.skills), uncut.exempt is not None)
    for skill, cuts in enumerate(model.cutpoints):
        if cuts:
            by_hand = exempt[skill] = model.by_hand[skill]
            levels = (
                band_levels(cuts)
                if by_hand
                else levels_by_standing(model.standings[skill], pass_marks[skill])
            )
            patterns[:, skill] = band_of(scores.capability[:, skill], cuts)
            calls[:, skill] = np.take([*levels, Level.NO_EVIDENCE], patterns[:, skill])
            if not by_hand and estimate.labels is None:
                held_back = is_held_back(estimate, scores, skill) & (uncut.calls[:, skill] > calls[:, skill])
                calls[held_back, skill] = uncut.calls[held_back, skill]
                patterns[held_back, skill] += len(levels)
            named[scores.skills[skill]] = tuple(map(int, levels))
    return Calls(calls, patterns, None, exempt, named)


def is_held_back(estimate: Estimate, scores: Scores, skill: int) -> Bools:
    """Who surely has the skill, but lacks another that its items need, and so falls in a low band."""
    if estimate.chances is None or estimate.profiles is None:
        return np.zeros(len(scores.tested), bool)
    partners = scores.q[scores.q[:, skill]].any(axis=0)
    return (estimate.chances[:, skill] >= SURE) & ~estimate.profiles[:, partners].all(axis=1)


def without_bands(
    model: FittedModel | None, estimate: Estimate, scores: Scores, marks: tuple[float, ...]
) -> Calls:
    if isinstance(model, OwnScoreModel):
        calls = calls_from_profiles(reaches(scores.capability, marks))
        calls[scores.answered == 0] = Level.NO_EVIDENCE
        return Calls(calls, calls, exempt=np.ones(len(marks), bool))
    if estimate.expected is not None and estimate.spreads is not None:
        chances = chance_of_reaching(estimate.expected, estimate.spreads, marks)
        calls = calls_from_profiles(chances >= 0.5)
        calls[:, np.isinf(estimate.spreads).any(axis=0)] = Level.NOT_YET  # nobody was tested on these
        return Calls(calls, calls, chances)
    assert estimate.profiles is not None
    calls = calls_from_profiles(estimate.profiles)
    if isinstance(model, DinaModel):
        # With both of a skill's rates on one side of the mark, having it does not settle the matter.
        without, with_it = (reaches(rates, marks) for rates in success_rates(model, scores))
        if without.any() or not with_it.all():
            reached = reaches(fair_scores(estimate.profiles, scores), marks)
            calls[estimate.profiles & ~with_it & ~reached] = Level.PARTLY
            calls[without & reached] = Level.MASTERED
    return Calls(calls, calls, estimate.chances)
