"""The `add` command: a further assessment, with the project's rosters and settings."""

import argparse
from functools import partial
from pathlib import Path

from engine.cli.answers import add_answer_option
from engine.cli.run import day
from engine.common.errors import InputError
from engine.common.seen_files import SeenFiles
from engine.common.words import counted, listed
from engine.history.matching import mismatches
from engine.model.project import Project
from engine.pipeline.analysis import analyse
from engine.pipeline.assessments import described, settled_in, with_empty_assessment, with_same_items
from engine.pipeline.linking import with_hand_matches, with_q_of
from engine.pipeline.open_results import open_files
from engine.project_file import load_project, save_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, help="a saved project, which is saved again in place")
    add("results", type=Path, nargs="+", help="the later test's results")
    skills = parser.add_mutually_exclusive_group().add_argument
    skills("--q", type=Path, metavar="MAP", help="its own Q-matrix, unless the results carry tags")
    skills("--same-test", action="store_true", help="use the Q-matrix of the latest test with these items")
    add("--name", default="", metavar="TEXT", help="the assessment's name")
    add("--date", type=day, metavar="YYYY-MM-DD", help="the day that it was sat")
    add("--roster", type=Path, metavar="FILE", help="a newer roster")
    add("--match", choices=("names", "rows"), help="how to match the students whose ids do not")
    add_answer_option(parser)


def execute(options: argparse.Namespace) -> None:
    seen = SeenFiles()
    seen.note(options.project)
    project, analyses = load_project(options.project)
    project = open_files(
        options.results, with_empty_assessment(project), options.q, options.roster, options.answers
    )
    project = settled_in(with_skills(project, options.same_test))
    project = described(project, options.name or project.assessment.name, options.date)
    found = mismatches(project)
    if options.match:
        pairs = found.pairs_by_name() if options.match == "names" else found.pairs_by_row()
        project = with_hand_matches(project, found, pairs)
        found = mismatches(project)
    elif found.place and len(found.new_rows) == found.students and found.are_numbered:
        raise InputError(
            f"{options.results[0].name} has no ids, so its students cannot be matched with the project's. "
            "If they are in the same order as in the test before, say --match rows."
        )
    analysis = analyse(project, earlier=analyses)
    seen.save(options.project, partial(save_project, options.project, project, [*analyses, analysis]))

    for note in analysis.notes:
        print(note)
    new, missing = found.student_lines()
    for words, names in (
        ("Students in no earlier test", new),
        ("Earlier students who are not in it", missing),
        ("Skills in no earlier test", found.new_skills),
    ):
        if names and found.place:
            print(f"{words} ({len(names):,}): {listed(names, 40)}.")
    print(f"Added {project.assessment.title}, with {counted(len(analysis.results.roster), 'student')}.")


def with_skills(project: Project, is_same_test: bool) -> Project:
    other, name = with_same_items(project), project.assessment.title
    if is_same_test and other:
        return with_q_of(project, other)
    if is_same_test:
        raise InputError(f"No assessment in the project has the items of {name}. Give a Q-matrix with --q.")
    if project.q is None:
        again = f", or say --same-test if it is {other.title} again" if other else ""
        raise InputError(f"{name} does not say which skills its items test. Give a Q-matrix with --q{again}.")
    return project
