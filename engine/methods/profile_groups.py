"""From a method's partition to ranked profile groups."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Ints, column_sums_by_label, label_rows, means_by_label
from engine.methods.levels import needs_checking, settle_levels
from engine.model.grouping import UNTESTED, Grouping, Groups
from engine.model.levels import Level, is_needed
from engine.model.partition import Partition
from engine.model.scores import Scores


def build_grouping(partition: Partition, scores: Scores) -> Grouping:
    levels = settle_levels(partition.calls, scores, partition.set_by_hand)
    groups = rank_groups(partition.labels, levels, scores, np.ones(len(scores.skills), bool))
    probabilities, start_centres = partition.probabilities, None
    if probabilities is not None:
        probabilities = np.where(scores.tested[:, None], probabilities, np.nan)
    if partition.start_centres is not None:
        one_member = np.zeros(len(groups), np.intp)
        one_member[groups.labels[scores.tested]] = np.flatnonzero(scores.tested)
        start_centres = partition.start_centres[one_member]
    return Grouping(
        scores=scores,
        groups=groups,
        levels=levels,
        check=needs_checking(levels, probabilities),
        notes=partition.notes,
        probabilities=probabilities,
        start_centres=start_centres,
        cutpoints=partition.cutpoints,
        fit=partition.fit,
    )


def focus_on(grouping: Grouping, skills: tuple[str, ...]) -> Grouping:
    """Regroups the students by their levels on a few skills, without estimating again."""
    if not skills:
        return grouping
    chosen = np.isin(grouping.skills, skills)
    groups = rank_groups(label_rows(grouping.levels[:, chosen]), grouping.levels, grouping.scores, chosen)
    # These groups follow levels, so they have neither a starting centre nor one band on each cut skill.
    return replace(grouping, groups=groups, start_centres=None, cutpoints=None)


def rank_groups(raw_labels: Ints, levels: Ints, scores: Scores, formed_on: Bools) -> Groups:
    tested = scores.tested
    _, dense, sizes = np.unique(raw_labels[tested], return_inverse=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    ranked = np.argsort(order)[dense]
    labels = np.full(len(tested), UNTESTED)
    labels[tested] = ranked
    count, tested_levels = len(sizes), levels[tested]
    return Groups(
        labels=labels,
        sizes=sizes[order],
        means=means_by_label(ranked, scores.capability[tested], count),
        levels=commonest_levels(ranked, tested_levels, count),
        needing=column_sums_by_label(ranked, is_needed(tested_levels), count).astype(np.int32),
        formed_on=formed_on,
    )


def commonest_levels(labels: Ints, levels: Ints, count: int) -> Ints:
    commonest = np.empty((count, levels.shape[1]), np.int8)
    for skill in range(levels.shape[1]):
        tally = np.bincount(labels * len(Level) + levels[:, skill], minlength=count * len(Level))
        evidence = tally.reshape(count, len(Level))[:, : Level.NO_EVIDENCE]
        commonest[:, skill] = np.where(evidence.any(axis=1), evidence.argmax(axis=1), Level.NO_EVIDENCE)
    return commonest
