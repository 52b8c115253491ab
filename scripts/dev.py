"""Sets up the project's environment, then runs a task in it. Needs nothing but Python.

python scripts/dev.py start [FILE]    open the window
python scripts/dev.py test [ARGS]     run the tests
python scripts/dev.py lint            ruff, mypy and the import contracts
python scripts/dev.py build           make the executables in dist/
python scripts/dev.py check-build     self-test those executables
python scripts/dev.py python [ARGS]   Python in the environment
python scripts/dev.py uv [ARGS]       uv, the package manager
"""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PYTHON = ROOT / ".venv" / PROGRAMS / "python"
OLDEST_PYTHON = (3, 11)

# Qt's wheels leave these to the system. The names are Debian's and Ubuntu's.
QT_PACKAGES = [
    "fonts-dejavu-core", "libcups2", "libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0",
    "libxcb-cursor0", "libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0",
    "libxcb-render-util0", "libxcb-shape0", "libxcb-xkb1", "libxkbcommon-x11-0", "libxkbcommon0",
]  # fmt: skip

TASKS: dict[str, list[list[str]]] = {
    "start": [[str(ROOT / "main.py")]],
    "test": [["-m", "pytest"]],
    "lint": [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
    ],
    "build": [["-m", "PyInstaller", "--noconfirm", "--clean", "build.spec"]],
    "check-build": [["scripts/check_build.py"]],
    "python": [[]],
}


def run(*command: object, folder: Path = ROOT) -> None:
    code = subprocess.call([str(word) for word in command], cwd=folder)
    if code:
        sys.exit(code)


def system_packages(task: str) -> list[str]:
    # Printed pages are set in Arial, whose widths Liberation Sans shares.
    packages = [] if task == "uv" else [*QT_PACKAGES, "fonts-liberation"]
    # Debian's own Python comes in pieces.
    python = f"python{sys.version_info.major}.{sys.version_info.minor}"
    if find_spec("ensurepip") is None:
        packages += [f"{python}-venv", "ca-certificates"]
    if task == "test":
        packages += ["poppler-utils"]  # reads the PDFs back
    if task == "build":
        packages += ["binutils", f"lib{python}"] if sys.base_prefix == "/usr" else ["binutils"]
    if task == "check-build":
        packages += ["xvfb", "xauth"]
    return packages


def install_system_packages(packages: list[str]) -> None:
    if sys.platform != "linux" or not packages or not shutil.which("apt-get"):
        return
    # `satisfy` also accepts a renamed package that provides the name.
    satisfy = ["apt-get", "satisfy", "--no-install-recommends", *packages]
    plan = subprocess.run([*satisfy, "--simulate"], capture_output=True, text=True)
    if plan.returncode == 0 and "\nInst " not in plan.stdout:
        return
    print(f"Installing from the system's packages: {' '.join(packages)}", flush=True)
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    run(*as_root, "apt-get", "update", "-qq")
    run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", *satisfy, "-qq", "--yes")


def find_uv() -> str:
    if shutil.which("uv", path=TOOLS / PROGRAMS) is None:
        run(sys.executable, "-m", "venv", TOOLS)
        run(TOOLS / PROGRAMS / "python", "-m", "pip", "install", "--quiet", "uv")
    return str(TOOLS / PROGRAMS / "uv")


def main() -> None:
    task, *arguments = sys.argv[1:] or [""]
    if task not in (*TASKS, "uv"):
        sys.exit(__doc__)
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Skill Profiler needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    install_system_packages(system_packages(task))
    uv = find_uv()
    if task == "uv":
        run(uv, *arguments)
        return
    run(uv, "sync", "--quiet", "--frozen", "--inexact", "--compile-bytecode", "--python", sys.executable)
    # File names given to the program are relative to where the user stands.
    folder = Path.cwd() if task in ("start", "python") else ROOT
    for command in TASKS[task]:
        run(PYTHON, *command, *arguments, folder=folder)


if __name__ == "__main__":
    main()
