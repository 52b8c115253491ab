"""The students under numbers that cannot be traced back to the register, and without what could name one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np

from engine.common.arrays import Ints, rows_by_label
from engine.model.project import Project
from engine.model.roster import SETTING_HEADER, Roster, distinct_values
from engine.model.teaching import Teaching, TeachingGroup
from engine.pipeline.analysis import Analysis

WITHHELD = "(hidden)"
SMALL_CLASS = 10
MOST_READABLE_VALUES = 12
PERSONAL_HEADER = re.compile(
    r"name|teacher|tutor|instructor|advis|counsel|staff|parent|guardian|mail|phone|address|birth",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, eq=False)
class HiddenRoster(Roster):
    """Its rows are still the register's, so they must only ever be listed through `in_order`."""

    numbers: Ints = field(kw_only=True)

    def in_order(self, students: Ints) -> Ints:
        return students[np.argsort(self.numbers[students])]


# For each real roster: what its numbers were drawn from, and the outcome.
_drawn: WeakKeyDictionary[Roster, tuple[object, HiddenRoster]] = WeakKeyDictionary()


def hidden_roster(project: Project) -> HiddenRoster:
    """A student has the same number in each of the project's assessments."""
    real = project.results.roster if project.results else Roster(())
    everyone = (real.ids, *(each.results.roster.ids for each in project.assessments if each.results))
    drawn = _drawn.get(real)
    if drawn is None or drawn[0] != (project.secret, everyone):
        numbers = list(map(shuffled(set().union(*everyone), project.secret).__getitem__, real.ids))
        hidden = HiddenRoster(tuple(f"Student {n}" for n in numbers), numbers=np.array(numbers, np.intp))
        kept = [header for header in real.columns if SETTING_HEADER.fullmatch(header.strip())]
        drawn = _drawn[real] = (project.secret, everyone), with_columns(hidden, real, kept)
    return drawn[1]


def with_columns(hidden: HiddenRoster, real: Roster, headers: Iterable[str]) -> HiddenRoster:
    """With these columns of the real roster too, and any that tell their classes apart."""
    wanted = dict.fromkeys(each for header in headers for each in (header, *real.told_apart_by(header)))
    more = {header: shown_cells(real, header) for header in wanted if header not in hidden.columns}
    return replace(hidden, columns={**hidden.columns, **more}) if more else hidden


def shuffled(ids: set[str], secret: str) -> dict[str, int]:
    """Ranks by a keyed hash, so that the order of the files does not come into it."""
    keyed = blake2b(key=secret.encode()[: blake2b.MAX_KEY_SIZE], digest_size=8)

    def draw(student: str) -> bytes:
        digest = keyed.copy()
        digest.update(student.encode(errors="replace"))
        return digest.digest()

    listed = list(ids)
    order = np.argsort(np.frombuffer(b"".join(map(draw, listed)), "<u8"))
    return {listed[place]: number for number, place in enumerate(order.tolist(), start=1)}


def shown_cells(real: Roster, header: str) -> tuple[str, ...]:
    """Classes and flags stay as they are, and other values, such as teachers' names, are numbered."""
    values, place_of = distinct_values(real.columns[header], "")
    is_flag = len(values) <= MOST_READABLE_VALUES and not PERSONAL_HEADER.search(header)
    is_readable = is_flag or SETTING_HEADER.fullmatch(header.strip())
    shown, numbers = [], count(1)
    for value, members in zip(values, rows_by_label(place_of, len(values)), strict=False):
        # A sheet or file for each pupil gives a class for each pupil.
        is_small, is_class = len(members) < SMALL_CLASS, header == real.class_column
        names_one = (
            names_any(value, real, members) if is_small else is_class and is_name(value, real, members)
        )
        if len(members) == 1 or names_one:
            shown.append(WITHHELD)
        else:
            shown.append(value if is_readable or not value else f"{header} {next(numbers)}")
    return tuple(map(shown.__getitem__, place_of.tolist()))


def names_any(text: str, roster: Roster, students: Ints) -> bool:
    """Whether `text` holds a word of one of these students' names, or one of their ids."""
    words = {word for word in WORD.findall(text.casefold()) if len(word) > (4 if word.isdigit() else 1)}
    known = " ".join(f"{roster.name(student)} {roster.ids[student]}" for student in students.tolist())
    return not words.isdisjoint(WORD.findall(known.casefold()))


def is_name(text: str, roster: Roster, students: Ints) -> bool:
    """Whether `text` is the whole name of one of these students. Among many, one word in common is chance."""
    words = set(WORD.findall(text.casefold()))
    names = (set(WORD.findall(roster.name(student).casefold())) for student in students.tolist())
    return len(words) > 1 and all(map(str.isalpha, words)) and words in names


def files_may_name_students(project: Project) -> bool:
    """Stacked files and sheets may each be called after a pupil. Titles and notes name them."""
    sources = project.assessment.sources
    has_sheets = any(len(source.sheets) > 1 for source in sources)
    return (
        len(sources) > 1 or has_sheets or (project.results is not None and len(project.results.roster) == 1)
    )


def shown_title(project: Project, names_hidden: bool) -> str:
    assessment = project.assessment
    return assessment.name or (
        "Results" if names_hidden and files_may_name_students(project) else assessment.title
    )


def shown_notes(analysis: Analysis, names_hidden: bool) -> list[str]:
    """The Q-matrix's notes are plain text that names files, so they go while names are hidden."""
    if not names_hidden:
        return analysis.notes
    return [*(note.without_names for note in analysis.results.notes), *analysis.grouping.notes]


def hidden_teaching(analysis: Analysis, hidden: HiddenRoster) -> Teaching | None:
    """`hidden` must have the groups' class column. A group that is called after a member loses that name."""
    teaching, plan, real = analysis.teaching, analysis.project.assessment.teaching, analysis.results.roster
    if teaching is None or plan is None:
        return None
    (names, class_of), (shown, shown_of) = real.classes(plan.by), hidden.classes(plan.by)
    firsts = np.unique(class_of, return_index=True)[1]
    classes = {name: shown[place] for name, place in zip(names, shown_of[firsts].tolist(), strict=True)}

    def hide(group: TeachingGroup) -> TeachingGroup:
        order, name = hidden.numbers[group.members].argsort(), group.name
        if group.key and name != group.key.label and names_any(name, real, group.members):
            name = group.key.label
        return replace(
            group,
            class_name=classes.get(group.class_name, WITHHELD),
            name=name,
            members=group.members[order],
            moved=group.moved[order],
            spare=group.spare[order],
        )

    return replace(
        teaching, groups=tuple(map(hide, teaching.groups)), untested=hidden.in_order(teaching.untested)
    )
