"""The entries of a project's ZIP archive: JSON, and arrays as bare little-endian numbers."""

import json
import math
import weakref
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import row_blocks
from engine.common.progress import Progress
from engine.project_file.record import as_texts, require

# An array's entry is named for its type, as in "arrays/7.f2".
WHOLE_TYPES = ("u1", "i1", "i2", "i4", "i8")
STORED_TYPES = {"f": ("f2", "f4", "f8"), "i": WHOLE_TYPES, "u": WHOLE_TYPES, "b": ("u1",)}
TEXTS_A_LINE = 20_000
BLOCK_CELLS = 1 << 17


@dataclass(eq=False)
class Entry:
    source: Callable[[], object]  # gives None once an array has been let go of, and its id may be another's
    suffix: str
    values: NDArray  # flat; emptied once they are deflated
    stored: np.dtype
    size: int
    deflated: bytes | None = None
    checksum: int = 0

    @staticmethod
    def of(source: object, suffix: str, values: NDArray, stored: str = "u1") -> "Entry":
        kind = np.dtype(f"<{stored}")
        held = weakref.ref(source) if isinstance(source, np.ndarray) else lambda: source
        return Entry(held, suffix, values, kind, values.size * kind.itemsize)

    def deflate(self, report: Callable[[int], None]) -> bytes:
        """`report` is told how many bytes are done."""
        if self.deflated is None:
            packer, parts, checksum, done = zlib.compressobj(1, wbits=-zlib.MAX_WBITS), [], 0, 0
            for block in blocks_of(self.values):
                report(done)
                data = block.astype(self.stored).tobytes()
                parts.append(packer.compress(data))
                checksum, done = zlib.crc32(data, checksum), done + len(data)
            self.deflated, self.checksum = b"".join([*parts, packer.flush()]), checksum
            self.values = np.zeros(0)
        return self.deflated


@dataclass
class SaveCache:
    """The last save's entries by the id of their source, which is frozen. The next packs only what is new."""

    entries: dict[int, Entry] = field(default_factory=dict)

    def get(self, values: object) -> Entry | None:
        entry = self.entries.get(id(values))
        return entry if entry and entry.source() is values else None


class Writer:
    """Collects the entries first, so that their size is known before anything is written."""

    def __init__(self, progress: Progress, cache: SaveCache) -> None:
        self.progress, self.cache = progress, cache
        self.entries: dict[str, Entry] = {}

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self.entries.values())

    def json(self, name: str, value: object) -> None:
        self.progress(0, "Saving")
        text = json.dumps(value, separators=(",", ":"))
        self.entries[name] = Entry.of(None, "json", np.frombuffer(text.encode(), np.uint8))

    def numbers(self, name: str, values: NDArray) -> None:
        self.entries[name] = self.cache.get(values) or self._numbers(values)

    def texts(self, name: str, values: Sequence[str] | NDArray) -> None:
        self.entries[name] = self.cache.get(values) or self._texts(values)

    def _numbers(self, values: NDArray) -> Entry:
        """In the narrowest type that loses nothing. Right and wrong answers take two bytes each."""
        flat, types = values.reshape(-1), STORED_TYPES[values.dtype.kind]
        stored = next((kind for kind in types[:-1] if self._is_exact(flat, kind)), types[-1])
        return Entry.of(values, stored, flat, stored)

    def _texts(self, values: Sequence[str] | NDArray) -> Entry:
        """A JSON list on each line, since one long call would hold up the window."""
        lines = []
        for rows in row_blocks(len(values), 1, TEXTS_A_LINE):
            self.progress(0, "Saving")
            lines.append(json.dumps(list(values[rows])).encode() + b"\n")
        return Entry.of(values, "jsonl", np.frombuffer(b"".join(lines), np.uint8))

    def _is_exact(self, values: NDArray, stored: str) -> bool:
        for block in blocks_of(values):
            self.progress(0, "Saving")
            with np.errstate(over="ignore"):
                if not ((block.astype(stored) == block) | (block != block)).all():
                    return False
        return True

    def write(self, archive: ZipFile) -> None:
        done, size = 0, self.size

        def report(more: int) -> None:
            self.progress((done + more) / size, "Saving")

        for name, entry in self.entries.items():
            report(0)
            add_deflated(archive, f"{name}.{entry.suffix}", entry.deflate(report), entry.size, entry.checksum)
            done += entry.size
        self.cache.entries = {id(entry.source()): entry for entry in self.entries.values()}


def add_deflated(archive: ZipFile, name: str, deflated: bytes, size: int, checksum: int) -> None:
    """zipfile has no call for bytes that are already compressed, so this takes the steps of its `mkdir`."""
    assert archive.fp is not None
    info = ZipInfo(name)
    info.compress_type, info.header_offset = ZIP_DEFLATED, archive.fp.tell()
    info.file_size, info.compress_size, info.CRC = size, len(deflated), checksum
    archive.fp.write(info.FileHeader())
    archive.fp.write(deflated)
    archive.filelist.append(info)
    archive.start_dir = archive.fp.tell()


class Reader:
    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self.archive, self.progress = archive, progress
        self.sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        self.size, self._done = sum(self.sizes.values()), 0

    def report(self) -> None:
        self.progress(self._done / max(self.size, 1), "Opening the project")

    def json(self, name: str) -> object:
        entry = f"{name}.json"
        require(entry in self.sizes, f"{entry} is missing")
        return json.loads(self._array(entry, (self.sizes[entry],), np.uint8, "u1").tobytes())

    def texts(self, name: str) -> tuple[str, ...]:
        entry, texts = f"{name}.jsonl", list[str]()
        require(entry in self.sizes, f"{entry} is missing")
        for line in self._array(entry, (self.sizes[entry],), np.uint8, "u1").tobytes().splitlines():
            self.report()
            texts += as_texts(json.loads(line), entry)
        return tuple(texts)

    def numbers(self, name: str, shape: tuple[int, ...], wanted: type | str) -> NDArray:
        types = STORED_TYPES[np.dtype(wanted).kind]
        stored = next((kind for kind in types if f"{name}.{kind}" in self.sizes), types[-1])
        return self._array(f"{name}.{stored}", shape, wanted, stored)

    def _array(self, entry: str, shape: tuple[int, ...], wanted: type | str, stored: str) -> NDArray:
        kind = np.dtype(f"<{stored}")
        require(entry in self.sizes, f"{entry} is missing")
        require(self.sizes[entry] == math.prod(shape) * kind.itemsize, f"{entry} has the wrong size")
        values = np.empty(shape, wanted)
        with self.archive.open(entry) as source:
            for block in blocks_of(values.reshape(-1)):
                self.report()
                data = source.read(block.size * kind.itemsize)
                block[...] = np.frombuffer(data, kind)
                self._done += len(data)
        return values


def blocks_of(values: NDArray) -> list[NDArray]:
    return [values[rows] for rows in row_blocks(len(values), 1, BLOCK_CELLS)]
