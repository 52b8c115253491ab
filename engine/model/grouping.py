"""The one kind of result that every method gives, and that every view and export shows."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.model.estimate import Estimate, Fit
from engine.model.fitted import BandsModel, DinaModel, FittedModel, GradualModel, NamedCentres, OwnScoreModel
from engine.model.levels import ROUNDING, Level, is_needed
from engine.model.scores import Scores
from engine.model.settings import ALL_OR_NOTHING, GRADUAL, OWN_SCORE

UNTESTED = -1
NOT_TESTED = "not tested"
# Skill names may hold commas.
SKILL_SEPARATOR = "; "
MODEL_NAMES: dict[type, str] = {GradualModel: GRADUAL, DinaModel: ALL_OR_NOTHING, OwnScoreModel: OWN_SCORE}


@dataclass(frozen=True, eq=False)
class Groups:
    """Profile groups, the largest first. Late students change no group's number, and can leave one empty."""

    labels: Ints  # (students,): the group's index, or UNTESTED
    sizes: Ints  # (groups,)
    means: Floats  # (groups, skills): mean capability, which is the group's final centre
    levels: Ints  # (groups, skills): the commonest level among members with evidence
    needing: Ints  # (groups, skills): members who need the skill
    formed_on: Bools  # (skills,): the skills that set the groups apart
    names: tuple[str, ...] = ()  # (groups,), where they come from expected profiles

    def __len__(self) -> int:
        return len(self.sizes)

    def name(self, group: int) -> str:
        return self.names[group] if 0 <= group < len(self.names) and self.names[group] else group_name(group)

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
    # A result from a project of format 1 has none of these.
    basis: Estimate | None = None  # what the levels were drawn from
    pass_marks: tuple[float, ...] = ()  # for each skill
    calls: Ints | None = None  # (students, skills) of Level: the levels before the answers had their say
    band_levels: Mapping[str, tuple[int, ...]] | None = None  # the Level of each band between `cutpoints`
    is_standing: bool = False  # drawn from several assessments, and from no model of its own

    @property
    def model(self) -> FittedModel | None:
        return self.basis.model if self.basis else None

    @property
    def named(self) -> NamedCentres | None:
        return self.basis.named if self.basis else None

    @property
    def model_name(self) -> str | None:
        """The one of MODELS that is in use, never "auto". None where nothing is refined."""
        model = self.model.uncut if isinstance(self.model, BandsModel) else self.model
        return MODEL_NAMES.get(type(model))

    @property
    def estimates(self) -> Floats | None:
        """(students, skills): the share to expect on questions like these. It comes with `probabilities`."""
        return self.basis.expected if self.basis and self.probabilities is not None else None

    @property
    def skills(self) -> tuple[str, ...]:
        return self.scores.skills

    def skill_words(self, chosen: Bools) -> str:
        return SKILL_SEPARATOR.join([self.skills[skill] for skill in self.scores.in_teaching_order(chosen)])

    def describe(self, group: int, with_count: bool = False) -> str:
        """The group by what it needs. The count tells groups apart where the words may be cut short."""
        if group == UNTESTED:
            return "No answers"
        if not self.groups.sizes[group]:
            return "Nobody is in it now"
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
