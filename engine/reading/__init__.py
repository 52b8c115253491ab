"""Files to tables, and tables to results or skill maps."""
