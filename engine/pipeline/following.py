"""Keeps the Q-matrix and its edits through a change of results."""

from dataclasses import replace
from itertools import compress

from engine.common.names import folded, match_names
from engine.model.project import Project
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Results
from engine.qmatrix.matching import (
    fits,
    is_same_test,
    match_items,
    matched_ticks,
    rematched,
    settle,
    with_skill_map,
)
from engine.teaching.remap_hand_edits import edits_for


def with_results(project: Project, results: Results, tags: SkillMap | None) -> Project:
    """New results keep the edited Q-matrix if it fits, else take the chosen map, else their own tags."""
    if (
        project.q is None
        and project.assessment.set_aside
        and project.assessment.set_aside.q
        and results.items == project.assessment.set_aside.q.items
    ):
        project = project.with_assessment(project.assessment.set_aside)
    project = project.edited(hand_edits=edits_for(results, project))
    own = replace(tags, source=results.source) if tags and tags.skills else None
    earlier = project.results.source if project.results else results.source
    is_new_file = earlier not in results.source
    q, skill_map, chosen = project.q, project.assessment.skill_map, project.assessment.skill_map
    if skill_map and uses_own_tags(project):
        chosen = None
        if own and (is_new_file or skill_map.source == earlier):
            q, skill_map = (q if say_the_same(skill_map, own) else None), own
        elif results.source != earlier:
            skill_map = replace(skill_map, source=results.source)

    if q and (kept := carried_over(q, results.items, skill_map)):
        reminder = (
            f"The Q-matrix was kept from {earlier}. If {results.source} is another test, choose its own."
        )
        is_confirmed = not is_new_file or (own is not None and skill_map is own)
        return settle(project, results, kept, skill_map, *([] if is_confirmed else [reminder]))

    bare = project.edited(results=results, q=None, skill_map=chosen)
    for candidate in (chosen, own):
        if candidate and fits(results.items, candidate):
            return with_skill_map(bare, candidate)
    return bare.edited(
        set_aside=project.assessment if project.q and not is_new_file else project.assessment.set_aside
    ).with_q(None)


def uses_own_tags(project: Project) -> bool:
    """Tags bear the name of their results, as in "Standards in quiz.csv"."""
    if project.assessment.skill_map is None or project.results is None:
        return False
    source, results = project.assessment.skill_map.source, project.results.source
    return source == results or source.endswith(f" in {results}")


def say_the_same(one: SkillMap, other: SkillMap) -> bool:
    """Whether two maps give the same skills to the items that they share."""

    def needs(skill_map: SkillMap) -> dict[str, set[str]]:
        skills = [folded(skill) for skill in skill_map.skills]
        rows = zip(skill_map.items, skill_map.ticks.tolist(), strict=True)
        return {item: set(compress(skills, row)) for item, row in rows}

    ours, theirs = needs(one), needs(other)
    return all(ours[item] == theirs[match] for item, match in match_names(one.items, other.items).items())


def carried_over(q: QMatrix, items: tuple[str, ...], skill_map: SkillMap | None) -> QMatrix | None:
    """The edited Q-matrix on new items, or None if they are another test's."""
    if items == q.items:
        return q
    before = match_names(items, q.items)
    if not is_same_test(len(before), len(items), len(q.items)):
        return None
    left_out = frozenset(item for item, old in before.items() if old in q.left_out)
    matches = {item: q.matches[old] for item, old in before.items() if old in q.matches}
    carried = QMatrix(items, q.skills, matched_ticks(items, q.items, q.ticks, before), left_out, matches)
    if skill_map is None:
        return carried
    added = {item: match for item, match in match_items(items, skill_map).items() if item not in before}
    return rematched(carried, skill_map, matches | added)
