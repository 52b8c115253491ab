"""Saving and opening a whole project."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from engine import __version__
from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.limits import check_bytes
from engine.common.progress import Progress, silent
from engine.methods.catalogue import METHODS
from engine.model.project import Project
from engine.pipeline.analysis import Analysis, same_scores, score_project
from engine.project_file.analyses import read_analysis, write_analysis
from engine.project_file.archive import Reader, Writer
from engine.project_file.choices import read_choices, write_choices
from engine.project_file.data import (
    read_q,
    read_results,
    read_skill_map,
    write_q,
    write_results,
    write_skill_map,
)
from engine.project_file.record import Damaged, Record, require

FORMAT = "Skill Profiler project"
# Raise this only for a change that an older release would misread, and keep reading every earlier version.
VERSION = 1
# What zipfile and json raise on broken bytes. RuntimeError covers unknown compression and endless nesting.
BROKEN = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def save_project(
    path: Path, project: Project, analyses: Iterable[Analysis] = (), progress: Progress = silent
) -> None:
    """Of `analyses`, only those made from the project's own answers and Q-matrix are kept."""
    writer = Writer(progress)
    kept = [analysis for analysis in analyses if same_scores(analysis.project, project)]
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "saved_by": __version__,
        "results": project.results and write_results(writer, project.results),
        "q_matrix": project.q and write_q(writer, project.q),
        "skill_map": project.assessment.skill_map and write_skill_map(writer, project.assessment.skill_map),
        "choices": write_choices(project),
        "analyses": [write_analysis(writer, f"analysis-{n}", each, project) for n, each in enumerate(kept)],
    }
    writer.json("project", contents)
    check_bytes(f"{path.name} was not saved, because it could not be opened again. It", writer.size)
    with replacing(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        writer.write(archive)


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
    results = q = skill_map = None
    if contents.has("results"):
        results = read_results(reader, contents.record("results"), file_name)
        if contents.has("q_matrix"):
            q = read_q(reader, contents.record("q_matrix"), results.items, file_name)
    if contents.has("skill_map"):
        skill_map = read_skill_map(reader, contents.record("skill_map"))
    project = read_choices(contents.record("choices"), Project.of(results=results, q=q, skill_map=skill_map))

    records = contents.records("analyses")
    if not records:
        return project, ()
    require(project.can_run and len(records) <= len(METHODS), "its results do not match its data")
    scores = score_project(project, lambda _share, _step: reader.report())
    return project, tuple(
        read_analysis(reader, f"analysis-{n}", record, project, scores) for n, record in enumerate(records)
    )
