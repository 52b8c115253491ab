"""The tables that look beyond one assessment: change, current standing, and who has yet to sit the test."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.history.change import OUTCOME_WORDS, Summary
from engine.history.people import UNKNOWN, has_own_id, identify, latest_details, roster_of
from engine.history.standing import label_of, short_labels
from engine.history.track import Year
from engine.model.project import Project
from engine.model.roster import Roster
from engine.pipeline.analysis import analyse_each, year_of
from engine.pipeline.year import analyse_standing, changes_in
from engine.tables.browsing import text_order
from engine.tables.groups_table import groups_table
from engine.tables.handout import Handout, hand_out
from engine.tables.progress import Scope
from engine.tables.table import Column, ColumnKind, Table, array_column, text_column


def change_table(handout: Handout) -> Table:
    analysis, roster, progress = handout.analysis, handout.roster, handout.progress
    year = year_of(analysis.project, analyse_each(analysis.project, [analysis, *analysis.others], progress))
    scope = Scope(analysis, year, np.sort(handout.students), handout.names_hidden)
    rows = [
        row
        for each in changes_in(analysis.project, year, None, progress)
        for row in scope.rows_by(roster, handout.by, each, progress)
    ]
    withheld = np.array([row.is_withheld for row in rows], bool)

    def shares(header: str, of: Callable[[Summary], float]) -> Column:
        return array_column(
            header, ColumnKind.SHARE, np.where(withheld, np.nan, [of(r.summary) for r in rows])
        )

    def part_names(column: str) -> Column:
        names, places = roster.classes(column)
        return text_column(column, [names[places[row.students[0]]] for row in rows])

    outcomes = np.array([row.summary.outcomes for row in rows], int).reshape(-1, len(OUTCOME_WORDS))
    counts = zip(OUTCOME_WORDS, outcomes.T, strict=True)
    columns = [
        *map(part_names, handout.by),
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
        *(array_column(words, ColumnKind.COUNT, each) for words, each in counts if not withheld.any()),
        text_column("note", [row.note for row in rows]),
    ]
    return Table(columns, np.arange(len(rows)))


def standing_table(handout: Handout) -> Table:
    analysis, project = handout.analysis, handout.analysis.project
    if project.shows_standing:
        return groups_table(handout)
    standing, students = analyse_standing(project, [analysis, *analysis.others], handout.progress), None
    if len(handout.students) < len(handout.roster):
        people = identify(project.assessments)
        students = people.of_rows[people.place(project.chosen)][handout.students]
    return groups_table(hand_out(standing, handout.names_hidden, students, numbers=handout.numbers))


@dataclass(frozen=True)
class Moment:
    """One assessment's own word on one student's skill."""

    when: str  # its date, or else its name
    level: int
    score: float


def skills_over_time(project: Project, year: Year, student: int) -> dict[str, list[Moment]]:
    people = year.people
    person = student if project.shows_standing else people.of_rows[people.place(project.chosen)][student]
    moments: dict[str, list[Moment]] = {}
    for grouping, who, when in zip(year.groupings, people.of_rows, short_labels(people), strict=True):
        if grouping and len(rows := np.flatnonzero(who == person)):
            levels, scores = grouping.levels[rows[0]].tolist(), grouping.scores.capability[rows[0]].tolist()
            for skill in np.flatnonzero(grouping.scores.answered[rows[0]]).tolist():
                moments.setdefault(grouping.skills[skill], []).append(
                    Moment(when, levels[skill], scores[skill])
                )
    return moments


def make_up_table(handout: Handout) -> Table:
    """By teacher. It also has those whom only an earlier test lists in one of these classes."""
    roster, students = handout.roster, handout.students
    absent = students[~handout.analysis.grouping.scores.tested[students]].tolist()
    entries = [(roster, student, "") for student in absent]
    if not (handout.names_hidden or handout.analysis.project.shows_standing):
        entries += gone_missing(handout)
    settings = dict.fromkeys(filter(None, [roster.school_column, roster.teacher_column, roster.class_column]))

    def cells(header: str) -> list[str]:
        return [its.columns[header][row] if header in its.columns else "" for its, row, _ in entries]

    columns = [
        *(text_column(header, cells(header)) for header in settings),
        text_column("student", [its.ids[row] for its, row, _ in entries]),
        *[text_column("name", [its.name(row) for its, row, _ in entries])] * bool(roster.name_columns),
        text_column("note", [note for _, _, note in entries]),
    ]
    order = np.lexsort(
        [np.arange(len(entries)), *(text_order(cells(header)) for header in reversed(settings))]
    )
    return Table(columns, order)


def gone_missing(handout: Handout) -> list[tuple[Roster, int, str]]:
    project = handout.analysis.project
    people = identify(project.assessments)
    place = people.place(project.chosen)
    places, rows = people.last_seen(place)
    missing = (places != UNKNOWN) & (people.rows_in(place) == UNKNOWN)
    if not missing.any() or not has_own_id(project.assessment).any():
        return []
    ids = [
        roster_of(people.assessments[at]).ids[row] if at != UNKNOWN else ""
        for at, row in zip(places, rows, strict=True)
    ]
    everyone = Roster(tuple(ids), {h: tuple(cells) for h, cells in latest_details(people, place + 1).items()})
    class_of = everyone.classes(everyone.class_column)[1]
    missing &= np.isin(class_of, class_of[people.of_rows[place][handout.students]])
    return [
        (everyone, person, f"Last listed in {label_of(people, places[person])}, and may have left")
        for person in np.flatnonzero(missing).tolist()
    ]
