"""Where the files that ship with the program are: the same in a checkout, a wheel and an executable."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANUAL = ROOT / "docs"
ICON = ROOT / "resources" / "icon.ico"
LICENCES = ROOT / "resources" / "licences"
