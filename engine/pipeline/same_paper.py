"""Recognises a paper that is sat again, so that the all-or-nothing model keeps one yardstick.

Fitted afresh, that model parts any cohort into its stronger and weaker members, and growth would not show.
"""

import numpy as np

from engine.common.arrays import Floats, label_rows, means_by_label
from engine.model.assessment import Assessment
from engine.model.project import Project
from engine.pipeline.assessments import earlier_than_chosen

LEAST_CORRELATION, LEAST_T = 0.6, 4.0


def first_sitting(project: Project) -> Assessment | None:
    """The first earlier assessment that has the chosen one's paper."""
    return next(
        (each for each in earlier_than_chosen(project) if is_same_paper(each, project.assessment)), None
    )


def is_same_paper(one: Assessment, other: Assessment) -> bool:
    """One blueprint can serve two forms, so the user must have said so, or the items must behave alike."""
    if not (one.q and other.q and one.results and other.results):
        return False
    if one.q.skills != other.q.skills or not np.array_equal(one.q.used_ticks, other.q.used_ticks):
        return False
    if not np.array_equal(one.results.maxima, other.results.maxima):
        return False
    if one.q.ticks is other.q.ticks:  # they are shared only where the user reused the Q-matrix
        return True
    kinds = label_rows(one.q.used_ticks)
    ease = np.column_stack([mean_shares(one.results.shares), mean_shares(other.results.shares)])
    first, second = np.nan_to_num(ease - means_by_label(kinds, ease, kinds.max() + 1)[kinds]).T
    correlation = first @ second / (np.sqrt((first @ first) * (second @ second)) + 1e-12)
    freedom = max(len(kinds) - kinds.max() - 2, 0)
    return bool(
        correlation > LEAST_CORRELATION and correlation**2 * freedom > LEAST_T**2 * (1 - correlation**2)
    )


def mean_shares(shares: Floats) -> Floats:
    return means_by_label(np.zeros(len(shares), np.intp), shares, 1)[0]
