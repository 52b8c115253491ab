"""Sets up the project's environment, then runs a task in it. Needs nothing but Python.

python scripts/dev.py start [FILE]    open the window
python scripts/dev.py test [ARGS]     run the tests
python scripts/dev.py lint            ruff, mypy and the import contracts
python scripts/dev.py build           make the executables in dist/
python scripts/dev.py python [ARGS]   Python in the environment
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PYTHON = ROOT / ".venv" / PROGRAMS / "python"

# Qt's wheels leave these to the system. The names are Debian's and Ubuntu's.
QT_PACKAGES = [
    "fonts-dejavu-core", "libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0",
    "libxcb-cursor0", "libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0",
    "libxcb-render-util0", "libxcb-shape0", "libxcb-xkb1", "libxkbcommon-x11-0", "libxkbcommon0",
]  # fmt: skip

TASKS = {
    "start": [[str(ROOT / "main.py")]],
    "test": [["-m", "pytest"]],
    "lint": [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
    ],
    "build": [["-m", "PyInstaller", "--noconfirm", "build.spec"]],
    "python": [[]],
}


def run(*command: object, folder: Path = ROOT) -> None:
    code = subprocess.call([str(word) for word in command], cwd=folder)
    if code:
        sys.exit(code)


def install_qt_libraries() -> None:
    if not shutil.which("apt-get"):
        return
    # `satisfy` also accepts a renamed package that provides the name.
    plan = subprocess.run(["apt-get", "--simulate", "satisfy", *QT_PACKAGES], capture_output=True, text=True)
    if plan.returncode == 0 and "\nInst " not in plan.stdout:
        return
    print("Installing the system libraries that Qt needs.", flush=True)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    run(*as_root, "apt-get", "update", "-qq")
    run(*as_root, "apt-get", "satisfy", "-qq", "--yes", "--no-install-recommends", *QT_PACKAGES)


def install_python_packages() -> None:
    uv = shutil.which("uv", path=TOOLS / PROGRAMS)
    if uv is None:
        run(sys.executable, "-m", "venv", TOOLS)
        run(TOOLS / PROGRAMS / "python", "-m", "pip", "install", "--quiet", "uv")
        uv = str(TOOLS / PROGRAMS / "uv")
    run(uv, "sync", "--quiet", "--frozen", "--inexact", "--compile-bytecode", "--python", sys.executable)


def main() -> None:
    task, *arguments = sys.argv[1:] or [""]
    if task not in TASKS:
        sys.exit(__doc__)
    if sys.platform == "linux":
        install_qt_libraries()
    install_python_packages()
    # File names given to the program are relative to where the user stands.
    folder = Path.cwd() if task in ("start", "python") else ROOT
    for command in TASKS[task]:
        run(PYTHON, *command, *arguments, folder=folder)


if __name__ == "__main__":
    main()
