"""Questions on the command line, for every command that reads results."""

import argparse

from engine.common.errors import InputError


def add_answer_option(parser: argparse.ArgumentParser) -> None:
    """The command passes `options.answers` on as `Inputs.answers`."""
    parser.add_argument(
        "--answer",
        action="append",
        default=[],
        dest="answers",
        metavar="TEXT",
        help="one of the answers that a question listed; repeat it for further questions",
    )


def with_answers_listed(error: InputError) -> str:
    options = [f'  --answer "{answer}"' for answer in getattr(error, "fixes", ())]
    return "\n".join([str(error), *(["Run it again with one of:", *options] if options else [])])
