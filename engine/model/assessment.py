"""One sitting of one test: its sources, what was read from them, and the choices made for it."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from engine.model.expected import ExpectedProfile
from engine.model.settings import GroupKey, HandEdits, ReadingChoices, Settings, TeachingPlan

# These load NumPy, which an empty project does without, so that the window opens sooner.
if TYPE_CHECKING:
    from engine.model.qmatrix import QMatrix, SkillMap
    from engine.model.results import Results
    from engine.model.source import Source
    from engine.model.teaching import KeptGroups


@dataclass(frozen=True)
class Correction:
    """One student's answer or score, typed over what the file says. Empty text means unknown."""

    student: str
    item: str
    typed: str


@dataclass(frozen=True)
class Assessment:
    id: int = 0  # never changes, and is the only one of its kind in the project
    name: str = ""  # empty until the user gives one
    date: datetime.date | None = None
    sources: tuple[Source, ...] = ()
    rosters: tuple[Source, ...] = ()  # the project's, as they stood for this test: students change class
    corrections: tuple[Correction, ...] = ()
    reading: ReadingChoices = field(default_factory=ReadingChoices)
    skill_map: SkillMap | None = None  # what `q` was matched from, if anything
    results: Results | None = None  # built from all of the above
    q: QMatrix | None = None  # None without results
    settings: Settings = field(default_factory=Settings)
    focus: tuple[str, ...] = ()  # the skills that profile groups are formed on; none means all
    expected: tuple[ExpectedProfile, ...] = ()  # the only profiles for empty k-means to start from
    teaching: TeachingPlan | None = None
    hand_edits: HandEdits = field(default_factory=HandEdits)
    # Student id -> a token, which the same student has in another assessment where the user matched them.
    known_as: Mapping[str, str] = field(default_factory=dict)
    taken_from: tuple[int, ...] = ()  # in the current standing: for each item, its assessment's id
    kept_groups: KeptGroups | None = field(default=None, compare=False)  # noted at each edit
    # As it was before a change of layout left the items with no Q-matrix.
    set_aside: Assessment | None = field(default=None, compare=False, metadata={"saved": False})

    @property
    def title(self) -> str:
        return self.name or (self.results.source if self.results else "")

    @property
    def usual_plan(self) -> TeachingPlan:
        return TeachingPlan(by=self.results.roster.class_column if self.results else None, skills=self.focus)

    def with_q(self, q: QMatrix | None, renamed: Mapping[str, str]) -> Assessment:
        """Choices that name a skill follow it through `renamed`, and go when it goes."""
        present = q.skills if q else ()
        now = {name: name for name in present} | dict(renamed)

        def carried(skills: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(now[name] for name in skills if now.get(name) in present))

        subspace = self.settings.subspace
        by_hand = {now[name]: cuts for name, cuts in subspace.by_hand.items() if now.get(name) in present}
        return replace(
            self,
            q=q,
            hand_edits=self.hand_edits.rekeyed(
                lambda key: GroupKey(key.class_name, renamed.get(key.label, key.label))
            ),
            settings=replace(self.settings, subspace=replace(subspace, by_hand=by_hand)),
            expected=tuple(
                each.after_renaming(renamed, self.q.skills if self.q else ()) for each in self.expected
            ),
            focus=carried(self.focus),
            teaching=self.teaching and replace(self.teaching, skills=carried(self.teaching.skills)),
        )
