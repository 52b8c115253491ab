"""From an estimate and pass marks to levels and ranked profile groups. Nothing is fitted here."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Ints, column_sums_by_label, label_rows, means_by_label
from engine.methods.calls import calls_of
from engine.methods.centres import starting_centres
from engine.methods.contradictions import contradiction_notes
from engine.methods.levels import settle_levels, worth_checking
from engine.methods.refinement.trust import fit_of
from engine.model.estimate import Estimate
from engine.model.fitted import BandsModel, CentresModel, DinaModel
from engine.model.grouping import UNTESTED, Grouping, Groups
from engine.model.levels import Level, is_needed
from engine.model.scores import Scores


def build_grouping(
    estimate: Estimate, scores: Scores, pass_marks: tuple[float, ...], kept_labels: Ints | None = None
) -> Grouping:
    """With `kept_labels`, the groups are those, and are not ranked again."""
    model, called = estimate.model, calls_of(estimate, scores, pass_marks)
    levels = settle_levels(called.calls, scores, pass_marks, called.exempt, estimate)
    labels = kept_labels
    if labels is None:
        labels = by_size(
            label_rows(called.patterns) if estimate.labels is None else estimate.labels, scores.tested
        )
    groups = count_groups(labels, levels, scores, np.ones(len(scores.skills), bool))
    start_centres = cutpoints = None
    if estimate.named and estimate.nearest is not None:
        own = estimate.nearest[one_member_each(groups)]
        names = (
            estimate.named.names[each] * bool(size) for each, size in zip(own, groups.sizes, strict=True)
        )
        groups = replace(groups, names=tuple(names))
        start_centres = starting_centres(estimate.named.profiles[own], scores.q, scores.points)
    elif isinstance(model, CentresModel | DinaModel) and estimate.profiles is not None:
        start_centres = starting_centres(estimate.profiles[one_member_each(groups)], scores.q, scores.points)
    if isinstance(model, BandsModel):
        cutpoints = {skill: cuts for skill, cuts in zip(scores.skills, model.cutpoints, strict=True) if cuts}
    chances = called.probabilities
    has = called.calls == Level.MASTERED if estimate.profiles is None else estimate.profiles
    return Grouping(
        scores=scores,
        groups=groups,
        levels=levels,
        check=worth_checking(levels, chances),
        notes=(*contradiction_notes(scores), *estimate.notes),
        probabilities=chances,
        start_centres=None if start_centres is None else start_centres.astype(np.float32),  # only drawn
        cutpoints=cutpoints,
        fit=None if chances is None else fit_of(model, scores, chances, has),
        basis=estimate,
        pass_marks=pass_marks,
        calls=called.calls,
        band_levels=called.band_levels,
    )


def one_member_each(groups: Groups) -> Ints:
    members, tested = np.zeros(len(groups), np.intp), np.flatnonzero(groups.labels != UNTESTED)
    members[groups.labels[tested]] = tested
    return members


def focus_on(grouping: Grouping, skills: tuple[str, ...]) -> Grouping:
    """Regroups the students by their levels on a few skills, without estimating again."""
    if not skills:
        return grouping
    chosen = np.isin(grouping.skills, skills)
    groups = rank_groups(label_rows(grouping.levels[:, chosen]), grouping.levels, grouping.scores, chosen)
    # These groups follow levels, so they have neither a starting centre nor one band on each cut skill.
    return replace(grouping, groups=groups, start_centres=None, cutpoints=None, band_levels=None)


def rank_groups(raw_labels: Ints, levels: Ints, scores: Scores, formed_on: Bools) -> Groups:
    return count_groups(by_size(raw_labels, scores.tested), levels, scores, formed_on)


def by_size(raw_labels: Ints, tested: Bools) -> Ints:
    _, dense, sizes = np.unique(raw_labels[tested], return_inverse=True, return_counts=True)
    labels = np.full(len(tested), UNTESTED)
    labels[tested] = np.argsort(np.argsort(-sizes, kind="stable"))[dense]
    return labels


def count_groups(labels: Ints, levels: Ints, scores: Scores, formed_on: Bools) -> Groups:
    tested = scores.tested
    ranked, tested_levels, count = labels[tested], levels[tested], int(labels.max()) + 1
    return Groups(
        labels=labels,
        sizes=np.bincount(ranked),
        means=means_by_label(np.where(tested, labels, count), scores.capability, count + 1)[:count],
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
