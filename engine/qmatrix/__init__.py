"""Matching, editing, checking and saving a Q-matrix."""
