"""Gathers the licence texts of exactly what a build packs, from the packages that it came from."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Their wheels bring no usable text, so theirs are kept in resources/licences.
KEPT_BY_HAND = {"PySide6_Essentials", "shiboken6"}
PYTHON = Path(sys.base_prefix)

Texts = dict[str, list[Path]]  # a component's name and version, and its licence files


def gather_licences(modules: Iterable[str], libraries: Iterable[str], work: Path) -> list[Path]:
    """Writes one file for each component into a folder in `work`."""
    folder = work / "licences"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    paths = [Path(library) for library in libraries]
    found = of_python() | of_wheels(modules) | of_conda_packages(paths) | of_debian_packages(paths)
    for component, files in found.items():
        if not files:
            raise SystemExit(f"No licence text was found for {component}.")
        texts = dict.fromkeys(path.read_text(encoding="utf-8", errors="replace") for path in files)
        (folder / f"{component}.txt").write_text(f"\n\n{'-' * 72}\n\n".join(texts), encoding="utf-8")
    return sorted(folder.iterdir())


def of_python() -> Texts:
    files = [*PYTHON.glob("LICENSE*.txt"), *Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt")]
    return {f"Python {sys.version.split()[0]}": files}


def of_wheels(modules: Iterable[str]) -> Texts:
    owners = metadata.packages_distributions()
    # PyInstaller's launcher is packed too.
    packages = {module.partition(".")[0] for module in modules} | {"PyInstaller"}
    texts = {}
    for name in {name for package in packages for name in owners.get(package, [])} - KEPT_BY_HAND:
        files = [file for file in metadata.files(name) or [] if ".dist-info" in file.parts[0]]
        files = [file for file in files if LICENCE_NAME.search("/".join(file.parts[1:]))]
        files.sort(key=lambda file: (len(file.parts), file.name))
        texts[f"{name} {metadata.version(name)}"] = [Path(file.locate()) for file in files]
    return texts


def of_conda_packages(libraries: list[Path]) -> Texts:
    """The libraries that came with a conda Python, as in the build through Wine."""
    packed = {
        path.relative_to(PYTHON).as_posix().lower() for path in libraries if path.is_relative_to(PYTHON)
    }
    texts = {}
    for record in PYTHON.glob("conda-meta/*.json"):
        package = json.loads(record.read_text(encoding="utf-8"))
        if package["name"] != "python" and packed & {name.lower() for name in package["files"]}:
            licences = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            texts[f"{package['name']} {package['version']}"] = sorted(filter(Path.is_file, licences))
    return texts


def of_debian_packages(libraries: list[Path]) -> Texts:
    """The system's libraries, on Debian and its relatives."""
    if not shutil.which("dpkg-query"):
        return {}
    # The same folder goes by /lib and by /usr/lib, and a package may list either.
    system = [path for path in libraries if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")]
    patterns = [f"*/{path.parent.name}/{path.name}" for path in system]
    listing = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    packages = set(re.findall(r"^([^\s:]+):", listing, re.MULTILINE))
    return {name: list(Path("/usr/share/doc", name).glob("copyright")) for name in packages}
