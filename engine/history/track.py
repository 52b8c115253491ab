"""Runs forward through the assessments, carrying what is known of each student on each skill."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress, portion, silent
from engine.history.growth import Growth, normal_cdf, own_evidence
from engine.history.people import UNKNOWN, People
from engine.history.switching import Switching, least_movement, likelihood_ratios
from engine.methods.levels import calls_from_profiles, settle_levels
from engine.methods.refinement.gradual.judging import HIGHEST_MARK
from engine.methods.refinement.logistic import logit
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

    def columns_of(self, grouping: Grouping) -> Ints:
        return np.array([self.skills.index(skill) for skill in grouping.skills])


# What is known of one student on one skill, from the last assessment that had evidence of it.
EVIDENCE = np.dtype(
    [
        ("place", np.int8),  # of that assessment, or UNKNOWN
        ("level", np.int8),
        ("answered", np.int16),
        ("score", np.float32),
        ("probability", np.float32),  # given the earlier assessments too; NaN where the method gives none
        ("mean", np.float32),  # of the strength, likewise; NaN except under the gradual model
        ("variance", np.float32),
        ("alone", np.float32),  # the probability by that assessment alone
        ("ratio", np.float32),  # its likelihood ratio
        ("seen", np.float32),  # the strength by that assessment alone
        ("noise", np.float32),
        ("mark", np.float32),  # the log odds that strengths are measured from
    ]
)
NO_EVIDENCE = np.array((UNKNOWN, Level.NO_EVIDENCE, 0, *[np.nan] * 9), EVIDENCE)
Evidence = NDArray[np.void]


@dataclass(frozen=True, eq=False)
class Track:
    """(people, skills) of EVIDENCE: the current standing, and what each one's last test of a skill found."""

    now: Evidence
    before: Evidence


def follow(year: Year, places: Iterable[int], progress: Progress = silent, with_before: bool = True) -> Track:
    """The standing needs no `before`, which is as large as `now`."""
    now = np.full((year.people.count, len(year.skills)), NO_EVIDENCE, order="F")
    before = now.copy("F") if with_before else np.broadcast_to(NO_EVIDENCE, now.shape)
    for place in places:
        if grouping := year.groupings[place]:
            step = portion(progress, place / len(year.groupings), (place + 1) / len(year.groupings))
            people, found = year.people.of_rows[place], []
            combined = np.full(grouping.levels.shape, np.nan, np.float32)
            for own, skill in enumerate(year.columns_of(grouping).tolist()):
                step(own / len(grouping.skills), "Following the students through the year")
                rows = np.flatnonzero(grouping.scores.answered[:, own])
                cells = people[rows], skill
                if with_before:
                    before[cells] = now[cells]
                now[cells] = updated(now[cells], evidence_of(grouping, place, rows, own))
                combined[rows, own] = now["probability"][cells]
                found.append((cells, rows, own))
            levels = levels_given(combined, grouping)
            for cells, rows, own in found:
                now["level"][cells] = levels[rows, own]
    return Track(now, before)


def evidence_of(grouping: Grouping, place: int, rows: Ints, skill: int) -> Evidence:
    evidence, cells, basis = np.full(len(rows), NO_EVIDENCE), (rows, skill), grouping.basis
    evidence["place"], evidence["answered"] = place, grouping.scores.answered[cells]
    evidence["score"] = grouping.scores.capability[cells]
    if grouping.probabilities is None or len(rows) == 0:
        return evidence
    evidence["probability"] = evidence["alone"] = grouping.probabilities[cells]
    evidence["ratio"] = likelihood_ratios(evidence["alone"])
    if basis and basis.expected is not None and basis.spreads is not None:
        evidence["mark"] = logit(np.minimum(grouping.pass_marks, HIGHEST_MARK))[skill]
        means = logit(basis.expected[cells].clip(1e-4, 1 - 1e-4)) - evidence["mark"]
        evidence["mean"], evidence["variance"] = means, basis.spreads[cells] ** 2
        evidence["seen"], evidence["noise"] = own_evidence(means, evidence["variance"])
    return evidence


def linked(before: Evidence, after: Evidence) -> Growth | Switching | None:
    """How these students changed, as fitted to them. None unless all have probabilities from both tests."""
    if np.isnan(before["probability"]).any() or np.isnan(after["alone"]).any():
        return None
    columns = [before["mean"], before["variance"], after["seen"], after["noise"], after["score"]]
    if np.isfinite(columns).all():
        means, variances, seen, noise, scores = np.array(columns, float)
        return Growth(means, variances, seen, noise, scores, float(after["mark"][0])).fitted()
    had = before["probability"].astype(float)
    return Switching(had, after["ratio"].astype(float), least_movement(had, after["alone"]))


def updated(before: Evidence, after: Evidence) -> Evidence:
    """Changes `after` in place. A student who has no earlier probability keeps the test's own."""
    known = ~np.isnan(before["probability"])
    link = linked(before[known], after[known]) if known.any() else None
    if isinstance(link, Growth):
        means, variances = after["mean"][known], after["variance"][known] = link.for_individuals().after
        after["probability"][known] = normal_cdf(means / np.sqrt(variances))
    elif link:
        after["probability"][known] = link.states[1] + link.states[3]
        after["mean"][known] = np.nan
    return after


def levels_given(combined: Floats, grouping: Grouping) -> Ints:
    """The test's own levels, but where earlier evidence turns a call. The answers still have a say."""
    if grouping.probabilities is None:
        return grouping.levels
    turned = ~np.isnan(combined) & ((combined >= 0.5) != (grouping.probabilities.astype(np.float32) >= 0.5))
    if not turned.any():
        return grouping.levels
    own = grouping.levels if grouping.calls is None else grouping.calls
    calls = np.where(turned, calls_from_profiles(combined >= 0.5), own)
    settled = settle_levels(calls, grouping.scores, grouping.pass_marks or (PASS_MARK,) * calls.shape[1])
    return np.where(turned, settled, grouping.levels)
