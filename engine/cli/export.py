"""The `export` command, and the writing of --out that `run` shares with it."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from engine.common.errors import InputError
from engine.common.overwriting import refuse_overwriting, refuse_project
from engine.common.words import listed
from engine.export.catalogue import EXPORTS, FOLDER, USUAL, Export, PdfWriter, write_export
from engine.history.standing import TITLE
from engine.model.project import Project
from engine.pipeline.analysis import Analysis, analyse
from engine.pipeline.year import analyse_standing
from engine.tables.handout import hand_out, usual_class_column

OUT_HELP = f"the file to write; its suffix chooses the format: {', '.join(USUAL)}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, help="a saved project")
    add("--out", type=Path, required=True, metavar="FILE", help=OUT_HELP)
    usual = ", ".join(f"{export.key} for {suffix}" for suffix, export in USUAL.items())
    add("--what", choices=EXPORTS, help=f"default: {usual}")
    add("--assessment", metavar="NAME", help="or standing; default: the latest")
    add("--by", action="append", default=[], metavar="COLUMN", help="a roster column to split by")
    add("--show", action="append", default=[], metavar="COLUMN", help="a roster column to put beside names")
    add(
        "--hide-names", action="store_true", help="number the students, and leave out what could identify one"
    )


def execute(options: argparse.Namespace) -> None:
    from engine.project_file import load_project

    export = check_out(options.out, [options.project], options.what)
    project, analyses = load_project(options.project)
    if (options.assessment or "").strip().casefold() in ("standing", TITLE.casefold()):
        standing = analyse_standing(project, analyses)
        project, analyses = standing.project, (standing, *standing.others)
    else:
        project = with_assessment_named(project, options.assessment)
    check_out(options.out, project.input_paths, options.what)
    by, shown = ([roster_column(project, wanted) for wanted in some] for some in (options.by, options.show))
    analysis = replace(analyse(project, earlier=analyses), others=analyses)
    write_out(options.out, analysis, options.write_pdf, export, by, options.hide_names, shown)
    print(f"Wrote {options.out}.")


def check_out(out: Path, inputs: Iterable[Path], what: str | None = None) -> Export:
    """What will be written, known before any long work."""
    refuse_overwriting(out, inputs)
    suffix, suffixes = out.suffix.lower(), EXPORTS[what].suffixes if what else tuple(USUAL)
    if suffix not in suffixes and FOLDER not in suffixes:
        wanted = f"For --what {what}, the name" if what else "The name"
        raise InputError(f"{out} was not written. {wanted} must end in {' or '.join(suffixes)}.")
    refuse_project(out)
    return EXPORTS[what] if what else USUAL[suffix]


def write_out(
    out: Path,
    analysis: Analysis,
    write_pdf: PdfWriter,
    export: Export | None = None,
    by: Sequence[str] = (),
    hide_names: bool = False,
    beside_names: Sequence[str] = (),
) -> None:
    """`out` has passed `check_out`. Pages are split by the first of `by`, or else by class."""
    export = export or USUAL[out.suffix.lower()]
    class_column = usual_class_column(analysis) if export.has_pages else None
    if by and export.has_pages and export.names_students:
        class_column, by = by[0], ()
    write_export(
        export,
        out,
        hand_out(analysis, hide_names, class_column=class_column, by=by, beside_names=beside_names),
        write_pdf,
    )


def with_assessment_named(project: Project, name: str | None) -> Project:
    """With no name, the latest."""
    for assessment in reversed(project.assessments):
        if name is None or assessment.title.casefold() == name.strip().casefold():
            return replace(project, chosen=assessment.id)
    titles = listed([f"'{assessment.title}'" for assessment in project.assessments], 20)
    raise InputError(f"The project has no assessment '{name}'. It has {titles}.")


def roster_column(project: Project, wanted: str) -> str:
    headers = list(project.results.roster.columns) if project.results else []
    for header in headers:
        if header.strip().casefold() == wanted.strip().casefold():
            return header
    known = f"Its roster columns are {listed(headers, 10)}." if headers else "It has no roster columns."
    raise InputError(f"{project.assessment.title} has no roster column '{wanted}'. {known}")
