"""The entries of a project's ZIP archive: JSON, and arrays as bare little-endian numbers."""

import json
import math
from collections.abc import Sequence
from zipfile import ZipFile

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


class Writer:
    """Collects the entries first, so that their size is known before anything is written."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.entries: dict[str, tuple[NDArray, np.dtype]] = {}

    @property
    def size(self) -> int:
        return sum(values.size * stored.itemsize for values, stored in self.entries.values())

    def json(self, name: str, value: object) -> None:
        self.progress(0, "Saving")
        text = json.dumps(value, separators=(",", ":"))
        self.entries[f"{name}.json"] = np.frombuffer(text.encode(), np.uint8), np.dtype(np.uint8)

    def numbers(self, name: str, values: NDArray) -> None:
        """In the narrowest type that loses nothing. Right and wrong answers take two bytes each."""
        flat, types = values.reshape(-1), STORED_TYPES[values.dtype.kind]
        stored = next((kind for kind in types[:-1] if self._is_exact(flat, kind)), types[-1])
        self.entries[f"{name}.{stored}"] = flat, np.dtype(f"<{stored}")

    def texts(self, name: str, values: Sequence[str] | NDArray) -> None:
        """A JSON list on each line, since one long call would hold up the window."""
        lines = []
        for rows in row_blocks(len(values), 1, TEXTS_A_LINE):
            self.progress(0, "Saving")
            lines.append(json.dumps(list(values[rows])).encode() + b"\n")
        self.entries[f"{name}.jsonl"] = np.frombuffer(b"".join(lines), np.uint8), np.dtype(np.uint8)

    def _is_exact(self, values: NDArray, stored: str) -> bool:
        for block in blocks_of(values):
            self.progress(0, "Saving")
            with np.errstate(over="ignore"):
                if not ((block.astype(stored) == block) | (block != block)).all():
                    return False
        return True

    def write(self, archive: ZipFile) -> None:
        done, size = 0, self.size
        for name, (values, stored) in self.entries.items():
            with archive.open(name, "w") as entry:
                for block in blocks_of(values):
                    self.progress(done / size, "Saving")
                    done += entry.write(block.astype(stored).tobytes())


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
