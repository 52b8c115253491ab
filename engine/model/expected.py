"""A profile that a theory of the subject expects to find."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class ExpectedProfile:
    name: str
    skills: tuple[str, ...] = ()  # those that it has; it lacks the others

    def after_renaming(self, renamed: Mapping[str, str], tested: Sequence[str]) -> "ExpectedProfile":
        """It has a merged skill only if it had all that were `tested`."""
        lacking = {renamed[skill] for skill in tested if skill in renamed and skill not in self.skills}
        names = dict.fromkeys(renamed.get(skill, skill) for skill in self.skills)
        return replace(self, skills=tuple(name for name in names if name not in lacking))
