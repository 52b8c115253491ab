"""Teaching groups: students who are taught together."""
