"""Ten assessments of 10,000 students in the real window: stalls, and the cost of adding one and of saving."""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from engine.model.project import STANDING, Project
from engine.project_file import SaveCache, save_project
from gui.actions.results import add_later_files
from tests.benchmarks.cases import design_of, write_files
from tests.benchmarks.meter import measure
from tests.benchmarks.window_actions import started_window

STUDENTS, SKILLS, TESTS = 10_000, 10, 10
LONGEST_STALL_MS, MOST_EXTRA, DEAREST_AUTOSAVE = 100, 1.1, 0.5


def main(folder):
    window, recovery = started_window(folder)
    recovery.deleteLater()  # its copies would be counted in the processor's seconds
    document, files, stalls = window.document, window.files, {}

    def do(action, act):
        """The processor's seconds, which other programs disturb less than the clock's."""
        start = time.process_time()
        stall = measure(window, action, act, 600).stall_ms
        stalls[action] = max(stalls.get(action, 0), stall)
        return time.process_time() - start

    def sit(number, is_later):
        results, q = write_files(design_of(STUDENTS, SKILLS, "mixed"), folder, True, seed=number)
        if is_later:
            seconds = do("add", partial(add_later_files, document, [results]))
        else:
            document.start(Project())
            seconds = do("open results", partial(files.open_paths, [results]))
        return seconds + do("open a Q-matrix", partial(files.open_q, q))

    alone = min(sit(TESTS, False) for _ in range(4))
    for number in range(2, TESTS):
        sit(number, True)
    added = []
    for _ in range(3):
        nine = document.project
        added.append(sit(TESTS, True))
        ten, analyses = document.project, list(document.analyses.values())
        document.start(nine, None, analyses)
    document.start(ten, folder / "year.skillprofile", analyses)

    cache = SaveCache()
    saves = [
        cpu_seconds(partial(save_project, folder / "copy.skillprofile", ten, analyses, cache=cache))
        for _ in range(3)
    ]
    do("save", files.save)
    do("reopen", partial(files.open_paths, [document.path]))
    for tab in ("Groups", "Progress", "Data", "Breakdown"):
        do("first visit to a tab", partial(window.go_to, tab))
        for wanted in (ten.ids[0], ten.ids[4], STANDING, ten.ids[-1]):
            seconds = do(f"switch, on {tab}", partial(document.choose, wanted))
            print(f"On {tab}, to {document.title}: {seconds:.2f} s")
    document.jobs.shut_down()

    for action, stall in stalls.items():
        print(f"Longest stall, {action}: {stall:.0f} ms")
    print(
        f"A test alone: {alone:.2f} s. As the tenth: {min(added):.2f} s, {min(added) / alone:.2f} times that"
    )
    print(f"The first autosave: {saves[0]:.2f} s. Another: {min(saves[1:]):.2f} s")
    is_quick = min(added) <= MOST_EXTRA * alone and min(saves[1:]) <= DEAREST_AUTOSAVE * saves[0]
    return max(stalls.values()) > LONGEST_STALL_MS or not is_quick


def cpu_seconds(act):
    start = time.process_time()
    act()
    return time.process_time() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
