"""What every layer needs, and that knows nothing of tests or students."""
