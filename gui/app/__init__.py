"""The open document and its background jobs."""
