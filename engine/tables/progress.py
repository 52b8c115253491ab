"""Did it work? Each skill before and after, for everyone and for the parts of a split."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Ints
from engine.common.progress import Progress, silent
from engine.common.words import listed
from engine.history.change import OUTCOME_WORDS, SkillChange, Summary
from engine.history.people import UNKNOWN, People
from engine.history.standing import label_of
from engine.history.track import Year
from engine.model.project import Project
from engine.model.roster import Roster
from engine.model.teaching import Teaching
from engine.pipeline.analysis import Analysis, analyse_each, year_of
from engine.pipeline.year import changes_in
from engine.tables.handout import Handout
from engine.tables.hidden_names import SMALL_CLASS
from engine.tables.memberships import places_by_label
from engine.tables.table import ColumnKind, Table, array_column, text_column

EVERYONE = "Everyone"
TOO_FEW = "too few students to tell"
PLAIN_COUNT = "a plain count: this method gives no probabilities"
Parts = dict[str, Ints]  # a name -> rows of the chosen assessment


@dataclass(frozen=True, eq=False)
class ChangeRow:
    name: str  # of the part
    change: SkillChange
    entries: Ints  # of `change`
    summary: Summary

    @property
    def caution(self) -> str:
        cautions = [TOO_FEW] * self.summary.is_too_few + [PLAIN_COUNT] * (not self.change.allows_for_chance)
        return "; ".join(cautions) if self.summary.lacked else "nobody lacked it"

    def tests(self, people: People, side: int) -> str:
        """Side 0 is before, and 1 is after."""
        places = np.unique(self.change.places[side][self.entries]).tolist()
        return listed([label_of(people, place) for place in places])


def change_rows(change: SkillChange, parts: Parts, progress: Progress = silent) -> list[ChangeRow]:
    """A part in which nobody was tested again has no row."""
    rows = []
    for number, (name, students) in enumerate(parts.items()):
        progress(number / len(parts), "Comparing before and after")
        if len(entries := change.among(students)):
            rows.append(ChangeRow(name, change, entries, change.summary(entries)))
    return rows


def by_column(roster: Roster, column: str, students: Ints) -> Parts:
    names, place_of = roster.classes(column)
    return {names[place]: students[rows] for place, rows in places_by_label(place_of[students]).items()}


def rows_now(project: Project, people: People, earlier: Analysis) -> Ints:
    """For each row of an earlier analysis, that student's row in the chosen assessment, or UNKNOWN."""
    if earlier.project.shows_standing:
        assert project.results is not None
        row_of = {who: row for row, who in enumerate(project.results.roster.ids)}
        return np.array([row_of.get(who, UNKNOWN) for who in earlier.results.roster.ids])
    who = people.of_rows[people.place(earlier.project.chosen)]
    return who if project.shows_standing else people.rows_in(people.place(project.chosen))[who]


def by_teaching_group(teaching: Teaching, now: Ints, students: Ints) -> Parts:
    """`now` is from `rows_now`."""
    is_listed = among(students, now)
    parts: Parts = {}
    for group in teaching.groups:
        name = ", ".join(filter(None, [group.class_name, group.name]))
        name += f" ({group.first_lesson})" * (group.first_lesson not in ("", group.name))
        while name in parts:
            name += " "
        parts[name] = np.sort(now[group.members[is_listed[group.members]]])
    return parts


def by_reteaching(teaching: Teaching, now: Ints, students: Ints, skill: str) -> Parts:
    was_taught = np.zeros(len(now), bool)
    for group in teaching.groups:
        was_taught[group.members] |= group.first_lesson == skill
    taught = np.sort(now[was_taught & among(students, now)])
    return {"In a group for this skill": taught, "Not in one": np.setdiff1d(students, taught)}


def among(students: Ints, now: Ints) -> np.ndarray:
    return np.isin(now, students)


def year_behind(analysis: Analysis) -> Year:
    return year_of(analysis.project, analyse_each(analysis.project, [analysis, *analysis.others]))


def change_table(handout: Handout) -> Table:
    year = year_behind(handout.analysis)
    parts = split_by(handout.roster, handout.by, np.sort(handout.students))
    named = {"\n".join(names): students for names, students in parts}
    rows = [row for change in changes_in(handout.analysis.project, year) for row in change_rows(change, named)]
    withheld = withheld_rows(rows) if handout.names_hidden else np.zeros(len(rows), bool)

    def shares(header: str, of: Callable[[Summary], float]):  # type: ignore[no-untyped-def]
        values = np.array([of(row.summary) for row in rows], float)
        return array_column(header, ColumnKind.SHARE, np.where(withheld, np.nan, values))

    outcomes = np.array([row.summary.outcomes for row in rows], int).reshape(len(rows), len(OUTCOME_WORDS))
    columns = [
        *(text_column(by, [row.name.split("\n")[n] for row in rows]) for n, by in enumerate(handout.by)),
        text_column("skill", [row.change.skill for row in rows]),
        text_column("before", [row.tests(year.people, 0) for row in rows]),
        text_column("after", [row.tests(year.people, 1) for row in rows]),
        array_column("students", ColumnKind.COUNT, outcomes.sum(axis=1)),
        shares("score before", lambda each: each.score_before),
        shares("score after", lambda each: each.score_after),
        shares("mastered before", lambda each: each.mastered_before),
        shares("mastered after", lambda each: each.mastered_after),
        shares("gained", lambda each: each.gained),
        shares("gained at least", lambda each: each.gained_range[0]),
        shares("gained at most", lambda each: each.gained_range[1]),
        *(
            array_column(words, ColumnKind.COUNT, counts)
            for words, counts in zip(OUTCOME_WORDS, outcomes.T, strict=True)
            if not withheld.any()
        ),
        text_column("note", ["withheld" if hide else row.caution for row, hide in zip(rows, withheld, strict=True)]),
    ]
    return Table(columns, np.arange(len(rows)))


def split_by(roster: Roster, columns: Sequence[str], students: Ints) -> Iterator[tuple[tuple[str, ...], Ints]]:
    if not columns:
        yield (), students
        return
    for name, part in by_column(roster, columns[0], students).items():
        for names, smaller in split_by(roster, columns[1:], part):
            yield (" ".join(name.splitlines()), *names), smaller


def withheld_rows(rows: list[ChangeRow]) -> np.ndarray:
    """A skill with any small part shows no part at all, so that none can be found by subtraction."""
    with_small_part = {row.change.skill for row in rows if row.summary.students < SMALL_CLASS}
    return np.array([row.change.skill in with_small_part for row in rows], bool)


@dataclass(frozen=True)
class Moment:
    """One assessment's own word on one student's skill."""

    test: str
    date: str
    level: int
    score: float


def skills_over_time(project: Project, year: Year, student: int) -> dict[str, list[Moment]]:
    people = year.people
    person = student if project.shows_standing else people.of_rows[people.place(project.chosen)][student]
    moments: dict[str, list[Moment]] = {}
    for place, grouping in enumerate(year.groupings):
        for row in np.flatnonzero(people.of_rows[place] == person).tolist() if grouping else ():
            assert grouping is not None
            date = people.assessments[place].date
            for skill in np.flatnonzero(grouping.scores.answered[row]).tolist():
                level, score = int(grouping.levels[row, skill]), float(grouping.scores.capability[row, skill])
                moment = Moment(label_of(people, place), f"{date.day} {date:%b}" if date else "", level, score)
                moments.setdefault(grouping.skills[skill], []).append(moment)
    return moments
