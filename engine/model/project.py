"""All of the user's inputs as one frozen value. An edit makes a new one that shares the old arrays."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.common.names import folded
from engine.model.assessment import Assessment
from engine.model.expected import ExpectedProfile
from engine.model.settings import PASS_MARK, HandEdits, Settings
from engine.model.skill import Skill, after_renaming

if TYPE_CHECKING:
    from engine.model.qmatrix import QMatrix
    from engine.model.results import Results
    from engine.model.source import Source


STANDING = -1  # the id of the current standing


@dataclass(frozen=True)
class Project:
    """A function that takes a project works on its chosen assessment."""

    assessments: tuple[Assessment, ...] = (Assessment(),)  # in date order, and never none
    rosters: tuple[Source, ...] = ()  # they apply to any results added from now on
    skills: tuple[Skill, ...] = ()  # those of which the user has said more than the name
    chosen: int = field(default=0, compare=False)  # an assessment's id, or STANDING
    # Everyone's latest evidence on every skill. It is up to date only while it is chosen.
    standing: Assessment | None = None
    # It shuffles the students' numbers while names are hidden.
    secret: str = field(default_factory=lambda: os.urandom(16).hex(), compare=False, repr=False)
    pass_mark: float = PASS_MARK  # of every skill that has none of its own
    # The files that an export must spare.
    input_paths: frozenset[Path] = field(default=frozenset(), compare=False, metadata={"saved": False})

    @staticmethod
    def of(**fields: Any) -> Project:
        """A project of one assessment, which has these fields."""
        return Project((Assessment(**fields),))

    @property
    def assessment(self) -> Assessment:
        if self.standing and self.shows_standing:
            return self.standing
        return next(each for each in self.assessments if each.id == self.chosen)

    @property
    def shows_standing(self) -> bool:
        return self.chosen == STANDING

    @property
    def ids(self) -> list[int]:
        """All that can be chosen."""
        return [each.id for each in (*self.assessments, self.standing) if each]

    def choosing(self, assessment_id: int) -> Project:
        return replace(self, chosen=assessment_id)

    @property
    def results(self) -> Results | None:
        return self.assessment.results

    @property
    def q(self) -> QMatrix | None:
        return self.assessment.q

    @property
    def settings(self) -> Settings:
        return self.assessment.settings

    @property
    def can_run(self) -> bool:
        return self.results is not None and self.q is not None and bool(self.q.used_ticks.any())

    def skill(self, name: str) -> Skill:
        return next((skill for skill in self.skills if skill.name == name), Skill(name))

    @property
    def pass_marks(self) -> tuple[float, ...]:
        """For each skill of the Q-matrix."""
        own = {skill.name: skill.pass_mark for skill in self.skills}
        return tuple(own.get(name) or self.pass_mark for name in (self.q.skills if self.q else ()))

    @property
    def expected(self) -> tuple[ExpectedProfile, ...]:
        """Those in use. Profiles that were made for quite other skills lie idle."""
        profiles, tested = self.assessment.expected, set(self.q.skills if self.q else ())
        applies = self.settings.method == "kmeans" and any(tested & set(each.skills) for each in profiles)
        return profiles if applies and not self.shows_standing else ()

    def sparing(self, path: Path) -> Project:
        return replace(self, input_paths=self.input_paths | {path.absolute()})

    def with_skill(self, skill: Skill) -> Project:
        others = (other for other in self.skills if other.name != skill.name)
        return replace(self, skills=(*others, *[skill] * (skill != Skill(skill.name))))

    def with_assessment(self, assessment: Assessment) -> Project:
        """In the place of the one that has its id."""
        if assessment.id == STANDING:
            return replace(self, standing=assessment)
        all_of_them = (assessment if each.id == assessment.id else each for each in self.assessments)
        return replace(self, assessments=tuple(all_of_them))

    def edited(self, **changes: Any) -> Project:
        """With these fields of the chosen assessment changed."""
        return self.with_assessment(replace(self.assessment, **changes))

    def with_q(self, q: QMatrix | None, renamed: Mapping[str, str] | None = None) -> Project:
        """All that names a skill follows it through `renamed`, in every assessment."""
        project = self._renaming_elsewhere(renamed) if renamed else self
        others = (each.q for each in project.assessments if each.q and each.id != self.chosen)
        linked = (
            name for skill in project.skills for first in skill.needs_first for name in (skill.name, first)
        )
        spelling = {
            folded(name): name for name in (*linked, *(skill for other in others for skill in other.skills))
        }
        q = q and q.renamed({skill: spelling.get(folded(skill), skill) for skill in q.skills})
        return project.with_assessment(self.assessment.with_q(q, renamed or {}))

    def _renaming_elsewhere(self, renamed: Mapping[str, str]) -> Project:
        project = replace(self, skills=after_renaming(self.skills, renamed))
        for each in (*self.assessments, self.standing):
            if each and each.q and each.id != self.chosen and not renamed.keys().isdisjoint(each.q.skills):
                project = project.with_assessment(each.with_q(each.q.renamed(renamed), renamed))
        return project

    def set_up(self) -> Project:
        """What carries over to other work: all but what concerns this sitting and its students."""
        kept = replace(self.assessment, name="", date=None, sources=(), corrections=(), set_aside=None)
        kept = replace(kept, rosters=self.rosters, hand_edits=HandEdits(), known_as={}, kept_groups=None)
        return replace(self, assessments=(kept,), standing=None)
