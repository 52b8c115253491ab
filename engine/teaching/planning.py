"""Who goes into which teaching group, before any change by hand."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.common.arrays import NOBODY, Bools, Floats, Ints, rows_by_label
from engine.common.progress import Progress, portion
from engine.model.grouping import Grouping
from engine.model.levels import is_needed
from engine.model.roster import Roster
from engine.model.settings import TeachingPlan
from engine.model.teaching import Allocation
from engine.teaching.balanced import STEP, split_evenly
from engine.teaching.keeping import ClassGroups, labelled_like, misplaced, with_fewest_moves, with_newcomers
from engine.teaching.points import planned_skills, skill_points


@dataclass(frozen=True, eq=False)
class Earlier:
    """A class's groups from before a change, with those of their students who are still in it."""

    groups: ClassGroups = field(default_factory=dict)
    moved_in: dict[str, int] = field(default_factory=dict)  # by label: growth by hand
    named: set[str] = field(default_factory=set)  # the labels that have a typed name


def tested_by_class(grouping: Grouping, roster: Roster, plan: TeachingPlan) -> dict[str, Ints]:
    """Each in the order of their ids, so that the order of the file's rows cannot matter."""
    names, class_of = roster.classes(plan.by)
    tested = np.array(sorted(np.flatnonzero(grouping.scores.tested).tolist(), key=roster.ids.__getitem__))
    members = rows_by_label(class_of[tested], len(names))
    return {name: tested[rows] for name, rows in zip(names, members, strict=True) if len(rows)}


def allocate(
    grouping: Grouping,
    roster: Roster,
    plan: TeachingPlan,
    progress: Progress,
    earlier: Mapping[str, Earlier] | None = None,
) -> Allocation:
    """Afresh. A typed name goes with its label to the group most like the `earlier` one that had it."""
    classes = tested_by_class(grouping, roster, plan)
    if plan.kind == "skill":
        return as_allocation({name: by_skill(grouping, plan, students) for name, students in classes.items()})
    groups = evenly(skill_points(grouping, planned_skills(grouping, plan)), classes, plan, progress)
    for name, before in (earlier or {}).items():
        if name in groups and (named := {label: before.groups[label] for label in sorted(before.named)}):
            groups[name] = labelled_like(named, list(groups[name].values()))
    return as_allocation(groups)


def keep(
    grouping: Grouping,
    roster: Roster,
    plan: TeachingPlan,
    progress: Progress,
    earlier: Mapping[str, Earlier],
    placed: Bools,
) -> Allocation:
    """Those who are `placed`, by student and skill, stay where they are, and the others join them."""
    classes = tested_by_class(grouping, roster, plan)
    known = {name: students for name, students in classes.items() if name in earlier}
    if plan.kind == "skill":
        groups = {
            name: by_skill(grouping, plan, students, ~placed[students]) for name, students in classes.items()
        }
        for name in known:
            for label, members in earlier[name].groups.items():
                groups[name][label] = np.union1d(members, groups[name].get(label, NOBODY))
        return as_allocation(
            {
                name: {skill: own[skill] for skill in grouping.skills if skill in own}
                for name, own in groups.items()
            }
        )
    points = skill_points(grouping, planned_skills(grouping, plan))
    new = {name: students for name, students in classes.items() if name not in known}
    groups = evenly(points, new, plan, portion(progress, 0, 0.5))
    for number, (name, students) in enumerate(known.items()):
        progress(0.5 + 0.5 * number / len(known), STEP)
        before, newcomers = earlier[name], students[~placed[students].any(axis=1)]
        wanted = max(group_count(plan, len(students)), len(before.groups))
        room = plan.number if plan.kind == "size" else len(students) // wanted + 1
        groups[name] = with_newcomers(points, before.groups, newcomers, room, before.moved_in)
    return as_allocation({name: groups[name] for name in classes})


def regroup(
    grouping: Grouping, roster: Roster, plan: TeachingPlan, progress: Progress, kept: Allocation
) -> Allocation:
    """Brings the groups back to even sizes and like needs, and moves nobody for a small gain."""
    if plan.kind == "skill":
        return allocate(grouping, roster, plan, progress)
    points, classes = (
        skill_points(grouping, planned_skills(grouping, plan)),
        tested_by_class(grouping, roster, plan),
    )
    groups: dict[str, ClassGroups] = {name: {} for name in classes}
    for key, members in kept.by_group().items():
        groups[key.class_name][key.label] = members
    resized = {
        name: classes[name]
        for name, own in groups.items()
        if len(own) != group_count(plan, len(classes[name]))
    }
    afresh = evenly(points, resized, plan, portion(progress, 0, 0.2))
    for number, (name, own) in enumerate(groups.items()):
        progress(0.2 + 0.8 * number / len(groups), STEP)
        if name in afresh:
            groups[name] = labelled_like(own, list(afresh[name].values()))
        else:
            groups[name] = with_fewest_moves(points, own, lambda: progress(1, STEP))
    return as_allocation(groups)


def misfits(grouping: Grouping, plan: TeachingPlan, allocation: Allocation, progress: Progress) -> Ints:
    """Those whose needs have changed since they were placed, and whom another group would now suit better."""
    skills = planned_skills(grouping, plan)
    has_changed = (is_needed(grouping.levels) != allocation.needs)[:, skills].any(axis=1)
    if plan.kind == "skill" or not has_changed.any():
        return np.flatnonzero(has_changed)
    points, classes = skill_points(grouping, skills), defaultdict(list)
    for key, members in allocation.by_group().items():
        classes[key.class_name].append(members)
    found = [NOBODY]
    for number, groups in enumerate(classes.values()):
        progress(number / len(classes), STEP)
        found.append(misplaced(points, groups))
    students = np.sort(np.concatenate(found))
    return students[has_changed[students]]


def group_count(plan: TeachingPlan, students: int) -> int:
    return min(plan.number, students) if plan.kind == "count" else -(-students // plan.number)


def by_skill(
    grouping: Grouping, plan: TeachingPlan, students: Ints, among: Bools | bool = True
) -> ClassGroups:
    skills, needed = planned_skills(grouping, plan), is_needed(grouping.levels[students]) & among
    taught = grouping.scores.prerequisites.in_teaching_order(skills[needed[:, skills].any(axis=0)].tolist())
    return {grouping.skills[k]: np.sort(students[needed[:, k]]) for k in taught}


def evenly(
    points: Floats, classes: Mapping[str, Ints], plan: TeachingPlan, progress: Progress
) -> dict[str, ClassGroups]:
    """Within a class, Group 1 has the most to learn."""
    counts = [group_count(plan, len(students)) for students in classes.values()]
    labels, totals = split_evenly(points, list(classes.values()), counts, progress), points.sum(axis=1)
    groups = {}
    for (name, students), count in zip(classes.items(), counts, strict=True):
        progress(1, STEP)
        strength = np.bincount(labels[students], totals[students]) / np.bincount(labels[students])
        rising = np.sort(students)
        members, order = rows_by_label(labels[rising], count), np.argsort(strength, kind="stable").tolist()
        groups[name] = {f"Group {number}": rising[members[group]] for number, group in enumerate(order, 1)}
    return groups


def as_allocation(groups: Mapping[str, ClassGroups]) -> Allocation:
    members = [students for own in groups.values() for students in own.values()]
    return Allocation(
        classes=tuple(name for name, own in groups.items() for _ in own),
        labels=tuple(label for own in groups.values() for label in own),
        sizes=np.array(list(map(len, members)), np.intp),
        members=np.concatenate([NOBODY, *members]),
    )
