"""Chooses a command and turns bad input into exit code 2. A command's module loads only when it runs."""

import argparse
import sys
from collections.abc import Callable
from types import ModuleType

from engine import __version__
from engine.cli.answers import with_answers_listed
from engine.common.errors import InputError

COMMANDS = {
    "run": "group the students and write the groups table",
    "late": "add more students to a saved project, and change nothing for the others",
    "add": "add a further assessment to a saved project",
    "export": "write a table, a workbook or pages from a saved project",
    "read": "write results as they are read: each item's share of its points",
    "read-q": "write a Q-matrix as it is read: 0 or 1 for each item and skill",
    "study": "run a simulation study",
}


def is_command(arguments: list[str]) -> bool:
    """The window takes no arguments, files to open, or --self-test."""
    if not arguments or arguments[0] == "--self-test":
        return False
    return arguments[0] in COMMANDS or any(word.startswith("-") for word in arguments)


def load_command(name: str) -> ModuleType:
    """Each module has add_arguments(parser) and execute(options)."""
    if name == "run":
        from engine.cli import run

        return run
    if name == "late":
        from engine.cli import late

        return late
    if name == "add":
        from engine.cli import add

        return add
    if name == "export":
        from engine.cli import export

        return export
    if name == "read":
        from engine.cli import read

        return read
    if name == "read-q":
        from engine.cli import read_q

        return read_q
    from engine.cli import study

    return study


def cannot_draw(*_: object) -> None:
    raise InputError("A PDF can only be written by the whole program, which has Qt.")


def run_command(arguments: list[str], write_pdf: Callable[..., None] = cannot_draw) -> int:
    """A command finds `write_pdf` among its options."""
    from engine.common.leftovers import clear_leftovers

    parser = argparse.ArgumentParser(
        prog="skillprofiler",
        description="Turns test results into groups of students who need the same help.",
        epilog="With no command, or with a results or project file, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"Skill Profiler {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name == arguments[0]:
            load_command(name).add_arguments(command)
    options = parser.parse_args(arguments, argparse.Namespace(write_pdf=write_pdf))
    clear_leftovers()
    try:
        load_command(options.command).execute(options)
    except InputError as error:
        print(f"Error: {with_answers_listed(error)}", file=sys.stderr)
        return 2
    return 0
