"""One file that holds the data, the settings and the results. docs/project-file.md gives the format."""

from engine.project_file.container import load_project, save_project

__all__ = ["load_project", "save_project"]
