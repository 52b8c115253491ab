"""The groups table: a row for every student."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Bools, Ints
from engine.history.standing import tested_when
from engine.model.grouping import NOT_TESTED, SKILL_SEPARATOR, Grouping
from engine.model.levels import is_needed
from engine.model.project import Project
from engine.model.teaching import Teaching
from engine.tables.handout import Handout
from engine.tables.memberships import MOVED, SPARE
from engine.tables.table import Column, ColumnKind, Table, array_column, text_column
from engine.tables.theory import misfit_columns
from engine.teaching.order import ready_to_learn


def groups_table(handout: Handout) -> Table:
    grouping, roster = handout.analysis.grouping, handout.roster
    labels = grouping.groups.labels
    order = grouping.scores.teaching_order
    in_order = tuple(grouping.skills[skill] for skill in order)
    found = [
        Column("group", ColumnKind.TEXT, lambda rows: list(map(grouping.groups.name, labels[rows].tolist()))),
        skills_column("needs", in_order, lambda rows: is_needed(grouping.levels[rows][:, order])),
        skills_column("check", grouping.skills, grouping.check.__getitem__),
    ]
    if grouping.scores.prerequisites:
        found.append(
            skills_column(
                "ready to learn next", in_order, lambda rows: ready_to_learn(grouping, rows)[:, order]
            )
        )
    found += misfit_columns(grouping)
    if handout.analysis.teaching:
        found += teaching_columns(handout, handout.analysis.teaching)
    found += skill_columns(grouping, handout.analysis.project)
    headers = distinct_headers(roster.columns, ["student", *(column.header for column in found)])
    given = map(text_column, headers, roster.columns.values())
    return Table([text_column("student", roster.ids), *given, *found], handout.students)


def skills_column(header: str, skills: tuple[str, ...], chosen: Callable[[Ints], Bools]) -> Column:
    @cache
    def phrases() -> list[NDArray]:
        """For each run of eight skills, the words for each of the 256 ways to tick them."""
        ticks = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).tolist()
        names = [skill + SKILL_SEPARATOR for skill in skills]
        runs = (names[first : first + 8] for first in range(0, len(names), 8))
        return [np.array(["".join(compress(run, way)) for way in ticks], object) for run in runs]

    def words(rows: Ints) -> list[str]:
        ways = np.packbits(chosen(rows), axis=1).T
        parts = (phrase.take(way).tolist() for phrase, way in zip(phrases(), ways, strict=True))
        return [text[: -len(SKILL_SEPARATOR)] for text in map("".join, zip(*parts, strict=True))]

    return Column(header, ColumnKind.TEXT, words)


def skill_columns(grouping: Grouping, project: Project) -> list[Column]:
    columns = []
    for k, skill in enumerate(grouping.skills):
        columns.append(array_column(f"{skill} score", ColumnKind.SHARE, grouping.scores.capability[:, k]))
        columns.append(array_column(f"{skill} level", ColumnKind.LEVEL, grouping.levels[:, k]))
        if grouping.probabilities is not None:
            columns.append(
                array_column(f"{skill} probability", ColumnKind.SHARE, grouping.probabilities[:, k])
            )
        if grouping.estimates is not None:
            columns.append(array_column(f"{skill} estimate", ColumnKind.SHARE, grouping.estimates[:, k]))
        if project.shows_standing:
            when = partial(tested_when, project, grouping.scores, k)
            columns.append(Column(f"{skill} tested", ColumnKind.TEXT, when))
    return columns


def teaching_columns(handout: Handout, teaching: Teaching) -> list[Column]:
    tested = handout.analysis.grouping.scores.tested

    def names(rows: Ints) -> list[str]:
        memberships, found = handout.memberships.taken_by(rows), defaultdict(list)
        for student, group in zip(memberships.student.tolist(), memberships.group.tolist(), strict=True):
            found[student].append(teaching.groups[group].name)
        return [
            SKILL_SEPARATOR.join(found[row]) or ("" if tested[row] else NOT_TESTED) for row in rows.tolist()
        ]

    def notes(rows: Ints) -> list[str]:
        memberships, found = handout.memberships.taken_by(rows), defaultdict(list)
        for note, marked in ((MOVED, memberships.moved), (SPARE, memberships.spare)):
            for student, group in zip(
                memberships.student[marked].tolist(), memberships.group[marked].tolist(), strict=True
            ):
                found[student].append(f"{teaching.groups[group].name}: {note}")
        return [SKILL_SEPARATOR.join(found[row]) for row in rows.tolist()]

    return [Column("teaching group", ColumnKind.TEXT, names), Column("teaching note", ColumnKind.TEXT, notes)]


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
