"""Plots. They know nothing of tabs or of the document."""
