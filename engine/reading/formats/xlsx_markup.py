"""What calamine does not tell of an xlsx sheet: its true extent, its percentages, and what is hidden."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from xml.etree import ElementTree

from engine.common.progress import Progress
from engine.reading.formats.sheet import Place, is_sparse, stray_cells

BLOCK_BYTES = 1 << 19
BUILT_IN_PERCENTAGES = {"9", "10"}
LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a number format, where a % is only shown
ADDRESS = re.compile(rb' r="([A-Z]+)(\d+)"')
HIDDEN = re.compile(rb' hidden="(?:1|true)"')
FILLED_CELL = re.compile(
    rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</).*?</(?:\w+:)?c>', re.DOTALL
)
LAST_COLUMN = 16_384


@dataclass
class Markup:
    percentages: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # row -> columns
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[int] = field(default_factory=list)
    strays: list[Place] = field(default_factory=list)


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's name, and that of its XML. None at all for a workbook of another kind."""
    names = set(archive.namelist())
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= names:
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    return {
        sheet.get("name", ""): targets[link]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and targets.get(link) in names
    }


def percentage_cells(archive: zipfile.ZipFile) -> re.Pattern[bytes] | None:
    """What finds the tags of the cells that are shown as percentages."""
    if "xl/styles.xml" not in archive.namelist():
        return None
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = dict.fromkeys(BUILT_IN_PERCENTAGES, "%") | {
        own.get("numFmtId", ""): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/*")
    }
    numbers = [
        b"%d" % number
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if "%" in LITERAL.sub("", formats.get(style.get("numFmtId", ""), ""))
    ]
    return re.compile(rb' s="(?:%s)"' % b"|".join(numbers)) if numbers else None


def read_markup(
    archive: zipfile.ZipFile, part: str, percentages: re.Pattern[bytes] | None, title: str, progress: Progress
) -> Markup:
    markup, height, width, filled = Markup(), 0, 0, 0
    for block in _blocks(archive, part, title, progress):
        filled += block.count(b"c>")
        # Cells come in order, so the last of each row gives the extent.
        for row in block.split(b"row>"):
            if last := ADDRESS.match(row, max(row.rfind(b' r="'), 0)):
                height, width = max(height, int(last[2])), max(width, _column(last[1]) + 1)
        for tag in _tags(block, HIDDEN):
            _note_hidden(tag, markup)
        for tag in _tags(block, percentages) if percentages else ():
            if address := ADDRESS.search(tag):
                markup.percentages[int(address[2]) - 1].append(_column(address[1]))
    if is_sparse(height, width, filled):
        blocks = _blocks(archive, part, title, progress)
        markup.strays = stray_cells(
            {_place(cell) for xml in blocks for cell in FILLED_CELL.finditer(xml)}, title
        )
    return markup


def without_cells(archive: zipfile.ZipFile, cells: Mapping[str, list[Place]]) -> bytes:
    """A copy of the workbook. `cells` holds, for some of its parts, those to leave out."""
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as kept:
        for part in dict.fromkeys(archive.namelist()):
            xml = archive.read(part)
            if cells.get(part):
                xml = _without(xml, set(cells[part]))
            kept.writestr(part, xml)
    return copy.getvalue()


def _without(xml: bytes, places: set[Place]) -> bytes:
    return FILLED_CELL.sub(lambda cell: b"" if _place(cell) in places else cell[0], xml)


def _blocks(archive: zipfile.ZipFile, part: str, title: str, progress: Progress) -> Iterator[bytes]:
    """Whole rows, a few at a time, since a search holds up the window while it runs."""
    rest = b""
    with archive.open(part) as xml:
        while block := xml.read(BLOCK_BYTES):
            progress(xml.tell() / archive.getinfo(part).file_size, f"Reading {title}")
            rows, end, rest = (rest + block).rpartition(b"row>")
            yield rows + end
    yield rest


def _tags(xml: bytes, attribute: re.Pattern[bytes]) -> Iterator[bytes]:
    for found in attribute.finditer(xml):
        yield xml[xml.rfind(b"<", 0, found.start()) : xml.find(b">", found.end())]


def _note_hidden(tag: bytes, markup: Markup) -> None:
    numbers = {name: int(value) for name, value in re.findall(rb' (r|min|max)="(\d+)"', tag)}
    if b"r" in numbers:
        markup.hidden_rows.append(numbers[b"r"] - 1)
    elif b"min" in numbers:
        markup.hidden_columns += range(numbers[b"min"] - 1, min(numbers.get(b"max", 0), LAST_COLUMN))


def _place(cell: re.Match[bytes]) -> Place:
    return int(cell[2]) - 1, _column(cell[1])


@cache
def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1
