"""Start-up, faults, background jobs and the open document."""
