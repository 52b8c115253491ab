"""Copying ticks to a spreadsheet, and pasting from one."""

import numpy as np

from engine.common.arrays import Bools
from engine.common.errors import InputError
from engine.common.words import counted
from engine.model.project import Project
from engine.qmatrix.edits import q_of, set_ticks
from engine.reading.skill_maps.vocabulary import NO, YES, plain_mark


def copied_text(ticks: Bools, selected: Bools) -> str:
    block = ticks[np.ix_(selected.any(axis=1), selected.any(axis=0))]
    return "".join("\t".join(np.where(row, "1", "0").tolist()) + "\n" for row in block)


def pasted_ticks(text: str) -> Bools | None:
    """The block, if the text holds only ticks and blanks."""
    rows = [[plain_mark(cell.strip()) for cell in line.split("\t")] for line in text.splitlines()]
    if not rows or any(set(row) - YES - NO for row in rows):
        return None
    block = np.zeros((len(rows), max(map(len, rows))), bool)
    for number, row in enumerate(rows):
        block[number, : len(row)] = [cell in YES for cell in row]
    return block


def paste_ticks(project: Project, block: Bools, selected: Bools) -> Project:
    """As in a spreadsheet: one cell fills the selection, and a block starts at its top left corner."""
    q = q_of(project)
    if block.size == 1 and selected.any():
        return set_ticks(project, selected, bool(block[0, 0]))
    top, left = np.unravel_index(selected.argmax(), selected.shape)
    area = np.s_[top : top + len(block), left : left + block.shape[1]]
    if q.ticks[area].shape != block.shape:
        raise InputError(
            f"The pasted block of {counted(len(block), 'row')} and {counted(block.shape[1], 'column')} does "
            f"not fit from item {q.items[top]} and “{q.skills[left]}”. Nothing was changed."
        )
    ticks = q.ticks.copy()
    ticks[area] = block
    return set_ticks(project, ticks != q.ticks, ticks)
