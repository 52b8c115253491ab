"""What particular tools do that their headings alone do not show."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.model.layout import Meaning, Role
from engine.reading.vocabulary import HeaderKind

ANY = r"[^\t]*"  # one heading


@dataclass(frozen=True)
class Tool:
    """Patterns run over the headings joined by tabs, and go by shape so as to hold in any language."""

    name: str
    shape: str  # a group named after a `HeaderKind` stands in for a heading that we do not know
    reword: tuple[str, str] = ("^", "")  # a pattern and its replacement
    roles: Mapping[str, Role] = field(default_factory=dict)  # by heading, in lower case
    codes: Mapping[str, Meaning] = field(default_factory=dict)
    clip: bool = False  # its negative marks are penalties, never codes
    holds_answers: bool = False  # a question with no column of points holds what was typed, even if a number
    dummy: str = ""  # the name of a student that it makes up
    caution: str = ""  # why its export should not be read without a look


TOOLS = (
    Tool(
        "a gradebook",  # Blackboard's or Brightspace's
        r"\[Total Pts:|<Numeric MaxPoints:",
        (rf" (?:\[Total Pts: (?:up to )?|Points Grade <Numeric MaxPoints:)([\d.,]+){ANY}", r" (\1 pts)"),
    ),
    Tool(
        "Canvas",  # after each question comes its score, headed only by the maximum
        rf"(^|\t)\d+:{ANY}\t[\d.]+\t(\d{{3,}}:|n correct)|\tsection_id\t.*\t\d+:{ANY}\t[\d.]+(\t|$)",
        (rf"(?<=\t)(\d+:{ANY})\t([\d.]+)(?=\t|$)", r"\1\t\1 [Score] (\2 pts)"),
        {"section_id": Role.IGNORE},
    ),
    Tool("Canvas", r"^student\tid\t(sis user id\t)?sis login id\t", dummy="Student, Test"),
    Tool(
        "Moodle",
        rf"(^(?P<LAST>{ANY})\t(?P<FIRST>{ANY})\t({ANY}\t)+(?P<STATUS>{ANY})\t(?P<START>{ANY})\t"
        rf"(?P<TIME>{ANY})\t(?P<OTHER>{ANY})\t|\t)"
        r"(?P<TOTAL>[^\t/]+[/.]\d+[.,]\d+)\t[^\t\d]+1( /|\.\.)\d+[.,]\d",
        (r"\.\.(\d+\.\d)", r" /\1"),  # as R renames them
        codes={"-": Meaning.WRONG},
        clip=True,
    ),
    Tool(
        "Microsoft Forms",
        rf"^id\t(?P<START>{ANY})\t(?P<TIME>{ANY})\t(?P<EMAIL>{ANY})\t(?P<NAME>{ANY})\t(?P<TOTAL>{ANY})\t"
        rf"(?P<OTHER>{ANY})\t(.*\t)?(?P<question>[^\t]+)\t\w+ [-–] (?P=question)\t"
        r"|^id\t(start time\tcompletion time|heure de début|startzeit|hora de inicio)\t",
        roles={"id": Role.IGNORE},
        holds_answers=True,
    ),
    Tool(
        "Google Forms",
        r"^(\w+\t)?timestamp\t(email address\t|username\t)?(total )?score\t",
        holds_answers=True,
    ),
    Tool(
        "Gradescope",
        r"^assignment submission id\tquestion submission id\t",
        caution="It lists the rubric's remarks on one question, good and bad alike, and not the points.",
    ),
    Tool("Plickers", r"^card ?(#|number)\t", codes={"-": Meaning.UNKNOWN}),  # the card was not seen
    Tool("ASSISTments", r"problem_?id\t(.*\t)?original(\t|$)", roles={"original": Role.MAIN}),
)


def recognise(texts: list[str]) -> tuple[Tool, list[str], dict[int, HeaderKind]]:
    """The tool, the headings as we would word them, and what its shape says of particular columns."""
    line = "\t".join(texts[:200])
    for tool in TOOLS:
        if found := re.search(tool.shape, line, re.IGNORECASE):
            kinds = (kind for kind in HeaderKind if found.groupdict().get(kind.name))
            words = {line.count("\t", 0, found.start(kind.name)): kind for kind in kinds}
            return tool, re.sub(*tool.reword, "\t".join(texts)).split("\t"), words
    return Tool("", ""), texts, {}
