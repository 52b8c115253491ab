"""The words that head the columns of a skill map, and what ticks and item numbers look like."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.common.names import ITEM_WORDS, folded
from engine.reading.cells import number
from engine.reading.vocabulary import HeaderKind, word_for

YES = frozenset({"1", "x", "y", "yes", "true", "*", "p", "s", "primary", "secondary", *"×✓✔☑✅✗✘√●•■ü"})
NO = frozenset({"0", "n", "no", "false", "-", "–", ".", "☐", ""})
MARKS = (YES | NO) - {""}

ITEM = re.compile(
    r"((test|exam|assessment|related|aligned|assessed) )?"
    r"(item|question|q|qn|qu|ques|problem|task|exercise|fragen?|aufgaben?|pregunta|vraag|ítem)s?"
    r"( (s|no|nos|nr|num|numbers?|ids?|names?|label|code|position|order|sequence|list|assessed|tested))*"
    r"|no|nr|num|number|position|sequence|seq"
)
ITEM_TEXT = re.compile(r"((item|question) )?(text|stem|title|wording|prompt|description|id|name)")
MANY_ITEMS = re.compile(r"\b(items|questions|problems|tasks|numbers|nos|s|list|fragen|aufgaben)\b")
PART = re.compile(r"(item |question |sub ?)?part|sub ?(question|item)")
SKILL = re.compile(
    r"\b((sub)?skill|standard|std|attribute|kc|knowledge component|objective|outcome|competenc[ey]"
    r"|competencie|target|teks|sol|ccss\w*|ngss|common core|benchmark|indicator|concept|tag|expectation"
    r"|lo|descriptor|alignment|(curriculum|spec|specification|domain) (ref|reference|code)"
    r"|compétence|competencia|habilidad|habilidade|kompetenz|lernziel|estándar)s?\b"
)
BROAD_SKILL = re.compile(r"\b((sub ?)?(topic|strand|domain)|cluster|category|area|theme|claim|unit)s?\b")
NOT_A_SKILL = re.compile(
    r"\b(error|deviation|dev|score|type|level|weight|count|number of|no of|cognitive|mastery|percent|met)\b"
)
DESCRIPTION = re.compile(r"\b(description|desc|text|statement|wording)\b")
FIRST = re.compile(r"\b(primary|main|first|1st|1)\b")
FURTHER = re.compile(r"\b(secondary|additional|other|supporting|second|2nd|third|3rd|tertiary|[2-9])\b")
POINTS = re.compile(
    r"((max|maximum|total|possible|available) )?(points?|pts|marks?|credits?)( (possible|available|value))?"
    r"|max|maximum|max(imum)? score|out of|punkte|puntos"
)
KEY = re.compile(r"(answer |scoring )?key|(correct |right )?answers?|correct( response| option)?")
COUNTED = "(marks|points|pts|items|questions|skills|standards|ticks|score)"
TOTAL = re.compile(
    rf"(grand )?totals?( (of )?{COUNTED})?|sum|count|(number|no) of {COUNTED}|{COUNTED} (per \w+|count|total)"
)
OTHER_DETAIL = re.compile(
    r"((item|question) )?(type|format|difficulty|weight|notes?|comments?|source|page|level|p value)"
    r"|(webb s )?dok( level)?|depth of knowledge|blooms?( s)?( level| taxonomy)?|cognitive .*|complexity"
)
FLAG = re.compile(r".*\b(calculator|released|anchor|field test|scored|operational|secure)\b.*")
# A column that says which test, or which part of one, a row belongs to.
SECTION = re.compile(
    r"(test )?(form|version|booklet|book|paper|session|section|grade|subject|year)|test|quiz"
)
DIVIDER = re.compile(r"\W.*|(session|section|part|book|paper|day|page|note|source|end)\b.*")

ITEM_NUMBER = re.compile(
    rf"(?P<word>(?:{'|'.join(sorted(ITEM_WORDS))})[ ._#-]*|#)?"
    r"\d{1,9}(?:[._-]\d+)*(?:[ .]?\(?[a-z]\)?)?(?:\(?[ivx]+\)?)?[.)]?"
)
ITEM_CODE = re.compile(r"[a-z]{1,8}[_-]?\d+[a-z]?")
SKILL_NUMBER = re.compile(r"(skill|attribute|attr?|alpha|kc|standard|lo|[aksv])[ ._]?\d+")


@lru_cache(maxsize=4096)
def heading(cell: str) -> str:
    """A header as lower-case words: "ItemID" and "item_id" both give "item id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z]|\d)", " ", cell[:200]).replace("#", " no ").replace("%", " percent ")
    return " ".join(re.findall(r"[^\W_]+", folded(spaced)))


def heads(pattern: re.Pattern[str], cell: str) -> bool:
    return bool(pattern.fullmatch(heading(cell)))


def heads_skills(cell: str) -> bool:
    words = heading(cell)
    is_short = len(words.split()) <= 6
    return (
        is_short and bool(SKILL.search(words) or BROAD_SKILL.search(words)) and not NOT_A_SKILL.search(words)
    )


def heads_detail(cell: str) -> bool:
    """Whether a header is known to hold something other than a skill."""
    return any(
        heads(pattern, cell) for pattern in (POINTS, KEY, TOTAL, OTHER_DETAIL, ITEM_TEXT, SECTION, PART)
    )


def heads_students(cell: str) -> bool:
    return word_for(cell).is_identity and not may_head_students(cell)


def may_head_students(cell: str) -> bool:
    """Headers such as "Name" and "ID", which could as well be over items or skills."""
    return word_for(cell) in (HeaderKind.ID, HeaderKind.NAME) and not heading(cell).startswith(
        ("student", "pupil", "user")
    )


def is_mark(cell: str) -> bool:
    return plain_mark(cell) in MARKS


@lru_cache(maxsize=1024)
def plain_mark(cell: str) -> str:
    """Lower case, with "1,0" and "1.00E+00" as "1"."""
    plain = folded(cell).removesuffix("\N{VARIATION SELECTOR-16}")
    digit = re.fullmatch(r"([01])([.,]0{1,2}|\.0+)?(e[+-]?0+)?", plain)
    return digit[1] if digit else plain


def is_item_number(cell: str) -> bool:
    return bool(ITEM_NUMBER.fullmatch(cell.lower()))


def item_likeness(names: Sequence[str]) -> float:
    """4 for names like "Q1", 2 for "1", 1 for "E1", 0 for words, and less for "Skill 1"."""

    def likeness(name: str) -> int:
        if numbered := ITEM_NUMBER.fullmatch(name):
            return 4 if numbered["word"] else 2
        return -1 if SKILL_NUMBER.fullmatch(name) else 1 if ITEM_CODE.fullmatch(name) else 0

    return sum(likeness(name.lower()) for name in names) / max(len(names), 1)


def points_in(cell: str) -> float | None:
    points = number(re.sub(r"(pts?|points?|marks?)$", "", cell.lower()))
    return points if points and points > 0 else None
