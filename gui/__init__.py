"""The window. It shows what the engine computes and has no mathematics of its own."""
