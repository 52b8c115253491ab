"""Skills as a page calls them: "Place value", and not only "5.NBT.A.1"."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import shorten

from engine.model.project import Project

LONGEST_SHORT = 52


class SkillLabels:
    def __init__(self, project: Project, skills: Sequence[str]) -> None:
        descriptions = [" ".join(project.skill(name).description.split()) for name in skills]
        described = {
            name: text for name, text in zip(skills, descriptions, strict=True) if text not in ("", name)
        }
        self.full = tuple(f"{described[name]} ({name})" if name in described else name for name in skills)
        self.whole = tuple(described.get(name, name) for name in skills)

        starts = {name: shorten(text, LONGEST_SHORT, placeholder="…") for name, text in described.items()}
        uses = Counter([*starts.values(), *skills, "…"])
        self._short = {
            name: f"{start} ({name})" if uses[start] > 1 else start for name, start in starts.items()
        }
        self.short = tuple(self._short.get(name, name) for name in skills)
        names = "|".join(map(re.escape, sorted(described, key=len, reverse=True)))
        self._in_list = re.compile(rf"(?:^|(?<=[;:] )|(?<=\())(?:{names})(?=[,;)]|\. |$)")

    def reworded(self, text: str) -> str:
        """A group's title, with the short labels in its list of skills."""
        return self._in_list.sub(lambda found: self._short[found[0]], text) if self._short else text
