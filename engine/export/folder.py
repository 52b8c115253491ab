"""Everything to hand out, in one folder: each reader gets a file or folder that holds only their students."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.common.errors import InputError
from engine.common.progress import Progress, portion
from engine.export.file_names import distinct_names
from engine.export.web_page import MOST_STUDENTS, write_web_page
from engine.tables.handout import Handout
from engine.tables.hidden_names import HiddenRoster, with_columns

Planned = tuple[Path, str, Handout]  # a place in the folder, what goes there, and whose it is


def write_folder(
    folder: Path,
    handout: Handout,
    write_pdf: Callable[[str, Path, Handout, Progress], None],
    progress: Progress,
) -> None:
    """`folder` must be new. It is removed again unless every file is written."""

    def report(share: float, _step: str) -> None:
        progress(share, f"Writing file {number + 1:,} of {len(files):,}")

    files = list(plan_folder(handout))
    make_folder(folder)
    try:
        for number, (place, key, part) in enumerate(files):
            path, part_done = folder / place, portion(report, number / len(files), (number + 1) / len(files))
            if not path.parent.exists():
                make_folder(path.parent)
            if key == "web":
                write_web_page(path, part, part_done)
            else:
                write_pdf(key, path, part, part_done)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def make_folder(path: Path) -> None:
    try:
        path.mkdir()
    except FileExistsError:
        raise InputError(
            f"{path} already exists. Name a new folder, so that no old file is handed out."
        ) from None
    except OSError as error:
        raise InputError(f"Could not make the folder {path}: {error.strerror}.") from error


def plan_folder(handout: Handout) -> Iterator[Planned]:
    real = handout.analysis.results.roster
    school, teacher = real.school_column, real.teacher_column or handout.class_column
    if isinstance(handout.roster, HiddenRoster):
        handout = replace(handout, roster=with_columns(handout.roster, real, filter(None, [teacher])))
    yield Path("Summary for leaders.pdf"), "summary", handout
    for name, its_school in named_parts(handout, school):
        yield from files_of(Path(name), name, its_school, SCHOOL_FILES if teacher else ALL_FILES)
        for teachers, theirs in named_parts(its_school, teacher) if teacher else ():
            yield from files_of(Path(name, teachers), teachers, theirs, TEACHER_FILES)


SCHOOL_FILES = {"school": "school report.pdf", "web": "web page.html"}
TEACHER_FILES = {"pages": "class pages.pdf", "slips": "student slips.pdf", "web": "web page.html"}
ALL_FILES = SCHOOL_FILES | {"slips": TEACHER_FILES["slips"]}


def named_parts(handout: Handout, column: str | None) -> list[tuple[str, Handout]]:
    """Each with a name for its folder. With no column there is one part, which needs no folder."""
    if column is None:
        return [("", handout)]
    parts = handout.parts(column)
    # In North's folder, "Mrs Patel, North" is Mrs Patel.
    names = distinct_names(part.part_name.removesuffix(f", {handout.part_name}") for part in parts)
    return list(zip(names, parts, strict=True))


def files_of(folder: Path, name: str, handout: Handout, files: dict[str, str]) -> Iterator[Planned]:
    for key, ending in files.items():
        path = folder / (f"{name} - {ending}" if name else ending.capitalize())
        parts = web_pages(handout) if key == "web" else [handout]
        for number, part in enumerate(parts, 1):
            yield path.with_stem(path.stem + f" {number} of {len(parts)}" * (len(parts) > 1)), key, part


def web_pages(handout: Handout) -> list[Handout]:
    """As many as the students need. A class is parted only if it is too large for one page."""
    if len(handout.students) <= MOST_STUDENTS:
        return [handout]
    pages: list[list[int]] = [[]]
    for each in handout.classes:
        for start in range(0, len(each.students), MOST_STUDENTS):
            students = each.students[start : start + MOST_STUDENTS].tolist()
            if len(pages[-1]) + len(students) > MOST_STUDENTS:
                pages.append([])
            pages[-1] += students
    everyone = handout.students
    return [replace(handout, students=everyone[np.isin(everyone, page)]) for page in pages]
