"""Teaching groups through a change. They are kept, unless the user changes the plan or regroups."""

from dataclasses import replace

import numpy as np

from engine.common.arrays import NOBODY, Ints
from engine.common.progress import Progress, portion
from engine.model.assessment import Assessment
from engine.model.grouping import Grouping
from engine.model.levels import Level, is_needed
from engine.model.project import Project
from engine.model.settings import GroupKey, TeachingPlan
from engine.model.teaching import Allocation, KeptGroups
from engine.pipeline.remap_hand_edits import earlier_rows, renamed_classes
from engine.teaching.planning import Earlier, allocate, keep, misfits, regroup


def allocation_for(
    assessment: Assessment, grouping: Grouping, is_late: bool, progress: Progress
) -> Allocation:
    """`is_late` says that only late and corrected students can have other levels than they had."""
    plan, kept, results = assessment.teaching, assessment.kept_groups, assessment.results
    assert plan is not None and results is not None
    needs = is_needed(grouping.levels)
    if kept is None or kept.plan.by != plan.by:
        return replace(allocate(grouping, results.roster, plan, progress), needs=needs)
    change = Change(kept, assessment, grouping, is_late)
    if is_another_plan(kept.plan, plan):
        return replace(allocate(grouping, results.roster, plan, progress, change.earlier), needs=needs)
    allocation = keep(
        grouping, results.roster, plan, portion(progress, 0, 0.5), change.earlier, change.placed
    )
    if plan.regroupings != kept.plan.regroupings:
        return replace(
            regroup(grouping, results.roster, plan, portion(progress, 0.5, 1), allocation), needs=needs
        )
    allocation = replace(
        allocation, needs=np.where(change.placed, change.needs, needs), first_lessons=change.first_lessons
    )
    ill_fitting = misfits(grouping, plan, allocation, portion(progress, 0.5, 1)).tolist()
    by_plan = [row for row in ill_fitting if results.roster.ids[row] not in assessment.hand_edits.moves]
    return replace(allocation, misfits=np.array(by_plan, np.intp))


def regrouped(project: Project, plan: TeachingPlan | None = None) -> Project:
    """The user's own act, which alone may move students: Regroup or, with a `plan`, a change of plan."""
    present = project.assessment.teaching or TeachingPlan()
    return project.edited(teaching=replace(plan or present, regroupings=present.regroupings + 1))


def is_another_plan(kept: TeachingPlan, plan: TeachingPlan) -> bool:
    """The skills also change when one is renamed or dropped, which is no wish for other groups."""
    chose_skills = plan.regroupings != kept.regroupings and plan.skills != kept.skills
    return chose_skills or (plan.kind, plan.number) != (kept.kind, kept.number)


class Change:
    """The kept groups in the terms of today: its rows, its classes' names and its skills' names."""

    def __init__(self, kept: KeptGroups, assessment: Assessment, grouping: Grouping, is_late: bool) -> None:
        assert assessment.results is not None and assessment.q is not None
        old, new = kept.results.roster, assessment.results.roster
        rows = earlier_rows(kept.results, assessment.results, assessment.sources)
        present = np.flatnonzero(rows >= 0)
        ids = dict.fromkeys(old.ids, "") | {old.ids[rows[row]]: new.ids[row] for row in present.tolist()}
        self._classes = renamed_classes(kept.plan.by, old, new, ids)
        is_renamed = np.array_equal(kept.q.ticks, assessment.q.ticks) and set(kept.q.skills) != set(
            assessment.q.skills
        )
        self._skills = dict(zip(kept.q.skills, assessment.q.skills, strict=True)) if is_renamed else {}

        (old_names, old_class), (names, class_of) = old.classes(kept.plan.by), new.classes(kept.plan.by)
        place_of = {name: place for place, name in enumerate(names)}
        went_to = np.array([place_of.get(self._classes.get(name, name), -1) for name in old_names])
        stays = (rows >= 0) & (went_to[old_class[rows]] == class_of) & grouping.scores.tested
        stays &= (kept.levels != Level.NO_EVIDENCE).any(axis=1)[rows]
        column_of = {self._skills.get(skill, skill): column for column, skill in enumerate(kept.q.skills)}
        cells = np.ix_(rows, np.array([column_of.get(skill, 0) for skill in grouping.skills]))
        is_known = np.isin(grouping.skills, list(column_of))
        has_changed = (kept.levels[cells] != grouping.levels).any(axis=1)
        if is_late:
            stays &= ~has_changed
        when_placed = is_needed(kept.levels) if kept.allocation.needs is None else kept.allocation.needs
        self.needs = when_placed[cells] & is_known
        self._row_now = np.full(len(old), -1)
        self._row_now[rows[stays]] = np.flatnonzero(stays)
        # Nobody has a place yet in the group for a new skill.
        self.placed = stays[:, None] & (is_known | (kept.plan.kind != "skill"))

        lessons = {} if (has_changed & stays).any() else kept.first_lessons
        self.first_lessons = {self.key(key): self._skills.get(skill, skill) for key, skill in lessons.items()}
        self.earlier: dict[str, Earlier] = {}
        for old_key, members in kept.allocation.by_group().items():
            key = self.key(old_key)
            earlier = self.earlier.setdefault(key.class_name, Earlier())
            earlier.groups[key.label] = np.union1d(earlier.groups.get(key.label, NOBODY), self.now(members))
            earlier.moved_in[key.label] = kept.moved_in.get(old_key, 0)
            if key in assessment.hand_edits.names:
                earlier.named.add(key.label)

    def key(self, old: GroupKey) -> GroupKey:
        return GroupKey(
            self._classes.get(old.class_name, old.class_name), self._skills.get(old.label, old.label)
        )

    def now(self, rows: Ints) -> Ints:
        """Those of them who stay where they were."""
        rows = self._row_now[rows]
        return rows[rows >= 0]
