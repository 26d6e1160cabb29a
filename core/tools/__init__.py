"""One folder for each clinical question."""
