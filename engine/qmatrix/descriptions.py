"""Skills' descriptions: giving them, and showing them beside their codes."""

from collections.abc import Mapping
from dataclasses import replace
from textwrap import shorten

from engine.common.names import folded, tidy
from engine.model.project import Project
from engine.model.qmatrix import SkillMap

LONGEST_SHOWN = 60


def with_descriptions(project: Project, descriptions: Mapping[str, str]) -> Project:
    for name, text in descriptions.items():
        if tidy(text) != project.skill(name).description:
            project = project.with_skill(replace(project.skill(name), description=tidy(text)))
    return project


def described_by(skill_map: SkillMap, project: Project) -> Project:
    """A description that a skill already has stays, since the user may have typed it."""
    given = {folded(name): text for name, text in skill_map.descriptions.items()}
    bare = (name for name in (project.q.skills if project.q else ()) if not project.skill(name).description)
    return with_descriptions(project, {name: given.get(folded(name), "") for name in bare})


def descriptions_of(project: Project) -> dict[str, str]:
    return {skill.name: skill.description for skill in project.skills if skill.description}


def in_short(skill: str, descriptions: Mapping[str, str]) -> str:
    """The code first, since that is what the analyst's files go by."""
    return f"{skill} {shorten(descriptions.get(skill, ''), LONGEST_SHOWN, placeholder='…')}".strip()


def in_full(skill: str, descriptions: Mapping[str, str]) -> str:
    return f"{skill}: {descriptions[skill]}" if skill in descriptions else skill
