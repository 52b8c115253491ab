"""Where the files that ship with the program are: the same in a checkout, a wheel and an executable."""

from pathlib import Path

from engine.common.paths import full_path

ROOT = full_path(Path(__file__)).parents[2]
MANUAL = ROOT / "docs"
ICON = ROOT / "resources" / "icon.ico"
LICENCES = ROOT / "resources" / "licences"
