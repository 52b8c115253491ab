"""Stating and withdrawing prerequisites. Each change takes a project and gives a new one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from engine.common.errors import InputError
from engine.common.limits import check_size
from engine.common.names import folded, tidy
from engine.common.words import listed
from engine.model.prerequisites import NO_PREREQUISITES, Prerequisites
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.skill import Skill, skill_graph
from engine.model.skill_graph import Link, graph_of, refuse_circle


def links_of(project: Project) -> list[Link]:
    return [(skill, first) for skill, needs in skill_graph(project.skills).items() for first in needs]


def prerequisites_of(project: Project) -> Prerequisites:
    """Among the skills of the chosen assessment."""
    graph = skill_graph(project.skills)
    return Prerequisites.among(project.q.skills, graph) if graph and project.q else NO_PREREQUISITES


def same_prerequisites(one: Project, other: Project) -> bool:
    """As they bear on the chosen assessments."""
    is_same = one.q is other.q and one.skills == other.skills
    return is_same or np.array_equal(prerequisites_of(one).needs, prerequisites_of(other).needs)


def tested_skills(project: Project) -> list[str]:
    """Those of any assessment."""
    return list(dict.fromkeys(skill for each in project.assessments if each.q for skill in each.q.skills))


def known_skills(project: Project) -> list[str]:
    """Those that are tested, then those that only a prerequisite names."""
    return list(
        dict.fromkeys([*tested_skills(project), *(name for link in links_of(project) for name in link)])
    )


def add_links(project: Project, links: Iterable[Link], cause: str = "That") -> Project:
    """Names take the project's spelling. A circle is refused."""
    spellings = {folded(name): name for name in reversed(known_skills(project))}

    def spelt(name: str) -> str:
        return spellings.setdefault(folded(name), tidy(name))

    added = [(spelt(skill), spelt(first)) for skill, first in links]
    check_size(cause, skills=len({name for link in added for name in link}))
    refuse_circle(graph_of([*links_of(project), *added]), cause)
    return with_links(project, [*links_of(project), *added])


def linked_by(skill_map: SkillMap, project: Project) -> Project:
    """With the map's prerequisites too, unless they clash with those that the project has."""
    if not (skill_map.prerequisites and project.q):
        return project
    try:
        return add_links(project, skill_map.prerequisites, "They")
    except InputError as error:
        note = f"The map's prerequisites were left out. {error}"
        return project.edited(q=replace(project.q, notes=(*project.q.notes, note)))


def remove_links(project: Project, links: Iterable[Link]) -> Project:
    gone = set(links)
    return with_links(project, [link for link in links_of(project) if link not in gone])


def with_links(project: Project, links: list[Link]) -> Project:
    graph = graph_of(links)
    names = dict.fromkeys([*(skill.name for skill in project.skills), *graph])
    skills = (replace(project.skill(name), needs_first=tuple(graph.get(name, ()))) for name in names)
    return replace(project, skills=tuple(skill for skill in skills if skill != Skill(skill.name)))


def untested_note(project: Project) -> str:
    """A misspelt name would otherwise pass for a skill of some other test."""
    untested = [f"“{name}”" for name in known_skills(project)[len(tested_skills(project)) :]]
    return f"The prerequisites name {listed(untested)}, which no test has. Check the spelling." * bool(
        untested
    )
