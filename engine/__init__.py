"""Everything that Skill Profiler computes, reads and writes. No Qt."""

import os

# The matrix products here are small. More threads gain little, and their busy waiting starves the window.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

__version__ = "2.0.0"
