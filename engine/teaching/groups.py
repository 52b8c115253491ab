"""Teaching groups as they are shown and exported: with hand edits, names and titles."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import Bools, Ints, rows_by_label
from engine.model.grouping import SKILL_SEPARATOR, Grouping
from engine.model.levels import Level, is_needed
from engine.model.roster import Roster
from engine.model.scores import Scores
from engine.model.settings import GroupKey, HandEdits, TeachingPlan
from engine.model.teaching import Allocation, Teaching, TeachingGroup
from engine.teaching.order import lessons_in_order
from engine.teaching.points import planned_skills

MOST_SKILLS_IN_TITLE = 3


def describe_teaching(
    allocation: Allocation, grouping: Grouping, roster: Roster, plan: TeachingPlan, edits: HandEdits
) -> Teaching:
    keys = allocation.keys
    students, group_of, moved = apply_moves(allocation, keys, roster, edits)
    skills = planned_skills(grouping, plan)
    groups = []
    for place, rows in enumerate(rows_by_label(group_of, len(keys))[: len(keys)]):
        key, label, members = keys[place], allocation.labels[place], students[rows]
        taught = np.array([grouping.skills.index(label)]) if plan.kind == "skill" else skills
        lesson = allocation.first_lessons.get(key)
        title, spare, lesson = entitle(
            grouping.levels.take(members, 0).take(taught, 1), taught, grouping.scores, lesson
        )
        name = edits.names.get(key, label)
        groups.append(
            TeachingGroup(key, allocation.classes[place], name, title, members, moved[rows], spare, lesson)
        )
    growth = np.bincount(group_of, minlength=len(keys))[: len(keys)] - allocation.sizes
    return Teaching(
        tuple(groups),
        np.setdiff1d(np.flatnonzero(~grouping.scores.tested), students[moved]),
        {key: group.first_lesson for key, group in zip(keys, groups, strict=True)},
        {keys[place]: int(growth[place]) for place in np.flatnonzero(growth)},
    )


def apply_moves(
    allocation: Allocation, keys: list[GroupKey], roster: Roster, edits: HandEdits
) -> tuple[Ints, Ints, Bools]:
    """Each membership's student, group and whether it is by hand. A move to a missing group waits."""
    students, group_of = allocation.members, np.repeat(np.arange(len(keys)), allocation.sizes)
    place_of = {key: place for place, key in enumerate(keys)}
    row_of = {name: row for row, name in enumerate(roster.ids) if name in edits.moves}
    wanted = [
        (row, place_of[key]) for name, row in row_of.items() for key in edits.moves[name] if key in place_of
    ]
    movers, destinations = np.array(wanted, np.intp).reshape(-1, 2).T
    stays = ~np.isin(students, movers)
    planned = set(zip(students[~stays].tolist(), group_of[~stays].tolist(), strict=True))
    moved = np.array([membership not in planned for membership in wanted], bool)
    return (
        np.concatenate([students[stays], movers]),
        np.concatenate([group_of[stays], destinations]),
        np.concatenate([np.zeros(stays.sum(), bool), moved]),
    )


def entitle(levels: Ints, taught: Ints, scores: Scores, kept_lesson: str | None) -> tuple[str, Bools, str]:
    """What at least half of the members need, who has mastered the first of it, and that skill."""
    needed, skills = is_needed(levels), scores.skills
    # There may be thousands of small groups, for which lists are quicker than arrays.
    size, counts, names = len(levels), needed.sum(axis=0).tolist(), [skills[k] for k in taught.tolist()]
    ranked = sorted(range(len(counts)), key=counts.__getitem__, reverse=True)
    shared = [place for place in ranked if 2 * counts[place] >= max(size, 1)]
    shared = lessons_in_order(needed, shared, scores.prerequisites.on(taught))
    if kept_lesson is not None:
        first = [place for place, name in enumerate(names) if name == kept_lesson]
        shared = first and [*first, *(place for place in shared if place not in first)]

    def with_count(place: int) -> str:
        return f"{names[place]}, {counts[place]:,} of {size:,}"

    if not shared:
        title = f"No shared need ({with_count(ranked[0])})" if any(counts) else "No clear need"
        return title if size else "Empty", np.zeros(size, bool), ""
    # One more skill takes no more room than "and 1 more".
    named = shared if len(shared) == MOST_SKILLS_IN_TITLE + 1 else shared[:MOST_SKILLS_IN_TITLE]
    parts = [with_count(place) for place in named]
    if len(shared) > len(parts):
        parts.append(f"and {len(shared) - len(parts)} more")
    return SKILL_SEPARATOR.join(parts), levels[:, shared[0]] == Level.MASTERED.value, names[shared[0]]


def move_students(
    edits: HandEdits,
    teaching: Teaching,
    roster: Roster,
    students: list[int],
    source: GroupKey | None,
    target: GroupKey,
) -> HandEdits:
    """Moves students between the groups with these keys. They stay in any other group that they are in."""
    kept: dict[int, list[GroupKey]] = {student: [] for student in students}
    for group in teaching.groups:
        if group.key and group.key not in (source, target):
            for student in kept.keys() & group.members.tolist():
                kept[student].append(group.key)
    moves = {roster.ids[student]: (*keys, target) for student, keys in kept.items()}
    return replace(edits, moves={**edits.moves, **moves})


def rename_group(edits: HandEdits, key: GroupKey, name: str) -> HandEdits:
    """An empty name brings the group's own back."""
    others = {other: kept for other, kept in edits.names.items() if other != key}
    return replace(edits, names=others | {key: name.strip()} if name.strip() else others)
