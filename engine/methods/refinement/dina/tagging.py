"""How well other sets of skills would explain an item's answers, under the all-or-nothing model."""

import numpy as np

from engine.common.arrays import Bools, Floats, Ints
from engine.common.progress import Progress
from engine.methods.refinement.answers import Answers
from engine.methods.refinement.dina.model import Dina
from engine.model.fitted import DinaModel

FITTING_STEPS = 15


class DinaTagging:
    least_share = 0.15

    def __init__(self, model: DinaModel, answers: Answers) -> None:
        self.model, self.answers = Dina.of(model, answers.q), answers
        self.log_chances = np.empty((len(answers.skills), len(answers.sample)))

    def leave_out(self, items: Ints, progress: Progress) -> None:
        model, sample = self.model, self.answers.sample
        for rows in model.q_index.blocks(len(sample)):
            progress(rows.start / len(sample), "Checking each item's skills")
            right, wrong = self.answers.credit(sample[rows])
            right[:, items] = wrong[:, items] = 0
            chances = model.q_index.inference.posterior(model.evidence(right, wrong), model.curves).skills
            self.log_chances[:, rows] = np.log(chances.clip(1e-6, 1 - 1e-6)).T

    def readiness(self, options: Bools, seen: Bools) -> Floats:
        return np.exp(options @ self.log_chances[:, seen])

    def log_likelihoods(self, item: int, options: Bools, seen: Bools, shares: Floats) -> Floats:
        """Each option has a slip and a guess of its own."""
        able = self.readiness(options, seen)
        right, wrong = shares, 1 - shares
        chance = 0.2 + 0.6 * able
        slip = np.full(len(able), 0.2)
        for _ in range(FITTING_STEPS):
            able_right = (1 - slip) * ((able / chance) @ right)
            able_wrong = slip * ((able / (1 - chance)) @ wrong)
            slip = (able_wrong + 0.5) / (able_right + able_wrong + 2)
            guess = (right.sum() - able_right + 0.5) / (len(shares) - able_right - able_wrong + 2)
            # Skills never make an item harder, or a wrong key would be mended by changing its tags.
            backwards = guess > 1 - slip
            guess[backwards] = (right.sum() + 0.5) / (len(shares) + 1)
            slip[backwards] = 1 - guess[backwards]
            chance = guess[:, None] + able * (1 - slip - guess)[:, None]
        return np.log(chance) @ right + np.log(1 - chance) @ wrong
