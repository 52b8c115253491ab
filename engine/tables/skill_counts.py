"""How a set of students stands on each skill."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.common.arrays import Floats, Ints
from engine.model.grouping import Grouping
from engine.model.levels import Level


@dataclass(frozen=True, eq=False)
class SkillCounts:
    by_level: Ints  # (skills, levels)
    to_check: Ints  # (skills,)

    @cached_property
    def needing(self) -> Ints:
        return self.by_level[:, Level.NOT_YET] + self.by_level[:, Level.PARTLY]

    @cached_property
    def judged(self) -> Ints:
        """Those with evidence, who are few where most items were never put."""
        return self.by_level[:, : Level.NO_EVIDENCE].sum(axis=1)

    @cached_property
    def most_needed_first(self) -> Ints:
        return np.argsort(-self.needing, kind="stable")

    @property
    def share_needing(self) -> Floats:
        """Of those with evidence, and NaN where nobody has any."""
        return np.where(self.judged > 0, self.needing / np.maximum(self.judged, 1), np.nan)

    def in_words(self, skill: int) -> str:
        needing, judged = self.needing[skill], self.judged[skill]
        among = f" of {judged:,}" if self.by_level[skill, Level.NO_EVIDENCE] else ""
        return f"{needing:,} ({needing / max(judged, 1):.0%}{among})"


def skill_counts(grouping: Grouping, students: Ints) -> SkillCounts:
    """Among those of `students` who were tested."""
    tested = students[grouping.scores.tested[students]]
    levels = grouping.levels[tested]
    by_level = np.stack([(levels == np.int8(level)).sum(axis=0, dtype=np.int32) for level in Level], axis=1)
    return SkillCounts(by_level, grouping.check[tested].sum(axis=0, dtype=np.int32))
