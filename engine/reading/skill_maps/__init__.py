"""Reading the files that say which skills each item needs."""
