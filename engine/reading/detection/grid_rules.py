"""Rules for the columns of a table that has a row for each student."""

from engine.model.layout import Role
from engine.reading.cells import is_letters
from engine.reading.detection import identity, totals
from engine.reading.detection.evidence import Column, Columns, is_text, places
from engine.reading.detection.headings import CODE, is_numbered
from engine.reading.detection.item_groups import repeating_groups, scores_or_answers
from engine.reading.detection.rules import Finding, Findings, each
from engine.reading.vocabulary import ALSO_SUBJECTS, HeaderKind, word_for


def item(column: Column, reason: str, role: Role | None = None) -> Finding:
    heading = column.heading
    maximum = 100 if heading.maximum is None and heading.is_percent(column.numbers) else heading.maximum
    return Finding(column.place, role or scores_or_answers(column), reason, heading.item, maximum)


def span(items: list[Column]) -> range:
    return range(items[0].place, items[-1].place) if items else range(0)


def has_groups(columns: Columns) -> bool:
    return bool(columns.with_role(Role.GIVEN, Role.ASIDE, Role.MAXIMUM, Role.KEY) and columns.items)


def without_maximum(columns: Columns) -> Findings:
    """Canvas writes "(read only)" in its row of maxima, over each total."""
    worded = [c for c in columns.open if is_text(c.stated) and len(c.stated) > 6 and not c.is_surely_item]
    return each((c.place for c in worded if c.numbers), Role.IGNORE, "The row of maxima gives it no points.")


def may_hold_answers(columns: Columns, column: Column) -> bool:
    """Not so where everyone types something else before giving their id, such as a telephone number."""
    is_personal = column.is_distinct and len(column.cells) > 8 and not column.is_surely_item
    later = (other.word.is_identity for other in columns.all[column.place :])
    return column.word is HeaderKind.NONE and not (is_personal and any(later))


def typed_answers(columns: Columns) -> Findings:
    if columns.tool.holds_answers and not any(column.heading.part for column in columns.all):
        for column in columns.open:
            if may_hold_answers(columns, column) and column.texts and not column.is_all("[01]"):
                yield item(column, f"{columns.tool.name} exports what was typed here.", Role.ANSWER)


def named_item(columns: Columns) -> Findings:
    is_grouped = has_groups(columns)
    for column in columns.open:
        key = column.key if column.key and may_hold_answers(columns, column) else ""
        if column.is_surely_item and (column.is_scores or not is_grouped):
            yield item(
                column, "The skill map names it." if column.is_mapped else "It is numbered like an item."
            )
        elif key and (is_letters(key) or column.heading.text or len(key) == 1):
            yield item(column, "The key gives an answer for it.")


def subjects(columns: Columns) -> Findings:
    """Young children are tested on telling the time, on number and on language."""
    among = span(columns.items)
    for column in columns.open:
        is_subject = column.heading.item.casefold() in ALSO_SUBJECTS and column.scores and column.is_scores
        if is_subject and not column.is_serial_numbers and (not among or column.place in among):
            yield item(column, "It holds scores, and its heading can name a topic.")


def words_of_a_test(columns: Columns) -> Findings:
    """ "School" in the midst of a spelling test is one of its words."""
    marks = [] if columns.items else [column for column in columns.open if column.is_all("[01]")]
    among = span([column for column in marks if column.word is HeaderKind.NONE])
    for column in marks:
        if column.place in among and column.word is not HeaderKind.NONE and len(column.texts) > 1:
            is_detail = column.word.is_identity or column.word in identity.DETAILS
            yield item(column, "It holds marks, as its neighbours do.", Role.UNDECIDED if is_detail else None)


def strand_totals(columns: Columns) -> Findings:
    """With no items at all, "Algebra total" and "Geometry total" are the scores."""

    def names_strand(column: Column) -> bool:
        words = column.heading.item.split()
        return any(len(word) > 2 and word.isalpha() and word_for(word) is HeaderKind.NONE for word in words)

    scored = [column for column in columns.open if column.scores and column.is_scores]
    strands = [column for column in scored if column.word is HeaderKind.TOTAL and names_strand(column)]
    if (
        len(strands) > 1
        and not columns.items
        and all(column.word is not HeaderKind.NONE for column in scored)
    ):
        yield from (item(column, "It is a topic's total, and there are no items.") for column in strands)


def empty_columns(columns: Columns) -> Findings:
    items = columns.items
    for column in columns.open:
        is_apart = not column.heading.text or (items and column.place not in span(items))
        is_blank = not column.texts and (
            items or not "".join(column.cells).strip() or not column.heading.text
        )
        if is_blank and is_apart:
            yield Finding(column.place, Role.IGNORE, "It is empty.")


def bare_letters(columns: Columns) -> Findings:
    lettered = [column for column in columns.open if column.is_letters and not column.is_scores]
    if not columns.items and (len(lettered) > 1 or not any(c.scores and c.is_scores for c in columns.open)):
        for column in lettered:
            role = Role.SCORE if column.right_letters else Role.ANSWER
            yield item(column, "It holds the letters of answers.", role)


def no_scores(columns: Columns) -> Findings:
    items, is_grouped = columns.items, has_groups(columns)
    for column in columns.open:
        # With no other items, numbers in the hundreds are more likely to be strand scores.
        is_code = column.is_serial_numbers and (
            items or column.counts_rows or any(len(t) > 4 or t[0] == "0" < t for t in column.texts)
        )
        if not column.is_scores or (is_code and not column.has_maximum):
            role = Role.IGNORE if is_grouped and column.place > items[0].place else Role.DETAIL
            yield Finding(column.place, role, "It holds no scores.")


def flags(columns: Columns) -> Findings:
    """Yes and no, beside items that have points."""
    worded = [c for c in columns.open if c.texts and not (c.numbers or c.has_maximum)]
    others = [column for column in columns.open if column not in worded]
    if not columns.items and len(worded) > 3 * len(others):
        yield from each(places(others), Role.UNDECIDED, "It holds numbers, where the items have ticks.")
    elif items := columns.items or others:
        results = (
            c.place
            for c in columns.with_word(HeaderKind.TOTAL, HeaderKind.SCORE, *identity.DETAILS)
            if c.place > items[-1].place
        )
        among = range(items[0].place, min(results, default=len(columns.all)))
        for column in worded:
            role = Role.UNDECIDED if column.place in among else Role.DETAIL
            yield Finding(column.place, role, "It says yes or no, where the items have points.")


def by_neighbours(columns: Columns) -> Findings:
    items, is_grouped = columns.items, has_groups(columns)
    is_headed = any(column.heading.text for column in columns.all)
    is_whole = 2 * sum(column.is_all("[01]") for column in columns.open) > len(columns.open)
    in_series = not any(is_numbered(column.heading.item) for column in items)  # such as hw1, hw2 and quiz1
    are_few = in_series and len(items) == 2 <= len(columns.open) < len(columns.rows)  # hardly a series
    for column in columns.open:
        is_apart = items and column.place not in span(items) and not column.has_maximum
        is_never_earned = column.numbers == [0] or sum(value < 0 for value in column.numbers) > 2
        if is_apart and is_never_earned and len(column.cells) > 8:
            yield Finding(column.place, Role.IGNORE, "It holds zeros or differences, apart from the items.")
        elif is_headed and not column.heading.text:
            yield Finding(column.place, Role.UNDECIDED, "It holds numbers, but has no heading.")
        elif (
            not items
            and is_whole
            and 2 * sum(value * 12 % 1 > 0 for value in column.numbers) > len(column.cells)
        ):
            yield Finding(column.place, Role.UNDECIDED, "It holds odd fractions, beside whole marks.")
        elif not items or (are_few and not is_grouped and column.place > items[0].place):
            yield item(column, "It holds scores.")
        elif is_grouped:
            yield Finding(column.place, Role.IGNORE, "It is none of the columns that each question has.")
        elif column.place in span(items) or (
            in_series
            and CODE.fullmatch(column.heading.item)
            and column.highest <= max(c.highest for c in items)
        ):
            yield item(column, "It holds scores, and stands among the items.", Role.SCORE)
        elif column.has_maximum and (items[0].is_all(".*%") or not column.is_all(".*%")):
            yield item(column, "It holds scores, and has a maximum.", Role.SCORE)
        elif column.place > items[-1].place:
            yield item(
                column, "It holds numbers, after the items.", Role.SCORE if columns.mapped else Role.UNDECIDED
            )
        else:
            may_be_item = not columns.mapped and 0 in column.numbers and column.highest <= 10
            role = Role.UNDECIDED if may_be_item else Role.DETAIL
            yield Finding(column.place, role, "It holds numbers, before the items.")


# Strongest first. Rules that share a line are equally strong, and the user is asked where they disagree.
GRID_RULES = (
    [identity.fixed_by_tool],
    [identity.headed_id],
    [identity.unheaded_id],
    [totals.sums_of_parts, without_maximum],
    [repeating_groups],
    [typed_answers],
    [named_item, totals.numbered_total],
    [words_of_a_test],
    [strand_totals],
    [totals.sums_of_items],
    [subjects],
    [identity.attempt_order, identity.absences_in_remarks],
    [identity.known_heading],
    [empty_columns],
    [bare_letters],
    [no_scores],
    [flags],
    [by_neighbours],
)
