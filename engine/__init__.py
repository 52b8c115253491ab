"""Everything that Skill Profiler computes, reads and writes. No Qt."""

__version__ = "1.0.0"
