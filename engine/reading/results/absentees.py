"""Joins rosters to the results. Members of the classes that sat the test are kept, even with no results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.common.errors import InputError
from engine.common.names import folded
from engine.common.words import counted, listed
from engine.model.results import Note, Unmatched
from engine.model.roster import SETTING_HEADER, Roster
from engine.model.source import Source
from engine.reading.results.accounting import naming
from engine.reading.results.marks import Marks, with_answers
from engine.reading.results.roster_file import RosterMatch, match_roster, with_details
from engine.reading.vocabulary import word_for


@dataclass(frozen=True)
class Absentee:
    id: str
    origin: int
    cells: dict[str, str]  # in the results' own columns


def with_rosters(marks: Marks, sources: Sequence[Source], added: Sequence[Source]) -> tuple[Marks, Unmatched]:
    """A roster that has just been `added` must fit. An older one may be of other students altogether."""
    roster, notes, unmatched = marks.roster, list(marks.notes), Unmatched()
    matched: list[Source] = []
    absent: dict[str, list[Absentee]] = {}
    for source in sources:
        match, title = match_roster(roster, source), source.table.title
        if match is None and source in added:
            headers = listed([use.name for use in source.layout.uses])
            raise InputError(f"{title} has no column that holds the students' ids. It has {headers}.")
        if match is None:
            notes.append(Note(f"{title} lists none of these students.", private=(title,)))
            continue
        matched.append(source)
        notes += naming("Sheets of the roster that were not read:", list(source.sheet_reasons), "sheet")
        # Where two rosters list a class, the newer says who is in it.
        absent |= absentees_by_class(marks.roster, source, match)
        roster = with_details(roster, match)
        strangers = tuple(who for who, place in zip(roster.ids, match.found, strict=True) if place is None)
        unmatched = Unmatched(strangers, tuple(match.theirs.ids[place] for place in match.missing))
        found = counted(len(roster) - len(strangers), "student")
        private = (title,) if word_for(match.by).is_identity else (title, f"by {match.by}")
        notes.append(Note(f"{title} matched {found} of {len(roster):,}, by {match.by}.", private=private))

    present = set(roster.ids)
    absentees = list(
        {one.id: one for some in absent.values() for one in some if one.id not in present}.values()
    )
    if absentees:
        marks = with_absentees(marks, absentees)
        roster = marks.roster
        for source in matched:
            roster = with_details(roster, match) if (match := match_roster(roster, source)) else roster
        notes.append(
            Note(f"In a class that sat the test, but with no results: {counted(len(absentees), 'student')}.")
        )
    return replace(marks, roster=roster, notes=tuple(notes)), unmatched


def absentees_by_class(roster: Roster, source: Source, match: RosterMatch) -> dict[str, list[Absentee]]:
    """For each of the roster file's classes that has a student in the results."""
    theirs = match.theirs
    if theirs.class_column is None:
        return {}
    names, class_of = theirs.classes(theirs.class_column)
    present = defaultdict(list)
    for student, place in enumerate(match.found):
        if place is not None and theirs.columns[theirs.class_column][place].strip():
            present[int(class_of[place])].append(student)
    shared = {place: shared_cells(roster, students) for place, students in present.items()}
    absent: dict[str, list[Absentee]] = {folded(names[place]): [] for place in present}
    origins = source.origins(match.rows)
    for place in match.missing:
        if (cells := shared.get(int(class_of[place]))) is not None:
            who = theirs.ids[place]
            own_id = {match.own_column: who} if match.own_column else {}
            absent[folded(names[class_of[place]])].append(Absentee(who, int(origins[place]), cells | own_id))
    return absent


def shared_cells(roster: Roster, classmates: list[int]) -> dict[str, str]:
    """The results may name the class in their own way, and an absentee belongs on its page."""
    settings = (
        h for h in roster.columns if SETTING_HEADER.fullmatch(h.strip()) or h == roster.teacher_column
    )
    values = {header: {roster.columns[header][student] for student in classmates} for header in settings}
    return {header: cells.pop() for header, cells in values.items() if len(cells) == 1}


def with_absentees(marks: Marks, absentees: list[Absentee]) -> Marks:
    present, count = np.arange(len(marks.roster)), len(marks.roster) + len(absentees)
    columns = {
        header: (*cells, *(one.cells.get(header, "") for one in absentees))
        for header, cells in marks.roster.columns.items()
    }
    return replace(
        marks,
        roster=Roster((*marks.roster.ids, *(one.id for one in absentees)), columns),
        points=np.vstack([marks.points, np.full((len(absentees), len(marks.items)), np.nan)]),
        origins=np.append(marks.origins, [one.origin for one in absentees]),
        answers={item: with_answers(None, count, present, given) for item, given in marks.answers.items()},
    )
