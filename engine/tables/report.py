"""What the printed report says. The window decides only how it looks."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Ints, row_blocks
from engine.common.words import counted, listed, natural_order
from engine.model.grouping import SKILL_SEPARATOR, UNTESTED, Grouping, group_name
from engine.tables.handout import Handout, teaching_column
from engine.tables.memberships import Memberships, places_by_label
from engine.tables.skill_counts import SkillCounts

LARGEST_GROUPS = 8
NAMES_AT_A_TIME = 4096


@dataclass(frozen=True)
class Line:
    student: int
    name: str
    moved: bool = False
    spare: bool = False


@dataclass(frozen=True)
class Section:
    name: str  # "Group 2"
    size: str  # "6 students"
    needs: str  # "Fractions, 5 of 6"
    lines: tuple[Line, ...]


@dataclass(frozen=True, eq=False)
class ClassPage:
    title: str
    source: str
    size: int
    facts: str
    counts: SkillCounts
    sections: tuple[Section, ...]
    caution: str  # about skills that the test cannot judge, if there are any


@dataclass(frozen=True, eq=False)
class Overview:
    facts: str
    counts: SkillCounts
    trust: tuple[str, ...]  # for each skill, how often its calls should be right, if that is known
    groups: tuple[tuple[str, int, str], ...]  # the largest profile groups: name, size and needs
    other_groups: str  # a sentence about the rest, if there are any


def overview(handout: Handout) -> Overview:
    grouping = handout.analysis.grouping
    labels = grouping.groups.labels[handout.students]
    sizes = np.bincount(labels[labels != UNTESTED])
    ranked = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    mostly_apart = sizes[sizes <= 2].sum() * 2 > sizes.sum()
    listed_groups = min(LARGEST_GROUPS, np.count_nonzero(sizes > 2) if mostly_apart else len(ranked))
    shown, rest = ranked[:listed_groups].tolist(), ranked[listed_groups:]
    other_groups = ""
    if len(rest):
        students = counted(int(sizes[rest].sum()), "more student" if shown else "student")
        largest = "one" if sizes[rest[0]] == 1 else f"at most {sizes[rest[0]]:,}"
        other_groups = f"{students} in {counted(len(rest), 'group')} of {largest}."
    if mostly_apart:
        other_groups += " Few students share a pattern of skills, so plan from the skills above."
    classes = counted(len(handout.classes), "class", "classes") if len(handout.classes) > 1 else ""
    return Overview(
        facts=facts(handout, classes, counted(len(grouping.skills), "skill")),
        counts=handout.counts,
        trust=trust(grouping),
        groups=tuple((group_name(group), int(sizes[group]), grouping.describe(group)) for group in shown),
        other_groups=other_groups,
    )


def trust(grouping: Grouping) -> tuple[str, ...]:
    if grouping.fit is None:
        return ("",) * len(grouping.skills)
    return tuple(
        "too few items" if too_few else "" if math.isnan(right) else f"{min(right, 0.99):.0%}"
        for right, too_few in zip(
            grouping.fit.expected_right.tolist(), grouping.fit.too_few_items, strict=True
        )
    )


def class_page(handout: Handout, alive: Callable[[], None] = lambda: None) -> ClassPage:
    """`handout` is one of `Handout.classes`. `alive` is called often, and raises to cancel."""
    builder = SectionBuilder(handout, alive)
    teaching, students = handout.analysis.teaching, handout.students
    tested = handout.analysis.grouping.scores.tested[students]
    if teaching:
        memberships = handout.memberships.taken_by(students)
        sections = [builder.teaching_group(group, taken) for group, taken in memberships.by_group().items()]
        groups = counted(len(sections), "teaching group")
        unseated = ~np.isin(students, memberships.student)
        sections.append(
            builder.section("In no group", "No clear need for these lessons", students[unseated & tested])
        )
        untested = students[unseated & ~tested]
    else:
        sections, groups, untested = builder.profile_groups(students[tested]), "", students[~tested]
    sections.append(builder.section("Not tested", "No answers, so nothing is known yet", untested))
    return ClassPage(
        title=class_title(handout),
        source=handout.title,
        size=len(students),
        facts=facts(handout, groups),
        counts=handout.counts,
        sections=tuple(section for section in sections if section.lines),
        caution=caution(handout.analysis.grouping),
    )


def caution(grouping: Grouping) -> str:
    if grouping.fit is None or not grouping.fit.too_few_items.any():
        return ""
    numbers = [str(skill + 1) for skill in np.flatnonzero(grouping.fit.too_few_items)]
    return f"The test has too few items to be sure of skill{'s' * (len(numbers) > 1)} {listed(numbers, 20)}."


def skills_in_brief(skills: Sequence[str], chosen: Sequence[bool], separator: str = SKILL_SEPARATOR) -> str:
    """A long list is said by what it leaves out."""
    named = [skill for skill, is_chosen in zip(skills, chosen, strict=True) if is_chosen]
    others = [skill for skill, is_chosen in zip(skills, chosen, strict=True) if not is_chosen]
    if len(named) > 2 and not others:
        return f"All {len(named)} skills"
    if len(named) > 3 and len(others) * 2 < len(named):
        return f"All except: {separator.join(others)}"
    return separator.join(named)


def class_title(handout: Handout) -> str:
    name, header = handout.class_name, handout.class_column
    if not name or not header:
        return "Selected students" if handout.is_selection else "All students"
    # "7A" or "102" needs the word Class in front of it, and "Room 4" or "Mrs Patel" does not.
    is_code = " " not in name and (len(name) <= 2 or any(map(str.isdigit, name)))
    return f"{header[:1].upper()}{header[1:]} {name}" if is_code else name


def facts(handout: Handout, *more: str) -> str:
    untested = int((~handout.analysis.grouping.scores.tested[handout.students]).sum())
    students = counted(len(handout.students), "selected student" if handout.is_selection else "student")
    return " · ".join(filter(None, [students, f"{untested:,} not tested" if untested else "", *more]))


class SectionBuilder:
    def __init__(self, handout: Handout, alive: Callable[[], None]) -> None:
        self.handout, self.alive = handout, alive
        self.names: dict[int, str] = {}
        self.sort_keys: dict[int, str] = {}
        for rows in row_blocks(len(handout.students), 1, NAMES_AT_A_TIME):
            self.alive()
            for student in handout.students[rows].tolist():
                self.names[student] = handout.roster.name(student)
                self.sort_keys[student] = natural_order(self.names[student])
        self.uses = Counter(self.names.values())

    def section(
        self, name: str, needs: str, students: Ints, memberships: Memberships | None = None, size: str = ""
    ) -> Section:
        moved, spare = (
            (set(students[marks].tolist()) for marks in (memberships.moved, memberships.spare))
            if memberships
            else ((), ())
        )
        lines = []
        for number, student in enumerate(sorted(students.tolist(), key=self.sort_keys.__getitem__)):
            if number % NAMES_AT_A_TIME == 0:
                self.alive()
            label = self.names[student]
            if self.uses[label] > 1:
                label = f"{label} ({self.handout.roster.ids[student]})"
            lines.append(Line(student, label, student in moved, student in spare))
        return Section(name, size or counted(len(lines), "student"), needs, tuple(lines))

    def teaching_group(self, number: int, memberships: Memberships) -> Section:
        handout = self.handout
        assert handout.analysis.teaching is not None
        group, here = handout.analysis.teaching.groups[number], len(memberships.student)
        name, its_class = group.name, group.class_name
        on_own_page = (
            handout.class_column == teaching_column(handout.analysis) and its_class == handout.class_name
        )
        if its_class and not on_own_page:
            name = f"{its_class}: {name}"
        size = "" if here == len(group.members) else f"{here:,} of its {len(group.members):,} students"
        return self.section(name, group.title, memberships.student, memberships, size)

    def profile_groups(self, students: Ints) -> list[Section]:
        """The largest on this page first. Groups of one would fill it with headings, so they share one."""
        grouping = self.handout.analysis.grouping
        members = {g: students[at] for g, at in places_by_label(grouping.groups.labels[students]).items()}
        alone = [group for group in members if len(members[group]) == 1]
        folded = [members.pop(group) for group in alone] if len(alone) > 1 else []
        sections = [
            self.section(f"Profile group {group_name(group)}", grouping.describe(group), members[group])
            for group in sorted(members, key=lambda group: -len(members[group]))
        ]
        if folded:
            name = "The others" if sections else "Students"
            sections.append(
                self.section(name, "Each has a different pattern of skills", np.concatenate(folded))
            )
        return sections
