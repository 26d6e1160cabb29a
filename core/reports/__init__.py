"""Words, figures and tables, built from results."""
