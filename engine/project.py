"""All of the user's inputs as one frozen value. An edit makes a new one that shares the old arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.settings import HandEdits, ReadingChoices, Settings, TeachingPlan

if TYPE_CHECKING:
    from engine.qmatrix import QMatrix, SkillMap
    from engine.reading.source import Source
    from engine.results import Results


@dataclass(frozen=True)
class Project:
    results: Results | None = None
    q: QMatrix | None = None  # None without results
    skill_map: SkillMap | None = None  # what `q` was matched from, if anything
    settings: Settings = field(default_factory=Settings)
    focus: tuple[str, ...] = ()  # the skills that profile groups are formed on; none means all
    teaching: TeachingPlan | None = None
    hand_edits: HandEdits = field(default_factory=HandEdits)
    reading: ReadingChoices = field(default_factory=ReadingChoices)
    # The rest is not saved: the tables behind `results`, the files that an export must spare, and the
    # work as it was before a correction left the items with no Q-matrix.
    sources: tuple[Source, ...] = field(default=(), compare=False)
    input_paths: frozenset[Path] = field(default=frozenset(), compare=False)
    set_aside: Project | None = field(default=None, compare=False)

    @property
    def can_run(self) -> bool:
        return self.results is not None and self.q is not None and bool(self.q.used_ticks.any())

    def set_up(self) -> Project:
        """What carries over to the next results: all but the changes made to these students' groups."""
        return replace(self, hand_edits=HandEdits(), sources=(), set_aside=None)

    def with_q(self, q: QMatrix | None, renamed: Mapping[str, str] | None = None) -> Project:
        """Settings that name a skill follow it through `renamed`, and go when it goes."""
        present = q.skills if q else ()
        now = {name: name for name in present} | dict(renamed or {})

        def carried(skills: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(now[name] for name in skills if now.get(name) in present))

        subspace = self.settings.subspace
        by_hand = {now[name]: cuts for name, cuts in subspace.by_hand.items() if now.get(name) in present}
        return replace(
            self,
            q=q,
            hand_edits=self.hand_edits.rekeyed(partial(with_new_label, renamed or {})),
            settings=replace(self.settings, subspace=replace(subspace, by_hand=by_hand)),
            focus=carried(self.focus),
            teaching=self.teaching and replace(self.teaching, skills=carried(self.teaching.skills)),
        )


def with_new_label(renamed: Mapping[str, str], key: str) -> str:
    """With one teaching group for each skill, a group's key ends in the skill's name."""
    old = max((name for name in renamed if key.endswith(f"/{name}")), key=len, default=None)
    return key if old is None else key.removesuffix(old) + renamed[old]
