"""Turns cells such as "1, 2, 6-9" into items."""

import re
from collections.abc import Iterable, Sequence

from engine.common.limits import MAX_ITEMS
from engine.common.names import folded, item_key, written_out
from engine.reading.skill_maps.vocabulary import ITEM_CODE, is_item_number

SEPARATOR = re.compile(r"\s*(?:[,;|&\r\n]|\band\b)[\s,;]*")
UP_TO = r"(?:[-–\N{EM DASH}]|to|through)"
RANGE = re.compile(
    rf"((?:[^\W\d]*|#)[ .]?(?:\d+\.)?)(\d{{1,9}})\s*{UP_TO}\s*(?:\1)?(\d{{1,9}})", re.IGNORECASE
)
PARTS = re.compile(rf"(\w*\d)([a-z])\s*{UP_TO}\s*(?:\1)?([a-z])")  # 1a-c


def split_item_cells(cells: Iterable[str], known: Sequence[str], are_lists: bool) -> dict[str, list[str]]:
    """The items in each cell. Text is cut up only if `are_lists`, or if its pieces are `known` items."""
    known_keys = {item_key(item) for item in known}
    known_names = {folded(item) for item in known}

    def is_item(piece: str) -> bool:
        is_code = ITEM_CODE.fullmatch(piece.lower()) or RANGE.fullmatch(piece) or PARTS.fullmatch(piece)
        return bool(is_item_number(piece) or is_code) or item_key(piece) in known_keys

    def pieces_of(cell: str) -> list[str]:
        if folded(cell) in known_names:
            return [cell]
        pieces = written_out(list(filter(None, SEPARATOR.split(cell))))
        spaced = [word for piece in pieces for word in ([piece] if is_item(piece) else piece.split())]
        if all(map(is_item, spaced)):
            return spaced
        return [piece.strip() for piece in re.split("[,;\n]", cell) if piece.strip()] if are_lists else [cell]

    pieces = {cell: pieces_of(cell) for cell in dict.fromkeys(cells)}
    spans = {piece: span for cut in pieces.values() for piece in cut if (span := RANGE.fullmatch(piece))}
    # "2-1" shows that the dashes number items within sections.
    if any(not 0 < int(s[3]) - int(s[2]) < MAX_ITEMS or item_key(p) in known_keys for p, s in spans.items()):
        return pieces
    runs = {piece: run_of(span) for piece, span in spans.items()}
    for piece in {piece for cut in pieces.values() for piece in cut if item_key(piece) not in known_keys}:
        if (parts := PARTS.fullmatch(piece)) and parts[2] < parts[3]:
            runs[piece] = [parts[1] + chr(letter) for letter in range(ord(parts[2]), ord(parts[3]) + 1)]
    return {
        cell: [item for piece in cut for item in runs.get(piece, [piece])] for cell, cut in pieces.items()
    }


def run_of(span: re.Match[str]) -> list[str]:
    prefix, first, last = span.groups()
    return [f"{prefix}{number:0{len(first)}}" for number in range(int(first), int(last) + 1)]


def counting_order(item: str) -> list[tuple[int, str]]:
    """Sorts 2 before 10."""
    return [(len(token) if token.isdigit() else 99, token) for token in item_key(item)]
