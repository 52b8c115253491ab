"""Exports, printing and project files, as the window offers them."""
