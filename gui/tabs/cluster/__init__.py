"""The Cluster tab: choose a method, and see what groups there are."""
