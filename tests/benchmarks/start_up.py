"""How long the folder build takes to show its window, against a bare frozen PySide6 window.

    python scripts/dev.py build
    python scripts/dev.py python -m tests.benchmarks start_up

Each time runs from starting the process until its window is on the screen. Linux needs an X display.
"""

import ctypes
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUFFIX = ".exe" if sys.platform == "win32" else ""
OURS = ROOT / "dist" / "SkillProfiler-folder" / f"SkillProfiler{SUFFIX}"
BARE_FOLDER = ROOT / "build" / "bare"
ROUNDS = 15
TARGET = 2

BARE_PROGRAM = """
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow

application = QApplication([])
window = QMainWindow(windowTitle="Skill Profiler")
window.setCentralWidget(QLabel("Bare"))
window.show()
application.exec()
"""


def build_bare():
    program = BARE_FOLDER / "dist" / "bare" / f"bare{SUFFIX}"
    if not program.exists():
        BARE_FOLDER.mkdir(parents=True, exist_ok=True)
        (BARE_FOLDER / "bare.py").write_text(BARE_PROGRAM)
        command = [sys.executable, "-m", "PyInstaller", "-y", "--log-level=ERROR", "--windowed", "bare.py"]
        subprocess.run(command, cwd=BARE_FOLDER, check=True)
    return program


def windows_watcher():
    user = ctypes.windll.user32
    return lambda: user.IsWindowVisible(user.FindWindowW(None, "Skill Profiler"))


def x11_watcher():
    """Returns a function that says whether a window has been mapped since it was last asked."""
    substructure_notify, map_notify = 1 << 19, 19
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(None))
    if not display:
        sys.exit("There is no X display. Try xvfb-run.")
    x11.XSelectInput(display, x11.XDefaultRootWindow(display), substructure_notify)
    x11.XSync(display, False)
    event = ctypes.create_string_buffer(256)
    return lambda: x11.XCheckTypedEvent(display, map_notify, event)


def seconds_to_window(program, has_appeared):
    while has_appeared():
        time.sleep(0.05)
    started = time.perf_counter()
    with subprocess.Popen([program]) as process:
        while not has_appeared():
            assert process.poll() is None, f"{program} ended without a window"
            time.sleep(0.002)
        seconds = time.perf_counter() - started
        process.kill()
    return seconds


def main():
    programs = {"bare": build_bare(), "ours": OURS}
    has_appeared = windows_watcher() if SUFFIX else x11_watcher()
    times = {name: [] for name in programs}
    for _ in range(1 + ROUNDS):
        for name, program in programs.items():
            times[name].append(seconds_to_window(program, has_appeared))
    # The first round fills the disk cache.
    bare, ours = (statistics.median(times[name][1:]) for name in programs)
    print(f"Bare window {bare:.2f} s, Skill Profiler {ours:.2f} s: {ours / bare:.2f} times (target {TARGET})")
    return ours / bare > TARGET


if __name__ == "__main__":
    sys.exit(main())
