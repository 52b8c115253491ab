"""Who is who from one assessment to the next."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.common.arrays import Bools, Ints
from engine.common.names import folded, loose_id
from engine.model.assessment import Assessment
from engine.model.layout import Role
from engine.model.roster import Roster

UNKNOWN = -1
TOLD_APART = re.compile(r"(.*) \(\d+\)")
WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, eq=False)
class People:
    """Everyone in any of the assessments, numbered in order of first appearance."""

    assessments: tuple[Assessment, ...]  # those that have results
    of_rows: tuple[Ints, ...]  # for each assessment, the person in each row
    count: int

    def place(self, assessment_id: int) -> int:
        return [each.id for each in self.assessments].index(assessment_id)

    def rows_in(self, place: int) -> Ints:
        """(people,): each one's row in that assessment, or UNKNOWN."""
        rows = np.full(self.count, UNKNOWN)
        rows[self.of_rows[place]] = np.arange(len(self.of_rows[place]))
        return rows

    def last_seen(self, before: int) -> tuple[Ints, Ints]:
        """(people,): the last assessment before that place that lists each, and their row; or UNKNOWN."""
        places, rows = np.full((2, self.count), UNKNOWN)
        for place, people in enumerate(self.of_rows[:before]):
            places[people], rows[people] = place, np.arange(len(people))
        return places, rows


def identify(assessments: Iterable[Assessment]) -> People:
    register = Register()
    with_results = tuple(each for each in assessments if each.results)
    of_rows = tuple(register.enter(each) for each in with_results)
    return People(with_results, of_rows, len(register.names))


class Register:
    """Knows a student by the user's own match, else by id, else by that id as a spreadsheet spoils it."""

    def __init__(self) -> None:
        self.by_token: dict[str, int] = {}
        self.by_id: dict[str, int] = {}
        self.names = np.zeros(0, object)  # by person, as last seen

    def enter(self, assessment: Assessment) -> Ints:
        roster = roster_of(assessment)
        ids, names = np.array(roster.ids, object), np.array(names_of(roster), object)
        has_id = has_own_id(assessment)
        people = np.full(len(ids), UNKNOWN)
        tokens = [assessment.known_as.get(who) for who in roster.ids] if assessment.known_as else []
        self._take(people, np.arange(len(tokens)), map(self.by_token.get, tokens))  # type: ignore[arg-type]
        rows = np.flatnonzero(has_id & (people == UNKNOWN))
        self._take(people, rows, map(self.by_id.get, ids[rows]), names)
        rows = np.flatnonzero(has_id & (people == UNKNOWN))
        if len(rows) and self.by_id:
            theirs, ours = by_loose_id(self.by_id), by_loose_id(dict.fromkeys(roster.ids, 0))
            loose = (theirs.get(key) if key in ours else None for key in map(loose_id, ids[rows]))
            self._take(people, rows, loose, names)

        new = people == UNKNOWN
        people[new] = len(self.names) + np.arange(new.sum())
        self.names = np.append(self.names, names[new])
        self.names[people[names != ""]] = names[names != ""]
        if tokens:
            # A blank row under a student's old id must not take it from the row that was matched by hand.
            has_id &= ~new | has_answers(assessment) | [who not in self.by_id for who in roster.ids]
        self.by_id.update(zip(ids[has_id], people[has_id].tolist(), strict=True))
        self.by_token.update(
            (token, who) for token, who in zip(tokens, people.tolist(), strict=False) if token
        )
        return people

    def _take(
        self, people: Ints, rows: Ints, candidates: Iterable[int | None], names: np.ndarray | None = None
    ) -> None:
        """Nobody is found twice, and given `names`, nobody is found under a wholly different name."""
        found = np.array([UNKNOWN if who is None else who for who in candidates], np.intp)
        usable = (found != UNKNOWN) & ~np.isin(found, people)
        rows, found = rows[usable], found[usable]
        if names is not None:
            for place in np.flatnonzero(names[rows] != self.names[found]).tolist():
                if not may_be_one(names[rows[place]], self.names[found[place]]):
                    found[place] = UNKNOWN
        found, first = np.unique(found, return_index=True)
        people[rows[first]] = found


def roster_of(assessment: Assessment) -> Roster:
    assert assessment.results is not None
    return assessment.results.roster


def has_answers(assessment: Assessment) -> Bools:
    assert assessment.results is not None
    return np.count_nonzero(assessment.results.shares >= 0, axis=1) > 0


def names_of(roster: Roster) -> Sequence[str]:
    columns = [roster.columns[header] for header in roster.name_columns]
    return [" ".join(cells).strip() for cells in zip(*columns, strict=True)] or [""] * len(roster)


def name_words(name: str) -> frozenset[str]:
    return frozenset(WORD.findall(folded(name)))


def may_be_one(name: str, other: str) -> bool:
    ours, theirs = name_words(name), name_words(other)
    return not ours or not theirs or not ours.isdisjoint(theirs)


def by_loose_id(people: dict[str, int]) -> dict[str, int]:
    """Leaves out any key that two ids share."""
    keys = list(map(loose_id, people))
    counts = Counter(keys)
    return {key: who for key, who in zip(keys, people.values(), strict=True) if counts[key] == 1}


def respellings(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """Ids that gained or lost leading zeros, as when a roster's absentee turns up in a spreadsheet."""
    old, new = set(before), set(after)
    gone, come = list(old - new), list(new - old)
    if not (gone and come):
        return {}
    was, now = (by_loose_id({who: place for place, who in enumerate(ids)}) for ids in (gone, come))
    return {gone[place]: come[now[key]] for key, place in was.items() if key in now}


def has_own_id(assessment: Assessment) -> Bools:
    """Not so for students who are numbered by their rows, or namesakes who are told apart by their order."""
    results, sources = assessment.results, assessment.sources
    assert results is not None
    ids = results.roster.ids
    has_id = np.ones(len(ids), bool)
    numbered = [source.id for source in sources if not source.layout.columns(Role.ID)]
    if numbered and results.origins is not None:
        has_id = ~np.isin(results.origins >> 32, numbered)
    # Results that were saved without their file no longer say where the ids came from.
    if not any(source.detected for source in sources) and all(
        who == str(row) for row, who in enumerate(ids, 1)
    ):
        has_id[:] = False
    shared = {found[1] for who in ids if who.endswith(")") and (found := TOLD_APART.fullmatch(who))}
    if shared := shared and shared.intersection(ids):
        has_id &= [who not in shared and who.rpartition(" (")[0] not in shared for who in ids]
    return has_id


def latest_details(people: People, before: int) -> dict[str, np.ndarray]:
    """(people,) cells for every roster column before that place: the last that was filled in for each."""
    headers: dict[str, str] = {}
    columns: dict[str, np.ndarray] = {}
    for assessment, who in zip(people.assessments[:before], people.of_rows, strict=False):
        for header, given in roster_of(assessment).columns.items():
            header = headers.setdefault(folded(header), header)
            cells = np.array(given, object)
            filled = cells != ""
            columns.setdefault(header, np.full(people.count, "", object))[who[filled]] = cells[filled]
    return columns


def with_earlier_details(roster: Roster, people: People, place: int) -> Roster:
    """A file of bare ids and scores takes the names, classes and flags that earlier tests gave."""
    earlier = latest_details(people, place)
    theirs = Roster((), dict.fromkeys(earlier, ()))
    # What this file says in its own columns is newer.
    outdated = {*theirs.name_columns} if roster.name_columns else set()
    if roster.class_column:
        outdated |= {theirs.class_column or "", theirs.teacher_column or ""}
    own = set(map(folded, roster.columns))
    added = {
        header: tuple(cells[people.of_rows[place]])
        for header, cells in earlier.items()
        if header not in outdated and folded(header) not in own
    }
    added = {header: cells for header, cells in added.items() if any(cells)}
    return replace(roster, columns={**roster.columns, **added}) if added else roster
