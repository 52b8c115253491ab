"""Runs forward through the assessments, carrying what is known of each student on each skill."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress, portion, silent
from engine.history.people import UNKNOWN, People
from engine.history.transitions import clipped, fit_rates, least_movement, likelihood_ratios
from engine.methods.levels import calls_from_profiles, settle_levels
from engine.model.grouping import Grouping
from engine.model.levels import Level
from engine.model.settings import PASS_MARK


@dataclass(frozen=True, eq=False)
class Year:
    people: People
    groupings: tuple[Grouping | None, ...]  # for each of `people.assessments`; None until it has skills

    @cached_property
    def skills(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(skill for each in self.groupings if each for skill in each.skills))


@dataclass(frozen=True, eq=False)
class Evidence:
    """Every array is (people, skills), from the last assessment that had evidence there."""

    places: Ints  # of that assessment, or UNKNOWN
    levels: Ints
    probabilities: Floats  # given the earlier ones too; NaN where the method gives none
    scores: Floats
    answered: Ints

    @staticmethod
    def none(shape: tuple[int, int]) -> "Evidence":
        return Evidence(
            np.full(shape, UNKNOWN, np.int8, "F"),
            np.full(shape, Level.NO_EVIDENCE, np.int8, "F"),
            np.full(shape, np.nan, order="F"),
            np.full(shape, np.nan, np.float32, "F"),
            np.zeros(shape, np.int16, "F"),
        )


@dataclass(frozen=True, eq=False)
class Track:
    """The current standing, and the one that each student's last test of each skill found."""

    now: Evidence
    before: Evidence
    alone: Floats  # (people, skills): the probability by that last test alone
    ratios: Floats  # likewise, its likelihood ratio


def follow(year: Year, places: Iterable[int], progress: Progress = silent) -> Track:
    shape = year.people.count, len(year.skills)
    alone, ratios = (np.full(shape, np.nan, np.float32, "F") for _ in range(2))
    track = Track(Evidence.none(shape), Evidence.none(shape), alone, ratios)
    for place in places:
        if grouping := year.groupings[place]:
            columns = [year.skills.index(skill) for skill in grouping.skills]
            step = portion(progress, place / len(year.groupings), (place + 1) / len(year.groupings))
            take_in(track, grouping, place, year.people.of_rows[place], columns, step)
    return track


def take_in(
    track: Track, grouping: Grouping, place: int, people: Ints, columns: list[int], progress: Progress
) -> None:
    """Changes `track` in place."""
    scores, alone = grouping.scores, grouping.probabilities
    combined = np.full(scores.capability.shape, np.nan)
    with_evidence = [np.flatnonzero(answered) for answered in scores.answered.T]
    for own, (skill, rows) in enumerate(zip(columns, with_evidence, strict=True)):
        progress(own / len(columns), "Following the students through the year")
        cells = people[rows], skill
        for field in fields(Evidence):
            getattr(track.before, field.name)[cells] = getattr(track.now, field.name)[cells]
        track.alone[cells] = track.ratios[cells] = np.nan
        if alone is not None and len(rows):
            ratios = likelihood_ratios(alone[rows, own])
            track.alone[cells], track.ratios[cells] = alone[rows, own], ratios
            combined[rows, own] = updated(track.before.probabilities[cells], alone[rows, own], ratios)
    levels = grouping.levels if alone is None else levels_given(combined, grouping)
    for own, (skill, rows) in enumerate(zip(columns, with_evidence, strict=True)):
        cells, now = (people[rows], skill), track.now
        now.places[cells], now.levels[cells] = place, levels[rows, own]
        now.probabilities[cells] = combined[rows, own]
        now.scores[cells], now.answered[cells] = scores.capability[rows, own], scores.answered[rows, own]


def updated(before: Floats, alone: Floats, ratios: Floats) -> Floats:
    """A student who has no earlier probability keeps the test's own."""
    after, known = alone.astype(float), ~np.isnan(before)
    if known.any():
        before, ratios = clipped(before[known]), ratios[known]
        rates = fit_rates(before, ratios, least_movement(before, alone[known]))
        _, gained, _, kept = rates.states(before, ratios)
        after[known] = gained + kept
    return after


def levels_given(combined: Floats, grouping: Grouping) -> Ints:
    """The test's own levels, except where earlier evidence turns a call round. The answers still have a say."""
    assert grouping.probabilities is not None
    turned = ~np.isnan(combined) & ((combined >= 0.5) != (grouping.probabilities >= 0.5))
    if not turned.any():
        return grouping.levels
    own = grouping.levels if grouping.calls is None else grouping.calls
    calls = np.where(turned, calls_from_profiles(combined >= 0.5), own)
    settled = settle_levels(calls, grouping.scores, grouping.pass_marks or (PASS_MARK,) * calls.shape[1])
    return np.where(turned, settled, grouping.levels)
