"""Starts the command line if the first word is one of its commands, and otherwise the window."""

import atexit
import gc
import sys
from pathlib import Path
from typing import Any

# A command makes many lists and next to no garbage, so looking for it at Python's 700 only takes time.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> int:
    # An installed copy nests `engine` and `gui` in one package; this makes them importable there too.
    sys.path.insert(0, str(Path(__file__).absolute().parent))
    from engine.cli.commands import is_command, run_command
    from engine.cli.streams import prepare_streams, run_visibly

    arguments = sys.argv[1:]
    if is_command(arguments):
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # which spares the last collection
        return run_visibly(lambda: run_command(arguments, write_pdf))
    if arguments[:1] == ["--self-test"]:
        return run_visibly(lambda: self_test(arguments[1:]))
    prepare_streams()
    # The window collects garbage on a timer of its own, and start-up makes next to none.
    gc.disable()

    from gui.startup.application import run_window

    return run_window(arguments)


def write_pdf(*arguments: Any) -> None:
    """Of all that the command line writes, only a PDF loads Qt."""
    from gui.pdf.report import write_pdf_without_window

    write_pdf_without_window(*arguments)


def self_test(arguments: list[str]) -> int:
    from gui.self_test.runner import run_self_test

    return run_self_test(arguments)


if __name__ == "__main__":
    sys.exit(main())
