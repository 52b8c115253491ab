"""Whoever and whatever an assessment does not share with the earlier ones, and the user's own matches."""

import secrets
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.common.words import counted
from engine.history.people import UNKNOWN, People, has_own_id, identify, name_words, names_of, roster_of
from engine.model.project import Project

Pair = tuple[int, int]  # a row of the chosen assessment, and a person from an earlier one


@dataclass(frozen=True, eq=False)
class Mismatches:
    people: People
    place: int  # of the chosen assessment
    new_rows: list[int]  # its students who are in no earlier one
    missing: dict[int, tuple[int, int]]  # people whom it lacks -> the place and row where they were last seen
    by_hand: list[int]  # its rows that the user matched
    new_skills: list[str]
    missing_skills: list[str]
    are_numbered: bool  # it has no ids, so nobody is matched unasked

    @property
    def summary(self) -> str:
        students = len(self.people.of_rows[self.place])
        parts = [f"{students - len(self.new_rows):,} of {counted(students, 'student')} matched"]
        if self.new_skills:
            parts.append(counted(len(self.new_skills), "new skill"))
        return ", ".join(parts)

    @property
    def needs_a_look(self) -> bool:
        """Someone or something is new while another has gone, so they may be the same."""
        return bool((self.new_rows and self.missing) or (self.new_skills and self.missing_skills))

    def pairs_by_name(self) -> list[Pair]:
        names = [names_of(roster_of(each)) for each in self.people.assessments]
        return self._pairs(
            [name_words(names[self.place][row]) for row in self.new_rows],
            [name_words(names[place][row]) for place, row in self.missing.values()],
        )

    def pairs_by_row(self) -> list[Pair]:
        """With the same row of the assessment just before."""
        return self._pairs(
            [row + 1 for row in self.new_rows],
            [(row + 1) * (place == self.place - 1) for place, row in self.missing.values()],
        )

    def _pairs(self, ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[Pair]:
        """A key must not be empty, and must be had by just one student on each side."""
        our_counts, their_counts = Counter(ours), Counter(theirs)
        person = dict(zip(theirs, self.missing, strict=True))
        keyed = zip(self.new_rows, ours, strict=True)
        return [(row, person[key]) for row, key in keyed if key and our_counts[key] == their_counts[key] == 1]


def mismatches(project: Project) -> Mismatches:
    people, chosen = identify(project.assessments), project.assessment
    place = people.place(chosen.id)
    places, rows = people.last_seen(place)
    is_new = places[people.of_rows[place]] == UNKNOWN
    missing = np.flatnonzero((places != UNKNOWN) & (people.rows_in(place) == UNKNOWN))
    earlier = dict.fromkeys(skill for each in people.assessments[:place] if each.q for skill in each.q.skills)
    own = chosen.q.skills if chosen.q else ()
    return Mismatches(
        people,
        place,
        np.flatnonzero(is_new).tolist(),
        {who: (int(places[who]), int(rows[who])) for who in missing.tolist()},
        [row for row, who in enumerate(roster_of(chosen).ids) if who in chosen.known_as and not is_new[row]],
        [skill for skill in own if skill not in earlier],
        [skill for skill in earlier if skill not in own],
        not has_own_id(chosen).any(),
    )


def with_pairs(project: Project, found: Mismatches, pairs: Iterable[Pair]) -> Project:
    assessments = found.people.assessments
    known_as = [dict(each.known_as) for each in assessments]
    for row, person in pairs:
        place, their_row = found.missing[person]
        token = known_as[place].setdefault(roster_of(assessments[place]).ids[their_row], secrets.token_hex(6))
        own_id = roster_of(assessments[found.place]).ids[row]
        # A later assessment may already have been matched to this student.
        if old := known_as[found.place].get(own_id):
            known_as[found.place + 1 :] = [
                {who: token if its == old else its for who, its in later.items()}
                for later in known_as[found.place + 1 :]
            ]
        known_as[found.place][own_id] = token
    for each, tokens in zip(assessments, known_as, strict=True):
        project = project.with_assessment(replace(project.choosing(each.id).assessment, known_as=tokens))
    return project


def without_pairs(project: Project, rows: Iterable[int]) -> Project:
    ids = roster_of(project.assessment).ids
    parted = {ids[row] for row in rows}
    known_as = project.assessment.known_as
    return project.edited(known_as={who: token for who, token in known_as.items() if who not in parted})
