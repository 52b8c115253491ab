"""JSON from a project file, checked as it is taken."""

import math
from collections.abc import Collection
from typing import Any


class Damaged(ValueError):
    """Says which part of a project file is not as the format describes."""


def require(holds: object, what: str) -> None:
    if not holds:
        raise Damaged(what)


def as_texts(value: object, name: str) -> tuple[str, ...]:
    if not isinstance(value, list) or set(map(type, value)) - {str}:
        raise Damaged(f"{name} is not a list of text")
    return tuple(value)


def is_within(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and low <= value <= high


class Record:
    """A JSON object. Fields that nobody asks for are ignored, so a later release may add some."""

    def __init__(self, fields: object, name: str) -> None:
        if not isinstance(fields, dict):
            raise Damaged(f"{name} is not a set of fields")
        self.fields, self.name = fields, name

    def _take(self, key: str, kind: type) -> Any:
        value = self.fields.get(key)
        require(type(value) is kind, f'"{key}" in {self.name} is missing or of the wrong kind')
        return value

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def flag(self, key: str) -> bool:
        return self._take(key, bool)

    def text(self, key: str) -> str:
        return self._take(key, str)

    def choice(self, key: str, choices: Collection[str]) -> str:
        require(self.text(key) in choices, f'"{key}" in {self.name} is not one of the known choices')
        return self.text(key)

    def texts(self, key: str) -> tuple[str, ...]:
        return as_texts(self.fields.get(key), f'"{key}" in {self.name}')

    def number(self, key: str, low: float = 0, high: float = math.inf) -> float:
        require(is_within(self.fields.get(key), low, high), f'"{key}" in {self.name} is out of range')
        return self.fields[key]

    def count(self, key: str, least: int = 0) -> int:
        require(self._take(key, int) >= least, f'"{key}" in {self.name} is out of range')
        return self.fields[key]

    def record(self, key: str) -> "Record":
        return Record(self.fields.get(key), f'"{key}"')

    def records(self, key: str) -> list["Record"]:
        return [Record(entry, f'an entry of "{key}"') for entry in self._take(key, list)]

    def text_by_name(self, key: str) -> dict[str, str]:
        inner = self.record(key)
        return {name: inner.text(name) for name in inner.fields}

    def cutpoints(self, key: str) -> dict[str, tuple[float, ...]]:
        inner = self.record(key)
        by_skill = {skill: tuple(inner._take(skill, list)) for skill in inner.fields}
        in_range = all(is_within(cut, 0, 1) for cuts in by_skill.values() for cut in cuts)
        require(in_range, f'"{key}" holds a cutpoint that is out of range')
        return by_skill
