"""When two spellings are the same skill or item."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from engine.common.limits import MAX_ITEMS

QUESTION_WORDS = "q|qn|qu|ques|question|item|problem|task|frage|aufgabe|pregunta|vraag|domanda|questão"
ITEM_WORDS = frozenset(f"{QUESTION_WORDS}|i|no|nr|num|number".split("|"))
# Signs are kept, since items named "7 + 2" and "7 × 2" differ.
TOKEN = re.compile(r"\d+|[^\W\d_]+|[+*/×÷=<>%^]|(?<=\s)-(?=\s)")
# "Q3a Add the fractions" or "3. Add the fractions", but not "3 + 4".
NUMBERED_TEXT = re.compile(
    r"((?:q|question|item)[ .]*\d+(?:\.\d+)*[a-z]?)[\s.:)\-–]+(\D.*)|(\d+(?:\.\d+)*[a-z]?)[.:)]\s+(.+)"
)
PART, WITH_PART = re.compile(r"\(?([a-z])\)?"), re.compile(r"(.*\d[ .]?)\(?([a-z])\)?")


def tidy(text: str) -> str:
    return " ".join(text.split())


def folded(text: str) -> str:
    """Without differences of case, spacing or how an accent is stored."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def loose_id(student: str) -> str:
    """Excel drops the zeros in front of an id, pandas adds ".0", and addresses are typed in either case."""
    return student.casefold().removesuffix(".0").lstrip("0") or student


def written_out(items: Sequence[str]) -> list[str]:
    """The "b" after "1a" is 1b, and the 1.1 after 1.9 is a 1.10 that a spreadsheet took for a number."""
    full: list[str] = []
    for item in items:
        before = full[-1] if full else ""
        if re.fullmatch(r"\d+\.\d?9", before) and re.fullmatch(r"\d+\.\d", item):
            stem, _, last = before.partition(".")
            item += "0" * (f"{item}0" == f"{stem}.{int(last) + 1}")
        elif (part := PART.fullmatch(item)) and (whole := WITH_PART.fullmatch(before)) and part[1] > whole[2]:
            item = whole[1] + item
        full.append(item)
    return full


def carried_down(cells: Sequence[str]) -> tuple[str, ...]:
    """Each name may stand at the start of its run only, which is also how merged cells are saved as CSV."""
    named = list(filter(None, cells))
    runs = sum(bool(cell) and not following for cell, following in pairwise(cells))
    if runs < 2 or not cells[0] or len(set(named)) < len(named) or 2 * len(named) > len(cells):
        return tuple(cells)
    return tuple(accumulate(cells, lambda above, own: own or above))


@lru_cache(maxsize=2 * MAX_ITEMS)
def item_key(name: str) -> tuple[str, ...]:
    """The same for "Q3a", "Item 03 (a)" and "3a", but not for "1.1" and "11"."""
    tokens = [token.lstrip("0") or "0" for token in TOKEN.findall(re.sub(r"^(\d+)\.0$", r"\1", folded(name)))]
    start = next((place for place, token in enumerate(tokens) if token not in ITEM_WORDS), 0)
    return tuple(tokens[start:] if tokens and tokens[start][0].isdigit() else tokens)


def number_key(name: str) -> tuple[str, ...]:
    numbered = NUMBERED_TEXT.fullmatch(folded(name))
    return item_key(numbered[1] or numbered[3]) if numbered else ()


def text_key(name: str) -> tuple[str, ...]:
    numbered = NUMBERED_TEXT.fullmatch(folded(name))
    return item_key(numbered[2] or numbered[4]) if numbered else ()


Key = Callable[[str], Hashable]
# The key for each side, strictest first. Two items with their own texts never match on the number alone.
PASSES: tuple[tuple[Key, Key], ...] = (
    (str, str),
    (folded, folded),
    (item_key, item_key),
    (number_key, item_key),
    (item_key, number_key),
    (text_key, item_key),
    (item_key, text_key),
)


def match_names(ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Pairs item names one to one, in the order of `ours`. A name that fits two others is left unmatched."""
    matches: dict[str, str] = {}
    for our_key, their_key in PASSES:
        taken = set(matches.values())
        if len(matches) in (len(ours), len(theirs)):
            break
        free = by_unique_key((name for name in theirs if name not in taken), their_key)
        for key, name in by_unique_key((name for name in ours if name not in matches), our_key).items():
            if key in free:
                matches[name] = free[key]
    return {name: matches[name] for name in ours if name in matches}


def by_unique_key(names: Iterable[str], key: Key) -> dict[Hashable, str]:
    sharing = defaultdict(list)
    for name in names:
        sharing[key(name)].append(name)
    return {value: group[0] for value, group in sharing.items() if value and len(group) == 1}
