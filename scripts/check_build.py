"""Tries the built executables as a user gets them: copied elsewhere, with nothing of Python's around.

python scripts/check_build.py [DIST]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

WINDOWS = sys.platform == "win32"
PROGRAM = "SkillProfiler.exe" if WINDOWS else "SkillProfiler"
AWKWARD_NAME = "Clé USB de Zoë 成績"
LARGEST_ZIP_MB = 110
PATIENCE_SECONDS = 600
WINDOWS_VARIABLES = ("SYSTEMROOT", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA")


def require(holds: object, failure: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {failure}")


def clean_command(program: Path, home: Path) -> tuple[list[str], dict[str, str]]:
    """How to start `program`, and the environment to start it in."""
    if WINDOWS:
        return [str(program)], {name: os.environ[name] for name in WINDOWS_VARIABLES if name in os.environ}
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24"]
    return [*screen, str(program)], {"HOME": str(home), "PATH": "/usr/bin:/bin"}


def check(program: Path, home: Path) -> None:
    command, environment = clean_command(program, home)
    beside = set(program.parent.rglob("*"))
    report = home / "report.txt"
    report.unlink(missing_ok=True)

    # Not captured, so that on Windows it has no sys.stdout, as after a double-click.
    tested = subprocess.run(
        [*command, "--self-test", report.name], cwd=home, env=environment, timeout=PATIENCE_SECONDS
    )
    require(report.exists(), f"the self-test wrote no report, and ended with {tested.returncode}")
    if WINDOWS:
        print(report.read_text(encoding="utf-8"))
    require(tested.returncode == 0, f"the self-test ended with {tested.returncode}")

    missing = [str(program), "run", "missing 成績.csv", "--out", "groups.csv"]
    refused = subprocess.run(
        missing, cwd=home, env=environment, capture_output=True, timeout=PATIENCE_SECONDS
    )
    require(refused.returncode == 2, f"a missing file ended with {refused.returncode}: {refused.stderr!r}")
    require(b"missing " in refused.stderr, "the command line did not name the missing file")
    require(set(program.parent.rglob("*")) == beside, "something was written beside the program")


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)  # type: ignore[union-attr]
    dist = Path(sys.argv[1] if len(sys.argv) > 1 else "dist")
    pattern = "SkillProfiler-*-windows.zip" if WINDOWS else "SkillProfiler-*.tar.gz"
    packed = max(dist.glob(pattern), key=lambda path: path.stat().st_mtime)
    megabytes = packed.stat().st_size / 1e6
    with tempfile.TemporaryDirectory() as scratch:
        stick, home = Path(scratch, AWKWARD_NAME), Path(scratch, f"Home of {AWKWARD_NAME}")
        home.mkdir()
        shutil.unpack_archive(packed, stick)
        shutil.copy(dist / PROGRAM, stick)
        for program in (stick / "SkillProfiler-folder" / PROGRAM, stick / PROGRAM):
            print(f"Checking {program}")
            check(program, home)
    require(not WINDOWS or megabytes <= LARGEST_ZIP_MB, f"{packed.name} is {megabytes:.0f} MB")
    print(f"Both executables passed. {packed.name} is {megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
