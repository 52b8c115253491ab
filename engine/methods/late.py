"""Late or corrected students join a grouping, and nothing changes for anyone else.

`rows` gives each student's row in the earlier grouping, or -1 for those who are to be judged.
"""

from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Ints, label_rows
from engine.common.progress import Progress
from engine.methods.calls import calls_of
from engine.methods.catalogue import predict
from engine.methods.profile_groups import build_grouping, count_groups
from engine.methods.scoring import score
from engine.model.grouping import UNTESTED, Grouping, Groups
from engine.model.levels import Level
from engine.model.scores import Scores


def with_late_students(before: Grouping, rows: Ints, scores: Scores, progress: Progress) -> Grouping:
    """They are judged by the saved model, and join the profile group of their pattern."""
    assert before.basis is not None and before.model is not None
    late = np.flatnonzero((rows < 0) & scores.tested)
    arrays: dict[str, Any] = {
        field.name: values[rows]
        for field in fields(before.basis)
        if isinstance(values := getattr(before.basis, field.name), np.ndarray)
    }
    if len(late):
        theirs = score(scores.shares[late], scores.q, scores.skills, points=scores.points)
        judged = predict(before.model, theirs, progress, before.named)
        for name in arrays.keys() - {"labels"}:
            arrays[name][late] = getattr(judged, name)
    basis = replace(before.basis, **arrays)
    old = calls_of(before.basis, before.scores, before.pass_marks).patterns
    new = calls_of(basis, scores, before.pass_marks).patterns
    labels = kept_labels(before.groups, old, new, rows, scores)
    basis = basis if basis.labels is None else replace(basis, labels=labels)
    return build_grouping(basis, scores, before.pass_marks, labels)


def with_levels_from(before: Grouping, rows: Ints, scores: Scores, afresh: Grouping | None) -> Grouping:
    """For a grouping that has no model. Those to be judged, if any are tested, take their levels `afresh`."""

    def merged(name: str, untested: float) -> NDArray:
        values, new = getattr(before, name)[rows], getattr(afresh, name, None)
        values[rows < 0] = untested if new is None else new[rows < 0]
        return values

    levels = merged("levels", Level.NO_EVIDENCE)
    labels = kept_labels(before.groups, before.levels, levels, rows, scores)
    groups, chances = count_groups(labels, levels, scores, before.groups.formed_on), before.probabilities
    return replace(
        before,
        scores=scores,
        groups=groups,
        levels=levels,
        check=merged("check", True),
        probabilities=None if chances is None else merged("probabilities", np.nan),
        start_centres=before.start_centres if len(groups) == len(before.groups) else None,
    )


def with_focus_kept(before: Grouping, rows: Ints, focused: Grouping) -> Grouping:
    """`focused` under the names that its groups had `before`."""
    chosen = focused.groups.formed_on
    labels = kept_labels(
        before.groups, before.levels[:, chosen], focused.levels[:, chosen], rows, focused.scores
    )
    return replace(focused, groups=count_groups(labels, focused.levels, focused.scores, chosen))


def kept_labels(before: Groups, old_patterns: Ints, patterns: Ints, rows: Ints, scores: Scores) -> Ints:
    """A new pattern makes a new group, after the others. Of several with one pattern, the largest serves."""
    labels = np.where(rows < 0, UNTESTED, before.labels[rows])
    late = np.flatnonzero((rows < 0) & scores.tested)
    if len(late):
        grouped = np.flatnonzero(before.labels != UNTESTED)
        kinds = label_rows(np.vstack([old_patterns[grouped], patterns[late]]))
        group_of = np.full(kinds.max() + 1, len(before))
        np.minimum.at(group_of, kinds[: len(grouped)], before.labels[grouped])
        unknown = group_of == len(before)
        group_of[unknown] += np.arange(unknown.sum())
        labels[late] = group_of[kinds[len(grouped) :]]
    return labels
