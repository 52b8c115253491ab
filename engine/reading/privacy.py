"""Which cells of a file may be shown while names are hidden."""

from engine.model.layout import Role, RowRole
from engine.model.roster import SETTING_HEADER
from engine.model.source import Source
from engine.reading.cells import CellKind, is_letters, read_cell
from engine.reading.detection.headings import is_numbered
from engine.reading.vocabulary import HeaderKind, word_for

LONGEST_SCORE = 999  # longer numbers may be ids


def may_show(source: Source, row: int, column: int) -> bool:
    """The layout may be a wrong guess, so a cell must also look harmless where that can be judged."""
    layout, text = source.layout, source.table.columns[column][row].strip()
    use = layout.uses[column]
    is_item = use.role in (Role.SCORE, Role.ANSWER)
    if row == layout.header_row:
        is_sure = any(word_for(other.name).is_identity for other in layout.uses[:20])
        # A table that was turned round by mistake has its students along the top.
        return (
            (is_sure and not source.table.turned)
            or word_for(text) is not HeaderKind.NONE
            or is_numbered(text)
        )
    if row in layout.row_roles and layout.row_roles[row] is not RowRole.SKIP and is_item:
        return True
    if is_item or use.role in (Role.KEY, Role.MAXIMUM, Role.OVERRIDE, Role.MAIN, Role.UNDECIDED):
        cell = read_cell(text)
        return is_letters(text) or (cell.kind is not CellKind.TEXT and not cell.points > LONGEST_SCORE)
    if row < layout.first_row or row in layout.row_roles:
        return False
    return use.role in (Role.ITEM, Role.SKILL, Role.ORDER) or (
        use.role is Role.DETAIL and bool(SETTING_HEADER.fullmatch(use.name))
    )
