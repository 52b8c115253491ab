"""What particular tools do that their headings alone do not show."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from engine.model.layout import Meaning, Role
from engine.reading.cells import number
from engine.reading.vocabulary import squashed

# As Blackboard and Brightspace write a column's maximum.
GRADEBOOK_POINTS = re.compile(r" (\[Total Pts: (?:up to )?|Points Grade <Numeric MaxPoints:)([\d.,]+).*")


@dataclass(frozen=True)
class Tool:
    name: str
    signature: str  # a pattern for the squashed headings, each with a space on either side
    roles: Mapping[str, Role] = field(default_factory=dict)  # by squashed heading
    codes: Mapping[str, Meaning] = field(default_factory=dict)
    holds_answers: bool = False  # a question with no column of points holds what was typed, even if a number
    reword: Callable[[list[str]], list[str]] = list


def canvas_headings(texts: list[str]) -> list[str]:
    """After each question comes its score, headed only by the maximum."""
    return [
        f"{before} [Score] ({number(text):g} pts)"
        if re.match(r"\d+:", before) and number(text) is not None
        else text
        for before, text in zip(["", *texts], texts, strict=False)
    ]


def gradebook_headings(texts: list[str]) -> list[str]:
    return [GRADEBOOK_POINTS.sub(r" (\2 pts)", text) for text in texts]


TOOLS = (
    Tool("a gradebook", r"totalpts|numericmaxpoints", reword=gradebook_headings),
    Tool(
        "Canvas",
        r" \d+\w* \d+ (.* )?ncorrect | sectionid .* \d+\w+ \d+ ",
        {"id": Role.IGNORE, "sectionid": Role.IGNORE},
        reword=canvas_headings,
    ),
    Tool("Moodle", r" (grade|note|bewertung|calificacion)\d+ (q|f|p)1\d+ ", codes={"-": Meaning.WRONG}),
    Tool(
        "Microsoft Forms",
        r"^ id (starttime completiontime|heurededebut|startzeit|horadeinicio) ",
        {"id": Role.IGNORE},
        holds_answers=True,
    ),
    Tool("Google Forms", r"^ (\w+ )?timestamp (emailaddress |username )?(total)?score ", holds_answers=True),
    Tool("ASSISTments", r" problemid (.* )?original ", {"original": Role.MAIN}),
)
ANY_TOOL = Tool("", "")


def recognise(texts: list[str]) -> Tool:
    line = f" {' '.join(squashed(text[:60]) for text in texts[:200])} "
    return next((tool for tool in TOOLS if re.search(tool.signature, line)), ANY_TOOL)
