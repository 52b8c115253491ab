"""What the user says that the chosen assessment has in common with an earlier one."""

from collections.abc import Sequence
from dataclasses import replace

from engine.common.progress import Progress, silent
from engine.history.matching import Mismatches, Pair, with_pairs
from engine.model.assessment import Assessment
from engine.model.project import Project
from engine.model.source import Source
from engine.pipeline.build import build, inputs_of
from engine.pipeline.following import carried_over
from engine.qmatrix.edits import merge_skills, q_of
from engine.qmatrix.matching import settle


def with_q_of(project: Project, other: Assessment, progress: Progress = silent) -> Project:
    """The same test was given again, so it takes the other's ticks, and the maxima that were typed for it."""
    assert project.results is not None and other.q is not None

    def with_maxima(source: Source) -> Source:
        maxima = {**other.reading.maxima, **source.layout.maxima}
        return replace(source, layout=replace(source.layout, maxima=maxima))

    if other.reading.maxima:
        inputs = inputs_of(project)
        project = build(replace(inputs, sources=tuple(map(with_maxima, inputs.sources))), project, progress)
    results = project.results
    q = results and carried_over(other.q, results.items, other.skill_map)
    return settle(project, results, q, other.skill_map) if results and q else project


def with_hand_matches(
    project: Project,
    found: Mismatches,
    students: Sequence[Pair],
    skills: Sequence[Pair] = (),
    progress: Progress = silent,
) -> Project:
    if set(students) != set(found.by_hand):
        project = with_pairs(project, found, students)
        # So that they take the names and classes that the earlier tests gave.
        project = build(inputs_of(project), project, progress)
    for new, earlier in skills:
        skill = q_of(project).skills.index(found.new_skills[new])
        project = merge_skills(project, [skill], found.missing_skills[earlier])
    return project
