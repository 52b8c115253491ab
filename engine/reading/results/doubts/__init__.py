"""Signs that the scores or the students could be read in two ways. Each raises a question."""
