"""The `run` command: from results and a Q-matrix to the groups table."""

import argparse
import datetime
import json
from contextlib import ExitStack
from pathlib import Path

from engine.cli.answers import add_answer_option
from engine.cli.export import OUT_HELP, check_out, roster_column, write_out
from engine.common.errors import InputError
from engine.common.files import replacing
from engine.common.overwriting import refuse_overwriting, refuse_project
from engine.common.paths import PROJECT_SUFFIX
from engine.common.words import counted
from engine.methods.catalogue import MAIN_METHODS
from engine.methods.subspace import WITHIN
from engine.model.project import Project
from engine.model.settings import AUTO, MODELS, PASS_MARK, Settings, SubspaceSettings, TeachingPlan
from engine.pipeline.analysis import analyse
from engine.pipeline.open_results import open_files
from engine.qmatrix.checks import check_q
from engine.qmatrix.expected import with_expected
from engine.qmatrix.prerequisites import add_links, untested_note
from engine.qmatrix.reach import check_reach
from engine.reading.skill_lists import read_prerequisites, read_profiles


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)


def pass_mark(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text} is not above 0 and at most 1; write 70% as 0.7")
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text} is not a date such as 2026-10-05") from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, default = parser.add_argument, SubspaceSettings()
    add("results", type=Path, nargs="+", help="the results; several files of one test are stacked")
    add(
        "--q",
        type=Path,
        metavar="MAP",
        help="the Q-matrix or list of standards, unless the results carry tags",
    )
    add("--out", type=Path, required=True, metavar="FILE", help=OUT_HELP)
    add("--summary", type=Path, metavar="FILE.json", help="also write the settings and notes")
    add("--roster", type=Path, metavar="FILE", help="names, classes and flags, joined by id")
    add_answer_option(parser)
    add("--save", type=Path, metavar="PROJECT", help="also save the work as a project")
    add("--name", default="", metavar="TEXT", help="the assessment's name in that project")
    add("--date", type=day, metavar="YYYY-MM-DD", help="the day that it was sat")
    add("--method", choices=MAIN_METHODS, default=Settings().method, help="default: %(default)s")
    add("--no-refine", action="store_true", help="empty k-means as published")
    add("--model", choices=MODELS, default=AUTO, help="what judges each student (%(default)s)")
    add("--pass-mark", type=pass_mark, default=PASS_MARK, help="the share that is mastery (%(default)s)")
    add("--depth", type=share, default=default.depth, help="subspace: least valley depth (%(default)s)")
    add("--width", type=share, default=default.width, help="subspace: least gap between peaks (%(default)s)")
    add(
        "--within", choices=WITHIN, default=default.within, help="subspace: clustering in cells (%(default)s)"
    )
    add("--prerequisites", type=Path, metavar="FILE", help="columns headed Skill and Needs first")
    add("--profiles", type=Path, metavar="FILE", help="empty k-means: the only profiles to start from")
    add("--teach", type=count, metavar="N", help="make N teaching groups")
    add("--by", metavar="COLUMN", help="make them within each value of this roster column")
    add("--suggest", action="store_true", help="put Q-matrix suggestions in the summary")


def with_theory(project: Project, options: argparse.Namespace) -> Project:
    assert project.q is not None
    skills = project.q.skills
    if path := options.prerequisites:
        project = add_links(project, read_prerequisites(path, skills), path.name)
    if note := untested_note(project):
        print(note)
    if options.profiles:
        project = with_expected(project, read_profiles(options.profiles, skills))
        if not project.expected:
            raise InputError("--profiles needs --method kmeans, and a profile that has some skill.")
    return project


def check_options(options: argparse.Namespace) -> None:
    if options.by and not options.teach:
        raise InputError("--by needs --teach, the number of teaching groups.")
    if options.no_refine and options.model != AUTO:
        raise InputError("--no-refine uses no model, so it cannot go with --model.")
    if options.suggest and not options.summary:
        raise InputError("--suggest needs --summary, the file that the suggestions go in.")
    inputs = [
        path
        for path in (*options.results, options.q, options.roster, options.prerequisites, options.profiles)
        if path
    ]
    outputs = [path for path in (options.out, options.summary, options.save) if path]
    for number, path in enumerate(outputs):
        refuse_overwriting(path, [*inputs, *outputs[:number]])
    check_out(options.out, inputs)
    if options.summary:
        refuse_project(options.summary)
    if options.save and options.save.suffix.lower() != PROJECT_SUFFIX:
        raise InputError(f"{options.save} was not written. A project's name must end in {PROJECT_SUFFIX}.")
    if options.save and options.save.exists():
        raise InputError(
            f"{options.save} is there already, and would be lost. Choose another name, or use add or late."
        )


def execute(options: argparse.Namespace) -> None:
    check_options(options)
    project = open_files(
        options.results, Project(pass_mark=options.pass_mark), options.q, options.roster, options.answers
    )
    if project.q is None:
        name = options.results[0].name
        raise InputError(f"{name} does not say which skills its items test. Give a Q-matrix with --q.")
    project = project.edited(name=options.name, date=options.date)
    subspace = SubspaceSettings(options.depth, options.width, within=options.within)
    project = project.edited(
        settings=Settings(options.method, not options.no_refine, subspace, options.model)
    )
    project = with_theory(project, options)
    if options.teach:
        project = project.edited(
            teaching=TeachingPlan("count", options.teach, options.by and roster_column(project, options.by))
        )
    analysis = analyse(project)
    findings = check_q(project)

    # Nested, so that no file changes unless all can be written.
    with ExitStack() as files:
        if options.summary:
            from engine.tables.run_summary import summarise

            summary = json.dumps(summarise(analysis, findings, options.suggest), indent=2, ensure_ascii=False)
            files.enter_context(replacing(options.summary)).write_text(summary, encoding="utf-8")
        if options.save:
            from engine.project_file import save_project

            save_project(files.enter_context(replacing(options.save)), project, [analysis])
        write_out(options.out, analysis, options.write_pdf)
    for note in analysis.notes:
        print(note)
    for finding in findings:
        if finding.is_serious:
            print(f"Warning: {finding.message}")
    for finding in check_reach(analysis.grouping, analysis.results):
        print(finding.message)
    students, groups = len(analysis.results.roster), len(analysis.grouping.groups)
    print(f"Wrote {counted(students, 'student')} in {counted(groups, 'profile group')} to {options.out}.")
