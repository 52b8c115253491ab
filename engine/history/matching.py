"""Whoever and whatever an assessment does not share with the earlier ones, and the user's own matches."""

import secrets
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from engine.common.words import counted
from engine.history.people import (
    UNKNOWN,
    People,
    has_answers,
    has_own_id,
    identify,
    name_words,
    names_of,
    roster_of,
)
from engine.model.project import Project
from engine.model.roster import Roster

Pair = tuple[int, int]  # places in a list of what is new, and in one of what is missing


@dataclass(frozen=True, eq=False)
class Mismatches:
    people: People
    place: int  # of the chosen assessment
    students: int  # who have answers in it
    new_rows: list[int]  # those of them who are in no earlier one
    missing: list[tuple[int, int]]  # for each whom it lacks: the place and row where they were last seen
    by_hand: list[Pair]  # those of the two whom the user has already matched
    are_numbered: bool  # it has no ids, so nobody is matched unasked
    skills: tuple[str, ...] = ()  # its own
    earlier_skills: tuple[str, ...] = ()

    def with_skills_of(self, project: Project) -> "Mismatches":
        """The students take a while to match, and a change to a Q-matrix leaves them as they were."""
        earlier = takewhile(lambda each: each.id != project.chosen, project.assessments)
        known = dict.fromkeys(skill for each in earlier if each.q for skill in each.q.skills)
        return replace(self, skills=project.q.skills if project.q else (), earlier_skills=tuple(known))

    @property
    def new_skills(self) -> list[str]:
        return [skill for skill in self.skills if skill not in self.earlier_skills]

    @property
    def missing_skills(self) -> list[str]:
        return [skill for skill in self.earlier_skills if skill not in self.skills]

    @property
    def summary(self) -> str:
        students = self.students
        parts = [f"{students - len(self.new_rows):,} of {counted(students, 'student')} known from before"]
        if self.new_skills:
            parts.append(counted(len(self.new_skills), "new skill"))
        return "; ".join(parts)

    @property
    def needs_a_look(self) -> bool:
        """A student is new while another has gone, or no skill is known, so some may be the same."""
        return bool((self.new_rows and self.missing) or 0 < len(self.new_skills) == len(self.skills))

    @property
    def rosters(self) -> list[Roster]:
        return list(map(roster_of, self.people.assessments))

    def student_lines(self) -> tuple[list[str], list[str]]:
        """The new students and the missing ones, in words."""
        rosters = self.rosters
        new = [student_line(rosters[self.place], row) for row in self.new_rows]
        return new, [student_line(rosters[place], row) for place, row in self.missing]

    def pairs_by_name(self) -> list[Pair]:
        names = list(map(names_of, self.rosters))
        return unique_pairs(
            [name_words(names[self.place][row]) for row in self.new_rows],
            [name_words(names[place][row]) for place, row in self.missing],
        )

    def pairs_by_row(self) -> list[Pair]:
        """With the same row of the assessment just before."""
        return unique_pairs(
            [row + 1 for row in self.new_rows],
            [(row + 1) * (place == self.place - 1) for place, row in self.missing],
        )


def student_line(roster: Roster, row: int) -> str:
    its_class = roster.columns[roster.class_column][row] if roster.class_column else ""
    return " · ".join(filter(None, dict.fromkeys([roster.name(row), roster.ids[row], its_class])))


def unique_pairs(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[Pair]:
    """A key must not be empty, and must be had by just one on each side."""
    our_counts, their_counts = Counter(ours), Counter(theirs)
    place = {key: place for place, key in enumerate(theirs)}
    return [
        (n, place[key]) for n, key in enumerate(ours) if key and our_counts[key] == their_counts[key] == 1
    ]


def mismatches(project: Project, undoing_hand_matches: bool = False) -> Mismatches:
    chosen = project.assessment
    people = as_matched = identify(project.assessments)
    if undoing_hand_matches and chosen.known_as:
        people = identify(project.edited(known_as={}).assessments)
    place = people.place(chosen.id)
    places, rows = people.last_seen(place)
    # A roster lists as absent a student whose id was mistyped.
    sat, is_missing = has_answers(chosen), places != UNKNOWN
    new_rows = np.flatnonzero(sat & (places[people.of_rows[place]] == UNKNOWN))
    is_missing[people.of_rows[place][sat]] = False
    missing = np.flatnonzero(is_missing)
    # Those from before this assessment have the same numbers with or without its matches.
    entry = {person: n for n, person in enumerate(missing.tolist())}
    matched = enumerate(as_matched.of_rows[place][new_rows].tolist())
    return Mismatches(
        people,
        place,
        int(sat.sum()),
        new_rows.tolist(),
        list(zip(places[missing].tolist(), rows[missing].tolist(), strict=True)),
        [(n, entry[person]) for n, person in matched if person in entry],
        not has_own_id(chosen).any(),
    ).with_skills_of(project)


def with_pairs(project: Project, found: Mismatches, pairs: Iterable[Pair]) -> Project:
    """`pairs` take the place of `found.by_hand`. Matches with later assessments stay with the student."""
    assessments = [project.choosing(each.id).assessment for each in found.people.assessments]
    tokens, rosters, now = [dict(each.known_as) for each in assessments], found.rosters, dict(pairs)
    own, replaced = tokens[found.place], {}
    for new in sorted({new for new, _ in found.by_hand} | set(now)):
        token, who = secrets.token_hex(6), rosters[found.place].ids[found.new_rows[new]]
        if new in now:
            place, row = found.missing[now[new]]
            token = tokens[place].setdefault(rosters[place].ids[row], token)
        replaced[own.get(who)], own[who] = token, token
    for later in tokens[found.place + 1 :]:
        later.update({who: replaced.get(token, token) for who, token in later.items()})
    for each, known_as in zip(assessments, tokens, strict=True):
        project = project.with_assessment(replace(each, known_as=known_as))
    return project


def earlier_ids(project: Project) -> dict[str, str]:
    """For each of the chosen assessment's students who was matched by hand, their id at first."""
    first = {token: who for each in reversed(project.assessments) for who, token in each.known_as.items()}
    return {who: first[token] for who, token in project.assessment.known_as.items() if first[token] != who}
