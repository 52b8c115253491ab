"""The Groups tab: who needs what."""
