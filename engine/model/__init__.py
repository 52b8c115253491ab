"""The frozen values that the other layers pass around. Nothing here computes much."""
