"""The groups table: a row for every student."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from pathlib import Path

from engine.analysis import Analysis
from engine.arrays import Bools, Ints
from engine.export.handout import Handout, hand_out
from engine.export.seats import MOVED, SPARE
from engine.export.table import Column, Kind, Table, array_column, text_column, write_table
from engine.grouping import NOT_TESTED, SKILL_SEPARATOR, Grouping, group_name
from engine.levels import is_needed
from engine.progress import Progress, silent
from engine.teaching.groups import Teaching


def write_groups_csv(path: Path, analysis: Analysis, progress: Progress = silent) -> None:
    write_table(path, groups_table(hand_out(analysis)), progress)


def groups_table(handout: Handout) -> Table:
    grouping, roster = handout.analysis.grouping, handout.roster
    labels = grouping.groups.labels
    found = [
        Column("group", Kind.TEXT, lambda rows: list(map(group_name, labels[rows].tolist()))),
        skills_column("needs", grouping.skills, lambda rows: is_needed(grouping.levels[rows])),
        skills_column("check", grouping.skills, grouping.check.__getitem__),
    ]
    if handout.analysis.teaching:
        found += teaching_columns(handout, handout.analysis.teaching)
    found += skill_columns(grouping)
    headers = distinct_headers(roster.columns, ["student", *(column.header for column in found)])
    given = map(text_column, headers, roster.columns.values())
    return Table([text_column("student", roster.ids), *given, *found], handout.students)


def skills_column(header: str, skills: tuple[str, ...], chosen: Callable[[Ints], Bools]) -> Column:
    def words(rows: Ints) -> list[str]:
        return [SKILL_SEPARATOR.join(compress(skills, ticks)) for ticks in chosen(rows).tolist()]

    return Column(header, Kind.TEXT, words)


def skill_columns(grouping: Grouping) -> list[Column]:
    columns = []
    for k, skill in enumerate(grouping.skills):
        columns.append(array_column(f"{skill} score", Kind.SHARE, grouping.scores.capability[:, k]))
        columns.append(array_column(f"{skill} level", Kind.LEVEL, grouping.levels[:, k]))
        if grouping.probabilities is not None:
            columns.append(array_column(f"{skill} probability", Kind.SHARE, grouping.probabilities[:, k]))
    return columns


def teaching_columns(handout: Handout, teaching: Teaching) -> list[Column]:
    tested = handout.analysis.grouping.scores.tested

    def names(rows: Ints) -> list[str]:
        seats, found = handout.seats.taken_by(rows), defaultdict(list)
        for student, group in zip(seats.student.tolist(), seats.group.tolist(), strict=True):
            found[student].append(teaching.groups[group].name)
        return [
            SKILL_SEPARATOR.join(found[row]) or ("" if tested[row] else NOT_TESTED) for row in rows.tolist()
        ]

    def notes(rows: Ints) -> list[str]:
        seats, found = handout.seats.taken_by(rows), defaultdict(list)
        for note, marked in ((MOVED, seats.moved), (SPARE, seats.spare)):
            for student, group in zip(
                seats.student[marked].tolist(), seats.group[marked].tolist(), strict=True
            ):
                found[student].append(f"{teaching.groups[group].name}: {note}")
        return [SKILL_SEPARATOR.join(found[row]) for row in rows.tolist()]

    return [Column("teaching group", Kind.TEXT, names), Column("teaching note", Kind.TEXT, notes)]


def distinct_headers(given: Iterable[str], ours: Sequence[str]) -> list[str]:
    """The roster's headers, with "(roster)" after any that could be taken for one of ours."""
    headers = list(given)
    reserved = {header.casefold() for header in ours}
    for place, header in enumerate(headers):
        if header.strip().casefold() in reserved:
            while header.strip().casefold() in reserved or header in headers:
                header += " (roster)"
            headers[place] = header
    return headers
