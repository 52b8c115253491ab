"""Gathers what the heading, the cells, the special rows and the skill map say of each column of a grid."""

from dataclasses import dataclass, replace

from engine.common.names import match_names
from engine.model.layout import Layout, RowRole
from engine.model.qmatrix import SkillMap
from engine.model.source_table import SourceTable
from engine.reading.cells import CellKind, is_letters, number, read_cell
from engine.reading.detection.evidence import Sample
from engine.reading.detection.headings import Heading, is_numbered
from engine.reading.detection.identity import unheaded_id
from engine.reading.scoring import is_right
from engine.reading.vocabulary import HeaderKind


@dataclass(frozen=True, eq=False)
class Facts:
    """All that is known about one column."""

    heading: Heading
    sample: Sample
    word: HeaderKind
    is_mapped: bool  # the skill map names it
    key: str  # from a key row or the skill map
    has_maximum: bool  # in its heading, its cells or a row of maxima

    @property
    def is_surely_item(self) -> bool:
        if self.word.is_identity:
            return False
        return self.is_mapped or self.heading.is_numbered


def facts_about(
    table: SourceTable,
    layout: Layout,
    headings: list[Heading],
    words: list[HeaderKind],
    samples: list[Sample],
    skill_map: SkillMap | None,
) -> list[Facts]:
    named = skill_map.items if skill_map and skill_map.items_named else ()
    whole = match_names([heading.text for heading in headings if heading.text and not heading.part], named)
    # A heading that the skill map has word for word is not to be taken apart.
    headings = [
        Heading(h.text, h.text, None, None, h.is_numbered) if whole.get(h.text) == h.text else h
        for h in headings
    ]
    matches = match_names(list(dict.fromkeys(heading.item for heading in headings if heading.item)), named)
    keys, maxima = (
        table.row(rows[0]) if (rows := layout.rows(role)) else [""] * table.width
        for role in (RowRole.KEY, RowRole.MAXIMA)
    )
    label = next((column for column, text in enumerate(keys) if text), None)
    letters = sum(is_letters(text) for column, text in enumerate(keys) if column != label)
    is_scanned = layout.header_row is None and letters > 0
    has_numbers = sum(is_numbered(heading.item) for heading in headings) > 1
    first_named = next((c for c, h in enumerate(headings) if h.is_numbered and h.item[:1].isalpha()), 0)
    mapped_keys = _keys_to_use(skill_map, [matches.get(heading.item, "") for heading in headings], samples)
    facts = []
    for column, (heading, word, sample) in enumerate(zip(headings, words, samples, strict=True)):
        match = matches.get(heading.item, "")
        # Beside Q1 and Q2, a series such as AO1 and AO2 may as well be subtotals, times or earlier results.
        if has_numbers and not is_numbered(heading.item) and max(sample.numbers, default=0) > 1:
            heading = replace(heading, is_numbered=False)
        # "504" before Q1 is a kind of support plan.
        if column < first_named and heading.item.isdigit() and len(heading.item) > 2:
            heading = replace(heading, is_numbered=False)
        key = "" if column == label else keys[column] or mapped_keys[column]
        # In a scanner's file with no headings, the key's own score shows which column is the total.
        is_total = is_scanned and number(key) in (letters, 100)
        key = "" if is_scanned and number(key) is not None else key
        has_maximum = (
            heading.maximum is not None
            or read_cell(maxima[column].removeprefix("/")).kind is CellKind.SCORE
            or any(read_cell(text).out_of >= 0 for text in set(sample.cells[:20]))
        )
        facts.append(
            Facts(heading, sample, HeaderKind.TOTAL if is_total else word, bool(match), key, has_maximum)
        )
    return facts


def _keys_to_use(skill_map: SkillMap | None, matches: list[str], samples: list[Sample]) -> list[str]:
    """A blueprint gives its answers whether or not the results are marked.

    Among answers the commonest is mostly the key. Marks have zeros, and owe nothing to the key.
    """
    keys = [skill_map.keys.get(match, "") if skill_map else "" for match in matches]
    keyed = [(key, sample) for key, sample in zip(keys, samples, strict=True) if key and sample.texts]
    zeros = sum(any(read_cell(text).points == 0 for text in sample.texts) for _, sample in keyed)
    agreeing = sum(is_right(sample.texts.most_common(1)[0][0], key) for key, sample in keyed)
    is_marked = 2 * zeros > len(keyed) >= 2 * agreeing
    return ["" if is_marked and sample.is_scores else key for key, sample in zip(keys, samples, strict=True)]


def unnamed_ids(facts: list[Facts]) -> list[int]:
    leading = []
    for column, known in enumerate(facts[:6]):
        if known.is_surely_item and known.sample.is_scores:
            break
        is_free = (
            (
                known.word in (HeaderKind.NONE, HeaderKind.COUNTER)
                or known.heading.text.casefold().endswith("id")
            )
            and not known.heading.part
            and not known.is_surely_item
        )
        if is_free and not known.sample.is_empty and not known.has_maximum:
            leading.append(column)
    first = facts[0]
    is_index = (
        not first.heading.text and any(known.heading.text for known in facts) and first.sample.is_distinct
    )
    is_long = (
        all(text.isdecimal() and len(text) > 2 for text in first.sample.texts) and first.sample.is_scores
    )
    if leading[:1] == [0] and (
        (is_index and (first.sample.is_scores or first.sample.is_letters))
        or (is_long and first.sample.numbers != [100])
    ):
        return [0]
    return unheaded_id(leading, [known.sample for known in facts])
