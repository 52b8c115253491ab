"""One file that holds the data, the settings and the results. docs/project-file.md gives the format."""

from engine.project_file.archive import SaveCache
from engine.project_file.container import load_project, save_project

__all__ = ["SaveCache", "load_project", "save_project"]
