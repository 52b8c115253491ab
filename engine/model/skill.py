"""A skill, as it is known in every assessment of a project."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from engine.model.skill_graph import Graph, refuse_circle


@dataclass(frozen=True)
class Skill:
    name: str  # its identity: no two differ only in case or spacing, and all that names it follows a rename
    description: str = ""
    pass_mark: float | None = None  # None for the project's own
    needs_first: tuple[str, ...] = ()


def skill_graph(skills: Iterable[Skill]) -> Graph:
    return {skill.name: skill.needs_first for skill in skills if skill.needs_first}


def after_renaming(skills: tuple[Skill, ...], renamed: Mapping[str, str]) -> tuple[Skill, ...]:
    """Merged skills keep the first description and pass mark that any had, and all of their prerequisites."""
    merged: dict[str, Skill] = {}
    for skill in skills:
        name = renamed.get(skill.name, skill.name)
        first = merged.get(name, Skill(name))
        needs = dict.fromkeys(renamed.get(need, need) for need in (*first.needs_first, *skill.needs_first))
        merged[name] = replace(
            first,
            description=first.description or skill.description,
            pass_mark=first.pass_mark or skill.pass_mark,
            needs_first=tuple(need for need in needs if need != name),
        )
    refuse_circle(skill_graph(merged.values()), "With their prerequisites, joining these skills")
    return tuple(merged.values())
