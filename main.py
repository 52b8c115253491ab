"""Starts the command line if the first word is one of its commands, and otherwise the window."""

import sys
from pathlib import Path


def main() -> int:
    # An installed copy nests `engine` and `gui` in one package; this makes them importable there too.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from engine.cli.commands import is_command, run_command
    from engine.cli.streams import prepare_streams, run_visibly

    arguments = sys.argv[1:]
    if is_command(arguments):
        return run_visibly(lambda: run_command(arguments))

    from gui.application import run_self_test, run_window

    if arguments[:1] == ["--self-test"]:
        return run_visibly(lambda: run_self_test(arguments[1:]))
    prepare_streams()
    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
