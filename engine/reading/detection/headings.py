"""Takes headings such as "Q1 [Score]", "Points1" and "Q. 1 /2.00" apart."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from engine.common.names import QUESTION_WORDS, item_key
from engine.reading.cells import number
from engine.reading.vocabulary import WORDS, HeaderKind, squashed, word_for

PARTS = (
    HeaderKind.SCORE,
    HeaderKind.VERDICT,
    HeaderKind.OVERRIDE,
    HeaderKind.MAXIMUM,
    HeaderKind.ANSWER,
    HeaderKind.KEY,
    HeaderKind.SKILL,
)
ASIDES = (HeaderKind.OTHER, HeaderKind.TIME, HeaderKind.STATUS, HeaderKind.ITEM_ID, HeaderKind.ATTEMPT)

AMOUNT, UNIT = r"(\d+(?:[.,]\d+)?)", r"(?:pts?|points?|marks?|mks?|punkte?|p|m|分|点)\.?"
STATED = re.compile(
    rf"[\s,\-–]*(?:[(\[]\s*(?:(?:max\w*\.?|out of|/)[\s:=]*{AMOUNT}\s*(?:{UNIT})?"
    rf"|{AMOUNT}\s*(?:{UNIT}|max))\s*[)\]]"
    rf"|\s(?:out of|max\.?)[\s:]*{AMOUNT}|\s{AMOUNT}\s*(?:pts?|marks?))$",
    re.IGNORECASE,
)
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type ASCII
IMPLIED = re.compile(rf"\s*(?:/\s*{AMOUNT}|[(\[]{AMOUNT}[)\]])$")
ITEM_NUMBER = r"\d+(?:[._]\d+)*(?: ?\(?(?:[a-z]|[ivx]+)\)?){0,2}"
ITEM_PREFIX = rf"(?:{QUESTION_WORDS}|#)[ ._#-]*"
NUMBERED = re.compile(rf"(?:{ITEM_PREFIX})?{ITEM_NUMBER}[.:)]?", re.IGNORECASE)
NUMBERED_TEXT = re.compile(rf"{ITEM_PREFIX}{ITEM_NUMBER}[\W_].*|{ITEM_NUMBER}[.:)] .*", re.IGNORECASE)
NAMED_ITEM = re.compile(rf"(?!#){ITEM_PREFIX}\d.*", re.IGNORECASE)
CODE = re.compile(r"([^\W\d]+)(?:[ .-]|\. )?\d[\w.]*")
BREAK = re.compile(r"[\s_:.\-–\[\]()]+|(?<=\d)(?=[^\W\d_]{3})|(?<=[^\W\d_]{3})(?=\d)")
PERCENT = re.compile(r"(?<!\d)%|\b(percent(age)?|pct) (correct|score)", re.IGNORECASE)
UNIT_OF_TIME = re.compile(r" \((m?s|secs?|seconds|mins?|minutes|mm:ss)\)$", re.IGNORECASE)
ATTACHED = re.compile(r"(?P<item>.+) \[[^\[\]]+\]|\S+ [-–] (?P<later>.+)")


@dataclass(frozen=True)
class Heading:
    text: str
    item: str  # without the part or the maximum
    part: HeaderKind | None = None  # which of an item's columns it is; NONE where only its cells can tell
    maximum: float | None = None
    is_numbered: bool = False

    @property
    def family(self) -> object:
        """The same for all the columns of one item."""
        return item_key(self.item) if NUMBERED.fullmatch(self.item) else self.item

    def is_percent(self, values: list[float]) -> bool:
        """As "Ratio % correct" and "Q3 (%)" are, but not "Q3. Work out 15%"."""
        highest = max(values, default=0)
        stem, sign, rest = self.text.rpartition("%")
        if sign and not rest.strip(")] ") and 1 < highest <= 100:
            return not self.is_numbered or bool(NUMBERED.fullmatch(stem.rstrip("([ ")))
        return 10 < highest <= 100 and bool(PERCENT.search(self.text))


def is_numbered(text: str) -> bool:
    return bool(NUMBERED.fullmatch(text) or NUMBERED_TEXT.fullmatch(text))


def read_headings(texts: list[str]) -> list[Heading]:
    plain = [_without_maximum(Heading(text, text), STATED) for text in texts]
    names = Counter(heading.item for heading in plain)
    splits = [_splits(heading.item, names) for heading in plain]
    shared = Counter(item for options in splits for item in {item for item, _ in options}) + names
    headings = []
    for heading, options in zip(plain, splits, strict=True):
        believed = (option for option in options if NUMBERED.fullmatch(option[0]) or shared[option[0]] > 1)
        item, part = next(believed, (heading.item, None))
        headings.append(replace(heading, item=item, part=part))
    headings = _with_implied_maxima(_attach_repeats(headings))
    prefixes = Counter(code[1] for heading in headings if (code := CODE.fullmatch(heading.item)))

    def is_in_series(item: str) -> bool:
        code = CODE.fullmatch(item)
        if not code or word_for(code[1]) not in (HeaderKind.NONE, HeaderKind.SKILL, HeaderKind.STEP):
            return False
        return prefixes[code[1]] > 1 or (
            len(code[1]) == 1 and any(len(other) == 1 for other in prefixes if other not in (code[1], "Q"))
        )

    return [replace(h, is_numbered=is_numbered(h.item) or is_in_series(h.item)) for h in headings]


def _without_maximum(heading: Heading, pattern: re.Pattern[str]) -> Heading:
    start = max(0, len(heading.item) - 40)
    found = pattern.search(heading.item.translate(FULL_WIDTH), start)
    # "Q 2 Marks" holds the marks for question 2.
    if not found or re.fullmatch(f"({ITEM_PREFIX})?", heading.item[: found.start()], re.IGNORECASE):
        return heading
    return replace(heading, item=heading.item[: found.start()], maximum=number(found[found.lastindex or 0]))


def _splits(text: str, names: Counter[str]) -> list[tuple[str, HeaderKind]]:
    """The ways to read a heading as an item and a word for one of its columns, longest word first."""
    if word_for(text) is not HeaderKind.NONE and not ATTACHED.fullmatch(text):
        return []
    if attached := ATTACHED.fullmatch(text):
        item = attached["item"] or attached["later"]
        if item in names:
            word = WORDS.get(squashed(text.replace(item, "", 1)), HeaderKind.NONE)
            return [(item, word if word in PARTS else HeaderKind.NONE)]
    options = []
    text = UNIT_OF_TIME.sub("", text)
    for gap in BREAK.finditer(text):
        before, after = text[: gap.start()], text[gap.end() :]
        for item, rest in ((before, after), (after, before)):
            word = WORDS.get(squashed(rest), HeaderKind.NONE) if item and len(rest) < 25 else HeaderKind.NONE
            if word in PARTS + ASIDES:
                options.append((item, word if word in PARTS else HeaderKind.OTHER))
    return sorted(options, key=lambda option: len(option[0]))


def _attach_repeats(headings: list[Heading]) -> list[Heading]:
    """Where "Points" comes again and again, each belongs to the question on its left."""
    counts = Counter(heading.item for heading in headings if heading.part is None)
    repeats = {item: word_for(item) for item, count in counts.items() if count > 1}
    repeats = {item: word for item, word in repeats.items() if word in PARTS + ASIDES}
    if not {HeaderKind.SCORE, HeaderKind.VERDICT} & set(repeats.values()):
        return headings
    attached, item = [], ""
    for heading in headings:
        if heading.item in repeats:
            word = repeats[heading.item]
            attached.append(replace(heading, item=item, part=word if word in PARTS else HeaderKind.OTHER))
        else:
            attached.append(heading)
            item = heading.item
    return attached


def _with_implied_maxima(headings: list[Heading]) -> list[Heading]:
    """ "Q1 /2" and "Q1 (2)" give a maximum, but "What is 1/2" and the parts "3 (1)" and "3 (2)" do not."""
    has_parts = {heading.item for heading in headings if heading.part}
    shortened = [
        heading if heading.item in has_parts else _without_maximum(heading, IMPLIED) for heading in headings
    ]
    counts = Counter(heading.item for heading in shortened)

    def is_believable(short: Heading, whole: Heading) -> bool:
        if short is whole or counts[short.item] > 1 or (short.maximum or 0) > 100:
            return False
        is_fraction = short.item[-1].isdigit() and "/" in whole.item[len(short.item) :]
        is_spaced = whole.item[len(short.item)] == " "
        if is_spaced and "/ " not in whole.item:
            return True
        return not is_fraction or bool(
            NUMBERED.fullmatch(short.item) and (is_spaced or not short.item.isdigit())
        )

    return [
        short if is_believable(short, whole) else whole
        for short, whole in zip(shortened, headings, strict=True)
    ]
