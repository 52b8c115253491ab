"""The user's choices. All compare by value, which is how a stale result is recognised."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

PASS_MARK = 0.7
AUTO, GRADUAL, ALL_OR_NOTHING, OWN_SCORE = MODELS = ("auto", "gradual", "all-or-nothing", "own-score")


@dataclass(frozen=True)
class SubspaceSettings:
    depth: float = 0.1
    width: float = 0.2
    bin_width: float = 0.1
    within: str = "profiles"
    # Cutpoints set by hand, by skill. An empty tuple means "do not cut this skill".
    by_hand: Mapping[str, tuple[float, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    method: str = "kmeans"  # a key of engine.methods.catalogue.METHODS
    refine: bool = True
    subspace: SubspaceSettings = field(default_factory=SubspaceSettings)
    model: str = (
        AUTO  # one of MODELS: for refinement, and for the skills that subspace clustering leaves uncut
    )


@dataclass(frozen=True)
class ReadingChoices:
    """How the user had the results read, which holds for further results of the same test."""

    blanks_wrong: bool | None = None
    codes: Mapping[str, str] = field(default_factory=dict)  # cell text -> "unknown", "wrong" or "right"
    maxima: Mapping[str, float] = field(default_factory=dict)  # by item
    answers: Mapping[str, str] = field(default_factory=dict)  # to questions, for files of the same headings


@dataclass(frozen=True)
class TeachingPlan:
    kind: str = "count"  # "count": `number` groups; "size": at most `number` in each; "skill": one a skill
    number: int = 5
    by: str | None = None  # the roster column to group within
    skills: tuple[str, ...] = ()  # none means all
    regroupings: int = 0  # goes up whenever the user lets students move


@dataclass(frozen=True)
class GroupKey:
    """Which teaching group is meant, whatever the user has called it."""

    class_name: str  # "" when groups are formed across all students
    label: str  # "Group 2", or the skill that it is for


@dataclass(frozen=True)
class HandEdits:
    """Changes to teaching groups. They name students by id and groups by key, so they outlast a run."""

    moves: Mapping[str, tuple[GroupKey, ...]] = field(default_factory=dict)  # student id -> their groups
    names: Mapping[GroupKey, str] = field(default_factory=dict)

    def rekeyed(self, new_key: Callable[[GroupKey], GroupKey]) -> "HandEdits":
        moves = {student: tuple(dict.fromkeys(map(new_key, keys))) for student, keys in self.moves.items()}
        return HandEdits(moves, {new_key(key): name for key, name in self.names.items()})
