"""File names made from users' text, valid and distinct on Windows as well."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from engine.common.words import TABLE_SUFFIX

FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
LONGEST_PART = 60  # in bytes, so that two parts and a folder stay within Windows' 260 characters


def safe_part(text: str) -> str:
    visible = "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", text).split())))
    part = FORBIDDEN.sub("-", visible).encode()[:LONGEST_PART].decode(errors="ignore").strip(" .")
    return f"_{part}" if DEVICE.match(part) else part or "unnamed"


def file_stem(title: str) -> str:
    return safe_part(TABLE_SUFFIX.sub("", title))


def class_file_names(stem: str, classes: Iterable[str], suffix: str) -> list[str]:
    return [f"{stem} - {name}{suffix}" for name in distinct_names(classes)]


def distinct_names(texts: Iterable[str]) -> list[str]:
    """Windows takes 7a and 7A for one file, so the second becomes "7A (2)"."""
    names, taken = [], set()
    for text in texts:
        first_choice = candidate = safe_part(text)
        copy = 1
        while candidate.upper().casefold() in taken:
            copy += 1
            candidate = f"{first_choice} ({copy})"
        taken.add(candidate.upper().casefold())
        names.append(candidate)
    return names


def unused_folder(wanted: Path) -> Path:
    """An earlier export is left whole, and none of its files can pass for part of this one."""
    others = (wanted.with_name(f"{wanted.name} ({number})") for number in count(2))
    return next(path for path in others if not path.exists()) if wanted.exists() else wanted
