"""Learners of whole survival curves from a matrix of standardised features."""
