"""Several assessments of the same students: who is who, what changed, and where they stand now."""
