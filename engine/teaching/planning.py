"""Who goes into which teaching group, before any change by hand."""

from collections.abc import Iterator

import numpy as np

from engine.common.arrays import Floats, Ints, rows_by_label
from engine.common.progress import Progress
from engine.model.grouping import Grouping
from engine.model.levels import is_needed
from engine.model.roster import Roster
from engine.model.settings import TeachingPlan
from engine.model.teaching import Allocation
from engine.teaching.balanced import split_evenly

# Where each Level lies between "not yet" and "mastered", for methods that give no probabilities.
LEVEL_POINTS = np.array([0, 0.5, 1, 0.5, 0.5])
# Swaps cost the square of the students arranged together, so large data sets arrange fewer at a time.
SWAP_BUDGET, FEWEST_SWAPPED, MOST_SWAPPED = 500_000, 48, 250


def planned_skills(grouping: Grouping, plan: TeachingPlan) -> Ints:
    return np.array([k for k, skill in enumerate(grouping.skills) if not plan.skills or skill in plan.skills])


def allocate(grouping: Grouping, roster: Roster, plan: TeachingPlan, progress: Progress) -> Allocation:
    names, class_of = roster.classes(plan.by)
    tested = np.flatnonzero(grouping.scores.tested)
    classes: list[Ints] = [tested[rows] for rows in rows_by_label(class_of[tested], len(names))]
    if plan.kind == "skill":
        groups = list(group_by_skill(grouping, plan, classes, progress))
    else:
        groups = list(group_evenly(grouping, roster, plan, classes, progress))
    return Allocation(
        classes=tuple(names[place] for place, _, _ in groups),
        labels=tuple(label for _, label, _ in groups),
        sizes=np.array([len(members) for _, _, members in groups], np.intp),
        members=np.concatenate([tested[:0], *(members for _, _, members in groups)]),
    )


def group_by_skill(
    grouping: Grouping, plan: TeachingPlan, classes: list[Ints], progress: Progress
) -> Iterator[tuple[int, str, Ints]]:
    skills = planned_skills(grouping, plan)
    for place, students in enumerate(classes):
        progress(place / len(classes), "Making teaching groups")
        needed = is_needed(grouping.levels[students])
        for skill in skills[needed[:, skills].any(axis=0)]:
            yield place, grouping.skills[skill], students[needed[:, skill]]


def group_evenly(
    grouping: Grouping, roster: Roster, plan: TeachingPlan, classes: list[Ints], progress: Progress
) -> Iterator[tuple[int, str, Ints]]:
    """Within a class, Group 1 has the most to learn."""
    points = skill_points(grouping, planned_skills(grouping, plan))
    swap_limit = int(np.clip(SWAP_BUDGET // len(roster), FEWEST_SWAPPED, MOST_SWAPPED))
    done = 0

    def placed(students: int) -> None:
        nonlocal done
        done += students
        progress(done / len(roster), "Making teaching groups")

    for place, students in enumerate(classes):
        if len(students) == 0:
            continue
        # In the order of their ids, so that the order of the file's rows cannot matter.
        students = np.array(sorted(students.tolist(), key=roster.ids.__getitem__))
        count = min(plan.number, len(students)) if plan.kind == "count" else -(-len(students) // plan.number)
        labels = split_evenly(points[students], count, swap_limit, placed)
        strength = np.bincount(labels, points[students].sum(axis=1)) / np.bincount(labels)
        groups = rows_by_label(labels, count)
        for number, group in enumerate(np.argsort(strength, kind="stable"), start=1):
            yield place, f"Group {number}", np.sort(students[groups[group]])


def skill_points(grouping: Grouping, skills: Ints) -> Floats:
    if grouping.probabilities is None:
        return LEVEL_POINTS[grouping.levels[:, skills]]
    # Rounded, because sums taken in another order of rows differ in their last digits.
    return grouping.probabilities[:, skills].astype(float).round(3)
