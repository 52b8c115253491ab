"""File names made from users' text, valid and distinct on Windows as well."""

import re
import unicodedata
from collections.abc import Iterable

FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
TABLE_SUFFIX = re.compile(r"\.(csv|tsv|txt|xlsx|xlsm|xls|ods)(?=$|,| and )", re.IGNORECASE)
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
LONGEST_PART = 60  # in bytes, so that two parts and a folder stay within Windows' 260 characters


def safe_part(text: str) -> str:
    visible = "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", text).split())))
    part = FORBIDDEN.sub("-", visible).encode()[:LONGEST_PART].decode(errors="ignore").strip(" .")
    return f"_{part}" if DEVICE.match(part) else part or "unnamed"


def file_stem(title: str) -> str:
    return safe_part(TABLE_SUFFIX.sub("", title))


def class_file_names(stem: str, classes: Iterable[str], suffix: str) -> list[str]:
    """Windows takes 7a and 7A for one file, so the second becomes "7A (2)"."""
    names, taken = [], set()
    for name in classes:
        first_choice = candidate = f"{stem} - {safe_part(name)}"
        copy = 1
        while candidate.upper().casefold() in taken:
            copy += 1
            candidate = f"{first_choice} ({copy})"
        taken.add(candidate.upper().casefold())
        names.append(candidate + suffix)
    return names
