"""Notices that a file was changed by someone else between opening it and saving it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from engine.common.errors import InputError
from engine.common.paths import full_path, same_file


class ChangedOnDisk(InputError):
    pass


def fingerprint(path: Path) -> str | None:
    """Of the content, since syncing changes a file's time and some drives round it. None if unreadable."""
    import hashlib

    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@dataclass
class SeenFiles:
    """The files that one piece of work was opened from or saved to, as they were then."""

    fingerprints: dict[Path, str | None] = field(default_factory=dict)

    def note(self, path: Path) -> None:
        """Call it before reading the file, so that a change during the reading counts as a change."""
        others = {known: seen for known, seen in self.fingerprints.items() if not same_file(known, path)}
        self.fingerprints = {**others, full_path(path): fingerprint(path)}

    def has_changed(self, path: Path) -> bool:
        """A file that has gone holds nothing to lose."""
        return any(
            same_file(known, path) and path.exists() and fingerprint(path) != seen
            for known, seen in self.fingerprints.items()
        )

    def save(self, path: Path, write: Callable[[], object], even_if_changed: bool = False) -> None:
        if not even_if_changed and self.has_changed(path):
            raise ChangedOnDisk(
                f"{path.name} has changed since it was opened or last saved here, so it was not replaced."
            )
        write()
        self.note(path)
