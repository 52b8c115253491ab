"""The command line: a thin second door to the engine."""
