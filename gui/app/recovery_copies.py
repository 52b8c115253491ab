"""Copies of unsaved work on disk: a folder for each window, locked for as long as that window runs."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QStandardPaths

from engine.common.errors import InputError
from engine.common.paths import PROJECT_SUFFIX
from engine.common.progress import Progress
from engine.common.seen_files import SeenFiles
from engine.model.project import Project

if TYPE_CHECKING:
    from engine.pipeline.analysis import Analysis
    from engine.project_file import SaveCache


def recovery_folder() -> Path:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(folder) / "recovery"


@dataclass(frozen=True)
class Work:
    name: str
    project: Project
    analyses: tuple[Analysis, ...]
    path: Path | None
    seen_files: SeenFiles


class RecoveryCopy:
    """Each version is N.json, then N.skillprofile, so a kill never pairs one work with another's path."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # stale when its process has gone, and never by age
        self._cache: SaveCache | None = None

    @staticmethod
    def new(root: Path) -> RecoveryCopy:
        return RecoveryCopy(root / os.urandom(8).hex())

    def take(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    @property
    def latest(self) -> Path | None:
        return max(self.folder.glob(f"*{PROJECT_SUFFIX}"), default=None)

    def details(self) -> dict:
        import json

        assert self.latest
        return json.loads(self.latest.with_suffix(".json").read_text(encoding="ascii"))

    def write(self, work: Work, progress: Progress) -> None:
        import json

        from engine.common.files import replacing
        from engine.project_file import SaveCache, save_project

        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not self.take():
                raise InputError(f"Could not write in {self.folder.parent}.")
            self.folder.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"Could not write in {self.folder.parent}: {error.strerror}.") from error
        number = int(self.latest.stem) + 1 if self.latest else 0
        file = self.folder / f"{number:09}{PROJECT_SUFFIX}"
        details = {
            "name": work.name,
            "path": work.path and str(work.path.absolute()),
            "inputs": list(map(str, work.project.input_paths)),
            "seen": {str(path): seen for path, seen in work.seen_files.fingerprints.items()},
        }
        with replacing(file.with_suffix(".json")) as scratch:
            scratch.write_text(json.dumps(details), encoding="ascii")
        self._cache = self._cache or SaveCache()
        save_project(file, work.project, work.analyses, progress, self._cache)
        for earlier in list(self.folder.iterdir()):
            if earlier.stem != file.stem:
                with suppress(OSError):
                    earlier.unlink()

    def read(self, progress: Progress) -> Work:
        from engine.project_file import load_project
        from engine.tables.browsing import indexed

        assert self.latest
        details = self.details()
        project, analyses = load_project(self.latest, progress)
        project = replace(project, input_paths=frozenset(map(Path, details["inputs"])))
        seen = SeenFiles({Path(path): seen for path, seen in details["seen"].items()})
        path = details["path"] and Path(details["path"])
        return Work(details["name"], indexed(project, progress), analyses, path, seen)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()
        self._cache = None


def abandoned_copies(root: Path) -> Iterator[RecoveryCopy]:
    """Newest first. Each comes locked, so that no other window offers it too."""
    written = {}
    for folder in root.glob("*"):
        with suppress(OSError):  # its window may remove it at any moment
            if folder.is_dir():
                written[folder] = folder.stat().st_mtime
    for folder in sorted(written, key=written.__getitem__, reverse=True):
        copy = RecoveryCopy(folder)
        if copy.take():
            if copy.latest:
                yield copy
            else:
                copy.remove()
