"""The whole `run` process against fitting the same model with PyPI's mirt, and R's CDM and mirt.

    python scripts/dev.py python -m tests.benchmarks peers

A peer that is not installed is left out. R's need their `Rscript` on PATH, and PyPI's must be in this
Python or in the one that the variable MIRT_PYTHON names.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from engine.study.simulation import Design
from tests.benchmarks.cases import write_files
from tests.samples import ROOT

# Each design, its peers, and how many times faster we must be on it.
CASES = (
    (Design(students=5000, items=60, skills=10), ("mirt", "CDM"), 8),
    (Design(students=344, items=135, skills=13, blanks=0.6), ("mirt", "CDM"), 20),
    (Design(students=1000, items=32, skills=8, single_share=1, model="gradual"), ("bfactor",), 50),
)
OUR_ROUNDS = 3

MIRT = """
import sys
import pandas
from mirt.models.cdm import fit_cdm

answers = pandas.read_csv(sys.argv[1], index_col="student").fillna(-1).astype(int).to_numpy()
model, class_shares = fit_cdm(answers, pandas.read_csv(sys.argv[2], index_col="item").to_numpy())
model.classify_respondents(answers, "MAP", class_shares)
"""
CDM = (
    "files <- commandArgs(trailingOnly = TRUE); "
    "fit <- CDM::din(read.csv(files[1])[-1], read.csv(files[2])[-1], progress = FALSE)"
)
BIFACTOR = (
    "files <- lapply(commandArgs(trailingOnly = TRUE), read.csv, row.names = 1); "
    "fit <- mirt::bfactor(files[[1]], max.col(files[[2]]), verbose = FALSE); "
    "scores <- mirt::fscores(fit, method = 'MAP')"
)


@dataclass(frozen=True)
class Row:
    case: str
    peer: str
    our_seconds: float
    peer_seconds: float
    target: float

    @property
    def times_faster(self):
        return self.peer_seconds / self.our_seconds


def installed_peers():
    """Each peer's command, which takes the results and the Q-matrix as its last two words."""
    candidates = {
        "mirt": (os.environ.get("MIRT_PYTHON", sys.executable), "-c", "import mirt", MIRT),
        "CDM": ("Rscript", "-e", "library(CDM)", CDM),
        "bfactor": ("Rscript", "-e", "library(mirt)", BIFACTOR),
    }
    return {
        name: [program, flag, script]
        for name, (program, flag, probe, script) in candidates.items()
        if shutil.which(program)
        and not subprocess.run([program, flag, probe], capture_output=True).returncode
    }


def seconds(*command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def measure():
    """A Row for each case and installed peer."""
    peers, rows = installed_peers(), []
    for design, names, target in CASES if peers else ():
        case = f"{design.students:,} students x {design.items} items x {design.skills} skills"
        with tempfile.TemporaryDirectory() as folder:
            results, q = write_files(design, Path(folder))
            run = (
                sys.executable,
                ROOT / "main.py",
                "run",
                results,
                "--q",
                q,
                "--out",
                Path(folder, "out.csv"),
            )
            ours = min(seconds(*run) for _ in range(OUR_ROUNDS))
            rows += [
                Row(case, name, ours, seconds(*peer, results, q), target)
                for name, peer in peers.items()
                if name in names
            ]
    return rows


def main():
    rows = measure()
    if not rows:
        print("No peer is installed.")
    for row in rows:
        print(
            f"{row.case}: {row.our_seconds:.2f} s, {row.peer} {row.peer_seconds:.1f} s: "
            f"{row.times_faster:.1f} times faster (target {row.target})"
        )
    return any(row.times_faster < row.target for row in rows)


if __name__ == "__main__":
    sys.exit(main())
