"""What the rows and columns of a table mean. Guessing fills this in, and the user can correct all of it.

The values of the enums are the words that the user sees.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

CHOSEN = "You chose this."


class Shape(Enum):
    GRID = "A row for each student"
    LOG = "A row for each answer"


class Role(Enum):
    ID = "Student id"
    DETAIL = "Name, class or other detail"
    ITEM = "Item name"
    SCORE = "Score"
    ANSWER = "Answer, to mark by a key"
    GIVEN = "Answer, beside its score"
    KEY = "Right answer"
    MAXIMUM = "Maximum points"
    OVERRIDE = "Score given by hand"
    SKILL = "Skill"
    ORDER = "Time or attempt number"
    STATUS = "Finished or not"
    MAIN = "Main item (1) or follow-up (0)"
    ASIDE = "Not needed, part of a question"
    IGNORE = "Left out"
    UNDECIDED = "Please choose"


class RowRole(Enum):
    MAXIMA = "Maximum points"
    KEY = "Answer key"
    SKILLS = "Skills"
    SKIP = "Left out"


class Attempt(Enum):
    ASK = "Ask me"
    LATEST = "The latest finished attempt counts"
    FIRST = "The first attempt counts"
    SEPARATE = "They are different students"


class Meaning(Enum):
    UNKNOWN = "unknown"
    WRONG = "wrong"
    RIGHT = "right"


@dataclass(frozen=True)
class ColumnSpec:
    """What one column is for. In a grid, the columns that describe one item share its name."""

    role: Role
    name: str
    maximum: float | None = None  # where the header gives it
    reason: str = field(default="", compare=False)  # why it has the role, as a sentence


@dataclass(frozen=True)
class Answer:
    """One way to settle a question, and what it changes. One that changes nothing accepts the guess."""

    text: str
    columns: Mapping[int, ColumnSpec] = field(default_factory=dict)
    rows: Mapping[int, RowRole | None] = field(default_factory=dict)  # as for `Layout.with_chosen_rows`
    codes: Mapping[str, Meaning] = field(default_factory=dict)
    shape: Shape | None = None
    turns: bool = False  # the table must be turned round and guessed again, which no layout can do


@dataclass(frozen=True)
class Question:
    """Something that the table does not settle, and that would change the results."""

    rule: str  # names the kind of question, and stays the same when its text is reworded
    text: str  # names the place, but neither the file nor a student
    answers: tuple[Answer, ...]  # the likeliest first
    rows: tuple[int, ...] = ()  # where to look
    columns: tuple[int, ...] = ()


@dataclass(frozen=True)
class Layout:
    shape: Shape
    header_row: int | None  # rows above it hold no students
    uses: tuple[ColumnSpec, ...]
    row_roles: Mapping[int, RowRole] = field(default_factory=dict)
    attempt: Attempt = Attempt.ASK
    overlap: Attempt = Attempt.ASK  # for a student who is also in an earlier file of the stack
    day_first: bool | None = None  # for dates such as 03/04; None until it matters and the user has said
    blanks_wrong: bool | None = None  # None: an empty score is unknown, and an empty answer was skipped
    codes: Mapping[str, Meaning] = field(default_factory=dict)  # cell text in lower case -> its meaning
    clip: bool = False  # extra credit counts as full marks, and a penalty as 0
    maxima: Mapping[str, float] = field(default_factory=dict)  # typed by the user, by item
    keys: Mapping[str, str] = field(default_factory=dict)  # likewise
    row_reasons: Mapping[int, str] = field(default_factory=dict, compare=False)  # see `row_reason`
    questions: tuple[Question, ...] = ()  # still open: the table must not be read until there are none
    notes: tuple[str, ...] = ()

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, use in enumerate(self.uses) if use.role in roles]

    def column(self, role: Role) -> int | None:
        return next(iter(self.columns(role)), None)

    def rows(self, role: RowRole) -> list[int]:
        return sorted(row for row, its_role in self.row_roles.items() if its_role is role)

    @property
    def first_row(self) -> int:
        return 0 if self.header_row is None else self.header_row + 1

    def row_reason(self, row: int) -> str:
        """Why a row is the header or has its role, as a sentence. An ordinary row needs no reason."""
        return self.row_reasons.get(row, CHOSEN if row in self.row_roles or row == self.header_row else "")

    def with_role(self, columns: Iterable[int], role: Role, reason: str = CHOSEN) -> "Layout":
        """This settles any question about the role of just these columns."""
        chosen = set(columns)
        uses = (
            replace(use, role=role, reason=reason) if column in chosen else use
            for column, use in enumerate(self.uses)
        )
        still_open = (
            question
            for question in self.questions
            if not any(answer.columns and chosen.issuperset(answer.columns) for answer in question.answers)
        )
        return replace(self, uses=tuple(uses), questions=tuple(still_open))

    def with_row_role(self, rows: Iterable[int], role: RowRole | None, reason: str = CHOSEN) -> "Layout":
        """None makes them ordinary rows again. This settles any question about just these rows."""
        chosen = set(rows)
        roles = {**self.row_roles, **dict.fromkeys(sorted(chosen), role)}
        reasons = {**self.row_reasons, **dict.fromkeys(sorted(chosen), reason)}
        still_open = (
            question
            for question in self.questions
            if not any(answer.rows and chosen.issuperset(answer.rows) for answer in question.answers)
        )
        return replace(
            self,
            row_roles={row: its_role for row, its_role in roles.items() if its_role},
            row_reasons={row: text for row, text in reasons.items() if role or row not in chosen},
            questions=tuple(still_open),
        )

    def answered(self, question: Question, answer: Answer) -> "Layout":
        uses = (
            replace(answer.columns[column], reason=CHOSEN) if column in answer.columns else use
            for column, use in enumerate(self.uses)
        )
        # The other questions were asked of the old shape.
        still_open = () if answer.shape else tuple(other for other in self.questions if other != question)
        layout = replace(self, uses=tuple(uses), shape=answer.shape or self.shape, questions=still_open)
        layout = replace(layout, codes={**self.codes, **answer.codes})
        for role in dict.fromkeys(answer.rows.values()):
            layout = layout.with_chosen_rows([row for row in answer.rows if answer.rows[row] is role], role)
        return layout

    def with_chosen_rows(self, rows: list[int], role: RowRole | None) -> "Layout":
        """As `with_row_role`, but the rows may include the header, or be students above it."""
        if self.header_row is None or not (
            self.header_row in rows or (role is None and rows[0] < self.header_row)
        ):
            return self.with_row_role(rows, role)
        above = dict.fromkeys(range(self.first_row), RowRole.SKIP)
        return replace(self, header_row=None, row_roles={**above, **self.row_roles}).with_row_role(rows, role)

    def with_name(self, column: int, name: str) -> "Layout":
        """The item's key, maximum and other columns follow it to the new name."""
        old = self.uses[column].name
        followers = self.columns(Role.GIVEN, Role.KEY, Role.MAXIMUM, Role.OVERRIDE, Role.SKILL)
        moved = {column, *(other for other in followers if self.uses[other].name == old)}
        uses = (replace(use, name=name) if other in moved else use for other, use in enumerate(self.uses))
        maxima = {name if item == old else item: points for item, points in self.maxima.items()}
        keys = {name if item == old else item: key for item, key in self.keys.items()}
        return replace(self, uses=tuple(uses), maxima=maxima, keys=keys)

    def with_code(self, text: str, meaning: Meaning) -> "Layout":
        return replace(self, codes={**self.codes, text.strip().casefold(): meaning})

    def with_maxima(self, items: Iterable[str], points: float | None) -> "Layout":
        """None goes back to what the file says."""
        maxima = {**self.maxima, **dict.fromkeys(items, points)}
        return replace(self, maxima={item: value for item, value in maxima.items() if value is not None})

    def with_keys(self, keys: Mapping[str, str]) -> "Layout":
        return replace(self, keys={item: key for item, key in {**self.keys, **keys}.items() if key})
