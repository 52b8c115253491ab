"""Refinement: from the groups of empty k-means to a probability for every student and skill."""

from engine.methods.refinement.refining import on_known_items, predict, refine

__all__ = ["on_known_items", "predict", "refine"]
