"""Counts and lists as they are said in a sentence."""

import re
from collections.abc import Sequence

TABLE_SUFFIX = re.compile(r"\.(csv|tsv|txt|xlsx|xlsm|xls|ods)(?=$|,| and )", re.IGNORECASE)
DIGITS = re.compile(r"[0-9]+")


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 student', '1,200 students'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """'A, B and C', or 'A, B and 7 more' past `most` names."""
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def natural_order(text: str) -> str:
    """A sort key that ignores case and puts 'Room 9' before 'Room 10'."""
    return DIGITS.sub(lambda number: number[0].zfill(12), text.casefold())


def capitalised(name: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return name[:1].upper() + name[1:]
