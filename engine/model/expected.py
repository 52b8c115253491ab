"""A profile that a theory of the subject expects to find."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExpectedProfile:
    name: str
    skills: tuple[str, ...] = ()  # those that it has; it lacks the others
