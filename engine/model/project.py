"""All of the user's inputs as one frozen value. An edit makes a new one that shares the old arrays."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.model.assessment import Assessment
from engine.model.settings import HandEdits, Settings
from engine.model.skill import Skill, after_renaming

if TYPE_CHECKING:
    from engine.model.qmatrix import QMatrix
    from engine.model.results import Results
    from engine.model.source import Source


@dataclass(frozen=True)
class Project:
    """A function that takes a project works on its chosen assessment."""

    assessments: tuple[Assessment, ...] = (Assessment(),)  # in date order, and never none
    rosters: tuple[Source, ...] = ()  # they apply to any results added from now on
    skills: tuple[Skill, ...] = ()  # those of which the user has said more than the name
    chosen: int = field(default=0, compare=False)  # an assessment's id
    # It shuffles the students' numbers while names are hidden.
    secret: str = field(default_factory=lambda: os.urandom(16).hex(), compare=False, repr=False)
    # The files that an export must spare.
    input_paths: frozenset[Path] = field(default=frozenset(), compare=False, metadata={"saved": False})

    @staticmethod
    def of(**fields: Any) -> Project:
        """A project of one assessment, which has these fields."""
        return Project((Assessment(**fields),))

    @property
    def assessment(self) -> Assessment:
        return next(each for each in self.assessments if each.id == self.chosen)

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

    def with_skill(self, skill: Skill) -> Project:
        others = (other for other in self.skills if other.name != skill.name)
        return replace(self, skills=(*others, *[skill] * (skill != Skill(skill.name))))

    def with_assessment(self, assessment: Assessment) -> Project:
        """In the place of the one that has its id."""
        all_of_them = (assessment if each.id == assessment.id else each for each in self.assessments)
        return replace(self, assessments=tuple(all_of_them))

    def edited(self, **changes: Any) -> Project:
        """With these fields of the chosen assessment changed."""
        return self.with_assessment(replace(self.assessment, **changes))

    def with_q(self, q: QMatrix | None, renamed: Mapping[str, str] | None = None) -> Project:
        """All that names a skill follows it through `renamed`."""
        project = self.with_assessment(self.assessment.with_q(q, renamed or {}))
        return replace(project, skills=after_renaming(self.skills, renamed)) if renamed else project

    def set_up(self) -> Project:
        """What carries over to other work: all but what concerns this sitting and its students."""
        kept = replace(self.assessment, name="", date=None, sources=(), corrections=(), set_aside=None)
        return replace(self, assessments=(replace(kept, rosters=self.rosters, hand_edits=HandEdits()),))
