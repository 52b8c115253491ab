"""The Compare tab: methods side by side, a check of the test, and the papers' studies."""
