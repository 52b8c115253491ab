"""Signs that a guess could be a misreading. Each function is one kind of question, and gives it its name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from engine.common.arrays import Floats
from engine.common.words import listed
from engine.model.layout import Answer, ColumnSpec, Meaning, Question, Role, RowRole, Shape
from engine.model.text_column import joined
from engine.reading.cells import number
from engine.reading.detection.evidence import Column, Columns, places
from engine.reading.detection.headings import NAMED_ITEM
from engine.reading.detection.rules import Found
from engine.reading.row_labels import labelled_role
from engine.reading.vocabulary import HeaderKind, word_for

AS_SHOWN, TURN = Answer("Read it as shown"), Answer("Each column is a student", turns=True)
Asked = Iterator[Question]


def ask(text: str, *answers: Answer, rows: Iterable[int] = (), at: Iterable[Column] = ()) -> Question:
    return Question("", text, answers or (AS_SHOWN,), tuple(rows), tuple(column.place for column in at))


def setting(text: str, columns: Columns, chosen: Iterable[Column], role: Role) -> Answer:
    return Answer(text, {c.place: replace(columns.layout.uses[c.place], role=role) for c in chosen})


def row_answers(row: int, *roles: RowRole | None) -> Iterator[Answer]:
    texts = {
        None: "It is a student",
        RowRole.SKIP: "Leave out the row",
        RowRole.SKILLS: "It holds the skills",
    }
    for role in dict.fromkeys(roles):
        yield Answer(texts.get(role) or f"It holds the {role and role.value.lower()}", rows={row: role})


def bare_scores(columns: Columns) -> list[Column]:
    """The score columns that nothing but their numbers shows to be scores."""
    scores = [] if columns.layout.rows(RowRole.MAXIMA) else columns.with_role(Role.SCORE)
    return [c for c in scores if columns.found[c.place].maximum is None and not c.heading.part and c.numbers]


def no_table(columns: Columns) -> Asked:
    """Lines that each end somewhere else. No answer would make a table of them."""
    if columns.layout.header_row is None and len(columns.rows) > 5:
        filled = np.array([[bool(text) for text in column.cells] for column in columns.all])
        ends = len(filled) - filled[::-1].argmax(axis=0)
        if 2 * np.median(ends) < len(filled) and len(set(ends)) > 3:
            yield Question(
                "", "Its lines have very different lengths and no headings, so it is not a table.", ()
            )


def caution(columns: Columns) -> Asked:
    if columns.tool.caution:
        yield ask(columns.tool.caution)


def answers_in_one_cell(columns: Columns) -> Asked:
    for column in columns.with_role(Role.ANSWER):
        if len(columns.items) == 1 and columns.layout.rows(RowRole.KEY) and len(column.key) > 4:
            yield ask(f"All the answers seem to be in {columns.name(column)}; each item needs a column.")


def unclear_header(columns: Columns) -> Asked:
    header, scores = columns.layout.header_row, columns.with_role(Role.SCORE)
    if header is None and columns.layout.rows(RowRole.SKILLS):
        yield ask("No row names the items, so it is unclear whether its rows are students.")
    if (
        header is not None
        and scores
        and columns.all[0].heading.text
        and {c.word for c in columns.all} == {HeaderKind.NONE}
    ):
        highest = max(column.highest for column in scores)
        if all((value := number(c.heading.text)) is not None and value <= highest for c in scores):
            numbered = {c.place: ColumnSpec(Role.SCORE, f"Q{n + 1}") for n, c in enumerate(scores)}
            answers = Answer("It holds the headings"), Answer("It is a student", numbered, {header: None})
            text = f"It is unclear whether {columns.table.row_name(header)} holds headings or a student."
            yield ask(text, *answers, rows=[header])


def second_table(columns: Columns) -> Asked:
    for column in columns.with_role(Role.ID):
        if not (text := column.heading.text):
            continue
        if column.word not in (HeaderKind.FIRST, HeaderKind.LAST) and text in column.texts:
            yield ask(f"A second table seems to start further down {columns.name(column)}.", at=[column])
        for other in columns.all[column.place + 1 :]:
            if other.heading.text == text and other.cells != column.cells:
                yield ask(f"A second table seems to start in {columns.name(other)}.", at=[other])


def mixed_tests(columns: Columns) -> Asked:
    answered = {column.heading.family for column in columns.all if column.heading.part is HeaderKind.ANSWER}
    for column in (column for column in columns.all if len(column.texts) > 1 and not column.is_scores):
        if column.word is HeaderKind.TEST:
            yield ask(f"It seems to hold several tests, since {columns.name(column)} varies.", at=[column])
        elif column.heading.part is None and column.heading.family in answered:
            text = f"Students had the questions in different orders: {columns.name(column)} varies. "
            yield ask(text + "Export a row for each student and question instead.", at=[column])


def unsure_code(columns: Columns) -> Asked:
    """Stronger students earn more 2s. Where the weaker have them, 2 stands for "I don't know" or the like."""
    items = [column for column in bare_scores(columns) if set(column.numbers) == {0, 1, 2}]
    if len(items) > 4 and len(columns.rows) >= 25:
        points = np.array([column.points for column in items])
        ones = (points == 1).sum(axis=0) / (points < 2).sum(axis=0).clip(1)
        is_mixed = (points < 2).sum(axis=0) > len(items) / 3
        if _correlation((points == 2).sum(axis=0)[is_mixed], ones[is_mixed]) < -max(
            0.3, 3 / np.sqrt(1 + is_mixed.sum())
        ):
            as_code = Answer("2 means no answer, which is wrong", codes={"2": Meaning.WRONG})
            text = "The students with the most 2s have the fewest 1s among their other answers. What is a 2?"
            yield ask(text, as_code, Answer("It is two points"), at=items)


def _correlation(one: Floats, other: Floats) -> float:
    with np.errstate(all="ignore"):
        return float(np.corrcoef(one, np.nan_to_num(other))[0, 1]) if len(one) > 1 else 0


def hidden_log(columns: Columns) -> Asked:
    """A log with headings that we do not know would pass for a grid of retakes."""
    ids, table = columns.with_role(Role.ID), columns.table
    unnumbered = [column for column in bare_scores(columns) if not column.heading.is_numbered]
    unnumbered += [] if columns.items else columns.with_word(HeaderKind.SCORE, HeaderKind.VERDICT)[:1]
    if not unnumbered or table.width < 3 or (not ids and (table.width > 8 or columns.all[0].is_all("[01]"))):
        return
    who = ids or columns.all[:1]
    rows = len(columns.rows)
    students = len(joined([table.columns[column.place].take(columns.rows) for column in who], " ").texts)
    if rows >= 1.5 * students:
        score = min(
            reversed(unnumbered), key=lambda column: len(column.texts) if column.texts.keys() != {"1"} else 99
        )
        others = [
            c
            for c in columns.all
            if c not in (*who, score) and c.word is HeaderKind.NONE and not who[0].determines(c)
        ]
        roles = dict.fromkeys(places(columns.items), Role.IGNORE) | dict.fromkeys(
            places(others[:1]), Role.ITEM
        )
        roles |= dict.fromkeys(places(who), Role.ID) | {score.place: Role.SCORE}
        uses = {place: replace(columns.layout.uses[place], role=role) for place, role in roles.items()}
        text = f"Most of {columns.name(who[0])} repeats. Are these retakes, or is each row one answer?"
        yield ask(
            text, *[Answer("Each row is one answer", uses, shape=Shape.LOG)] * bool(others), AS_SHOWN, at=who
        )


def rows_of_items(columns: Columns) -> Asked:
    side, across = columns.all[0], [column.heading for column in columns.all[1:]]
    ids = [text for column in columns.with_role(Role.ID)[:1] for text in column.texts]
    has_people = any(column.word.is_identity for column in columns.all)
    naming = columns.with_word(HeaderKind.ITEM, HeaderKind.ITEM_ID, HeaderKind.SKILL, HeaderKind.KEY)
    naming += [column for column in columns.with_word(HeaderKind.MAXIMUM) if len(column.numbers) > 1]
    # A list numbered 1, 2, 3 down the side, with many more columns, none of which is named like an item.
    is_counted = 2 < len(side.cells) < len(across) and side.cells == [
        str(n + 1) for n in range(len(side.cells))
    ]
    names_items = any(h.is_numbered and not (h.item.isdigit() and len(h.item) > 3) for h in across)
    if columns.table.turned and 2 * sum(bool(NAMED_ITEM.fullmatch(text)) for text in ids) > len(ids):
        yield ask("Turned round, its rows seem to be items and not students.", TURN, AS_SHOWN)
    elif columns.table.turned and len(ids) == 1 and word_for(ids[0]) is HeaderKind.ANSWER:
        yield Question("", "It holds one student's answers. Export a table of the whole class.", ())
    elif has_people or names_items or columns.layout.header_row is None:
        return
    elif is_counted and (side in naming or not side.heading.text):
        yield ask("It is unclear whether its rows or its columns are the students.", TURN, AS_SHOWN)
    elif naming:
        text = f"Its rows seem to be items and not students, going by {columns.name(naming[0])}."
        yield ask(text, TURN, AS_SHOWN, at=naming[:1])


def stray_row(columns: Columns) -> Asked:
    """The first row may give something about the items: it is above everyone else, or says so in passing."""
    if (scores := bare_scores(columns)) and len(columns.rows) > 8:
        points, row = np.array([column.points for column in scores]), int(columns.rows[0])
        is_high = ((points[:, 0] > 1) & ~(points[:, 1:] > 1).any(axis=1)).sum() > max(2, len(scores) / 3)
        leads = (points[:, :1] >= np.nan_to_num(points)).all() and (points[:, 0] > 1).sum() > 2
        remarks = (c.cells[0] for c in columns.all if c.texts.total() == 1)
        if (
            is_high
            or (leads and _is_out_of_place(columns, points))
            or RowRole.MAXIMA in map(labelled_role, remarks)
        ):
            text = f"The numbers in {columns.table.row_name(row)} could be the maxima. What is the row?"
            yield ask(text, *row_answers(row, RowRole.MAXIMA, RowRole.SKIP, None), rows=[row])


def _is_out_of_place(columns: Columns, points: Floats) -> bool:
    """Whether the first row has only a name, and neither the alphabet nor the totals put it first."""
    who = columns.with_role(Role.ID, Role.DETAIL)
    if len(who) != 1 or not who[0].is_all(r"[^\d@]+") or (np.diff(np.nansum(points, axis=0)) <= 0).all():
        return False
    names = [cell.casefold().split() or [""] for cell in who[0].cells]
    return all(sum(name[end] < names[0][end] for name in names) > len(names) / 10 for end in (0, -1))


def maxima_in_key(columns: Columns) -> Asked:
    if unsure := [c for c in columns.with_role(Role.UNDECIDED) if c.key_may_be_maximum]:
        uses = columns.layout.uses
        points = {c.place: replace(uses[c.place], role=Role.SCORE, maximum=number(c.key)) for c in unsure}
        text = f"The key has a number for {listed([uses[c.place].name for c in unsure])}. What is it?"
        answers = setting("The right answer", columns, unsure, Role.ANSWER)
        yield ask(text, Answer("The maximum points", points), answers, at=unsure)


def unread_answers(columns: Columns) -> Asked:
    """More columns of a few recurring texts than there are items: the test itself may be among them."""
    unknown = (c for c in columns.with_role(Role.DETAIL) if c.word is HeaderKind.NONE and not c.is_scores)
    unread = [column for column in unknown if 1 < len(column.texts) <= min(8, len(column.cells) / 2)]
    if len(unread) > max(4, len(columns.items)) and columns.items:
        text = f"{len(unread)} columns, from {columns.name(unread[0])} on, may be answers. Are they?"
        answers = setting("They are answers, to mark by a key", columns, unread, Role.ANSWER)
        yield ask(text, answers, Answer("They are details of the students"), at=unread)


def short_row(columns: Columns) -> Asked:
    """A row that lacks a cell ends early, and has one column's value in the column before."""
    table, rows = columns.table, columns.rows
    last = next((column for column in reversed(columns.all) if column.texts), columns.all[0])
    short = rows[~table.columns[last.place].filled(rows)] if last.place else rows[:0]
    short = short[table.columns[last.place - 1].filled(short)]
    items = set(columns.items)
    pairs = [pair for pair in pairwise(columns.all[: last.place + 1]) if not items.issuperset(pair)]
    for row in short[:20].tolist() if 5 * len(short) <= max(len(rows), 5) else ():
        for column, following in pairs:
            text = table.columns[column.place][row].strip()
            if column.texts[text] < 2 < following.texts[text] and not (
                column.is_distinct and column.is_scores
            ):
                place = f"{table.row_name(row)}, as {columns.name(column)} has the next column's value"
                message = f"A cell seems to be missing from {place}. Put it back in the file."
                yield ask(message, *row_answers(row, RowRole.SKIP), AS_SHOWN, rows=[row], at=[column])
                break


def not_points(columns: Columns) -> Asked:
    bare = bare_scores(columns)
    if large := [column for column in bare if min(filter(None, column.numbers), default=0) > 100]:
        text = f"The numbers in {columns.name(large[0])} look like scale scores, a game's scores or codes."
        yield ask(text, setting("Leave out such columns", columns, large, Role.IGNORE), AS_SHOWN, at=large)
    totals = [c for c in columns.with_word(HeaderKind.TOTAL, HeaderKind.SCORE) if len(c.numbers) > 2]
    if (
        len(bare) > 2
        and totals
        and {1, 2, 3} <= {value for c in bare for value in c.numbers} <= {1, 2, 3, 4, 5}
    ):
        sums = np.nansum([column.points for column in bare], axis=0)
        if not any(_correlation(sums, column.points) > 0.7 for column in totals):
            text = f"The items do not add up to {columns.name(totals[0])}. "
            text += "Are their numbers the options that students chose?"
            yield ask(
                text, setting("They are options, to mark by a key", columns, bare, Role.ANSWER), AS_SHOWN
            )


def skills_for_items(columns: Columns) -> Asked:
    """A log that names only each answer's skill. Taken for attempts at one item, most would be dropped."""
    who, what = columns.with_role(Role.ID), columns.with_role(Role.ITEM)
    if who and what and what[0].word is HeaderKind.SKILL:
        pairs = joined([columns.table.columns[column.place].take(columns.rows) for column in who + what], " ")
        if len(columns.rows) >= 1.5 * len(pairs.texts):
            text = (
                f"No column names the items, and students have several rows for one {what[0].heading.text}."
            )
            yield ask(
                text + " Add a column of items.", Answer("Count one row for each student and skill"), at=what
            )


GRID_QUESTIONS = (
    no_table,
    caution,
    answers_in_one_cell,
    unclear_header,
    second_table,
    mixed_tests,
    hidden_log,
    rows_of_items,
    stray_row,
    short_row,
    maxima_in_key,
    unread_answers,
    not_points,
    unsure_code,
)


def questions_about(columns: Columns, rows: Found) -> tuple[Question, ...]:
    rules = GRID_QUESTIONS if columns.layout.shape is Shape.GRID else (skills_for_items,)
    asked = [
        replace(question, rule=rule.__name__)
        for rule in rules
        for question in islice(rule(columns), 20 if rule is short_row else 1)
    ]
    for row, found in sorted(rows.items()):
        if rival := found.rival:
            text = f"It is unclear what {columns.table.row_name(row)} is. {found.reason} {rival.reason}"
            asked.append(
                Question("unclear_row", text, tuple(row_answers(row, rival.role, found.role)), (row,))
            )
    return tuple(asked)
