"""Simulated students, baseline methods and measures of agreement."""
