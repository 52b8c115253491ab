"""The entries of a project's ZIP archive: JSON, and arrays as bare little-endian numbers."""

import json
import math
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.progress import Progress
from engine.project_file.record import require

# An array's entry is named for its type, as in "results/shares.f2".
FLOAT_TYPES = ("f2", "f4", "f8")
BLOCK_CELLS = 1 << 17
SLACK = 1e-6  # a computed share may pass 0 or 1 by rounding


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
        text = json.dumps(value, allow_nan=False)
        self.entries[f"{name}.json"] = np.frombuffer(text.encode(), np.uint8), np.dtype(np.uint8)

    def array(self, name: str, values: NDArray, stored: str) -> None:
        self.entries[f"{name}.{stored}"] = values, np.dtype(f"<{stored}")

    def floats(self, name: str, values: Floats) -> None:
        """In the narrowest type that loses nothing. Right and wrong answers take two bytes each."""
        self.array(name, values, next((t for t in FLOAT_TYPES[:-1] if self._is_exact(values, t)), "f8"))

    def _is_exact(self, values: Floats, stored: str) -> bool:
        for block in blocks_of(values):
            self.progress(0, "Saving")
            with np.errstate(over="ignore"):
                if not ((block.astype(stored).astype(block.dtype) == block) | np.isnan(block)).all():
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

    def flags(self, name: str, *shape: int) -> Bools:
        return self._array(f"{name}.u1", shape, bool, "u1")

    def counts(self, name: str, stored: str, shape: tuple[int, ...], allowed: range) -> Ints:
        values = self._array(f"{name}.{stored}", shape, stored, stored)
        in_range = values.size == 0 or allowed.start <= values.min() <= values.max() < allowed.stop
        require(in_range, f"{name} holds a number that is out of range")
        return values

    def floats(self, name: str, *shape: int, high: float = 1) -> Floats:
        """From 0 to `high`, or NaN."""
        stored = next((kind for kind in FLOAT_TYPES if f"{name}.{kind}" in self.sizes), "f8")
        values = self._array(f"{name}.{stored}", shape, float, stored)
        for block in blocks_of(values):
            self.report()
            outside = (block < -SLACK) | (block > high + SLACK)
            require(not outside.any(), f"{name} holds a number that is out of range")
        return values

    def _array(self, entry: str, shape: tuple[int, ...], wanted: type | str, stored: str) -> NDArray:
        kind = np.dtype(f"<{stored}")
        require(entry in self.sizes, f"{entry} is missing")
        require(self.sizes[entry] == math.prod(shape) * kind.itemsize, f"{entry} has the wrong size")
        values = np.empty(shape, wanted)
        with self.archive.open(entry) as source:
            for block in blocks_of(values):
                self.report()
                data = source.read(block.size * kind.itemsize)
                block[...] = np.frombuffer(data, kind).reshape(block.shape)
                self._done += len(data)
        return values


def blocks_of(values: NDArray) -> list[NDArray]:
    return [values[rows] for rows in row_blocks(len(values), math.prod(values.shape[1:]), BLOCK_CELLS)]
