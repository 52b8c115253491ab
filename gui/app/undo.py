"""The undo history, which is bounded both in steps and in the scores that only it still holds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.model.project import Project

if TYPE_CHECKING:
    from engine.pipeline.analysis import Analysis

MOST_STEPS = 200
# Even one typed score makes a new table of them all. The latest step is kept whatever it holds.
MOST_OLD_SCORES = 20_000_000


# Goes from one project to another, with its result. Returns the result to bring back with the first.
TurnOver = Callable[[Project, Project, "Analysis | None"], "Analysis | None"]


@dataclass(eq=False)
class Edit:
    label: str
    before: Project
    after: Project
    gesture: object
    other_result: Analysis | None = None  # of whichever of the two projects is not on show


class UndoHistory(QUndoStack):
    def __init__(self, parent: QObject, turn_over: TurnOver) -> None:
        super().__init__(parent)
        self.turn_over = turn_over
        self.setUndoLimit(MOST_STEPS)

    def make(self, edit: Edit) -> None:
        if not score_tables(edit.before).keys() <= score_tables(edit.after).keys():
            self._make_room_for(edit)
        self.push(Step(self.turn_over, edit))

    def _make_room_for(self, edit: Edit) -> None:
        done = [step.edit for step in map(self.command, range(self.index())) if isinstance(step, Step)]
        in_use, held = score_tables(edit.after), score_tables(edit.before)
        for place in reversed(range(len(done))):
            more = held | score_tables(done[place].before)
            if more != held and sum(more[table] for table in more.keys() - in_use.keys()) > MOST_OLD_SCORES:
                # Qt has no call that drops only the oldest steps.
                self.clear()
                for kept in done[place + 1 :]:
                    self.push(Step(self.turn_over, kept, is_made=True))
                return
            held = more


def score_tables(project: Project) -> dict[int, int]:
    """The size of each, by its id."""
    results = (each.results for each in (*project.assessments, project.standing) if each)
    return {id(each.shares): each.shares.size for each in results if each}


class Step(QUndoCommand):
    def __init__(self, turn_over: TurnOver, edit: Edit, is_made: bool = False) -> None:
        super().__init__(edit.label)
        self.turn_over, self.edit, self.is_made = turn_over, edit, is_made

    def redo(self) -> None:
        if not self.is_made:
            self.edit.other_result = self.turn_over(self.edit.before, self.edit.after, self.edit.other_result)

    def undo(self) -> None:
        self.is_made = False
        self.edit.other_result = self.turn_over(self.edit.after, self.edit.before, self.edit.other_result)

    def id(self) -> int:
        return -1 if self.edit.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Step) or other.edit.gesture != self.edit.gesture:
            return False
        self.edit.after = other.edit.after
        return True
