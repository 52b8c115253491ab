"""How well other sets of skills would explain an item's answers, under the gradual model."""

import numpy as np

from engine.common.arrays import Bools, Floats, Ints, row_blocks
from engine.common.progress import Progress
from engine.methods.refinement.answers import Answers
from engine.methods.refinement.gradual.posterior import CACHE_CELLS, SUREST, posterior_of, skill_weights
from engine.methods.refinement.logistic import logistic
from engine.model.fitted import GradualModel

FITTING_STEPS = 6


class GradualTagging:
    least_share = 0.08  # the general ability explains most of an item, whatever its skills

    def __init__(self, model: GradualModel, answers: Answers) -> None:
        self.model, self.answers = model, answers
        self.strengths = np.empty((len(answers.skills), len(answers.sample)), np.float32)

    def leave_out(self, items: Ints, progress: Progress) -> None:
        sample, weights = self.answers.sample, skill_weights(self.answers.q)
        for rows in row_blocks(len(sample), len(weights), CACHE_CELLS):
            progress(rows.start / len(sample), "Checking each item's skills")
            shares = self.answers.of(sample[rows])
            shares[:, items] = np.nan
            posterior = posterior_of(self.model, shares, weights)
            self.strengths[:, rows] = (posterior.general.mean + posterior.own.mean).T

    def readiness(self, options: Bools, seen: Bools) -> Floats:
        return skill_weights(options) @ self.strengths[:, seen]

    def log_likelihoods(self, item: int, options: Bools, seen: Bools, shares: Floats) -> Floats:
        """Each option has an intercept and a slope of its own, found by Fisher scoring."""
        strength, floor = self.readiness(options, seen), self.model.floors[item]
        terms = np.stack([np.ones(strength.shape), strength], axis=1)  # (options, 2, students)
        line = np.tile([self.model.intercepts[item], self.model.slopes[item]], (len(options), 1)).astype(
            float
        )
        for _ in range(FITTING_STEPS):
            known = logistic(np.einsum("op,ops->os", line, terms))
            chance = (floor + (1 - floor) * known).clip(SUREST, 1 - SUREST)
            rise = terms * ((1 - floor) * known * (1 - known))[:, None]
            weighted = rise / (chance * (1 - chance))[:, None]
            information = weighted @ rise.swapaxes(1, 2) + np.eye(2)
            line += np.linalg.solve(information, weighted @ (shares - chance)[..., None])[..., 0].clip(-1, 1)
            # Skills never make an item harder, or a wrong key would be mended by changing its tags.
            line[:, 1] = np.maximum(line[:, 1], 0)
        return np.log(chance) @ shares + np.log(1 - chance) @ (1 - shares)
