"""Rules for items that have several columns, such as an answer, points and feedback."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

from engine.model.layout import Role
from engine.reading.cells import number, read_cell
from engine.reading.detection.evidence import Column, Columns, is_score, is_text
from engine.reading.detection.rules import Finding, Findings
from engine.reading.vocabulary import HeaderKind, spelling_of, word_for

SIDES = {
    HeaderKind.OVERRIDE: Role.OVERRIDE,
    HeaderKind.MAXIMUM: Role.MAXIMUM,
    HeaderKind.SKILL: Role.SKILL,
    HeaderKind.KEY: Role.KEY,
}
MARKS = (HeaderKind.SCORE, HeaderKind.VERDICT)
MOST_UNSTATED_POINTS = 20  # under a word that we do not know, more is likelier to be a time
NUMBER = re.compile(r"\d+(?:[/.&-]\d+)*")
Group = dict[HeaderKind | None, Column]


def name_repeating_parts(columns: list[Column]) -> None:
    """In "Svar 1, Poäng 1, Svar 2, Poäng 2", the cells of each series show which part it is."""
    numbers = {c: found[0] for c in columns if len(found := NUMBER.findall(c.heading.text)) == 1}
    repeats = defaultdict(list)
    for run in (list(run) for key, run in groupby(columns, numbers.get) if key):
        repeats[tuple(NUMBER.sub("", column.heading.text) for column in run)].append(run)
    for stems, groups in repeats.items():
        # "Q1" beside "Q1 Max" is understood already, and "1a" beside "1b" is two items.
        is_understood = len({column.heading.item for column in groups[0][:2]}) == 1
        if (
            len(groups) < 2
            or (is_understood and not groups[0][0].heading.part)
            or len(stems[-1].strip("Q ()._-")) < 2
        ):
            continue
        parts = [series[0].heading.part or _part_by_cells(series) for series in zip(*groups, strict=True)]
        if HeaderKind.VERDICT in parts:  # a number under an unknown word does not outrank it
            parts = [c.heading.part or HeaderKind.OTHER for c in groups[0]]
        if (
            sum(part in MARKS for part in parts) == 1
            and parts.count(HeaderKind.ANSWER) < 2
            and len(parts) > 1
        ):
            for group in groups:
                item = next((c.heading.item for c in group if c.heading.part), numbers[group[0]])
                for column, part in zip(group, parts, strict=True):
                    column.heading, column.word = (
                        replace(column.heading, item=item, part=part),
                        HeaderKind.NONE,
                    )


def _part_by_cells(series: tuple[Column, ...]) -> HeaderKind:
    is_fixed = all(len(column.texts) < 2 < len(column.cells) for column in series)
    if not all(column.is_scores for column in series):
        return HeaderKind.KEY if is_fixed else HeaderKind.ANSWER
    if is_fixed or not any(column.texts for column in series):
        return HeaderKind.MAXIMUM if any(column.texts for column in series) else HeaderKind.OTHER
    highest = {column.highest for column in series}
    is_timed = max(highest) > MOST_UNSTATED_POINTS and not highest <= {0, 100}
    return HeaderKind.OTHER if is_timed else HeaderKind.SCORE


def repeating_groups(columns: Columns) -> Findings:
    groups: dict[object, Group] = defaultdict(dict)
    seen: Counter[object] = Counter()  # two questions can have the same text
    for column in columns.all:
        family, part = column.heading.family, _part(column)
        seen[family, part] += 1
        groups[family, seen[family, part]][part] = column
    for group in groups.values():
        found = {finding.place: finding for finding in _group_roles(group)}
        for part, column in group.items():
            if part or found:
                yield found.get(
                    column.place, Finding(column.place, Role.ASIDE, "It goes with another column.")
                )


def _part(column: Column) -> HeaderKind | None:
    """The cells count for more than the heading."""
    part = column.heading.part
    if part is HeaderKind.NONE:
        is_points = column.is_scores and (column.has_maximum or column.highest <= MOST_UNSTATED_POINTS)
        return HeaderKind.SCORE if is_points and column.texts else HeaderKind.OTHER
    if part in (HeaderKind.SCORE, HeaderKind.VERDICT) and column.is_letters and not column.is_scores:
        return HeaderKind.VERDICT if column.is_all("[cx]") else HeaderKind.KEY
    return part


def _group_roles(group: Group) -> Findings:
    scores = group.get(HeaderKind.SCORE) or group.get(HeaderKind.VERDICT)
    answer = group.get(HeaderKind.ANSWER) or group.get(None)
    main = scores or answer
    if (
        main is None
        or set(group) == {None}
        or not _is_a_question(main, group, bool(scores and scores.scores))
    ):
        return
    item = main.heading.item
    if scores and answer and not (main.texts or main.has_maximum or main.is_mapped or group.keys() & SIDES):
        yield Finding(main.place, Role.IGNORE, "Nobody was given points for this question.", item)
        return
    name = f"Q{item}" if item.isdigit() else item
    role = Role.SCORE if scores else Role.ANSWER if HeaderKind.KEY in group else scores_or_answers(main)
    maxima = (c.heading.maximum for c in (main, *group.values()) if c.heading.maximum is not None)
    yield Finding(main.place, role, "Of its question's columns, this one counts.", name, next(maxima, None))
    sides = [(group[part], side) for part, side in SIDES.items() if part in group]
    for column, side in [*sides, (answer, Role.GIVEN)] if scores and answer else sides:
        yield Finding(column.place, side, "It is one of the columns that each question has.", name)


def _is_a_question(main: Column, group: Group, is_marked: bool) -> bool:
    """A form asks for the name as it would a question. A gradebook may have an assignment called Final."""
    about = word_for(main.heading.item)
    if about.is_identity or about is HeaderKind.CLASS:
        return False
    is_sum = about is HeaderKind.TOTAL and group.keys().isdisjoint((None, HeaderKind.ANSWER))
    is_exam = spelling_of(main.heading.item) == "final" and HeaderKind.MAXIMUM in group
    return about is HeaderKind.NONE or main.is_mapped or is_exam or (is_marked and not is_sum)


def scores_or_answers(column: Column) -> Role:
    key, numbers = column.key, column.numbers
    if not key:
        is_asked = column.heading.text.endswith("?") or column.heading.part is HeaderKind.ANSWER
        if is_asked and not column.has_maximum and set(numbers) - {0, 0.5, 1}:
            return Role.ANSWER
        has_ticks = any(read_cell(text).points == 1 and number(text) is None for text in column.texts)
        is_ticked = column.is_all("[ciox]") or (has_ticks and column.texts.keys() & {"x", "X"})
        return Role.SCORE if column.is_scores or is_ticked or column.right_letters else Role.ANSWER
    if len(numbers) < len(column.texts) / 2 or not numbers:
        return Role.SCORE if _is_marked_already(column) else Role.ANSWER
    if max(numbers) <= 1 and (number(key) is None or min(numbers) == 0):
        return Role.SCORE
    if number(key) is None:
        # Options may have been typed as 1 to 4 against a key of A to D.
        return Role.SCORE if column.has_maximum or 0 in numbers else Role.UNDECIDED
    return Role.UNDECIDED if column.key_may_be_maximum else Role.ANSWER


def _is_marked_already(column: Column) -> bool:
    """Ticks, verdicts or "1/2" under a key that no such cell could be an answer to."""
    if not column.texts or not all(is_score(text) or text in "xX" for text in column.texts):
        return False
    if any(read_cell(text).out_of > 0 for text in column.texts):
        return is_text(column.key)
    is_verdict = column.key.casefold() in ("t", "f") or (is_score(column.key) and number(column.key) is None)
    return column.is_scores and not (is_verdict and column.is_all("true|false|yes|no|y|n"))
