"""The first guess at a table's layout."""

import re
from dataclasses import replace

from engine.common.arrays import Ints
from engine.common.limits import check_size
from engine.common.progress import Progress, silent
from engine.model.layout import Answer, Attempt, ColumnSpec, Layout, Meaning, Question, Role, RowRole, Shape
from engine.model.qmatrix import SkillMap
from engine.model.source_table import SourceTable
from engine.reading.attempts import NOT_THERE
from engine.reading.cells import TICKS, CellKind, read_cell
from engine.reading.detection.ambiguities import Guess, doubt_about, notes_about, warnings_about
from engine.reading.detection.evidence import Sample, sample_columns
from engine.reading.detection.grid_facts import facts_about, unnamed_ids
from engine.reading.detection.grid_roles import grid_uses
from engine.reading.detection.header import find_header, header_texts, unlabelled_role
from engine.reading.detection.headings import ITEM_PREFIX, NUMBERED, is_numbered, read_headings
from engine.reading.detection.identity import id_columns
from engine.reading.detection.log_roles import is_log, log_attempt, log_uses, looks_like_log
from engine.reading.detection.rows import arithmetic_rows, special_rows
from engine.reading.detection.vendors import recognise
from engine.reading.students import body_rows
from engine.reading.vocabulary import HeaderKind, preference, squashed, word_for

MOST_ROWS_TO_TURN, ROWS_OF_TITLES = 2000, 40


def guess_layout(
    table: SourceTable, skill_map: SkillMap | None = None, progress: Progress = silent
) -> tuple[SourceTable, Layout]:
    """The layout, with the table turned round if it has a column for each student."""
    header = find_header(table)
    if header is None or not _has_items_down_the_side(table, header):
        return table, layout_under(table, header, None, skill_map, progress)
    turned = table.turn()
    layout = layout_under(turned, 0, Shape.GRID, skill_map, progress)
    marks = {
        text
        for column in layout.columns(Role.SCORE)
        for text in turned.columns[column].cells()[layout.first_row :]
    }
    if not skill_map and not layout.row_roles and {text.casefold() for text in marks} <= {"", "0", "1", "x"}:
        doubt = "It has a row for each item. Are its columns students, or is it a Q-matrix?"
        layout = replace(layout, questions=_asked(doubt))
    return turned, layout


def layout_under(
    table: SourceTable,
    header: int | None,
    shape: Shape | None,
    skill_map: SkillMap | None,
    progress: Progress = silent,
) -> Layout:
    """The guess that follows once the header row, and perhaps the shape, is settled."""
    texts, row_roles = header_texts(table, header)
    tool = recognise(texts)
    texts = tool.reword(texts)
    check_size(table.title, items=len(set(filter(NUMBERED.fullmatch, texts))))
    shape = shape or (Shape.LOG if is_log(table, texts) else Shape.GRID)
    row_roles = special_rows(table, header, texts, shape is Shape.LOG) | row_roles
    headings = read_headings(texts) if shape is Shape.GRID else [read_headings([text])[0] for text in texts]
    fixed = {
        column: tool.roles[key] for column, text in enumerate(texts) if (key := squashed(text)) in tool.roles
    }
    words = [
        HeaderKind.OTHER
        if column in fixed
        else HeaderKind.NONE
        if heading.part and shape is Shape.GRID
        else word_for(heading.text)
        for column, heading in enumerate(headings)
    ]
    words = [
        HeaderKind.TOTAL if word is HeaderKind.DETAIL and heading.maximum else word
        for word, heading in zip(words, headings, strict=True)
    ]
    if table.turned and not any(word.is_identity for word in words):
        # Titles above the table are now its first columns.
        is_full = [2 * column.filled().sum() > table.height for column in table.columns[:ROWS_OF_TITLES]]
        words[is_full.index(True) if any(is_full) else 0] = HeaderKind.NAME
    telling = [word.is_identity or word is HeaderKind.NONE for word in words]
    rough = tuple(ColumnSpec(Role.SCORE if tells else Role.IGNORE, "") for tells in telling)
    layout = Layout(shape, header, rough, row_roles, codes=tool.codes)
    if shape is Shape.GRID:
        layout = _with_unlabelled_rows(table, layout, words)
        unknown = [column for column, word in enumerate(words) if word is HeaderKind.NONE]
        layout = layout.with_row_role(arithmetic_rows(table, body_rows(table, layout), unknown), RowRole.SKIP)
    rows = body_rows(table, layout)
    samples = sample_columns(table, rows, progress)

    ids = id_columns(table, rows, texts, words, samples, shape is Shape.LOG)
    if shape is Shape.LOG:
        uses = log_uses(headings, words, samples, ids, skill_map.items if skill_map else ())
        layout = replace(layout, attempt=log_attempt(texts, uses))
    else:
        facts = facts_about(table, layout, headings, words, samples, skill_map)
        ids = ids or unnamed_ids(facts)
        uses = grid_uses(facts, ids, bool(skill_map and skill_map.items_named))
    layout = replace(layout, uses=_named(table, uses, header is None))
    if tool.holds_answers and not any(heading.part for heading in headings):
        unmarked = [
            c for c in layout.columns(Role.SCORE, Role.DETAIL, Role.UNDECIDED) if words[c] is HeaderKind.NONE
        ]
        layout = layout.with_role(
            [c for c in unmarked if not set(samples[c].texts) <= {"0", "1"}], Role.ANSWER
        )
    for column, role in fixed.items():
        layout = layout.with_role([column], role)
    layout = _with_crosses(_with_order_and_status(table, layout, rows, words, samples), samples)
    notes = [f"Read as an export from {tool.name}."] if tool.name else []
    notes += notes_about(table, layout)
    return replace(
        layout,
        questions=_asked(doubt_about(Guess(table, layout, headings, words, samples))),
        notes=tuple(notes),
        warnings=warnings_about(layout, words, samples),
    )


def _asked(doubt: str) -> tuple[Question, ...]:
    return (Question("layout", doubt, (Answer("Read it as shown"),)),) if doubt else ()


def _has_items_down_the_side(table: SourceTable, header: int) -> bool:
    texts = table.row(header)
    if table.height > MOST_ROWS_TO_TURN or looks_like_log(texts):
        return False
    if any(word_for(text).is_identity for text in texts[1:]):
        return False
    side = [text.strip() for text in table.columns[0].cells(slice(header + 1, None)) if text.strip()]
    numbered = [text for text in texts if is_numbered(text)]
    has_numbers_across = 2 * len(numbered) >= len(texts) - 1
    # Bare numbers across the top may be the students' ids, but only if the side says "Q1".
    if has_numbers_across and not all(text.strip().isdigit() for text in numbered):
        return False
    if word_for(texts[0]) in (HeaderKind.ITEM, HeaderKind.ITEM_ID) and not has_numbers_across:
        return 2 * sum(map(is_numbered, side)) > len(side)
    prefixed = sum(
        bool(re.match(ITEM_PREFIX + r"\d", text, re.IGNORECASE)) and text[0] != "#" for text in side
    )
    return prefixed > 1 and 2 * prefixed > len(side)


def _with_unlabelled_rows(table: SourceTable, layout: Layout, words: list[HeaderKind]) -> Layout:
    """Skills are often typed just above or below the item numbers, with nothing at the left."""
    if layout.header_row is None:
        return layout
    items = [
        column
        for column, text in enumerate(table.row(layout.header_row))
        if text and words[column] is HeaderKind.NONE
    ]
    for row in (layout.header_row - 1, layout.header_row + 1):
        if not (0 <= row < table.height and len(items) > 1 and items[0] > 0):
            continue
        if row > layout.header_row and row in layout.row_roles:
            continue
        cells = table.row(row)
        given = [cells[column] for column in items if cells[column]]
        if not any(cells[: items[0]]) and len(given) == len(items):
            role = unlabelled_role(given)
            is_text = all(read_cell(text).kind is CellKind.TEXT for text in given)
            # Below the header, numbers or letters may as well be a student who has no name.
            is_dressed = role is RowRole.MAXIMA and re.search(r"^[/(\[]|[a-z]$", given[0])
            if (role is RowRole.SKILLS and is_text) or row < layout.header_row or is_dressed:
                layout = layout.with_row_role([row], role)
    return layout


def _named(table: SourceTable, uses: list[ColumnSpec], is_headless: bool) -> tuple[ColumnSpec, ...]:
    """Columns without a heading get a name to go by."""
    named, items, has_name = [], 0, False
    for column, use in enumerate(uses):
        name = (
            table.column_name(column).capitalize()
            if table.turned
            else "Column " + table.column_name(column).split()[1]
        )
        if use.role in (Role.SCORE, Role.ANSWER):
            items += 1
            name = f"Q{items}"
        elif use.role is Role.DETAIL and is_headless and not has_name and not items:
            name, has_name = "Name", True
        named.append(use if use.name else replace(use, name=name))
    return tuple(named)


def _with_order_and_status(
    table: SourceTable, layout: Layout, rows: Ints, words: list[HeaderKind], samples: list[Sample]
) -> Layout:
    spare = [column for column in layout.columns(Role.IGNORE, Role.DETAIL) if not samples[column].is_empty]
    orders = [
        column for column in spare if words[column] in (HeaderKind.ATTEMPT, HeaderKind.TIME, HeaderKind.START)
    ]
    # A plain number under "Time" is how long the student took.
    orders = [
        column
        for column in orders
        if any(re.search(r"\d", text) for text in samples[column].texts)
        and not (squashed(layout.uses[column].name) == "time" and _is_duration(samples[column]))
    ]
    if orders:
        layout = layout.with_role(
            [min(orders, key=lambda column: preference(layout.uses[column].name))], Role.ORDER
        )
        if layout.shape is Shape.GRID:
            layout = replace(layout, attempt=Attempt.LATEST)
    for column in layout.columns(Role.IGNORE, Role.DETAIL):
        is_remark = (
            words[column] in (HeaderKind.OTHER, HeaderKind.NONE, HeaderKind.DETAIL)
            and layout.shape is Shape.GRID
        )
        if is_remark and len(table.columns[column].texts) < 1000:
            texts = {text.strip().casefold() for text in table.columns[column].take(rows).texts}
            if texts & (NOT_THERE | {"in progress", "en cours"}):
                layout = layout.with_role([column], Role.STATUS)
    return layout


def _is_duration(sample: Sample) -> bool:
    return all(len(text) <= 8 for text in sample.texts)


def _with_crosses(layout: Layout, samples: list[Sample]) -> Layout:
    """An x is a cross where ticks or Cs mark the right answers. Elsewhere it could be either."""
    texts = {text.casefold() for column in layout.columns(Role.SCORE) for text in samples[column].texts}
    if texts in ({"c", "x"}, {"c", "i"}) and not layout.columns(Role.ANSWER):
        return layout.with_code("c", Meaning.RIGHT).with_code(max(texts), Meaning.WRONG)
    has_ticks = any(text[0] in TICKS for text in texts)
    return layout.with_code("x", Meaning.WRONG) if has_ticks and "x" in texts else layout
