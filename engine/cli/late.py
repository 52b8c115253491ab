"""The `late` command: more students for an assessment, with nothing changed for the others."""

import argparse
from dataclasses import replace
from pathlib import Path

from engine.cli.answers import add_answer_option
from engine.cli.export import with_assessment_named
from engine.common.errors import InputError
from engine.common.seen_files import SeenFiles
from engine.common.words import counted
from engine.pipeline.analysis import analyse, with_groups_kept
from engine.pipeline.build import build
from engine.pipeline.open_results import more_results
from engine.project_file import load_project, save_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, help="a saved project, which is saved again in place")
    add("results", type=Path, nargs="+", help="further results of the same test")
    add("--assessment", metavar="NAME", help="default: the latest")
    add_answer_option(parser)


def execute(options: argparse.Namespace) -> None:
    seen = SeenFiles()
    seen.note(options.project)
    project, analyses = load_project(options.project)
    project = with_assessment_named(project, options.assessment)
    before = analyse(project, earlier=analyses)
    project = with_groups_kept(project, before)
    project = build(replace(more_results(options.results, project), answers=tuple(options.answers)), project)
    if project.chosen != before.project.chosen:
        raise InputError("`late` is for more students of the same test. For a later test, use `add`.")
    after = analyse(project, earlier=[before])
    seen.save(
        options.project,
        lambda: save_project(
            options.project,
            project,
            [*(other for other in analyses if other.estimate is not before.estimate), after],
        ),
    )
    added = int(after.estimate.scores.tested.sum() - before.estimate.scores.tested.sum())
    print(f"Added {counted(added, 'student')} to {project.assessment.title}.")
    if not after.judged_late and after.estimate is not before.estimate and added:
        print("These results change the test's items or points, so everyone was judged again.")
    if misfits := after.misfit_words:
        print(f"{misfits}.")
