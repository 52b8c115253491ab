"""The first guess at a table's layout: finds the headings, gathers the evidence and runs the rules."""

import re
from dataclasses import replace

from engine.common.limits import check_size
from engine.common.names import match_names
from engine.common.progress import Progress, portion, silent
from engine.model.layout import Attempt, ColumnSpec, Layout, Meaning, Question, Role, RowRole, Shape
from engine.model.qmatrix import SkillMap
from engine.model.source_table import SourceTable
from engine.reading.cells import TICKS, is_letters, number, read_cell
from engine.reading.detection.evidence import Column, Columns, sampled
from engine.reading.detection.grid_rules import GRID_RULES
from engine.reading.detection.header import find_header, has_items_down_the_side, header_texts
from engine.reading.detection.headings import NUMBERED, Heading, is_numbered, read_headings
from engine.reading.detection.item_groups import name_repeating_parts
from engine.reading.detection.log_rules import LOG_RULES, counted_attempt, is_log, log_words
from engine.reading.detection.questions import AS_SHOWN, questions_about
from engine.reading.detection.row_evidence import Rows
from engine.reading.detection.row_rules import GRID_ROW_RULES, LOG_ROW_RULES
from engine.reading.detection.rules import decide
from engine.reading.detection.tools import recognise
from engine.reading.row_labels import labelled_role
from engine.reading.scoring import is_right
from engine.reading.students import body_rows
from engine.reading.vocabulary import HeaderKind, word_for

ROWS_OF_TITLES = 40
DATE_AND_TIME = r"(?=.*\d:\d\d).*\d{4}.*"


def guess_layout(
    table: SourceTable, skill_map: SkillMap | None = None, progress: Progress = silent
) -> tuple[SourceTable, Layout]:
    """The layout, with the table turned round if it has a column for each student."""
    header = find_header(table)
    if header is None or is_log(table, table.row(header)) or not has_items_down_the_side(table, header):
        return table, layout_under(table, header, None, skill_map, progress)
    turned = table.turn()
    starts_with_key = labelled_role(table.row(header)[0]) is RowRole.KEY
    layout = layout_under(turned, None if starts_with_key else 0, Shape.GRID, skill_map, progress)
    marks = {text.casefold() for c in layout.columns(Role.SCORE) for text in turned.columns[c].cells()[1:]}
    if not skill_map and not layout.row_roles and marks <= {"", "0", "1", "x"}:
        text = "It has a row for each item. Are its columns students, or is it a Q-matrix?"
        layout = replace(layout, questions=(Question("perhaps_a_map", text, (AS_SHOWN,)), *layout.questions))
    return turned, layout


def layout_under(
    table: SourceTable,
    header: int | None,
    shape: Shape | None,
    skill_map: SkillMap | None,
    progress: Progress = silent,
) -> Layout:
    """The guess that follows once the header row, and perhaps the shape, is settled."""
    texts, rows = header_texts(table, header)
    tool, texts, by_tool = recognise(texts)
    check_size(table.title, items=len(set(filter(NUMBERED.fullmatch, texts))))
    shape = shape or (Shape.LOG if is_log(table, texts) else Shape.GRID)
    is_grid = shape is Shape.GRID
    headings = (
        read_headings(texts) if is_grid else [replace(read_headings([text])[0], part=None) for text in texts]
    )
    words = _words(table, headings, by_tool) if is_grid else log_words(table, texts)

    start = 0 if header is None else header + 1
    evidence = Rows(table, start, headings, words, tool, rows, portion(progress, 0, 0.5))
    decide(evidence, GRID_ROW_RULES if is_grid else LOG_ROW_RULES, rows)
    roles = {row: found.role for row, found in rows.items() if found.role and row != header}
    reasons = {row: rows[row].reason for row in rows if row in roles or row == header}
    rough = (
        ColumnSpec(Role.SCORE if word.is_identity or word is HeaderKind.NONE else Role.IGNORE, "")
        for word in words
    )
    layout = Layout(shape, header, tuple(rough), roles, codes=tool.codes, clip=tool.clip, row_reasons=reasons)

    mapped = skill_map.items if skill_map and skill_map.items_named else ()
    columns = Columns(table, layout, body_rows(table, layout), [], tool, mapped)
    for place, whole in enumerate(table.columns):
        progress(0.5 + place / table.width / 2, "Working out the layout")
        columns.all.append(sampled(place, whole, columns.rows, headings[place], words[place]))
    if is_grid:
        _weigh_headings(columns)
        _add_keys_and_maxima(columns, skill_map)
    decide(columns, GRID_RULES if is_grid else LOG_RULES, columns.found)
    in_grid = Attempt.LATEST if columns.with_role(Role.ORDER) else Attempt.ASK
    columns.layout = replace(
        layout,
        uses=_uses(columns),
        attempt=in_grid if is_grid else counted_attempt(columns),
        codes={**tool.codes, **_crosses(columns)},
        notes=_notes(columns),
    )
    return replace(columns.layout, questions=questions_about(columns, rows))


def _words(table: SourceTable, headings: list[Heading], by_tool: dict[int, HeaderKind]) -> list[HeaderKind]:
    words = []
    for place, heading in enumerate(headings):
        word = HeaderKind.NONE if heading.part else word_for(heading.text)
        word = by_tool.get(place, word) if word is HeaderKind.NONE else word
        words.append(HeaderKind.TOTAL if word is HeaderKind.DETAIL and heading.maximum else word)
    if table.turned and not any(word.is_identity for word in words):
        # Titles above the table are now its first columns.
        is_full = [2 * column.filled().sum() > table.height for column in table.columns[:ROWS_OF_TITLES]]
        words[is_full.index(True) if any(is_full) else 0] = HeaderKind.NAME
    return words


def _weigh_headings(columns: Columns) -> None:
    """Corrects what the headings seem to say by the cells, the other headings and the skill map."""
    whole = match_names(
        [c.heading.text for c in columns.all if c.heading.text and not c.heading.part], columns.mapped
    )
    has_numbers = sum(is_numbered(column.heading.item) for column in columns.all) > 1
    first = next((c.place for c in columns.all if c.heading.is_numbered and c.heading.item[:1].isalpha()), 0)
    for column in columns.all:
        heading = column.heading
        if whole.get(heading.text) == heading.text:
            column.heading = heading = Heading(heading.text, heading.text, None, None, heading.is_numbered)
        # Beside Q1 and Q2, a series such as AO1 and AO2 may be subtotals, and "504" is a support plan.
        is_other_series = has_numbers and not is_numbered(heading.item) and column.highest > 1
        if is_other_series or (column.place < first and heading.item.isdigit() and len(heading.item) > 2):
            column.heading = replace(heading, is_numbered=False)
        if (
            column.word is HeaderKind.NONE
            and heading.text
            and not heading.part
            and column.is_all(r"\S+@\S+\.\w+")
        ):
            column.word = HeaderKind.EMAIL if column.is_distinct else column.word
    if columns.all[0].word is HeaderKind.NONE and columns.all[0].is_all(DATE_AND_TIME):
        columns.all[0].word = HeaderKind.TIME
    name_repeating_parts(columns.all)
    _maxima_after_hyphens([c for c in columns.all if c.word is HeaderKind.NONE and c.numbers])


def _maxima_after_hyphens(scores: list[Column]) -> None:
    """ "Quiz-20" is out of 20 if every such column's scores come near its number, and never pass it."""
    split = {c: found for c in scores if (found := re.fullmatch(r"(.+?) ?- ?(\d+)", c.heading.item))}
    if len(split) > 2 and all(5 <= int(s[2]) <= 3 * c.highest <= 3 * int(s[2]) for c, s in split.items()):
        for column, found in split.items():
            column.heading = replace(column.heading, item=found[1], maximum=float(found[2]))


def _add_keys_and_maxima(columns: Columns, skill_map: SkillMap | None) -> None:
    table, layout = columns.table, columns.layout
    matches = match_names(
        list(dict.fromkeys(c.heading.item for c in columns.all if c.heading.item)), columns.mapped
    )
    keys, maxima = (
        table.row(rows[0]) if (rows := layout.rows(role)) else [""] * table.width
        for role in (RowRole.KEY, RowRole.MAXIMA)
    )
    keys = ["" if labelled_role(text) is RowRole.KEY else text for text in keys]
    letters = sum(map(is_letters, keys)) * (layout.header_row is None)
    mapped = {
        c: skill_map.keys.get(matches.get(c.heading.item, ""), "") if skill_map else "" for c in columns.all
    }
    is_marked = _is_marked({column: key for column, key in mapped.items() if key and column.texts})
    for column, key, stated in zip(columns.all, keys, maxima, strict=True):
        column.is_mapped, column.stated = column.heading.item in matches, stated
        column.key = key or ("" if is_marked and column.is_scores else mapped[column])
        # In a scanner's file with no headings, the key's own score shows which column is the total.
        if letters and number(key) is not None:
            column.key, column.word = "", HeaderKind.TOTAL if number(key) in (letters, 100) else column.word


def _is_marked(keys: dict[Column, str]) -> bool:
    """A blueprint has its key even if the results are marks. These have zeros, and owe nothing to the key."""
    zeros = sum(any(read_cell(text).points == 0 for text in column.texts) for column in keys)
    agreeing = sum(is_right(column.texts.most_common(1)[0][0], key) for column, key in keys.items())
    return 2 * zeros > len(keys) >= 2 * agreeing


def _uses(columns: Columns) -> tuple[ColumnSpec, ...]:
    """Columns without a heading get a name to go by."""
    uses: list[ColumnSpec] = []
    items, lacks_name = 0, columns.layout.header_row is None
    for column in columns.all:
        found, name = columns.found[column.place], columns.table.column_name(column.place)
        name = name[0].upper() + name[1:]
        if found.role in (Role.SCORE, Role.ANSWER):
            items += 1
            name = f"Q{items}"
        elif found.role is Role.DETAIL and lacks_name and not items:
            name, lacks_name = "Name", False
        use = ColumnSpec(found.role, found.name or column.heading.text or name, found.maximum, found.reason)
        uses.append(
            replace(use, role=Role.UNDECIDED, reason=f"{use.reason} {found.rival.reason}")
            if found.rival
            else use
        )
    return tuple(uses)


def _crosses(columns: Columns) -> dict[str, Meaning]:
    """A letter is wrong where ticks or other letters mark the right answers. Elsewhere it could be either."""
    texts = {text.casefold() for column in columns.with_role(Role.SCORE) for text in column.texts}
    right = {text.casefold() for column in columns.with_role(Role.SCORE) for text in column.right_letters}
    letters = sorted(filter(is_letters, texts - {"y", "n"}))
    if right and not columns.with_role(Role.ANSWER):
        return {text: Meaning.RIGHT if text in right else Meaning.WRONG for text in letters}
    return {"x": Meaning.WRONG} if "x" in texts and any(text[0] in TICKS for text in texts) else {}


def _notes(columns: Columns) -> tuple[str, ...]:
    notes = {
        f"Read as an export from {columns.tool.name}.": columns.tool.name,
        "The file has a column for each student, so it is shown turned round.": columns.table.turned,
        "No row of headings was found, so the items are numbered in order.": columns.layout.header_row
        is None,
    }
    return tuple(note for note, holds in notes.items() if holds)
