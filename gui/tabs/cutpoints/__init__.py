"""The Cutpoints tab: which skills separate the students, and where."""
