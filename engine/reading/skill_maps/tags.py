"""Turns cells such as "5.NF.1; 5.OA.2" into a skill map."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from engine.common.limits import check_size
from engine.common.names import folded, tidy, written_out
from engine.common.words import listed
from engine.model.qmatrix import SkillMap

NO_SKILL = frozenset({"", "-", "--", "–", "\N{EM DASH}", "n/a", "na", "none", "#n/a"})
# The lookahead passes over separators inside brackets.
SEPARATOR = re.compile(r"(\s*(?:~~|[;,|\r\n])[\s;,|]*)(?![^()]{0,200}\))")
# These part codes, and names that also stand alone; elsewhere they belong to a name.
WEAK_SEPARATOR = re.compile(r"\s+and\s+|\s*[/&+]\s*")
CODE = re.compile(r"(?=\S*\d)\S+")
DOTTED_CODE = re.compile(r"(?=\S*\d)\w+(?:[.\-]\w+)+")
LETTERED_CODE = re.compile(r"(?=\S*\d)(?=\S*[A-Z])[\w.()]{3,}")
BRACKETED = re.compile(r"\[([^\[\]]*)\]")
RANK = re.compile(r"\s*\((primary|secondary)\)", re.IGNORECASE)
CONJUNCTION = re.compile(r"(^|\s)(and|or|&)\s", re.IGNORECASE)


def skill_map_from_tags(source: str, tags: Iterable[tuple[str, str]], split: bool = True) -> SkillMap:
    """From pairs of item and cell text. An item may come several times; an empty cell gives it no skill."""
    pairs = list(dict.fromkeys(tags))
    cells = list(dict.fromkeys(cell for _, cell in pairs))
    parts = split_cells(cells) if split else {cell: [tidy(cell)] for cell in cells}

    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    needs: dict[str, set[str]] = {}
    for item, cell in pairs:
        needed = needs.setdefault(item, set())
        for name in parts[cell]:
            if (key := folded(name).removesuffix(".")) not in NO_SKILL:
                spellings[key][name] += 1
                needed.add(key)
    check_size(source, items=len(needs), skills=len(spellings))

    column = {key: number for number, key in enumerate(spellings)}
    ticks = np.zeros((len(needs), len(column)), bool)
    for row, needed in enumerate(needs.values()):
        ticks[row, [column[key] for key in needed]] = True
    skills = tuple(min(seen, key=lambda name: (-seen[name], name)) for seen in spellings.values())
    whole = [f"“{skill}”" for skill in skills if split and SEPARATOR.search(skill)]
    notes = (f"Read as one skill each, not as a list: {listed(whole, 3)}.",) if whole else ()
    return SkillMap(source, tuple(needs), skills, ticks, notes=notes)


def split_cells(cells: list[str]) -> dict[str, list[str]]:
    """The skills in each cell. The whole column shows whether a comma parts two names or lies inside one."""
    cut = {cell: SEPARATOR.split(RANK.sub("", unbracketed(cell)).strip(" \t\r\n,;|")) for cell in cells}
    usage = Usage([[folded(piece) for piece in pieces[::2]] for pieces in cut.values()])
    lists_with_commas = any(
        "," in separator and not usage.continues(before, after) and usage.seen_apart(before, after)
        for pieces in cut.values()
        for before, separator, after in joints(pieces)
    )

    def parts_names(before: str, separator: str, after: str) -> bool:
        if "~~" in separator or "|" in separator:
            return True
        if usage.continues(before, after):
            return False
        if separator.strip(" ") != "," or usage.seen_apart(before, after):
            return True
        return lists_with_commas and not CONJUNCTION.search(after)

    parts = {}
    for cell, pieces in cut.items():
        names = pieces[:1]
        for _, separator, after in joints(pieces):
            if (part := written_out([names[-1], after])[1]) != after:  # "5.NF.4a, b"
                names.append(part)
            elif parts_names(names[-1], separator, after):
                names.append(after)
            else:
                names[-1] += separator + after
        parts[cell] = [part for name in names for part in usage.split_weakly(tidy(name))]
    return parts


def unbracketed(cell: str) -> str:
    """A list as a program prints it, such as [3, 71] or ['Add', 'Divide'], with bars between its skills."""
    if not (found := BRACKETED.fullmatch(cell.strip())):
        return cell
    return "|".join(name.strip("'\" ") for name in re.findall(r"'[^']*'|\"[^\"]*\"|[^,\s][^,]*", found[1]))


def joints(pieces: list[str]) -> Iterable[tuple[str, str, str]]:
    """Each separator of a split cell, with the text on either side."""
    return zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False)


class Usage:
    """How the pieces of text in one column are used across its cells."""

    def __init__(self, cells: list[list[str]]) -> None:
        self.alone = {pieces[0] for pieces in cells if len(pieces) == 1}
        self.count = Counter(piece for pieces in cells for piece in pieces)
        self.together = Counter(pair for pieces in cells for pair in pairwise(pieces))

    def seen_apart(self, before: str, after: str) -> bool:
        if (CODE.fullmatch(before) and CODE.fullmatch(after)) or DOTTED_CODE.match(after):
            return True
        pair = folded(before), folded(after)
        return max(self.count[pair[0]], self.count[pair[1]]) > self.together[pair] > 0

    def continues(self, before: str, after: str) -> bool:
        """Whether `after` reads as the rest of a phrase, as in "Count in 2s, 5s and 10s"."""
        if folded(after) in self.alone or DOTTED_CODE.match(after) or CODE.fullmatch(before):
            return False
        in_lower_case = before[:1].islower() and after[:1].islower()
        carries_on = after[:1].islower() or after[:1].isdigit()
        return bool(CONJUNCTION.match(after)) or (carries_on and not in_lower_case)

    def split_weakly(self, name: str) -> list[str]:
        parts = WEAK_SEPARATOR.split(name)
        if len(parts) > 1 and all(
            DOTTED_CODE.fullmatch(part) or LETTERED_CODE.fullmatch(part) for part in parts
        ):
            return parts
        if len(parts) > 1 and " and " not in name and all(folded(part) in self.alone for part in parts):
            return parts
        words = name.split()
        if all(DOTTED_CODE.fullmatch(word) for word in words):
            return words
        return [name]
