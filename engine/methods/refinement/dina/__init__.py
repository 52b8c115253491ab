"""The all-or-nothing model (DINA): a student has a skill or lacks it."""
