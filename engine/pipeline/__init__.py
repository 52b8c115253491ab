"""From sources to an assessment, and from an assessment to its groups."""
