"""Lung cancer survival from whatever is known, by a Cox Bayesian network."""
