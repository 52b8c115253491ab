"""What the two ways of weighing a student's answers have in common."""

from dataclasses import dataclass
from typing import Protocol

from engine.common.arrays import Floats
from engine.methods.refinement.dina.ability import SkillCurves


@dataclass(frozen=True, eq=False)
class Posterior:
    """A row is a distinct row of the Q-matrix: the skills that some item needs."""

    skills: Floats  # (students, skills): the chance of having the skill
    able: Floats  # (students, rows): the chance of having all of its skills
    # (abilities, skills): the expected count of students who have all that the skill needs first.
    ready_by_ability: Floats
    masters_by_ability: Floats  # likewise, of those who have the skill


class Inference(Protocol):
    """`evidence` is (students, rows): the log likelihood ratio for having all of a row's skills."""

    cells: int  # the work for one student, which sets the size of a block

    def posterior(self, evidence: Floats, curves: SkillCurves) -> Posterior: ...

    def skill_chances(self, evidence: Floats, curves: SkillCurves) -> Floats:
        """`Posterior.skills` alone, which is all that judging needs."""
        ...
