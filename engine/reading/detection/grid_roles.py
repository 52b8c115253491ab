"""Gives each column of a grid its role."""

from collections import Counter, defaultdict

from engine.model.layout import ColumnSpec, Role
from engine.reading.cells import CellKind, is_letters, number, read_cell
from engine.reading.detection.evidence import Sample
from engine.reading.detection.grid_facts import Facts
from engine.reading.detection.totals import sums_of_parts, totals_among
from engine.reading.vocabulary import HeaderKind, word_for

DETAILS = (HeaderKind.CLASS, HeaderKind.DETAIL, HeaderKind.VERSION)
SIDE_ROLES = {
    HeaderKind.OVERRIDE: Role.OVERRIDE,
    HeaderKind.MAXIMUM: Role.MAXIMUM,
    HeaderKind.SKILL: Role.SKILL,
}


def plain_role(word: HeaderKind) -> Role:
    """The role of a column whose heading is a known word for something other than an item."""
    if word.is_identity or word in DETAILS:
        return Role.DETAIL
    return Role.STATUS if word is HeaderKind.STATUS else Role.IGNORE


def grid_uses(columns: list[Facts], ids: list[int], has_map: bool) -> list[ColumnSpec]:
    uses = {column: ColumnSpec(Role.ID, columns[column].heading.text) for column in ids}
    uses = _families(columns) | uses
    has_families = any(use.role in (Role.SCORE, Role.ANSWER) for use in uses.values())
    unsure = []
    for column, facts in enumerate(columns):
        if column in uses:
            continue
        if facts.is_surely_item and not (has_families and not facts.sample.is_scores):
            uses[column] = _item(facts)
        elif facts.word is not HeaderKind.NONE and not _may_be_a_strand(facts):
            uses[column] = ColumnSpec(plain_role(facts.word), facts.heading.text)
        elif facts.key and (is_letters(facts.key) or facts.heading.text or len(facts.key) == 1):
            uses[column] = _item(facts)
        else:
            unsure.append(column)
    items = [column for column, use in uses.items() if use.role in (Role.SCORE, Role.ANSWER)]
    for column, role in _by_contents(columns, unsure, items, has_map, has_families).items():
        is_item = role in (Role.SCORE, Role.ANSWER)
        uses[column] = (
            _item(columns[column], role) if is_item else ColumnSpec(role, columns[column].heading.text)
        )
    if not any(use.role in (Role.SCORE, Role.ANSWER, Role.UNDECIDED) for use in uses.values()):
        # With no items at all, "Algebra total" and "Geometry total" are strand scores.
        totals = [
            c for c, facts in enumerate(columns) if facts.word is HeaderKind.TOTAL and _is_strand_total(facts)
        ]
        uses |= {column: _item(columns[column]) for column in totals if len(totals) > 1}
    scores = {column: use.name for column, use in uses.items() if use.role is Role.SCORE}
    for column in sums_of_parts([facts.sample for facts in columns], scores):
        if not columns[column].is_mapped:
            uses[column] = ColumnSpec(Role.IGNORE, scores[column])
    # "School" in the midst of a spelling test is one of its words.
    for column in range(min(scores, default=0), max(scores, default=0)) if not items else ():
        instead = {Role.DETAIL: Role.UNDECIDED, Role.IGNORE: Role.SCORE}.get(uses[column].role)
        if (
            instead
            and columns[column].word is not HeaderKind.NONE
            and set(columns[column].sample.texts) == {"0", "1"}
        ):
            uses[column] = ColumnSpec(instead, uses[column].name)
    return [uses[column] for column in range(len(columns))]


def _may_be_a_strand(facts: Facts) -> bool:
    """Young children are tested on telling the time, on number and on language."""
    is_subject = facts.heading.item.casefold() in (
        "time",
        "number",
        "language",
        "weight",
        "percentage",
        "mean",
    )
    return (
        is_subject
        and facts.sample.is_scores
        and not facts.sample.is_empty
        and not facts.sample.is_serial_numbers
    )


def _is_strand_total(facts: Facts) -> bool:
    others = [word for word in facts.heading.item.split() if word_for(word) is HeaderKind.NONE]
    return facts.sample.is_scores and any(len(word) > 2 and word.isalpha() for word in others)


def _item(facts: Facts, role: Role | None = None) -> ColumnSpec:
    maximum = facts.heading.maximum
    if maximum is None and facts.heading.is_percent(facts.sample.numbers):
        maximum = 100
    return ColumnSpec(role or _scores_or_answers(facts), facts.heading.item, maximum)


def _scores_or_answers(facts: Facts) -> Role:
    sample, key = facts.sample, facts.key
    if not key:
        is_asked = facts.heading.text.endswith("?") or facts.heading.part is HeaderKind.ANSWER
        if is_asked and not facts.has_maximum and set(sample.numbers) - {0, 0.5, 1}:
            return Role.ANSWER
        is_marked = {text.casefold() for text in sample.texts} <= {"c", "i", "x"} or sample.is_scores
        has_ticks = any(read_cell(text).points == 1 and number(text) is None for text in sample.texts)
        return (
            Role.SCORE if is_marked or (has_ticks and "x" in map(str.casefold, sample.texts)) else Role.ANSWER
        )
    numbers = sample.numbers
    if len(numbers) < len(sample.texts) / 2 or not numbers:
        return Role.SCORE if _is_marked_already(sample, key) else Role.ANSWER
    if max(numbers) <= 1 and (number(key) is None or min(numbers) == 0):
        return Role.SCORE
    if number(key) is None:
        # Options may have been typed as 1 to 4 against a key of A to D.
        return Role.SCORE if facts.has_maximum or 0 in numbers else Role.UNDECIDED
    # A key row may give a written item's maximum in place of an answer.
    return Role.UNDECIDED if 0 in numbers and max(numbers) <= (number(key) or 0) else Role.ANSWER


def _is_marked_already(sample: Sample, key: str) -> bool:
    """Ticks, verdicts or "1/2" under a key that no such cell could be an answer to."""
    if sample.is_empty or not all(
        read_cell(text).kind is CellKind.SCORE or text in "xX" for text in sample.texts
    ):
        return False
    if any(read_cell(text).out_of > 0 for text in sample.texts):
        return read_cell(key).kind is CellKind.TEXT
    is_verdict = key.casefold() in ("t", "f") or (
        read_cell(key).kind is CellKind.SCORE and number(key) is None
    )
    could_answer = {text.casefold() for text in sample.texts} <= {"true", "false", "yes", "no", "y", "n"}
    return sample.is_scores and not (is_verdict and could_answer)


def _families(columns: list[Facts]) -> dict[int, ColumnSpec]:
    """Roles for the columns of items that have several, such as an answer, points and feedback."""
    members: dict[object, dict[HeaderKind | None, int]] = defaultdict(dict)
    spare: dict[int, ColumnSpec] = {}
    seen: Counter[object] = Counter()
    for column, facts in enumerate(columns):
        part = facts.heading.part
        if part is HeaderKind.NONE:
            part = (
                HeaderKind.SCORE if facts.sample.is_scores and not facts.sample.is_empty else HeaderKind.OTHER
            )
        elif (
            part in (HeaderKind.SCORE, HeaderKind.VERDICT)
            and facts.sample.is_letters
            and not facts.sample.is_scores
        ):
            part = (
                HeaderKind.KEY
                if {text.casefold() for text in facts.sample.texts} - {"c", "x"}
                else HeaderKind.VERDICT
            )
        if part is not None:
            spare[column] = ColumnSpec(Role.ASIDE, facts.heading.text)
        # Two questions can have the same text.
        seen[facts.heading.family, part] += 1
        members[facts.heading.family, seen[facts.heading.family, part]][part] = column

    uses = dict(spare)
    for parts in members.values():
        scores = [parts[part] for part in (HeaderKind.SCORE, HeaderKind.VERDICT) if part in parts]
        answer = parts.get(HeaderKind.ANSWER, parts.get(None))
        main = scores[0] if scores else answer
        if main is None or set(parts) == {None}:
            continue
        facts = columns[main]
        about = word_for(facts.heading.item)
        is_unmarked = bool(scores) and answer is not None and facts.sample.is_empty and not facts.has_maximum
        is_unmarked &= parts.keys().isdisjoint(SIDE_ROLES)
        is_total = about is HeaderKind.TOTAL and answer is None
        if (
            about is not HeaderKind.NONE
            and not facts.is_mapped
            and (is_total or not (scores and facts.sample.scores))
        ):
            continue
        if about.is_identity or about is HeaderKind.CLASS:
            continue
        uses |= {column: ColumnSpec(Role.ASIDE, columns[column].heading.text) for column in parts.values()}
        if is_unmarked and not facts.is_mapped:
            uses[main] = ColumnSpec(Role.IGNORE, facts.heading.item)
            continue
        name = f"Q{facts.heading.item}" if facts.heading.item.isdigit() else facts.heading.item
        role = Role.SCORE if scores else Role.ANSWER if HeaderKind.KEY in parts else _scores_or_answers(facts)
        maxima = (columns[column].heading.maximum for column in (main, *parts.values()))
        uses[main] = ColumnSpec(
            role, name, next((maximum for maximum in maxima if maximum is not None), None)
        )
        sides = SIDE_ROLES | ({HeaderKind.KEY: Role.KEY} if role is Role.ANSWER else {})
        uses |= {parts[part]: ColumnSpec(side, name) for part, side in sides.items() if part in parts}
    return uses


def _by_contents(
    columns: list[Facts], unsure: list[int], items: list[int], has_map: bool, has_families: bool
) -> dict[int, Role]:
    """Roles for columns whose headings say nothing."""
    roles = {}
    numeric = []
    for column in unsure:
        facts = columns[column]
        is_headless = not facts.heading.text
        if facts.sample.is_empty and (
            is_headless or not min(items, default=0) <= column <= max(items, default=len(columns))
        ):
            roles[column] = Role.IGNORE
        elif facts.sample.is_scores and (facts.has_maximum or not _is_an_id(facts.sample, bool(items))):
            numeric.append(column)
        else:
            roles[column] = Role.IGNORE if has_families and column > min(items) else Role.DETAIL
    is_flag = {
        column: not columns[column].sample.numbers and not columns[column].has_maximum for column in numeric
    }
    for column in numeric:
        if is_flag[column] and not columns[column].sample.is_empty and (items or not all(is_flag.values())):
            roles[column] = (
                Role.DETAIL
                if column < min(items or [c for c in numeric if not is_flag[c]])
                else Role.UNDECIDED
            )
    numeric = [column for column in numeric if column not in roles]
    for column in totals_among([facts.sample for facts in columns], numeric, items):
        roles[column] = Role.IGNORE
    for column in numeric:
        roles.setdefault(column, _beside_items(columns, column, items, has_map, has_families))
    lettered = [column for column in unsure if columns[column].sample.is_letters and column not in numeric]
    if not items and (not numeric or len(lettered) > 1):
        roles |= dict.fromkeys(lettered, Role.ANSWER)
    return roles


def _is_an_id(sample: Sample, beside_items: bool) -> bool:
    """With no other items, numbers in the hundreds are more likely to be strand scores."""
    is_long = any(len(text) > 4 or (text[0] == "0" and len(text) > 1) for text in sample.texts)
    return sample.is_serial_numbers and (beside_items or is_long)


def _beside_items(
    columns: list[Facts], column: int, items: list[int], has_map: bool, has_families: bool
) -> Role:
    facts = columns[column]
    if not facts.heading.text and any(other.heading.text for other in columns):
        return Role.UNDECIDED
    if not items:
        return _scores_or_answers(facts)
    if facts.word is not HeaderKind.NONE and not min(items) < column < max(items):
        return Role.IGNORE
    if has_families:
        return Role.IGNORE
    is_lone_percentage = facts.sample.share_with("%") > columns[items[0]].sample.share_with("%") == 0
    if (facts.has_maximum and not is_lone_percentage) or min(items) < column < max(items):
        return Role.SCORE
    if column > max(items):
        return Role.SCORE if has_map else Role.UNDECIDED
    numbers = facts.sample.numbers
    return Role.UNDECIDED if not has_map and 0 in numbers and max(numbers) <= 10 else Role.DETAIL
