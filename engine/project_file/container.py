"""Saving and opening a whole project."""

import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from engine import __version__
from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.limits import check_bytes
from engine.common.progress import Progress, portion, silent
from engine.model.project import Project
from engine.pipeline.analysis import Analysis, analyse, same_scores, score_project, with_groups_kept
from engine.project_file.archive import Reader, SaveCache, Writer
from engine.project_file.record import Damaged, Record, require
from engine.project_file.validity import is_between
from engine.project_file.values import Packer, Unpacker
from engine.project_file.version_1 import read_version_1

FORMAT = "Skill Profiler project"
# Raise this only for a change that an older release would misread, and keep reading every earlier version.
VERSION = 2
# What zipfile and json raise on broken bytes. RuntimeError covers unknown compression and endless nesting.
BROKEN = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def save_project(
    path: Path,
    project: Project,
    analyses: Iterable[Analysis] = (),
    progress: Progress = silent,
    cache: SaveCache | None = None,
) -> None:
    """Of `analyses`, only those made from the project's own answers and Q-matrix are kept."""
    writer = Writer(progress, cache or SaveCache())
    packer = Packer(writer)
    analyses = [caught_up(analysis, project, progress) for analysis in analyses]
    for analysis in analyses:
        if (now := choosing(project, analysis)) and analysis.holds_for(now):
            project = with_groups_kept(project, analysis)
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "saved_by": __version__,
        "project": packer.pack(project),
        "analyses": [packer.pack(kept) for analysis in analyses if (kept := to_keep(analysis, project))],
        "objects": packer.objects,
    }
    writer.json("project", contents)
    check_bytes(f"{path.name} was not saved, because it could not be opened again. It", writer.size)
    with replacing(path) as scratch, ZipFile(scratch, "w") as archive:
        writer.write(archive)


def choosing(project: Project, analysis: Analysis) -> Project | None:
    """The project turned to the analysis's assessment, if it still has that."""
    wanted = analysis.project.chosen
    return project.choosing(wanted) if wanted in project.ids else None


def caught_up(analysis: Analysis, project: Project, progress: Progress) -> Analysis:
    """A save straight after a correction must not lose the levels that were handed out."""
    now = choosing(project, analysis)
    # The standing may be behind the assessments, and is gathered afresh when it is next chosen.
    if now is None or now.shows_standing:
        return analysis
    if same_scores(analysis.project, now) or analysis.rows_that_stand(now) is None:
        return analysis
    return analyse(now, portion(progress, 0, 0), [analysis])


def to_keep(analysis: Analysis, project: Project) -> Analysis | None:
    """With the choices that it was made under, but none of the data that the project has since let go of."""
    made_for = analysis.project
    now = choosing(project, analysis)
    if now is None or not same_scores(made_for, now):
        return None
    then = made_for.assessment
    # Where the classes or the kept groups have changed since, only the estimate still holds.
    is_current = now.results and now.results.roster is analysis.results.roster and analysis.follows_kept(now)
    plan = then.teaching if is_current else None
    now = now.edited(
        settings=then.settings,
        focus=then.focus,
        expected=then.expected,
        teaching=plan,
        hand_edits=then.hand_edits,
    )
    made_for = replace(made_for, assessments=now.assessments, rosters=now.rosters, standing=now.standing)
    return replace(
        analysis, project=made_for, allocation=analysis.allocation if plan else None, teaching=None
    )


def load_project(path: Path, progress: Progress = silent) -> tuple[Project, tuple[Analysis, ...]]:
    try:
        check_bytes(path.name, path.stat().st_size)
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}.") from error
    try:
        with file, ZipFile(file) as archive:
            reader = Reader(archive, progress)
            check_bytes(f"{path.name}, unpacked,", reader.size)
            return read_contents(reader, path.name)
    except (*BROKEN, OSError) as error:
        detail = error if isinstance(error, Damaged) else "its contents cannot be unpacked"
        raise InputError(
            f"{path.name} is damaged, or is not a Skill Profiler project: {detail}. "
            "Try another copy, or open the results again."
        ) from error


def read_contents(reader: Reader, file_name: str) -> tuple[Project, tuple[Analysis, ...]]:
    contents = Record(reader.json("project"), "project.json")
    require(contents.text("format") == FORMAT, "it is in another format")
    if (version := contents.count("version", least=1)) > VERSION:
        raise InputError(
            f"{file_name} was saved by a newer Skill Profiler, in format version {version}. "
            f"This one ({__version__}) reads up to version {VERSION}. Open it with the newer one."
        )
    if version == 1:
        return read_version_1(reader, contents, file_name)
    unpacker = Unpacker(reader, contents.records("objects"))
    project = unpacker.unpack(contents.fields.get("project"), Project)
    analyses: list[Analysis] = []
    for record in contents.records("analyses"):
        analyses.append(read_analysis(unpacker, record.fields, analyses))
    return project, tuple(analyses)


def read_analysis(unpacker: Unpacker, packed: object, earlier: list[Analysis]) -> Analysis:
    made_for: Project = unpacker.unpack(unpacker.record(packed).fields.get("project"), Project)
    require(made_for.can_run, "its results do not match its data")
    known = next((each.estimate.scores for each in earlier if same_scores(each.project, made_for)), None)
    unpacker.scores = known or score_project(made_for, lambda _share, _step: unpacker.reader.report())
    # Whatever was saved may have been handed out since.
    stored: Analysis = replace(unpacker.unpack(packed, Analysis), is_handed_out=True)
    if stored.allocation is None:
        return stored
    last = len(stored.results.roster) - 1
    require(is_between(stored.allocation.members, 0, last), "its teaching groups do not match its students")
    # With the estimate and the allocation supplied, this only applies the hand edits.
    return analyse(made_for, earlier=[stored])
