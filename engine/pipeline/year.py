"""The current standing and the changes, from the analyses of all of a project's assessments."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from engine.common.errors import InputError
from engine.common.progress import Progress, portion, silent
from engine.history.change import SkillChange, skill_changes
from engine.history.standing import standing_assessment, standing_grouping
from engine.history.track import Year, follow
from engine.model.assessment import Assessment
from engine.model.project import STANDING, Project
from engine.pipeline.analysis import Analysis, analyse, analyse_each, score_project, with_groups_kept, year_of


def analyse_standing(
    project: Project, earlier: Iterable[Analysis] = (), progress: Progress = silent
) -> Analysis:
    """Its project has the standing brought up to date, and chosen. Its `others` are what that rests on."""
    earlier = list(earlier)
    for shown in (each for each in earlier if each.project.shows_standing and project.standing):
        project = with_groups_kept(project, shown if shown.holds_for(project.choosing(STANDING)) else None)
    others = analyse_each(project, earlier, portion(progress, 0, 0.4))
    if not others:
        raise InputError("No assessment has a Q-matrix yet.")
    year = year_of(project, others)
    track = follow(year, range(len(year.groupings)), portion(progress, 0.4, 0.7), with_before=False)
    standing = standing_assessment(project, year, track, portion(progress, 0.7, 0.8))
    project = project.with_assessment(standing).choosing(STANDING)
    scores = score_project(project, portion(progress, 0.8, 0.85))
    grouping = standing_grouping(year, track, scores, project.pass_marks, portion(progress, 0.85, 0.95))
    found = Analysis(project.edited(focus=(), teaching=None), grouping, grouping)
    return replace(analyse(project, portion(progress, 0.95, 1), [found, *earlier]), others=tuple(others))


def changes_in(
    project: Project, year: Year, since: int | None = None, progress: Progress = silent
) -> list[SkillChange]:
    """Up to the chosen assessment: from all that came before it, or `since` the one with that id."""
    people = year.people
    if project.shows_standing:
        track = follow(year, range(len(year.groupings)), progress)
        return skill_changes(track, year.skills, np.arange(people.count), None)
    place = people.place(project.chosen)
    places = range(place + 1) if since is None else (people.place(since), place)
    return skill_changes(follow(year, places, progress), year.skills, people.of_rows[place], place)


def has_earlier_test(project: Project) -> bool:
    """Whether the chosen assessment, or for the standing any, repeats a skill of one before it."""
    seen: set[str] = set()
    for each in project.assessments:
        skills = each.q.skills if each.q else ()
        if project.chosen in (each.id, STANDING) and not seen.isdisjoint(skills):
            return True
        seen.update(skills)
    return False


def year_holds_for(project: Project, year: Year, analyses: list[Analysis], shown: Analysis) -> bool:
    """`analyses` are those that the year was made from, and `shown` is the chosen assessment's."""

    def facts(assessments: Iterable[Assessment]) -> list[object]:
        return [(a.id, a.name, a.date, a.results, a.q, a.known_as) for a in assessments if a.results]

    return (
        facts(project.assessments) == facts(year.people.assessments)
        and (project.shows_standing or shown.estimate in year.groupings)
        and all(each.estimate_holds_for(project.choosing(each.project.chosen)) for each in analyses)
    )


def turned_to(project: Project, assessment_id: int, shown: Analysis | None) -> Project:
    """From what is `shown` to a real assessment. The standing is kept only for the groups made from it."""
    project = with_groups_kept(project, shown).choosing(assessment_id)
    return project if project.standing and project.standing.teaching else replace(project, standing=None)
