"""The Breakdown tab: how the skills, the items and the schools did."""
