"""Refinement: from the groups of empty k-means to a probability for every student and skill."""

from engine.methods.refinement.refining import predict, refine

__all__ = ["predict", "refine"]
