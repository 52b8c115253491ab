"""Subspace clustering: the cost of a drag step, and speed and accuracy against R's mclust.

    python scripts/dev.py python -m tests.benchmarks subspace

The comparison needs an `Rscript` on PATH that has the mclust package, and is skipped without one.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import adjusted_rand_score

from engine.model.settings import Settings, SubspaceSettings
from engine.pipeline.analysis import analyse
from engine.study.examples import EXAMPLES
from engine.study.simulation import Design, simulate
from gui.main_window import MainWindow
from gui.startup.application import prepare
from tests.gui.driving import LEFT, load, open_tab
from tests.samples import grouping_of, scores_of

FRAME_MS = 16
TIMES_FASTER = 4
MCLUST = """
suppressMessages(library(mclust))
scores <- as.matrix(read.table(commandArgs(TRUE)[1]))
seconds <- system.time(fit <- Mclust(scores, verbose = FALSE))
cat(seconds[["user.self"]] + seconds[["sys.self"]], fit$classification)
"""


def drag_step_ms(window, students):
    """The median and the slowest in 20 of the steps of a drag, each with its repaint."""
    project = simulate(Design(students, 160, 20, single_share=0.8, blanks=0.05), 1).project()
    load(window, project.edited(settings=Settings("subspace")), run=False)
    plot = open_tab(window, "Cutpoints").page.plot
    y, steps = round(plot.y_of(0)) - 20, []
    QTest.mousePress(plot.viewport(), LEFT, pos=QPoint(round(plot.x_of(plot.places[0])), y))
    for score in np.tile(np.linspace(0.1, 0.9, 50), 4):
        started = time.thread_time()
        QTest.mouseMove(plot.viewport(), QPoint(round(plot.x_of(score)), y))
        QApplication.processEvents()
        steps.append(1000 * (time.thread_time() - started))
    assert plot.cuts.by_hand, "the drag missed the line"
    QTest.mouseRelease(plot.viewport(), LEFT)
    return median(steps), np.quantile(steps, 0.95)


def drag_holds():
    application = QApplication([])
    prepare(application)
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    open_tab(window, "Cutpoints")
    small, _ = drag_step_ms(window, 1000)
    usual, slow = drag_step_ms(window, 100_000)
    window.document.jobs.shut_down()
    print(
        f"Drag step at 100,000 students x 20 skills: {usual:.1f} ms, 95% within {slow:.1f} ms "
        f"(target {FRAME_MS}); {usual / small:.2f} times the step at 1,000 students"
    )
    return slow <= FRAME_MS


def mclust(capability):
    with tempfile.TemporaryDirectory() as folder:
        program, table = Path(folder, "fit.R"), Path(folder, "scores.txt")
        program.write_text(MCLUST)
        np.savetxt(table, capability)
        done = subprocess.run(["Rscript", program, table], capture_output=True, text=True, check=True)
    seconds, *labels = done.stdout.split()
    return float(seconds), labels


def comparison_holds(single_share):
    rows = []
    for seed in range(5):
        made = simulate(Design(1000, 42, 7, single_share), seed)
        scores = scores_of(made.shares, made.q)
        started = time.process_time()
        ours = grouping_of(
            scores, Settings("subspace", subspace=SubspaceSettings(within="mixture"))
        ).groups.labels
        our_seconds = time.process_time() - started
        seconds, theirs = mclust(scores.capability)
        rows.append((our_seconds, seconds, *(adjusted_rand_score(made.labels, x) for x in (ours, theirs))))
    our_seconds, seconds, our_ari, their_ari = map(mean, zip(*rows, strict=True))
    print(
        f"1,000 students x 7 skills, {single_share:.0%} one-skill items: {our_seconds:.3f} s against "
        f"mclust's {seconds:.2f} s, {seconds / our_seconds:.0f} times faster (target {TIMES_FASTER}); "
        f"ARI {our_ari:.2f} against {their_ari:.2f}"
    )
    return seconds >= TIMES_FASTER * our_seconds and our_ari >= their_ari


def time_the_papers_last_example():
    project = EXAMPLES[-1].project().edited(settings=Settings("subspace"))
    started = time.process_time()
    analyse(project)
    print(f"344 students x 135 items x 13 skills, mostly blank: {time.process_time() - started:.3f} s")


def main():
    time_the_papers_last_example()
    held = []
    if shutil.which("Rscript"):
        held += [comparison_holds(single_share) for single_share in (1, 0.5)]
    else:
        print("No Rscript on PATH: the comparison with mclust is skipped.")
    return not all([*held, drag_holds()])


if __name__ == "__main__":
    sys.exit(main())
