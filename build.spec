# Makes, in dist/: the single-file SkillProfiler, the same as a folder, and that folder packed.
# Run it with `python scripts/dev.py build`.

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks.qt import pyside6_library_info

ROOT, DIST = Path(SPECPATH), Path(DISTPATH)
sys.path.insert(0, str(ROOT))

from engine import __version__
from scripts.licences import gather_licences

NAME = "SkillProfiler"
WINDOWS = sys.platform == "win32"

# Optional extras of our libraries, the development tools that they would find, and all that serves a network.
UNUSED_MODULES = [
    "_hashlib", "_pytest", "_ssl", "curses", "hypothesis", "matplotlib", "mypy", "pandas.io.clipboard",
    "pkg_resources", "pydoc_data", "pygments", "pyqtgraph.opengl", "PySide6.QtNetwork", "PySide6.QtUiTools",
    "pytest", "readline", "rich", "setuptools", "sklearn", "sqlite3", "ssl", "tkinter",
]  # fmt: skip

# Parts of the names of the Qt plugins that are used. Each of the others drags in libraries of its own.
PLUGINS = (
    "qwindows", "qxcb.", "qwayland.", "xdg-shell", "adwaita", "bradient", "qoffscreen", "xdgdesktopportal",
    "composeplatform", "ibusplatform", "printersupport", "qico.", "qjpeg",
)  # fmt: skip

# A software OpenGL, Qt's translations, and start-up hooks for child processes, of which there are none.
UNUSED_FILES = (
    "opengl32sw",
    "PySide6/translations/",
    "PySide6/Qt/translations/",
    "pyi_rth_multiprocessing",
    "pyi_rth_pyqtgraph",
)


def keep_only_used_plugins():
    collect = pyside6_library_info.collect_plugins
    pyside6_library_info.collect_plugins = lambda kind: [
        plugin for plugin in collect(kind) if any(part in Path(plugin[0]).name for part in PLUGINS)
    ]


def used(entries):
    return [entry for entry in entries if not any(part in Path(entry[0]).as_posix() for part in UNUSED_FILES)]


def version_details():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    details = {
        "FileDescription": "Skill Profiler",
        "FileVersion": __version__,
        "InternalName": NAME,
        "OriginalFilename": f"{NAME}.exe",
        "ProductName": "Skill Profiler",
        "ProductVersion": __version__,
    }
    english, unicode = 0x0409, 1200
    table = info.StringTable(
        f"{english:04X}{unicode:04X}", [info.StringStruct(*pair) for pair in details.items()]
    )
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [english, unicode])])],
    )


keep_only_used_plugins()
found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / "docs"), "docs"), (str(ROOT / "resources"), "resources")],
    excludes=UNUSED_MODULES,
)
scripts, binaries, datas = used(found.scripts), used(found.binaries), used(found.datas)
licences = gather_licences(
    [name for name, *_ in found.pure], [source for _, source, _ in binaries], Path(workpath)
)
datas += [(f"resources/licences/{path.name}", str(path), "DATA") for path in licences]
code = PYZ(found.pure)

options = {"console": False, "upx": False}
if WINDOWS:
    options |= {"icon": str(ROOT / "resources" / "icon.ico"), "version": version_details()}

launcher = EXE(code, scripts, exclude_binaries=True, name=NAME, **options)
folder = Path(COLLECT(launcher, binaries, datas, name=f"{NAME}-folder", upx=False).name)
# A zip would lose the links and permissions that Linux needs.
packed, packing = ("windows", "zip") if WINDOWS else (sys.platform, "gztar")
shutil.make_archive(str(DIST / f"{NAME}-{__version__}-{packed}"), packing, DIST, folder.name)

# Built under another name, since PyInstaller names its working files after the executable.
single = Path(EXE(code, scripts, binaries, datas, name=f"{NAME}-single", **options).name)
single.replace(single.with_stem(NAME))
