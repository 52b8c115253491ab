"""Any value of `engine.model` as JSON and arrays, led by its type hints.

A new field is saved with no code here, and an older file gives it its default. The names of classes, fields
and enum members are thus the format: renaming one takes a migration.
"""

import datetime
import sys
from collections.abc import Mapping
from dataclasses import MISSING, Field, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.model.qmatrix import QMatrix, SkillMap
from engine.model.results import Results
from engine.model.scores import Scores
from engine.model.source import Source
from engine.model.teaching import KeptGroups
from engine.project_file.archive import Reader, Writer
from engine.project_file.record import Damaged, Record, require
from engine.project_file.validity import check

LONG_LIST = 1000
TEXT = "text"
ARRAY_TYPES = {"f4", "f8", "b1", *(f"{sign}{size}" for sign in "iu" for size in (1, 2, 4, 8))}
ARRAY_KINDS: dict[Any, str] = {Floats: "f", Ints: "iu", Bools: "b"}
# The model's lightest modules name these without importing them.
NAMED_ONLY = {kind.__name__: kind for kind in (KeptGroups, QMatrix, Results, SkillMap, Source)}


@cache
def saved_fields(kind: type) -> list[tuple[Field, Any]]:
    hints = get_type_hints(kind, NAMED_ONLY | vars(sys.modules[kind.__module__]))
    return [(field, hints[field.name]) for field in fields(kind) if field.metadata.get("saved", True)]


class Packer:
    """Each dataclass and array goes once into `objects`, so that what was shared is shared on opening."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.objects: list[object] = []
        self._places: dict[int, tuple[int, object]] = {}  # holding the value keeps its id its own

    def pack(self, value: Any) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Enum):
            return value.name
        if isinstance(value, datetime.date):
            return value.isoformat()
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, Scores):
            return None  # quick to count again, and large
        if isinstance(value, Mapping):
            return [[self.pack(key), self.pack(entry)] for key, entry in value.items()]
        if isinstance(value, frozenset):
            return [self.pack(entry) for entry in sorted(value)]
        if isinstance(value, tuple) and not (len(value) > LONG_LIST and set(map(type, value)) == {str}):
            return [self.pack(entry) for entry in value]
        if id(value) not in self._places:
            self._add(value)
        return {"object": self._places[id(value)][0]}

    def _add(self, value: Any) -> None:
        place = len(self.objects)
        self._places[id(value)] = place, value
        self.objects.append(None)
        if is_dataclass(value):
            kind: type = type(value)
            packed = {field.name: self.pack(getattr(value, field.name)) for field, _ in saved_fields(kind)}
            self.objects[place] = {"class": kind.__name__, **packed}
        elif isinstance(value, tuple) or value.dtype.kind in "OTU":
            self.writer.texts(f"arrays/{place}", value)
            self.objects[place] = {"type": TEXT}
        else:
            self.writer.numbers(f"arrays/{place}", value)
            self.objects[place] = {"type": f"{value.dtype.kind}{value.itemsize}", "shape": value.shape}


class Unpacker:
    """Makes only the types that the hints name, so nothing in a file can choose what is run."""

    def __init__(self, reader: Reader, objects: list[Record]) -> None:
        self.reader, self.objects = reader, objects
        self.scores: Scores | None = None  # for the analysis that is being unpacked
        self._made: dict[tuple[int, object], Any] = {}

    def record(self, packed: object) -> Record:
        place = Record(packed, "a reference").count("object")
        require(place < len(self.objects), "it refers to an object that is missing")
        return self.objects[place]

    def unpack(self, packed: Any, hint: Any) -> Any:
        origin = get_origin(hint)
        if origin in (Union, UnionType):
            return self._either(packed, get_args(hint))
        if hint is Scores:
            require(self.scores, "its results do not match its data")
            return self.scores
        if isinstance(packed, dict):
            record = self.record(packed)
            key = packed["object"], hint
            if key not in self._made:
                self._made[key] = self._object(record, packed["object"], hint)
            return self._made[key]
        if origin in (tuple, frozenset, Mapping):
            require(isinstance(packed, list), "a list is missing")
            return self._collection(packed, origin, get_args(hint))
        return plain_value(packed, hint)

    def _either(self, packed: Any, hints: tuple[Any, ...]) -> Any:
        if packed is None and NoneType in hints:
            return None
        name = self.record(packed).fields.get("class") if isinstance(packed, dict) else type(packed).__name__
        return self.unpack(packed, next((hint for hint in hints if hint.__name__ == name), hints[0]))

    def _collection(self, packed: list[Any], origin: Any, hints: tuple[Any, ...]) -> Any:
        if origin is Mapping:
            return dict(self.unpack(pair, tuple[hints]) for pair in packed)  # type: ignore[valid-type]
        if origin is frozenset or hints[-1] is ...:
            hints = hints[:1] * len(packed)
        require(len(packed) == len(hints), "a list has the wrong length")
        return origin(map(self.unpack, packed, hints))

    def _object(self, record: Record, place: int, hint: Any) -> Any:
        if is_dataclass(hint):
            return self._dataclass(record, hint)
        if hint == tuple[str, ...]:
            return self.reader.texts(f"arrays/{place}")
        require(hint in ARRAY_KINDS or "ndarray" in str(hint).lower(), "an array stands for something else")
        if hint not in ARRAY_KINDS and record.text("type") == TEXT:
            return np.array(self.reader.texts(f"arrays/{place}"), object)
        kind = record.choice("type", [kind for kind in ARRAY_TYPES if kind[0] in ARRAY_KINDS.get(hint, kind)])
        return self.reader.numbers(
            f"arrays/{place}", self.unpack(record.fields.get("shape"), tuple[int, ...]), kind
        )

    def _dataclass(self, record: Record, kind: Any) -> Any:
        require(record.text("class") == kind.__name__, f"a {kind.__name__} is missing")
        values = {}
        for field, hint in saved_fields(kind):
            if field.name in record.fields:
                values[field.name] = self.unpack(record.fields[field.name], hint)
            else:
                has_default = field.default is not MISSING or field.default_factory is not MISSING
                require(has_default, f'a {kind.__name__} has no "{field.name}"')
        value = kind(**values)
        check(value)
        return value


def plain_value(packed: object, hint: Any) -> object:
    if type(packed) is hint:
        return packed
    if hint is float and type(packed) is int:
        return packed
    if isinstance(packed, str) and hint is datetime.date:
        return datetime.date.fromisoformat(packed)
    if isinstance(packed, str) and packed in getattr(hint, "__members__", ()):
        return hint[packed]
    raise Damaged("a field is of the wrong kind")
