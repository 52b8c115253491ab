"""From files or pasted cells to the inputs of an assessment."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.common.progress import Progress, portion, silent
from engine.model.project import Project
from engine.model.source import Source
from engine.pipeline.build import Inputs, build, inputs_of
from engine.reading.formats.open_tables import read_tables, table_from_text
from engine.reading.results.redetect import keeping_choices, with_choices
from engine.reading.results.roster_file import read_roster
from engine.reading.results.sheets import sources_from_sheets
from engine.reading.skill_maps.open_map import read_skill_maps


def new_results(paths: Sequence[Path], project: Project, progress: Progress = silent) -> Inputs:
    """These files, stacked, in the place of any that the assessment has."""
    sources: list[Source] = []
    for number, path in enumerate(paths):
        step = portion(progress, number / len(paths), (number + 1) / len(paths))
        sheets = read_tables(path, portion(step, 0, 0.9))
        sources += sources_from_sheets(sheets, path, project.assessment.skill_map, portion(step, 0.9, 1))
    return Inputs(tuple(with_choices(one, project.assessment.reading) for one in sources), project.rosters)


def pasted_results(text: str, project: Project, progress: Progress = silent) -> Inputs:
    table = table_from_text(text, "Pasted cells")
    return Inputs(
        tuple(sources_from_sheets([table], None, project.assessment.skill_map, progress)), project.rosters
    )


def more_results(paths: Sequence[Path], project: Project, progress: Progress = silent) -> Inputs:
    """Further files of the same test, which take over its typed maxima, key and codes."""
    added = new_results(paths, project, portion(progress, 0, 0.8)).sources
    inputs = inputs_of(project, portion(progress, 0.8, 1))
    last = inputs.sources[-1]
    if last.detected:
        added = tuple(keeping_choices(replace(new, layout=last.layout), new.layout) for new in added)
    return replace(inputs, sources=(*inputs.sources, *added))


def another_roster(path: Path, project: Project, progress: Progress = silent) -> Inputs:
    inputs = inputs_of(project, portion(progress, 0, 0.3))
    return replace(inputs, rosters=(*inputs.rosters, read_roster(path, portion(progress, 0.3, 1))))


def open_files(
    results: Sequence[Path],
    project: Project,
    q: Path | None = None,
    roster: Path | None = None,
    answers: Sequence[str] = (),
) -> Project:
    """All at once, as the command line has them. A map read first spares reading the results twice."""
    skill_map = read_skill_maps(q)[0] if q else project.assessment.skill_map
    project = project.edited(skill_map=skill_map)
    inputs = replace(new_results(results, project), answers=tuple(answers))
    if roster:
        inputs = replace(inputs, rosters=(*inputs.rosters, read_roster(roster)))
    project = build(inputs, project)
    if q and project.results and not (project.q and project.assessment.skill_map is skill_map):
        skill_map = read_skill_maps(q, items=project.results.items)[0]
        project = build(
            replace(inputs_of(project), answers=tuple(answers)).with_map(skill_map, silent), project
        )
    return project
