"""From files to a project's results. Both the window and the command line come through here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.common.progress import Progress, portion, silent
from engine.common.words import listed
from engine.model.layout import Role, Shape
from engine.model.project import Project
from engine.model.qmatrix import SkillMap
from engine.model.source import Source
from engine.pipeline.following import with_results
from engine.reading.ambiguous import AmbiguousLayout, quoted
from engine.reading.formats.open_tables import read_tables, table_from_text
from engine.reading.results.grid import read_grid
from engine.reading.results.log import read_log
from engine.reading.results.marks import Marks, from_skill_map
from engine.reading.results.ranges import checked
from engine.reading.results.redetect import choices_in, keeping_choices, source_from_results, with_choices
from engine.reading.results.roster_file import match_roster, roster_layout, with_roster
from engine.reading.results.sheets import sources_from_sheets
from engine.reading.results.stacking import as_results, stacked
from engine.reading.skill_maps.in_results import tag_candidates
from engine.reading.students import body_rows
from engine.teaching.remap_hand_edits import edits_for


def open_results(paths: Sequence[Path], project: Project, progress: Progress = silent) -> Project:
    """The project with these files, stacked, as its results."""
    sources = load_sources(paths, project, portion(progress, 0, 0.7))
    return read_sources(sources, project, portion(progress, 0.7, 1))


def load_sources(paths: Sequence[Path], project: Project, progress: Progress = silent) -> tuple[Source, ...]:
    """The files' tables, each with a guess at its layout and the project's choices of how to read it."""
    sources: list[Source] = []
    for number, path in enumerate(paths):
        step = portion(progress, number / len(paths), (number + 1) / len(paths))
        sheets = read_tables(path, portion(step, 0, 0.9))
        sources += sources_from_sheets(sheets, path, project.assessment.skill_map, portion(step, 0.9, 1))
    return tuple(with_choices(source, project.assessment.reading) for source in sources)


def pasted_sources(text: str, skill_map: SkillMap | None, progress: Progress) -> tuple[Source, ...]:
    return tuple(sources_from_sheets([table_from_text(text, "Pasted cells")], None, skill_map, progress))


def stacked_sources(paths: Sequence[Path], project: Project, progress: Progress) -> tuple[Source, ...]:
    """The project's tables and those of more files, which take over its typed maxima, key and codes."""
    added = load_sources(paths, project, portion(progress, 0, 0.8))
    present = [source for source in project.assessment.sources if not source.is_roster]
    if present:
        added = tuple(keeping_choices(replace(new, layout=present[-1].layout), new.layout) for new in added)
    elif project.results:
        present = [source_from_results(project.results, portion(progress, 0.8, 1))]
    return (*present, *added, *(source for source in project.assessment.sources if source.is_roster))


def read_sources(sources: Sequence[Source], project: Project, progress: Progress = silent) -> Project:
    """Raises Unclear where a layout needs the user's help."""
    scored = [source for source in sources if not source.is_roster]
    parts = []
    for number, source in enumerate(scored):
        try:
            step = portion(progress, 0.8 * number / len(scored), 0.8 * (number + 1) / len(scored))
            parts.append(_read_marks(source, project.assessment.skill_map, step))
        except AmbiguousLayout as unclear:
            unclear.source = number
            raise
    marks = parts[0] if len(parts) == 1 else stacked(scored, parts, portion(progress, 0.8, 0.9))
    name = listed(list(dict.fromkeys(source.table.source for source in scored)), 2)
    results = as_results(marks, name, portion(progress, 0.9, 1))
    rosters = []
    for source in sources:
        if source.is_roster:
            match = match_roster(results.roster, source.table, source.layout)
            results = with_roster(results, match)
            rosters.append(replace(source, unmatched=match.unmatched))
    opened = with_results(project, results, next(iter(tag_candidates(scored)), None))
    paths = {source.path.resolve() for source in sources if source.path}
    opened = opened.edited(reading=choices_in(scored[-1].layout), sources=(*scored, *rosters))
    return replace(opened, input_paths=project.input_paths | paths)


def add_roster(path: Path, project: Project, progress: Progress = silent) -> Project:
    """Only the students' details change, so every result stays current."""
    assert project.results is not None
    sheets = read_tables(path, progress)
    table = max(sheets, key=lambda sheet: (roster_layout(sheet).header_row is not None, sheet.height))
    layout = roster_layout(table)
    match = match_roster(project.results.roster, table, layout)
    results = with_roster(project.results, match)
    return replace(project, input_paths=project.input_paths | {path.resolve()}).edited(
        results=results,
        hand_edits=edits_for(results, project),
        sources=(
            *project.assessment.sources,
            Source(table, layout, path, is_roster=True, unmatched=match.unmatched),
        ),
    )


def _read_marks(source: Source, skill_map: SkillMap | None, progress: Progress) -> Marks:
    table, layout = source.table, source.layout
    body = body_rows(table, layout)
    if not len(body):
        raise AmbiguousLayout(f"{table.title} has no students below its headings.")
    if layout.doubt:
        raise AmbiguousLayout(
            f"{table.title}: {layout.doubt}", {"Read it as shown": replace(layout, doubt="")}
        )
    if (column := layout.column(Role.UNDECIDED)) is not None:
        row = int(body[table.columns[column].filled(body).argmax()])
        fixes = {
            "It is an item's score": layout.with_role([column], Role.SCORE),
            "It is a detail of the student": layout.with_role([column], Role.DETAIL),
            "Leave out the column": layout.with_role([column], Role.IGNORE),
        }
        text = table.columns[column][row]
        message = f"it is unclear whether {quoted(text)} is a score on an item, or something else."
        raise AmbiguousLayout(
            f"{table.place(row, column)} ({layout.uses[column].name}): {message}", fixes, (row, column)
        )
    reader = read_log if layout.shape is Shape.LOG else read_grid
    marks = reader(table, layout, body, skill_map, portion(progress, 0, 0.8))
    hinted = from_skill_map(marks.items, skill_map, "maxima")
    return checked(marks, table, layout, hinted, portion(progress, 0.8, 1))
