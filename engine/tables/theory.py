"""What prerequisites and expected profiles do to a result, and what became of each profile."""

from dataclasses import dataclass

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.common.progress import Progress, silent
from engine.methods.centres import starting_centres
from engine.methods.contradictions import check_links
from engine.methods.expected import FEWEST_ANSWERS, far_from_all
from engine.model.fitted import NamedCentres
from engine.model.grouping import SKILL_SEPARATOR, Grouping
from engine.model.levels import Level
from engine.model.project import Project
from engine.model.scores import Scores
from engine.model.settings import AUTO, GRADUAL, OWN_SCORE
from engine.tables.skill_counts import skill_counts
from engine.tables.table import Column, text_column

ORDERING = "Prerequisites set the teaching order, and what each student is ready to learn next."


def effect_of_prerequisites(project: Project, grouping: Grouping | None) -> str:
    if grouping is None:
        return ORDERING
    if grouping.model_name == GRADUAL:
        choosing = " It suits this test better than the all-or-nothing model, which obeys them."
        effect = "They change no level, as the gradual model is in use, where skills come by degrees."
        effect += choosing * (project.settings.model == AUTO and bool(grouping.scores.prerequisites))
    elif grouping.model_name == OWN_SCORE:
        effect = "They change no level, as levels go by each student's own score."
    elif isinstance(grouping.model, NamedCentres):
        effect = "They change no level, as levels come from the expected profiles."
    else:
        effect = (
            "They also shape the levels: a profile with a skill, but without what it needs, is ruled out."
        )
        effect += " Skills that are cut into bands keep their bands." * bool(grouping.cutpoints)
    return f"{ORDERING} {effect}"


def effect_of_profiles(project: Project) -> str:
    if not project.assessment.expected:
        return (
            "Name the kinds of student that you expect, such as “Counts on”, and tick their skills. "
            "Empty k-means then starts from those alone, and its groups take their names."
        )
    if project.settings.method != "kmeans":
        return "Only empty k-means uses these profiles. Choose it on the Cluster tab."
    if not project.expected:
        return "These profiles are not in use, as they name none of this test's skills."
    levels = "Each student's levels are still their own." if project.settings.refine else "So do the levels."
    return f"The profile groups come from these profiles alone. {levels}"


def shares_with_skill(grouping: Grouping) -> dict[str, float]:
    """Of the students with evidence, for each skill that has any."""
    counts = skill_counts(grouping, np.arange(len(grouping.levels)))
    mastered = zip(grouping.skills, counts.by_level[:, Level.MASTERED], counts.judged, strict=True)
    return {skill: float(have / judged) for skill, have, judged in mastered if judged}


def misfit_columns(grouping: Grouping) -> list[Column]:
    """For the groups table: who is behind each contradiction, and who is far from every expected profile."""
    columns, against = [], [""] * len(grouping.levels)
    for check in check_links(grouping.scores):
        for student in check.students.tolist() if check.is_contradicted else ():
            against[student] += (
                SKILL_SEPARATOR * bool(against[student]) + f"{check.skill} without {check.first}"
            )
    if any(against):
        columns.append(text_column("against a prerequisite", tuple(against)))
    if grouping.named:
        far = far_from_all(grouping.named, grouping.scores).tolist()
        columns.append(text_column("far from every profile", tuple("yes" * each for each in far)))
    return columns


@dataclass(frozen=True)
class Outcome:
    """Of one expected profile."""

    name: str
    students: int
    far: int  # of those, far from every profile
    moved: float  # the distance from its starting centre to its last
    movement: str  # the same in words

    @property
    def in_words(self) -> tuple[str, str, str]:
        if not self.students:
            return "Stayed empty", "", self.movement
        return f"{self.students:,}", f"{self.far:,}", self.movement


@dataclass(frozen=True, eq=False)
class Findings:
    outcomes: tuple[Outcome, ...]
    far: Ints  # the students who are far from every profile
    names: tuple[str, ...]
    starts: Floats  # (profiles, skills)
    nearest: Ints  # (students,)
    scores: Scores

    def why_far(self, student: int) -> str:
        profile, own = self.nearest[student], self.scores.capability[student]
        gaps = np.where(self.scores.answered[student] >= FEWEST_ANSWERS, abs(own - self.starts[profile]), 0)
        skill = gaps.argmax()
        return (
            f"placed in “{self.names[profile]}”, but scored {own[skill]:.0%} "
            f"on “{self.scores.skills[skill]}” where it expects {self.starts[profile, skill]:.0%}"
        )


def findings_of(grouping: Grouping, progress: Progress = silent) -> Findings:
    model, scores = grouping.named, grouping.scores
    assert model is not None and grouping.basis is not None and grouping.basis.nearest is not None
    progress(0, "Weighing the profiles")
    nearest, far = grouping.basis.nearest, far_from_all(model, scores)
    starts, outcomes = starting_centres(model.profiles, scores.q, scores.points), []
    sizes, strays = (
        np.bincount(nearest[who], minlength=len(starts)).tolist() for who in (scores.tested, far)
    )
    for profile, (name, start, end) in enumerate(zip(model.names, starts, model.centres, strict=True)):
        moved, most = float(np.linalg.norm(end - start)), abs(end - start).argmax()
        words = f"{moved:.2f}; most, {start[most]:.0%} to {end[most]:.0%}, on {scores.skills[most]}"
        if (stand_in := model.stand_ins[profile]) != profile:
            words = f"On this test it is the same as “{model.names[stand_in]}”"
        elif moved < 0.005:
            words = "Did not move"
        outcomes.append(Outcome(name, sizes[profile], strays[profile], moved, words))
    return Findings(tuple(outcomes), np.flatnonzero(far), model.names, starts, nearest, scores)
