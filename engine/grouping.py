"""The one kind of result that every method gives, and that every view and export shows."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from engine.arrays import Bools, Floats, Ints, column_sums_by_label, means_by_label
from engine.clustering.partition import Fit, Partition, label_rows
from engine.levels import ROUNDING, Level, is_needed, needs_checking, settle_levels
from engine.scores import Scores

UNTESTED = -1
NOT_TESTED = "not tested"
# Skill names may hold commas.
SKILL_SEPARATOR = "; "


@dataclass(frozen=True, eq=False)
class Groups:
    """Profile groups, the largest first."""

    labels: Ints  # (students,): the group's index, or UNTESTED
    sizes: Ints  # (groups,)
    means: Floats  # (groups, skills): mean capability, which is the group's final centre
    levels: Ints  # (groups, skills): the commonest level among members with evidence
    needing: Ints  # (groups, skills): members who need the skill
    formed_on: Bools  # (skills,): the skills that set the groups apart

    def __len__(self) -> int:
        return len(self.sizes)

    def members(self, group: int) -> Ints:
        return np.flatnonzero(self.labels == group)

    def shared_needs(self, group: int) -> Bools:
        """The group's needs that at least half of its members are known to have."""
        return is_needed(self.levels[group]) & self.formed_on & (2 * self.needing[group] >= self.sizes[group])


@dataclass(frozen=True, eq=False)
class Grouping:
    scores: Scores
    groups: Groups
    levels: Ints  # (students, skills) of Level
    check: Bools  # (students, skills): unclear, without evidence, or near the line
    notes: tuple[str, ...]
    probabilities: Floats | None  # (students, skills), NaN for untested students
    start_centres: Floats | None  # (groups, skills)
    cutpoints: Mapping[str, tuple[float, ...]] | None
    fit: Fit | None

    @property
    def skills(self) -> tuple[str, ...]:
        return self.scores.skills

    def skill_words(self, chosen: Bools) -> str:
        return SKILL_SEPARATOR.join(compress(self.skills, chosen.tolist()))

    def describe(self, group: int, with_count: bool = False) -> str:
        """The group by what it needs. The count tells groups apart where the words may be cut short."""
        if group == UNTESTED:
            return "No answers"
        levels, formed_on = self.groups.levels[group], self.groups.formed_on
        shared = self.groups.shared_needs(group)
        # Where students met different items, most members may have no evidence on a skill.
        others = self.skill_words(is_needed(levels) & formed_on & ~shared)
        if count := int(shared.sum()):
            also = f". Some also need: {others}" if others else ""
            return f"Needs{f' {count}' * (with_count and count > 1)}: {self.skill_words(shared)}{also}"
        if others:
            return f"Some need: {others}"
        if (levels[formed_on] == Level.MASTERED).all():
            return "Has every skill" if formed_on.all() else "Has every focus skill"
        return "No clear need"

    def describe_scores(self, group: int) -> str:
        """The group's range on each cut skill, and its mean on the others."""
        parts = []
        for skill, mean, formed_on in zip(
            self.skills, self.groups.means[group].tolist(), self.groups.formed_on, strict=True
        ):
            cuts = (self.cutpoints or {}).get(skill) if formed_on else None
            if np.isnan(mean):
                parts.append(f"{skill}: no evidence")
            elif cuts:
                edges, band = (0, *cuts, 1), bisect_right(cuts, mean + ROUNDING)
                parts.append(f"{skill}: {edges[band]:.0%} to {edges[band + 1]:.0%}")
            else:
                parts.append(f"{skill}: mean {mean:.0%}")
        return SKILL_SEPARATOR.join(parts)


def group_name(group: int) -> str:
    return NOT_TESTED if group == UNTESTED else f"G{group + 1:02}"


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
