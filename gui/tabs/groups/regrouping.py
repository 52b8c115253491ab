"""Regroup: shows who would move, and moves them only if the user agrees."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.common.progress import Progress
from engine.common.words import counted
from engine.model.project import Project
from engine.model.roster import Roster
from engine.pipeline.analysis import Analysis, analyse, with_groups_kept
from engine.pipeline.kept_groups import regrouped
from engine.tables.regrouping import Move, moves_between
from gui.app.background import edit_in_background
from gui.app.document import Document
from gui.grids.grid import Cell, Grid, GridModel
from gui.widgets.basics import label
from gui.widgets.question import Question

REGROUPING = "regrouping"


class MovesModel(GridModel):
    def __init__(self, moves: list[Move], roster: Roster, by: str | None) -> None:
        super().__init__(
            len(moves),
            ["Student", by or "", "From", "To", "Which needs"],
            [180, 110 if by else 0, 130, 130, -200],
        )
        self.moves, self.roster, self.classes = moves, roster, roster.classes(by)

    def cell(self, row: int, column: int) -> Cell:
        move, (names, class_of) = self.moves[row], self.classes
        texts = (
            self.roster.name(move.student),
            names[class_of[move.student]],
            move.source,
            move.target,
            move.reason,
        )
        return Cell(texts[column])


def offer_regrouping(parent: QWidget, document: Document) -> None:
    shown = document.analysis
    if shown is None:
        return

    def work(project: Project, progress: Progress) -> tuple[Project, list[Move]]:
        now: Analysis = analyse(project, earlier=[shown])
        project = regrouped(with_groups_kept(project, now))
        after = analyse(project, progress, [now])
        return project, moves_between(now.teaching, after.teaching) if now.teaching and after.teaching else []

    def ask(outcome: tuple[Project, list[Move]]) -> None:
        project, moves = outcome
        agree = partial(document.edit, "Regroup", project)
        if not moves:
            agree()
            document.notice.emit("Nobody was moved: no change would make the groups clearly better")
            return
        students, plan = counted(len(moves), "student"), project.assessment.teaching
        dialog, grid = Question(parent, "Regroup", f"&Move {students}", agree), Grid("Who would move")
        grid.show_model(MovesModel(moves, document.roster, plan.by if plan else None))
        dialog.fill(
            label(f"{students} would move. Everyone else stays, and so do your own moves and names."), grid
        )
        dialog.resize(900, 460)
        dialog.open()

    edit_in_background(document, REGROUPING, "Regrouping", work, ask)
