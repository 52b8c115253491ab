"""How well each model predicts real answers that it has not seen: log loss, lower being better.

    python scripts/dev.py python -m tests.benchmarks hidden_answers

It needs the reference collection beside the checkout, and R's mirt and CDM need `Rscript` on PATH.
The seed is fixed. The default must come within MARGIN of the best.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from engine.common.progress import silent
from engine.methods.refinement import refine
from engine.methods.refinement.answers import gather_answers
from engine.methods.refinement.choosing import log_loss, predicted_answers
from engine.model.settings import ALL_OR_NOTHING, AUTO, GRADUAL, PASS_MARK
from tests.samples import outside_sample, scores_of

SETS = {
    "fraction-subtraction": "qmatrix.csv",
    "ecpe": "qmatrix.csv",
    "timss-2007": "qmatrix.csv",
    "timss-2011": "qmatrix-content.csv",
}
SEED, HIDDEN, CLASS_SIZE, CLASSES, MARGIN = 2027, 0.15, 28, 20, 0.003
MOST_GDINA_SKILLS = 10  # it lists every profile
SUREST = 0.01  # the peers give chances of 0 and 1 on one class, which would cost them without limit

PEERS = {
    "mirt, 2PL": """
        m <- mirt::mirt(y, 1, "2PL", verbose = FALSE)
        grid <- matrix(seq(-5, 5, 0.1)); right <- mirt::probtrace(m, grid)[, c(FALSE, TRUE)]
        prior <- dnorm(grid[, 1])""",
    "CDM, G-DINA": """
        m <- CDM::gdina(y, q, progress = FALSE, calc.se = FALSE, maxit = 300)
        right <- t(CDM::IRT.irfprob(m)[, 2, ]); prior <- m$attribute.patt$class.prob""",
}
# Each peer gives its classes' prior and chances of a right answer, and the rest is Bayes' rule.
R_PROGRAM = """
for (stem in commandArgs(TRUE)) try({
    y <- read.csv(paste0(stem, "y.csv")); q <- as.matrix(read.csv(paste0(stem, "q.csv")))
    %s
    right <- pmin(pmax(right, 1e-6), 1 - 1e-6); y <- as.matrix(y)
    fit <- (!is.na(y) & y == 1) %%*%% t(log(right)) + (!is.na(y) & y == 0) %%*%% t(log(1 - right))
    weight <- sweep(exp(fit - apply(fit, 1, max)), 2, prior + 1e-12, "*")
    write.csv(weight %%*%% right / rowSums(weight), paste0(stem, "p.csv"), row.names = FALSE)
})"""


class Split:
    def __init__(self, shares, q, rng):
        self.shares, self.q = shares, q
        self.hidden = (rng.random(shares.shape) < HIDDEN) & ~np.isnan(shares)
        self.shown = np.where(self.hidden, np.nan, shares)

    def loss(self, items, chances):
        """An item that the model could not take is predicted by its smoothed mean."""
        means = (np.nansum(self.shown, axis=0) + 2 * np.nanmean(self.shown)) / (
            (~np.isnan(self.shown)).sum(axis=0) + 2
        )
        predicted = np.tile(means, (len(self.shown), 1))
        predicted[:, items] = chances
        return log_loss(self.shares, predicted.clip(SUREST, 1 - SUREST))[self.hidden].mean()


def splits_of(name, seed=SEED, classes=CLASSES):
    """The whole set, and classes drawn from it."""
    q = pd.read_csv(outside_sample("data", name, SETS[name]), index_col=0)
    shares = pd.read_csv(outside_sample("data", name, "responses.csv"))[q.index].to_numpy(float)
    rng, q = np.random.default_rng(seed), q.to_numpy(bool)
    whole = Split(shares, q, rng)
    return whole, [Split(rng.choice(shares, CLASS_SIZE, replace=False), q, rng) for _ in range(classes)]


def our_loss(split, choice):
    scores = scores_of(split.shown, split.q)
    model = refine(scores, choice, (PASS_MARK,) * len(scores.skills), silent).model
    answers = gather_answers(scores, silent)
    return split.loss(answers.items, predicted_answers(model, answers, np.arange(len(split.shown)), silent))


def peer_losses(splits, peer):
    """NaN where the peer cannot run, or fails."""
    if not shutil.which("Rscript") or ("G-DINA" in peer and splits[0].q.shape[1] > MOST_GDINA_SKILLS):
        return np.full(len(splits), np.nan)
    with tempfile.TemporaryDirectory() as folder:
        stems = [str(Path(folder, f"{number}-")) for number in range(len(splits))]
        # Neither peer takes an item that everyone got right, or wrong.
        varied = [(split.shown == 0).any(axis=0) & (split.shown == 1).any(axis=0) for split in splits]
        for split, stem, items in zip(splits, stems, varied, strict=True):
            q = split.q[items].astype(int)
            pd.DataFrame(split.shown[:, items]).to_csv(f"{stem}y.csv", index=False)
            pd.DataFrame(q[:, q.any(axis=0)]).to_csv(f"{stem}q.csv", index=False)
        Path(folder, "peer.R").write_text(R_PROGRAM % PEERS[peer])
        subprocess.run(["Rscript", Path(folder, "peer.R"), *stems], capture_output=True)
        return np.array(
            [
                split.loss(items, pd.read_csv(f"{stem}p.csv")) if Path(f"{stem}p.csv").exists() else np.nan
                for split, stem, items in zip(splits, stems, varied, strict=True)
            ]
        )


def main():
    print("| Data | Default | All-or-nothing | Gradual |", " | ".join(PEERS), "|\n" + "|---" * 6 + "|")
    behind = []
    for name in SETS:
        whole, classes = splits_of(name)
        for label, splits in ((name, [whole]), (f"{name}, classes", classes)):
            ours = [
                [our_loss(split, choice) for split in splits] for choice in (AUTO, ALL_OR_NOTHING, GRADUAL)
            ]
            losses = np.mean([*ours, *(peer_losses(splits, peer) for peer in PEERS)], axis=1)
            print(f"| {label} |", " | ".join(f"{loss:.4f}" for loss in losses), "|", flush=True)
            behind.append(losses[0] - np.nanmin(losses))
    print(f"\nThe default is at most {max(behind):.4f} behind the best (target {MARGIN}).")
    return bool(max(behind) > MARGIN)


if __name__ == "__main__":
    sys.exit(main())
