"""Conditional subspace clustering: cut the skills that separate students, then cluster on the rest."""

from engine.methods.subspace.cache import SubspaceCache
from engine.methods.subspace.cells import cluster
from engine.methods.subspace.wording import WITHIN, threshold_words

__all__ = ["WITHIN", "SubspaceCache", "cluster", "threshold_words"]
